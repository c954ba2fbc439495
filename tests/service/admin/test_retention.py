"""Pruning erases contents for good, and nothing that is still needed."""

import random
import re

import pytest

from soma import Hub, proofs
from soma_server.service.engine.periodic import PeriodicTasks
from soma_server.settings import Profile, Settings
from tests.support import a2a, eventually, job, mcp, refused, run_cli
from tests.support.callers import enrolled, inside
from tests.support.federation import Site, claimed, ended, remote

one_transport = pytest.mark.transports("embedded")
DAY = 86_400


def done(hub, result="the answer", **members):
    id = hub.send(job(**members)).id
    hub.complete(id, result)
    return id


def test_reads_say_that_it_was_pruned_and_it_cannot_be_sent_again(served, hub, clock):
    envelope, operator = job(), inside(served.engine)
    hub.complete(hub.send(envelope).id, "the answer")
    clock.advance(2 * DAY)
    recent = done(hub)
    assert operator.prune(DAY).envelopes == 1
    found = hub.get(envelope.id)
    assert (found.pruned, found.reason) == (True, "its contents were pruned")
    assert (found.envelope.status, found.envelope.result) == ("done", None)
    assert [each.task for each in hub.list()] == ["review the diff", "(pruned)"]
    assert hub.tree(envelope.id).nodes[0].task == "(pruned)"
    assert hub.get(recent).envelope.result == "the answer"
    with refused(409, "pruned"):
        hub.send(envelope)
    assert hub.inbox("worker") == []


def test_the_bridges_and_commands_say_so_too(served):
    hub = inside(served.engine)
    id, expired = done(hub), hub.send(job(created_at=1)).id
    env = {"SOMA_URL": served.url, "SOMA_TOKEN": served.engine.node.operator_tokens[0]}
    assert "2 envelopes" in run_cli("prune", "--older-than=0s", env=env).stdout
    for words, status in [(["show", id], 0), (["wait", id], 1), (["verify", id], 1)]:
        ran = run_cli(*words, env=env)
        assert (ran.exit_code, "were pruned" in ran.output) == (status, True), ran.output
    assert "were pruned" in run_cli("retry", expired, env=env).stderr
    proof = run_cli("prove", id, env=env).stdout
    assert re.search("erased|not disclosed", run_cli("verify", input=proof).stdout)
    asked = mcp.rpc("tools/call", name="soma_wait", arguments={"id": id})
    assert "were pruned" in mcp.post(served, asked).text
    assert "were pruned" in a2a.post(served, a2a.rpc("GetTask", id=id)).text


@pytest.mark.parametrize("settings", [Settings(Profile.PUBLIC)])
@pytest.mark.transports("http")
def test_a_public_node_says_so_and_shows_nothing(served, hub):
    id = done(hub)
    inside(served.engine).prune(0)
    with refused(404, "pruned"):
        hub.get(id)


@one_transport
def test_history_verifies_and_reputation_stands(hub, connect, clock):
    worker = connect(**enrolled(hub, "worker"))
    id = hub.send(job()).id
    stale = worker.claim(id, lease_s=1).lease.token
    clock.advance(2)
    worker.claim(id)
    worker.complete(id, "the answer")
    before, checkpoint = hub.reputation(), hub.checkpoint().checkpoint
    assert hub.prune(0).envelopes == 1
    with refused(409):
        worker.complete(id, "late, and never to be erased", lease_token=stale)
    assert [(event.reason, event.output) for event in hub.get(id).history] == [("", None)] * 5
    assert hub.verify_history([checkpoint]).ok
    assert hub.reputation() == before and before[0].verified_receipts == 1
    proof = hub.prove(id)
    proofs.verify_proof(proof)
    assert "receipt" in proof and not {"envelope", "result"} & proof.keys()


@one_transport
def test_an_open_tree_stays_whole_until_it_closes(hub, clock):
    root = hub.send(job()).id
    hub.claim(root, "worker")
    below = {"parent_id": root, "sender": "worker", "to": "helper", "ttl_s": 9 * DAY}
    closed, waiting = done(hub, **below), hub.send(job(**below)).id
    hub.complete(root)
    clock.advance(2 * DAY)
    first = hub.prune(DAY)
    assert (first.envelopes, first.spared) == (0, 3)
    hub.complete(waiting)
    assert hub.prune(DAY).envelopes == 2
    assert [hub.get(id).pruned for id in (root, closed, waiting)] == [True, True, False]
    clock.advance(DAY)
    assert (hub.prune(DAY).envelopes, hub.prune(DAY).envelopes) == (1, 0)


