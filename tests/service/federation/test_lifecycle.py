"""An envelope's way to a peer, and its outcome's way back."""

import pytest

import soma_client
from soma import Envelope, Hub, Key, proofs, verify
from soma_server.service.federation import arrivals
from soma_server.settings import Settings
from tests.support import eventually, job, moves, refused
from tests.support.callers import MANAGED, enrolled, inside
from tests.support.federation import Relay, claimed, ended, remote


def test_work_crosses_and_its_result_comes_back(pair):
    a, b = pair(MANAGED)
    sent = a.hub.send(remote(to=" Worker@B "))
    assert sent.warnings == []
    claim = claimed(b)
    assert (claim.envelope.sender, claim.envelope.known_as) == ("lead", "lead@a")
    assert b.hub.get(sent.id).history[0].agent == "lead@a"
    b.hub.complete(sent.id, {"big": 2**70})
    found = ended(a, sent.id)
    assert (found.status, found.result, found.claimed_by) == ("done", {"big": 2**70}, "worker@b")
    assert moves(a.hub, sent.id) == ["send", "dispatch", "complete"]
    assert [e.id for e in b.hub.list(sender="lead@a")] == [sent.id]
    eventually(lambda: a.hub.peers()[0].outbox == b.hub.peers()[0].outbox == 0)


def test_a_signed_envelope_verifies_at_every_hop(pair):
    a, b = pair()
    key = Key()
    b.hub.register("lead", key)
    odd = {"city": "Zürich", "one": 1.0, "small": 0.000001, "\U0001f680": 1, "\uff21": 2}
    envelope = remote(input=odd).sign(key)
    with soma_client.connect(f"grpc://{a.grpc}") as client:
        client.send(envelope)
    assert claimed(b).envelope.canonical_bytes() == envelope.canonical_bytes()
    for hub in (a, b):
        members = hub.http.get(f"/v1/envelopes/{envelope.id}").json()["envelope"]
        assert verify(members)[0]
        assert members["signature"] == envelope.signature.to_dict()
        assert not verify(members | {"task": members["task"] + "!"})[0]


@pytest.mark.parametrize(
    ("end", "status", "why"),
    [
        (lambda hub, id, clock: hub.fail(id, "no diff", final=True), "failed", "no diff"),
        (lambda hub, id, clock: hub.decline(id, "busy"), "declined", "busy"),
        (lambda hub, id, clock: hub.cancel(id, "not here"), "cancelled", "not here"),
        (lambda hub, id, clock: clock.advance(4000), "expired", "time to live"),
    ],
)
def test_every_ending_comes_back_with_its_reason(pair, clock, end, status, why):
    a, b = pair()
    id = a.hub.send(remote()).id
    claimed(b)
    end(b.hub, id, clock)
    assert ended(a, id).status == status
    assert why in a.hub.get(id).reason


def test_once_dispatched_only_the_executing_hub_ends_it(pair, clock):
    a, b = pair()
    id = a.hub.send(remote(ttl_s=60)).id
    claimed(b)
    a.hang_up()
    clock.advance(61)
    for _ in range(2):
        assert a.hub.cancel(id, "too slow").status == "claimed"
    b.hub.complete(id, "just in time")
    assert ended(a, id).result == "just in time"
    assert moves(a.hub, id) == ["send", "dispatch", "cancel_request", "complete"]
    assert a.hub.peers()[0].outbox == 0


def test_a_request_to_cancel_stops_the_worker(pair):
    a, b = pair()
    id = a.hub.send(remote()).id
    claimed(b)
    a.hub.cancel(id, "plans changed")
    assert (ended(a, id).status, a.hub.get(id).reason) == ("cancelled", "plans changed")
    with refused(409):
        b.hub.complete(id, "late")


def test_a_dead_peer_gets_nothing_dispatched_and_blocks_no_other(pair, site, clock):
    a, b = pair()
    with Relay(b.port) as relay:
        relay.cut()
        a.hub.add_peer("dead", relay.grpc, Key().public_key)
        cancelled, lapsing = (a.hub.send(remote(to="worker@dead", ttl_s=60)).id for _ in range(2))
        a.hub.send(remote())
        claimed(b)
        clock.advance(30)
        [problem] = eventually(lambda: a.http.get("/healthz").json()["problems"])
        assert "peer dead: it cannot be reached" in problem
        assert [(p.outbox, p.lag_s) for p in a.hub.peers() if p.name == "dead"] == [(2, 30)]
        assert a.hub.cancel(cancelled).status == "cancelled"
        clock.advance(31)
        assert moves(a.hub, lapsing) == ["send", "expire"]
        assert a.hub.peers()[1].outbox == 0


def test_a_lost_reply_delivers_nothing_twice(site, monkeypatch):
    monkeypatch.setattr("soma_server.federation.relay.FRESH_S", 60)
    monkeypatch.setattr("soma_server.federation.relay.FOLLOW_EVERY_S", 60)
    a, b = site("a"), site("b")
    with Relay(b.port) as relay:
        a.hub.add_peer("b", relay.grpc, b.key.public_key)
        b.pin("a", a)
        a.dial()
        eventually(lambda: a.hub.peers()[0].reached_at)
        relay.lose_replies()
        id = a.hub.send(remote()).id
        claimed(b)
        assert a.hub.peers()[0].outbox == 1
        relay.cut()
        relay.mend()
        eventually(lambda: a.hub.peers()[0].outbox == 0 and not a.hub.health().problems)
    assert moves(b.hub, id) == ["send", "claim"]


