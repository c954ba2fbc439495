"""Replies of a facilitator that do not say whether money has moved."""

import itertools

import pytest

from soma import Hub
from soma_server.settings import Settings
from tests.service.payments.steps import (
    RESULT,
    challenge_of,
    enrol,
    finish_paid,
    payment_when,
    send_paid,
    skip,
)
from tests.support import eventually, job, refused
from tests.support.facilitator import Unclear, authorize

NODE_DOWN = "invalid_exact_evm_failed_to_verify_signature"
SERIALS = itertools.count()


@pytest.mark.parametrize(
    "reply",
    [
        Unclear("settle_exact_evm_transaction_confirmation_timed_out", status=400),
        Unclear("invalid_exact_evm_failed_to_get_receipt"),
        Unclear("unexpected_settle_error", status=500),
        Unclear("transaction_failed"),
        Unclear("transaction_failed", names_the_hash=False),
        Unclear("a_reason_of_its_own"),
        Unclear(NODE_DOWN),
    ],
    ids=lambda reply: reply.reason,
)
def test_an_unclear_reply_never_leads_to_a_second_transfer(operator, facilitator, clock, reply):
    envelope, first = send_paid(operator, clock)
    id, terms = envelope.id, {"accepts": [first["accepted"]]}
    facilitator.faults["settle"].append(reply)
    operator.complete(id, RESULT, "worker")
    eventually(lambda: operator.get(id).payment.reason)
    [transfer] = facilitator.transfers.values()
    named = transfer["hash"] if reply.names_the_hash else ""
    for seconds, reason in [(0, reply.reason), (1, "nonce_already_used"), (6000, "has ended")]:
        skip(operator, clock, seconds)
        assert operator.pay(id, authorize(terms, clock())).state == "pending"
        assert operator.send(envelope, payment=authorize(terms, clock())).payment.state == "pending"
        assert payment_when(operator, id, "pending", reason).transaction == named
    operator.resolve_payment(id, transaction=transfer["hash"])
    assert (operator.wait(id, 30).envelope.result, len(facilitator.transfers)) == (RESULT, 1)


def test_an_unclear_reply_with_no_transfer_is_settled_by_the_next_try(operator, facilitator, clock):
    facilitator.faults["settle"].append("transaction_failed")
    id = finish_paid(operator, clock)
    payment_when(operator, id, "pending", "transaction_failed")
    skip(operator, clock, 1)
    assert (operator.wait(id, 30).envelope.result, len(facilitator.transfers)) == (RESULT, 1)


@pytest.mark.parametrize("request_", ["verify", "settle"])
def test_a_node_that_is_down_for_a_moment_costs_no_payment(operator, facilitator, clock, request_):
    id = send_paid(operator, clock)[0].id
    facilitator.faults[request_].append(NODE_DOWN)
    operator.complete(id, RESULT, "worker")
    eventually(lambda: operator.get(id).payment.reason)
    assert operator.get(id).payment.state == "pending"
    skip(operator, clock, 1)
    assert operator.wait(id, 30).payment.state == "settled"


def test_a_node_that_was_down_leaves_no_doubt(operator, facilitator, clock):
    facilitator.faults["settle"] += [NODE_DOWN, "invalid_exact_evm_insufficient_balance"]
    id = finish_paid(operator, clock)
    payment_when(operator, id, "pending", NODE_DOWN)
    skip(operator, clock, 1)
    payment_when(operator, id, "failed", "insufficient_balance")


def test_a_send_that_could_not_be_checked_is_not_asked_to_pay_anew(operator, facilitator, clock):
    envelope = job(cost_usdc=0.25)
    payment = authorize(challenge_of(operator.send, envelope), clock())
    facilitator.faults["verify"].append(NODE_DOWN)
    with refused(503, "facilitator", NODE_DOWN):
        operator.send(envelope, payment=payment)
    assert operator.send(envelope, payment=payment).payment.state == "authorized"


def test_a_cancelled_authorisation_does_not_count_as_paid(operator, facilitator, clock):
    envelope, payment = send_paid(operator, clock)
    facilitator.faults["settle"].append("drop")
    operator.complete(envelope.id, RESULT, "worker")
    payment_when(operator, envelope.id, "pending", "no verdict")
    facilitator.transfers[payment["payload"]["authorization"]["nonce"]] = {}
    skip(operator, clock, 1)
    eventually(lambda: "no verdict" not in operator.get(envelope.id).payment.reason)
    found = operator.get(envelope.id)
    assert (found.payment.state, found.envelope.result) == ("pending", None)


def fresh_headers():
    serial = next(SERIALS)
    return {kind: {"Authorization": f"Bearer {kind}-{serial}"} for kind in ("verify", "settle")}


def broken_headers():
    raise RuntimeError("the key is hunter2")


def with_headers(facilitator, name):
    return Settings.from_env(facilitator.env | {"SOMA_X402_HEADERS": f"{__name__}:{name}"})


def test_the_operator_supplies_the_headers_of_each_request(home, facilitator, clock):
    with Hub(home, settings=with_headers(facilitator, "fresh_headers"), clock=clock) as hub:
        enrol(hub)
        start = next(SERIALS)
        id = send_paid(hub, clock)[0].id
        assert facilitator.authorization == f"Bearer verify-{start + 1}"
        hub.complete(id, RESULT, "worker")
        hub.wait(id, 30)
        assert facilitator.authorization == f"Bearer settle-{start + 3}"


def test_a_fault_in_the_headers_is_named_and_not_quoted(home, facilitator, clock):
    with refused(400, "setting", "SOMA_X402_HEADERS"):
        with_headers(facilitator, "missing")
    with Hub(home, settings=with_headers(facilitator, "broken_headers"), clock=clock) as hub:
        enrol(hub)
        with refused(503, "facilitator", "SOMA_X402_HEADERS") as caught:
            send_paid(hub, clock)
    assert "hunter2" not in caught.value.reason
    assert not facilitator.requests