def test_what_a_peer_has_yet_to_hear_of_stays(tmp_path, clock):
    with Site(tmp_path / "a", clock) as a, Site(tmp_path / "b", clock) as b:
        a.pin("b", b)
        b.pin("a", a)
        a.dial()
        id = a.hub.send(remote()).id
        b.hub.complete(claimed(b).envelope.id, "the answer")
        clock.advance(5)
        assert (a.hub.prune(0).spared, b.hub.prune(0).spared) == (1, 1)
        assert 'soma_outbox_lag_seconds{peer="a"} 5.0' in b.http.get("/metrics").text
        b.dial()
        assert ended(a, id).result == "the answer"
        assert a.hub.prune(0).envelopes == 1
        eventually(lambda: b.hub.prune(0).envelopes)


@one_transport
def test_an_envelope_from_a_clock_that_ran_ahead_holds_up_no_other(hub, clock):
    clock.advance(100 * DAY)
    ahead = done(hub)
    clock.advance(-100 * DAY)
    later = done(hub)
    clock.advance(2 * DAY)
    hub.prune(DAY)
    assert (hub.get(ahead).pruned, hub.get(later).pruned) == (False, True)


@one_transport
def test_only_old_artifacts_that_no_envelope_carries_go(hub, clock):
    loose, spent, shared = (hub.put_artifact(data, "lead") for data in (b"a", b"b", b"c"))
    done(hub, cold_refs=[spent, shared])
    hub.send(job(cold_refs=[shared], ttl_s=9 * DAY))
    clock.advance(2 * DAY)
    fresh = hub.put_artifact(b"d", "lead")
    assert hub.prune(DAY).artifacts == 2
    assert [hub.get_artifact(ref, "lead") for ref in (shared, fresh)] == [b"c", b"d"]
    for ref in (loose, spent):
        with refused(404, "artifact"):
            hub.get_artifact(ref)


@pytest.mark.sqlite
def test_what_is_pruned_is_gone_from_the_files(embedded, home, clock):
    hub, chance = embedded, random.Random(7)

    def marked(word, most=600):
        return f"{word}<> " * chance.choice([1, 5, 30, 100, most])

    def on_disk():
        data = b"".join(file.read_bytes() for file in home.glob("soma.db*"))
        return set(re.findall(rb"(task|input|progress|reason|late|result|file|kept)<>", data))

    envelopes = [job(task=marked("task"), input=marked("input")) for _ in range(250)]
    envelopes += [job(task=marked("kept"), to="nobody") for _ in range(30)]
    chance.shuffle(envelopes)
    hub.send_many(envelopes)
    for claim in chance.sample(hub.claim_many("worker", 250), 100):
        id = claim.envelope.id
        hub.heartbeat(id, progress=marked("progress", 300))
        hub.fail(id, marked("reason"), retry_after_s=0)
        hub.claim(id, "worker")
        with refused(409):
            hub.complete(id, marked("late"), lease_token=claim.lease.token)
    claimed = hub.list(status="claimed", limit=None)
    for envelope in chance.sample(claimed, len(claimed)):
        hub.complete(envelope.id, marked("result"))
    hub.put_artifact(b"file<>" * 500_000)
    assert len(on_disk()) == 8
    assert hub.prune(0).envelopes == 250
    assert on_disk() == {b"kept"}
    assert hub.verify_history().ok


@pytest.mark.parametrize("settings", [Settings.from_env({"SOMA_RETENTION": "1d"})])
def test_the_setting_prunes_by_itself(served, clock):
    hub = inside(served.engine)
    old = done(hub)
    clock.advance(DAY + 1)
    new = done(hub)
    served.engine.node.part(PeriodicTasks).hurry("retention")
    eventually(lambda: hub.get(old).pruned)
    assert not hub.get(new).pruned


@pytest.mark.parametrize("age", ["30", "-1d", "1y", "3M", "nan d", "", "999999999w"])
def test_an_age_needs_its_unit(home, age):
    with Hub(home) as hub:
        id = done(hub)
        ran = run_cli("prune", f"--older-than={age}")
        assert (ran.exit_code, hub.get(id).pruned) == (1, False)
        assert "such as 90d" in ran.stderr
