"""Pinning and removing peers, and following their histories."""

import json
import shutil

import pytest
import trustme

from soma import Key
from soma_server.settings import Settings
from tests.support import HubProcess, eventually, job, refused, run_cli
from tests.support.callers import MANAGED, inside
from tests.support.federation import NOWHERE, Relay, Site, claimed, ended, remote

KEY = Key().public_key


@pytest.mark.not_transports("cli", "mcp")
def test_a_peer_is_pinned_listed_and_removed(connect, served):
    hub = connect(token=served.engine.node.operator_tokens[-1])
    for _ in range(2):
        hub.add_peer(" B ", NOWHERE, KEY, agents=["Worker"], spaces="Docs")
    [peer] = hub.peers()
    assert (peer.name, peer.public_key, peer.agents, peer.spaces) == (
        "b",
        KEY,
        ["worker"],
        ["docs"],
    )
    assert [hub.remove_peer("b").removed for _ in range(2)] == [True, False]


@pytest.mark.parametrize(
    ("given", "dialled"),
    [
        ("localhost:1", "grpc://localhost:1"),
        ("[::1]:1", "grpc://[::1]:1"),
        ("grpcs://127.0.0.1:1", "grpcs://127.0.0.1:1"),
        ("hub.example:8766", "grpcs://hub.example:8766"),
    ],
)
def test_anywhere_but_loopback_is_tls(embedded, given, dialled):
    assert embedded.add_peer("b", given, KEY).address == dialled  # an embedded hub never dials


def test_a_mistaken_pin_changes_nothing(embedded):
    embedded.add_peer("b", NOWHERE, KEY, agents=["worker"])
    usual = {"name": "c", "address": NOWHERE, "public_key": Key().public_key}
    for status, rule, mistake in [
        (400, "address", {"address": "grpc://hub.example:8766"}),
        (400, "address", {"address": "http://127.0.0.1:1"}),
        (400, "address", {"address": "hub.example"}),
        (400, "name", {"name": "c@d"}),
        (400, "name", {"agents": [""]}),
        (400, None, {"agents": []}),
        (400, "name", {"spaces": [""]}),
        (400, "key", {"public_key": "abc"}),
        (400, "key", {"public_key": embedded.health().public_key}),
        (400, "type", {"ca": "not a certificate"}),
        (409, "peer", {"public_key": KEY}),
        (409, "peer", {"name": "b", "replace": True}),
        (409, "peer", {"name": "b", "public_key": KEY}),
    ]:
        with refused(status, rule):
            embedded.add_peer(**usual | mistake)
    assert [(peer.name, peer.agents) for peer in embedded.peers()] == [("b", ["worker"])]
    assert embedded.add_peer("b", NOWHERE, KEY, replace=True).agents == []


def test_removing_a_peer_says_what_becomes_of_its_work(pair):
    a, b = pair()
    root = a.hub.send(job(to="planner", mandate={"max_cost_usd": 1})).id
    a.hub.claim(root, "planner")
    away = a.hub.send(remote(sender="planner", parent_id=root, mandate={"max_cost_usd": 0.5})).id
    claimed(b)
    finished, received = (b.hub.send(remote(to="worker@a")).id for _ in range(2))
    claimed(a), claimed(a)
    a.hang_up()
    a.hub.complete(finished, "never heard")
    unsent = a.hub.send(remote()).id
    with refused(409, "peer", "cancel 1 unsent and 1 received, fail 1 that"):
        a.hub.remove_peer("b")
    assert a.hub.peers()[0].outbox == 2
    said = run_cli("peer", "remove", "b", "--force", env={"SOMA_HOME": str(a.home)}).stdout
    assert said.count("\n  1 ") == 4
    states = [a.hub.get(id).envelope.status for id in (unsent, away, received)]
    assert states == ["cancelled", "failed", "cancelled"]
    budget = a.hub.get(root).budget
    assert (budget.spent_usd, budget.reserved_usd) == (0.5, 0)
    b.hub.complete(away, "too late")
    assert "has not pinned" in eventually(lambda: b.hub.health().problems)[0]


def test_only_the_operator_of_a_managed_hub_is_told_the_details(site):
    a = site("a", MANAGED)
    with Relay(a.port) as relay:
        relay.cut()
        a.hub.add_peer("b", relay.grpc, KEY)
        a.dial()
        assert relay.grpc in eventually(lambda: a.hub.health().problems)[0]
        agent = inside(a.engine, token=a.hub.register("worker", Key()).token)
        assert agent.health().problems[0].startswith("peer b: see `soma peer list`")


@pytest.mark.sqlite  # the backup is a copy of the home
def test_checkpoints_are_followed_and_a_rollback_is_kept_as_evidence(site, tmp_path, clock):
    a = site("a")
    with Site(tmp_path / "b", clock, Settings()) as b:
        b.pin("a", a)
    shutil.copytree(tmp_path / "b", tmp_path / "backup")
    b = site("b")
    a.pin("b", b)
    a.dial()
    for size in (1, 2):
        b.hub.send(job())
        eventually(lambda size=size: a.hub.peers()[0].checkpoint_size == size)
    a.pin("b", site("backup"), replace=True)
    assert "its history has a rollback" in eventually(lambda: a.hub.health().problems)[0]
    [held] = a.hub.histories()
    assert (held.hub, held.size, len(held.conflicts)) == (b.key.public_key, 2, 1)


def test_a_served_hub_federates_over_tls_from_the_command_line(site, home, tmp_path):
    authority, a = trustme.CA(), site("a")
    authority.cert_pem.write_to_path(ca := tmp_path / "ca.pem")
    issued = authority.issue_cert("127.0.0.1")
    issued.private_key_and_cert_chain_pem.write_to_path(pem := str(tmp_path / "hub.pem"))
    with HubProcess(home, {"SOMA_TLS_CERT": pem, "SOMA_TLS_KEY": pem}) as b:
        key = json.loads(run_cli("keygen", "--json").stdout)["public_key"]
        said = run_cli("peer", "add", "a", a.grpc, a.key.public_key, "--agents", "worker, x").stdout
        assert "it may address worker, x and recall from no space" in said
        a.hub.add_peer("b", b.grpc, key, ca=trustme.CA().cert_pem.bytes().decode())
        a.dial()
        id = a.hub.send(remote()).id
        eventually(lambda: a.hub.health().problems)
        assert a.hub.get(id).envelope.status == "queued"
        pinning = (
            "peer",
            "add",
            "b",
            f"127.0.0.1:{b.grpc_port}",
            key,
            "--ca",
            str(ca),
            "--replace",
        )
        assert "grpcs://" in run_cli(*pinning, env={"SOMA_HOME": str(a.home)}).stdout
        assert "lead@a" in run_cli("claim", "--agent", "worker", "--wait", "30").stdout
        run_cli("complete", id, "--text", "approved")
        assert ended(a, id).result == {"text": "approved"}
        assert a.grpc in run_cli("peer", "list").stdout
