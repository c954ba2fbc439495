"""Retry sends a linked copy, and dodges no budget, deadline, approval or payment."""

import pytest

from soma import Key
from tests.support import job, moves, refused
from tests.support.federation import Site, claimed, ended, remote

one_transport = pytest.mark.transports("embedded")


def failed(hub, spending=0, calls=0, **members):
    id = hub.send(job(**members)).id
    hub.claim(id, members.get("to", "worker"))
    if spending or calls:
        hub.spend(id, spending, calls=calls)
    hub.fail(id, "no luck", final=True)
    return id


def test_a_retry_is_a_linked_copy_and_there_is_only_one(hub):
    id = failed(hub, input={"n": 1})
    copy = hub.retry(id).id
    again = hub.retry(id)
    assert again.id == copy != id and "retried before" in again.warnings[0]
    assert [item.envelope.id for item in hub.inbox("worker")] == [copy]
    old, new = hub.get(id), hub.get(copy)
    assert (old.envelope.status, new.envelope.input, new.attempts) == ("failed", {"n": 1}, 0)
    assert (old.history[-1].move, old.history[-1].reason) == ("retried_as", copy)
    assert (new.history[-1].move, new.history[-1].reason) == ("retry_of", id)


@one_transport
def test_expired_work_gets_a_new_life_under_the_hubs_signature(hub, clock):
    id = hub.send(job(ttl_s=10, created_at=clock.now).sign(Key())).id
    clock.advance(11)
    copy = hub.claim(hub.retry(id).id, "worker").envelope
    assert (copy.created_at, copy.ttl_s, hub.verify(copy).origin) == (clock.now, 10, "hub")
    assert hub.verify_history().ok


@one_transport
@pytest.mark.parametrize("end", [None, "claim", "complete", "cancel", "decline"])
def test_only_failed_or_expired_work_is_retried(hub, end):
    id = hub.send(job()).id
    if end:
        getattr(hub, end)(id, agent="lead" if end == "cancel" else "worker")
    with refused(409, "state", "only failed or expired"):
        hub.retry(id)


@one_transport
def test_spending_and_calls_add_up_over_retries(hub):
    first = hub.retry(failed(hub, 0.7, 2, mandate={"max_cost_usd": 1, "max_calls": 3})).id
    assert hub.claim(first, "worker").budget.remaining_usd == 0.3
    with refused(403, "amount"):
        hub.spend(first, 0.31)
    with refused(403, "calls"):
        hub.spend(first, 0, calls=2)
    hub.spend(first, 0.3)
    hub.fail(first, final=True)
    assert hub.claim(hub.retry(first).id, "worker").budget.remaining_usd == 0


@one_transport
def test_an_overrun_or_an_ended_mandate_is_not_dodged(hub, clock):
    overrun = hub.send(job(mandate={"max_cost_usd": 0.001})).id
    hub.claim(overrun, "worker")
    hub.fail(overrun, final=True, usage={"external_calls": 5})
    with refused(403, "amount"):
        hub.retry(overrun)
    ended = hub.send(job(mandate={"expires_at": clock.now + 5})).id
    clock.advance(6)
    with refused(403, "validity_window"):
        hub.retry(ended)
    assert moves(hub, ended) == ["send", "expire"]


@one_transport
def test_a_child_is_reserved_and_approved_again_under_its_parents_lease(hub, clock):
    root = hub.send(job(mandate={"max_cost_usd": 5, "approve_over_usd": 1})).id
    hub.claim(root, "worker")
    terms = {"parent_id": root, "sender": "worker", "to": "helper", "ttl_s": 10}
    child = hub.send(job(**terms, mandate={"max_cost_usd": 4})).id
    other = hub.send(job(**terms)).id
    clock.advance(11)
    copy = hub.retry(child).id
    assert (hub.get(copy).envelope.status, hub.get(root).budget.remaining_usd) == ("held", 1)
    hub.spend(root, 1)
    clock.advance(11)
    hub.spend(root, 1)
    with refused(403, "amount"):
        hub.retry(copy)
    hub.complete(root)
    with refused(409, "holder", root):
        hub.retry(other)


@pytest.mark.transports("http")
def test_the_client_brings_the_parents_lease_of_a_later_attempt(hub, connect, clock):
    root = hub.send(job()).id
    hub.claim(root, "worker")
    child = hub.send(job(parent_id=root, sender="worker", to="helper", ttl_s=10)).id
    hub.fail(root, retry_after_s=0)
    hub.claim(root, "worker")
    clock.advance(11)
    with refused(409, "lease"):
        connect().retry(child)
    assert hub.get(hub.retry(child).id).envelope.parent_id == root


@one_transport
def test_paid_work_must_be_paid_for_again(hub):
    payment = {"amount": 0.25, "asset": "USDC"}
    id = hub.send(job(cost_usdc=0.25), payment=payment).id
    hub.claim(id, "worker")
    hub.fail(id, final=True)
    with refused(402):
        hub.claim(hub.retry(id).id, "worker")


def test_work_for_a_peer_is_retried_at_its_home_with_what_the_peer_left(tmp_path, clock):
    with Site(tmp_path / "a", clock) as a, Site(tmp_path / "b", clock) as b:
        a.pin("b", b)
        b.pin("a", a)
        a.dial()
        b.dial()
        id = a.hub.send(remote(mandate={"max_cost_usd": 1})).id
        b.hub.spend(claimed(b).envelope.id, 0.75)
        b.hub.fail(id, final=True)
        assert ended(a, id).status == "failed"
        with refused(403, "sender", "came from a peer"):
            b.hub.retry(id)
        copy, claim = a.hub.retry(id).id, claimed(b)
        assert (claim.envelope.id, claim.budget.remaining_usd) == (copy, 0.25)
