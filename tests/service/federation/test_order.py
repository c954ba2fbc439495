"""Priority, delay and order keys across hubs."""

from tests.support import eventually, job
from tests.support.federation import claimed, ended, remote


def test_work_leaves_when_its_time_and_its_turn_have_come(pair, clock):
    a, b = pair()
    first = a.hub.send(remote(order_key="k", not_before=clock.now + 7200)).id
    second = a.hub.send(remote(order_key="k", priority=9, ttl_s=9000)).id
    passing = a.hub.send(remote()).id
    assert claimed(b).envelope.id == passing
    b.hub.complete(passing)
    assert [a.hub.get(id).wait_reason.reason for id in (first, second)] == ["not_due", "order_key"]
    clock.advance(7200)
    for id in (first, second):
        envelope = claimed(b).envelope
        assert (envelope.id, envelope.order_key, envelope.verify()[0]) == (id, "k", True)
        assert b.hub.stats().by_status.get("queued", 0) == 0
        b.hub.complete(id)
        assert ended(a, id).status == "done"


def test_an_inherited_priority_crosses_beside_the_envelope(pair):
    a, b = pair()
    root = a.hub.send(job(to="lead", priority=40)).id
    a.hub.claim(root, "lead")
    a.hub.send(remote())
    heir = a.hub.send(remote(parent_id=root)).id
    eventually(lambda: b.hub.stats().envelopes == 2)
    envelope = claimed(b).envelope
    assert (envelope.id, envelope.priority, b.hub.get(heir).priority) == (heir, None, 40)
