"""Paid work for a peer: that hub challenges, verifies and settles."""

import hashlib
import json

import pytest

from soma_server.federation import relay
from soma_server.settings import Settings
from tests.service.payments.steps import challenge_of, enrol, payment_when
from tests.support import eventually, refused
from tests.support.callers import MANAGED
from tests.support.facilitator import WALLET, Facilitator, authorize
from tests.support.federation import Puppet, claimed, ended, remote

QUARTER = {"amount": 0.25, "asset": "USDC"}


@pytest.fixture
def facilitator():
    with Facilitator() as facilitator:
        yield facilitator


@pytest.fixture
def hubs(pair, facilitator):
    """Only `b` has a facilitator."""
    a, b = pair(Settings(x402=facilitator.settings))
    enrol(b.hub)
    return a, b


def paid(a, clock):
    id = a.hub.send(remote(cost_usdc=0.25)).id
    assert a.hub.pay(id, authorize(challenge_of(a.hub.pay, id), clock())).state == "authorized"
    return id


def test_the_peers_challenge_reaches_the_sender_and_its_settlement_comes_back(
    hubs, facilitator, clock
):
    a, b = hubs
    sent = a.hub.send(remote(cost_usdc=0.25))
    assert (sent.payment.state, "`pay`" in sent.warnings[0]) == ("unpaid", True)
    challenge = challenge_of(a.hub.pay, sent.id)
    assert [(each["payTo"], each["amount"]) for each in challenge["accepts"]] == [
        (WALLET, "250000")
    ]
    assert "payment-required" in a.post("/v1/pay", {"id": sent.id}).headers
    with refused(402, "payment", "is for 1 units"):
        a.hub.pay(sent.id, authorize(challenge, clock(), value="1"))
    assert b.hub.claim(agent="worker") is None
    assert a.hub.pay(sent.id, authorize(challenge, clock())).state == "authorized"
    claimed(b)
    assert not facilitator.transfers
    b.hub.complete(sent.id, "the paid answer")
    assert ended(a, sent.id).result == "the paid answer"
    [transfer], [payment] = facilitator.transfers.values(), a.hub.payments()
    assert (payment.state, payment.transaction) == ("settled", transfer["hash"])
    assert a.hub.get(sent.id).budget.spent_usd == 0.25
    assert any(transfer["hash"] in event["reason"] for event in a.hub.prove(sent.id)["events"])


def test_a_result_stays_at_the_peer_until_it_is_paid_for(hubs, facilitator, clock):
    a, b = hubs
    id = paid(a, clock)
    facilitator.faults["settle"].append("insufficient_funds")
    b.hub.complete(claimed(b).envelope.id, "the paid answer")
    payment_when(a.hub, id, "failed", "insufficient_funds")
    found = a.hub.get(id).envelope
    assert (found.status, found.result) == ("claimed", None)
    with refused(409, "payment", "settled by the hub"):
        a.hub.resolve_payment(id, transaction="0x" + "ab" * 32)
    a.hub.pay(id, authorize(challenge_of(a.hub.pay, id), clock()))
    assert (ended(a, id).result, len(facilitator.transfers)) == ("the paid answer", 1)


@pytest.mark.parametrize("cancelled", ["after the failure", "while in doubt"])
def test_cancelling_gives_up_a_result_that_is_not_paid_for(
    hubs, facilitator, clock, monkeypatch, cancelled
):
    monkeypatch.setattr(relay, "FOLLOW_EVERY_S", 0.05)
    a, b = hubs
    id = a.hub.send(remote(cost_usdc=0.25, mandate={"max_cost_usd": 1})).id
    terms = challenge_of(a.hub.pay, id)
    a.hub.pay(id, authorize(terms, clock()))
    in_doubt = cancelled == "while in doubt"
    fault = "invalid_exact_evm_failed_to_get_network_config" if in_doubt else "insufficient_funds"
    facilitator.faults["settle"].append(fault)
    claimed(b)
    b.hub.spend(id, 0.5)
    b.hub.complete(id, "the paid answer")
    payment_when(b.hub, id, "pending" if in_doubt else "failed", fault)
    a.hub.cancel(id)
    if in_doubt:
        eventually(lambda: not (a.hub.peers()[0].outbox or b.hub.peers()[0].outbox))
        assert a.hub.get(id).envelope.status == "claimed"
        facilitator.faults["settle"].append("insufficient_funds")
        clock.advance(2)
    found = ended(a, id)
    assert (found.status, found.result) == ("cancelled", None)
    assert (a.hub.get(id).payment.state, a.hub.get(id).budget.spent_usd) == ("void", 0.5)
    # A payment that was on its way would buy a result that its home no longer awaits.
    with refused(409):
        b.hub.pay(id, authorize(terms, clock()))
    assert (b.hub.get(id).envelope.result, facilitator.transfers) == (None, {})
    eventually(lambda: not (a.hub.peers()[0].outbox or b.hub.peers()[0].outbox))
    clock.advance(1)
    assert (a.hub.prune(0).envelopes, b.hub.prune(0).envelopes) == (1, 1)