def test_processes_that_share_a_store_push_one_outbox(pair, site, clock):
    a, b = pair()
    for name in "ab":
        site(name).dial()
    with Hub(a.home, clock=clock) as unserved:
        ids = [unserved.send(remote()).id for _ in range(40)]
    for _ in ids:
        id = claimed(b).envelope.id
        b.hub.complete(id, id)
    assert [ended(a, id).result for id in ids] == ids
    assert {tuple(moves(b.hub, id)) for id in ids} == {("send", "claim", "complete")}
    assert {tuple(moves(a.hub, id)) for id in ids} == {("send", "dispatch", "complete")}


def test_the_receipt_comes_back_and_either_hub_can_prove_the_work(pair):
    a, b = pair()
    worker = enrolled(b.hub, "worker")
    enrolled(a.hub, "worker")
    id = a.hub.send(remote()).id
    client = inside(b.engine, **worker)
    client.complete(client.claim(wait_s=30).envelope.id, "approved")
    ended(a, id)
    assert a.hub.get(id).receipt == b.hub.get(id).receipt
    assert a.hub.get(id).receipt.result_salt
    for hub in (a, b):
        keys = {key.signed: key.public_key for key in proofs.verify_proof(hub.hub.prove(id)).keys}
        assert keys["history"] == hub.key.public_key
        assert (keys["envelope"], keys["receipt"]) == (a.key.public_key, worker["key"].public_key)
        assert hub.hub.verify_history().ok
    assert [each.verified_receipts for each in b.hub.reputation("worker")] == [1]
    assert not any(each.verified_receipts for each in a.hub.reputation())
    assert [page["entries"] for page in a.hub.evidence()] == [[]]


def test_an_envelope_that_the_peer_refuses_fails_alone(pair):
    a, b = pair(Settings(max_body=4096), agents=["worker"])
    b.hub.send(job(id="taken", to="other"))
    doomed = {
        "may not address": remote(to="payroll@b"),
        "is taken": remote(id="taken"),
        "signed neither": remote().sign(Key()),
        "over the limit": remote(input="x" * 8000),
        "takes at most": remote(input="x" * 400_000),
    }
    sound = a.hub.send_many([*doomed.values(), remote()])[-1]
    assert claimed(b).envelope.id == sound.id
    for why, envelope in doomed.items():
        assert ended(a, envelope.id).status == "failed"
        assert why in a.hub.get(envelope.id).reason
    assert (b.hub.stats().envelopes, moves(b.hub, "taken")) == (2, ["send"])


def test_a_message_that_breaks_the_peer_is_set_aside_and_shown(pair, clock, monkeypatch):
    accept = arrivals.accept
    faulty = {"poison"}

    def breaking(batch, draft, *rest):
        assert draft.members["id"] not in faulty
        return accept(batch, draft, *rest)

    monkeypatch.setattr(arrivals, "accept", breaking)
    a, b = pair()
    a.hub.send_many([remote(id=id) for id in ("first", "poison", "third", "fourth")])
    assert {claimed(b).envelope.id for _ in range(3)} == {"first", "third", "fourth"}
    [problem] = eventually(lambda: a.hub.health().problems)
    assert "1 of its messages cannot be delivered; for poison, internal" in problem
    faulty.clear()
    clock.advance(60)
    assert claimed(b).envelope.id == "poison"
    eventually(lambda: not a.hub.health().problems)


def test_a_result_of_the_largest_size_comes_back(pair):
    a, b = pair()
    id = a.hub.send(remote()).id
    claimed(b)
    result = "x" * (Settings().max_body - 100)
    b.hub.complete(id, result)
    assert ended(a, id).result == result


def test_a_result_too_large_for_its_home_waits_in_sight(pair):
    a, b = pair(Settings(max_body=4096))
    large, small = (b.hub.send(remote(to="worker@a")).id for _ in range(2))
    for size in (5000, 5):
        a.hub.complete(claimed(a).envelope.id, "x" * size)
    assert ended(b, small).status == "done"
    [problem] = eventually(lambda: a.hub.health().problems)
    assert f"for {large}, size: the result is over the limit of 4,096" in problem
    assert b.hub.get(large).envelope.status == "claimed"


def test_the_quota_is_the_whole_peers_and_only_delays(pair, clock):
    a, b = pair(Settings(quota_per_hour=1))
    a.hub.send_many(
        Envelope("g", "t", "worker@b", s, visibility="shared", ttl_s=9000) for s in "xy"
    )
    assert claimed(b, lease_s=9000).envelope.sender == "x"
    assert "quota" in eventually(lambda: a.hub.health().problems)[0]
    clock.advance(3700)
    assert claimed(b).envelope.sender == "y"
