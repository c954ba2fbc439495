"""Paid work that waits: nothing of an unpaid result shows, and the payment's validity holds."""

from tests.service.payments.steps import challenge_of, payment_when, send_paid
from tests.service.waiting.helpers import DAY, status
from tests.support import job
from tests.support.facilitator import authorize


def test_a_withheld_child_has_not_ended_and_shows_nothing(operator, facilitator, clock):
    hub, parent = operator, operator.send(job(to="lead", sender="boss")).id
    hub.claim(parent, "lead")
    child = job(parent_id=parent, cost_usdc=0.25, visibility="shared")
    payment = authorize(challenge_of(hub.send, child), clock())
    hub.send(child, child_key="paid", payment=payment)
    hub.suspend(parent, children=[child.id], until=clock.now + 1)
    facilitator.faults["settle"].append("insufficient_funds")
    hub.claim(child.id, "worker")
    hub.emit(child.id, "secret draft")
    hub.complete(child.id, "secret answer")
    payment_when(hub, child.id, "failed")
    assert status(hub, parent) == "waiting"

    clock.advance(1)
    hub.claim(parent, "lead")
    hub.fail(parent, retry_after_s=0)
    claim = hub.claim(parent, "lead")
    assert claim.children[0].withheld
    assert hub.send(job(parent_id=parent), child_key="paid").id == child.id
    assert hub.suspend(parent, children=[child.id]).status == "waiting"
    events, ends = hub.events(child.id), hub.child_ends(parent)
    assert (ends.children, events.ended) == ([], False)
    assert [event.move for event in events.events if event.withheld] == ["output"]
    tree, exported = hub.events(parent, tree=True), list(hub.export_history())
    assert "secret" not in repr(
        [claim, events, tree, hub.get(child.id), hub.prove(child.id), exported]
    )

    hub.pay(child.id, authorize(challenge_of(hub.pay, child.id), clock()))
    assert hub.claim(parent, "lead", wait_s=30).children[0].result == "secret answer"
    assert [end.result for end in hub.child_ends(parent).children] == ["secret answer"]
    assert [event.output for event in hub.watch(child.id) if event.output] == ["secret draft"]


def test_the_payments_validity_ends_waiting_work(operator, clock):
    id = send_paid(operator, clock)[0].id
    operator.claim(id, "worker")
    operator.suspend(id, until=clock.now + 9 * DAY)
    clock.advance(10 * DAY)
    found = operator.get(id)
    assert (found.reason, found.payment.state) == ("its payment's validity ended", "void")
