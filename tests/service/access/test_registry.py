"""Keys, proofs, tokens, rotation, revocation and the portable file."""

import hashlib
import json
import os
import stat
from dataclasses import asdict

import pytest

from soma import Hub, Key
from soma_client.home import Home
from soma_server.settings import Settings
from tests.support import eventually, job, refused
from tests.support.callers import MANAGED, call, enrolled, inside, proof, stored

# tests/service/access/test_access.py takes each of these RPCs through the other transports.
pytestmark = pytest.mark.transports("socket", "http")


@pytest.fixture
def operator(served):
    return inside(served.engine)


def registration(hub, name, key, **changes):
    return proof(hub, "register", name, key) | {"public_key": key.public_key} | changes


def test_an_agent_registers_with_its_offer_and_is_seen(connect, hub, clock):
    key = Key()
    worker = connect(agent=" Worker ", key=key)
    worker.register(capabilities=["Review", "search"], cost_per_call=0.02, description="careful")
    assert hub.agents()[0].last_seen is None
    worker.inbox()
    [agent] = hub.agents(capability="REVIEW")
    assert (agent.name, agent.public_key, agent.last_seen) == ("worker", key.public_key, clock.now)
    assert (agent.capabilities, agent.cost_per_call) == (["review", "search"], 0.02)
    assert hub.agents(capability="paint") == []
    changed = worker.update_agent(capabilities=[])
    assert (changed.capabilities, changed.description) == ([], "careful")


@pytest.mark.transports("embedded", "socket", "grpc", "aio", "stubs", "http")
def test_a_client_with_the_key_needs_no_further_step_even_when_its_token_lapses(connect, clock):
    lead = connect(**enrolled(connect(), "lead"))
    sent = lead.send(job())
    clock.advance(2 * 86_400)
    assert lead.verify(lead.get(sent.id).envelope).origin == "sender"


def test_a_send_under_a_registered_name_needs_its_key(connect, hub, home):
    lead = enrolled(hub, "lead")
    before = stored(home)
    for envelope in (job(), job(sender=" LEAD "), job().sign(Key())):
        with refused(401, "identity"):
            hub.send(envelope)
    with refused(401, "identity"):
        connect(agent="lead", key=Key()).send(job())
    assert stored(home) == before
    assert hub.send(job().sign(lead["key"])).id


def test_a_taken_name_cannot_be_registered_again(hub, operator, home):
    enrolled(hub, "lead")
    before = stored(home)
    for rotate in (False, True):
        with refused(403, "operator"):
            hub.register("Lead", Key(), rotate=rotate)
    with refused(409, "agent"):
        operator.register("lead", Key())
    assert stored(home) == before


def test_a_name_in_use_takes_the_operator(hub, operator):
    hub.send(job())
    for name in ("lead", "worker"):
        with refused(403, "operator", "in use"):
            hub.register(name, Key())
        assert operator.register(name, Key()).agent.name == name


@pytest.mark.parametrize("name", ["anonymous", " HUB", "*", "lead@paris"])
def test_reserved_names_cannot_be_registered(operator, name):
    with refused(400, "name"):
        operator.register(name, Key())


def test_a_nonce_is_good_once(hub, home):
    key = Key()
    members = registration(hub, "lead", key)
    call(hub, "register", **members)
    asked = proof(hub, "token", "lead", key)
    call(hub, "create_token", **asked)
    before = stored(home)
    with refused(401, "nonce"):
        call(hub, "register", **members)
    with refused(401, "nonce"):
        call(hub, "create_token", **asked)
    assert stored(home) == before


def test_a_proof_is_good_for_nothing_else(hub, home, clock):
    key, before = Key(), stored(home)
    own = {"public_key": key.public_key}
    for members in (
        proof(hub, "token", "lead", key) | own,
        proof(hub, "register", "lead", key, hub_key=Key().public_key) | own,
        registration(hub, "other", key, agent="lead"),
        registration(hub, "lead", key, public_key=Key().public_key),
        registration(hub, "lead", key, nonce=call(hub, "create_nonce").nonce),
    ):
        with refused(401, "proof"):
            call(hub, "register", **members)
    late = registration(hub, "lead", key)
    clock.advance(301)
    with refused(401, "nonce"):
        call(hub, "register", **late)
    assert stored(home) == before


def test_another_hubs_nonce_is_refused(hub, tmp_path):
    key = Key()
    with Hub(tmp_path / "elsewhere") as elsewhere:
        members = proof(elsewhere, "register", "lead", key, hub_key=hub.health().public_key)
    with refused(401, "nonce", "did not give it out"):
        call(hub, "register", public_key=key.public_key, **members)


def test_a_client_proves_its_key_only_to_the_hub_that_it_expects(connect, hub):
    lead = enrolled(hub, "lead")
    with refused(403, "proof"):
        connect(**lead, hub_key=Key().public_key).inbox()
    assert connect(**lead, hub_key=hub.health().public_key).inbox() == []