@pytest.mark.parametrize(("found", "state"), [("0x" + "ab" * 32, "settled"), (None, "void")])
def test_the_operator_resolves_a_payment_that_a_peer_will_never_report_on(
    hubs, clock, found, state
):
    a, _ = hubs
    id = paid(a, clock)
    a.hub.remove_peer("b", force=True)
    [payment] = a.hub.payments(state="pending")
    assert "operator must resolve" in payment.reason
    clock.advance(1)
    assert not a.hub.prune(0).envelopes
    for _ in range(2):
        assert a.hub.resolve_payment(id, transaction=found, unpaid=not found).state == state
    with refused(409, "payment", "nothing is in doubt"):
        a.hub.resolve_payment(id, transaction="0x" + "cd" * 32)
    clock.advance(1)
    assert a.hub.prune(0).envelopes == 1


@pytest.mark.parametrize("ending", ["failed", "cancelled", "expired"])
def test_work_that_gives_no_result_moves_no_money(hubs, facilitator, clock, ending):
    a, b = hubs
    id = paid(a, clock)
    if ending == "failed":
        b.hub.fail(claimed(b).envelope.id, final=True)
    elif ending == "cancelled":
        a.hub.cancel(id)
    else:
        clock.advance(3601)
    assert ended(a, id).status == ending
    found = a.hub.get(id)
    assert (found.payment.state, found.budget.spent_usd) == ("void", 0)
    assert not facilitator.requests["settle"]


def test_a_challenge_for_more_than_the_cost_is_not_passed_on(hubs):
    a, b = hubs
    id = a.hub.send(remote(cost_usdc=0.25)).id
    challenge = challenge_of(a.hub.pay, id)
    eventually(lambda: not b.hub.peers()[0].outbox)
    challenge["accepts"][0]["amount"] = "250001"
    digest = hashlib.sha256(a.hub.get(id).envelope.canonical_bytes()).digest()
    report = {"id": id, "envelope_hash": digest, "payment": {"state": "unpaid"}}
    Puppet(a, b.key).say(report=report | {"challenge": json.dumps(challenge)})
    with refused(402, "payment", "another amount") as caught:
        a.hub.pay(id)
    assert caught.value.challenge is None


def test_a_peer_with_no_facilitator_takes_a_declaration(pair):
    a, b = pair()
    at_send = a.hub.send(remote(cost_usdc=0.25), payment=QUARTER).id
    assert claimed(b).envelope.id == at_send
    payment_when(a.hub, at_send, "declared")
    later = a.hub.send(remote(cost_usdc=0.25)).id
    with refused(402, "payment", "declare at least that"):
        a.hub.pay(later)
    assert a.hub.pay(later, QUARTER).state == "declared"


def test_work_that_the_peer_cannot_be_paid_for_fails(pair):
    a, _ = pair(MANAGED)
    id = a.hub.send(remote(cost_usdc=0.25)).id
    assert (ended(a, id).status, a.hub.get(id).payment.state) == ("failed", "void")
    assert "facilitator" in a.hub.get(id).reason


def test_a_result_that_awaits_its_payment_keeps_the_peer_pinned(hubs, facilitator, clock):
    a, b = hubs
    id = paid(a, clock)
    facilitator.faults["settle"].append("insufficient_funds")
    b.hub.complete(id, "the paid answer", "worker")
    payment_when(a.hub, id, "failed")
    eventually(lambda: not b.hub.peers()[0].outbox)
    with refused(409, "peer", "drop 1 of"):
        b.hub.remove_peer("a")
    removed = b.hub.remove_peer("a", force=True)
    assert (removed.undelivered, removed.received) == (1, 0)