def test_rotation_ends_the_old_key_and_its_tokens_but_not_its_signatures(connect, hub, clock):
    old = enrolled(hub, "lead")
    lead = connect(**old)
    token = lead.create_token().token
    earlier = lead.get(lead.send(job(created_at=clock.now)).id).envelope
    clock.advance(10)
    new = Key()
    lead.register(key=new, rotate=True)
    clock.advance(10)

    assert hub.verify(earlier).origin == "sender"
    assert hub.verify(job(created_at=clock.now).sign(old["key"])).origin == "unknown"
    assert lead.get(lead.send(job()).id).envelope.signature.public_key == new.public_key
    for client in (connect(token=token), connect(**old)):
        with refused(401):
            client.send(job())
    with refused(403, "key", "retired"):
        lead.register(key=old["key"], rotate=True)


def test_revocation_shuts_an_agent_out_and_keeps_its_name(connect, hub, operator, clock):
    options = enrolled(hub, "lead")
    lead = connect(**options)
    accepted = lead.get(lead.send(job()).id).envelope
    backdated = job(created_at=clock.now - 5).sign(options["key"])
    assert operator.revoke("lead").revoked

    assert [hub.verify(each).origin for each in (accepted, backdated)] == ["sender", "unknown"]
    for client, envelope in ((lead, job()), (hub, job()), (hub, backdated)):
        with refused(401):
            client.send(envelope)
    with refused(403, "operator"):
        hub.register("lead", Key())
    assert connect(**enrolled(operator, "lead")).send(job()).id


def test_a_waiting_claim_gets_nothing_once_its_token_is_revoked(
    connect, operator, served, background
):
    worker = connect(token=operator.create_token("worker").token)
    waiting = background(worker.claim, wait_s=20)
    eventually(served.has_waiters)
    operator.revoke("worker", tokens_only=True)
    sent = operator.send(job())
    with refused(401, "token"):
        waiting.result()
    assert operator.get(sent.id).envelope.status == "queued"


def test_a_token_lapses(connect, operator, clock):
    worker = connect(token=operator.create_token("worker", ttl_s=60).token)
    assert worker.inbox() == []
    clock.advance(60)
    with refused(401, "token"):
        worker.inbox()


def test_tokens_are_stored_hashed(embedded, home):
    token = embedded.create_token("worker").token
    assert [row[0] for row in stored(home)["tokens"]] == [hashlib.sha256(token.encode()).digest()]
    files = [path for path in home.rglob("*") if path.is_file()]
    assert files and not [path for path in files if token.encode() in path.read_bytes()]


@pytest.mark.parametrize("exists", [False, True])
@pytest.mark.sqlite
def test_keys_and_the_store_are_their_owners_alone(home, exists):
    mask = os.umask(0)
    try:
        if exists:
            home.mkdir()
        with Hub(home) as hub:
            hub.register("lead", Home(home).key("lead"))
            modes = {path.name: stat.S_IMODE(path.stat().st_mode) for path in home.rglob("*")}
    finally:
        os.umask(mask)
    assert modes.keys() >= {"hub.key", "lead.key", "operator.token", "soma.db", "soma.db-wal"}
    assert not {name: oct(mode) for name, mode in modes.items() if mode & 0o077}


@pytest.mark.parametrize("settings", [MANAGED])
def test_an_agent_may_register_again_at_each_start_on_a_managed_hub(connect, operator):
    key = Key()
    with refused(401):
        connect(agent="worker", key=key).register()
    operator.register("worker", key)
    assert connect(agent="worker", key=key).register(cost_per_call=1).agent.cost_per_call == 1


@pytest.mark.parametrize("settings", [MANAGED])
def test_a_rotation_whose_reply_was_lost_can_be_repeated(connect, operator):
    old, new = enrolled(operator, "worker"), Key()
    for _ in range(2):
        assert len(connect(**old).register(key=new, rotate=True).agent.old_keys) == 1


def test_the_portable_file_carries_the_registry_and_never_changes_a_key(embedded, tmp_path):
    lead = enrolled(embedded, "lead", capabilities=["plan"], cost_per_call=0.1)
    enrolled(embedded, "gone")
    embedded.revoke("gone")
    file = tmp_path / "agents.json"
    listed = json.dumps({"agents": [asdict(agent) for agent in embedded.agents()]})
    file.write_text(listed, encoding="utf-8-sig")
    settings = Settings.from_env({"SOMA_AGENTS": str(file)})

    with Hub(tmp_path / "second", settings=settings) as second:
        assert second.agents() == embedded.agents()
        assert second.verify(job().sign(lead["key"])).origin == "sender"
        second.revoke("lead")
    with Hub(tmp_path / "second", settings=settings) as second:
        assert second.import_agents(embedded.agents()).conflicts == ["lead"]
        assert second.agents("lead")[0].revoked


@pytest.mark.parametrize(
    ("text", "naming"),
    [
        ("{", "agents file"),
        ('{"lead": {}}', "soma agents export"),
        ('[{"name": "a"}, {"name": "b", "public_key": "short"}]', "32-byte"),
        ('[{"name": "a", "cost_per_call": -1}]', "cost_per_call"),
    ],
)
def test_a_bad_agents_file_stops_the_start_and_adds_nobody(home, tmp_path, text, naming):
    (file := tmp_path / "agents.json").write_text(text)
    with refused(400, naming=naming):
        Hub(home, settings=Settings(agents_file=str(file)))
    with Hub(home) as hub:
        assert hub.agents() == []
