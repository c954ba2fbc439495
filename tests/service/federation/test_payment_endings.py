"""What is left of paid work for a peer when it ends without a result."""

import hashlib

import pytest

from soma_server.settings import Settings
from tests.service.payments.steps import challenge_of, enrol, payment_when
from tests.support import eventually, refused
from tests.support.facilitator import Facilitator, authorize
from tests.support.federation import Puppet, claimed, ended, remote


@pytest.fixture
def facilitator():
    with Facilitator() as facilitator:
        yield facilitator


@pytest.fixture
def hubs(pair, facilitator):
    a, b = pair(Settings(x402=facilitator.settings))
    enrol(b.hub)
    return a, b


def quiet(*sites):
    eventually(lambda: not any(site.hub.peers()[0].outbox for site in sites))


@pytest.mark.parametrize("overtaken", [False, True], ids=["alone", "by an older report"])
def test_a_payment_that_a_lost_peer_took_and_never_reported_is_in_doubt(hubs, clock, overtaken):
    a, b = hubs
    id = a.hub.send(envelope := remote(cost_usdc=0.25)).id
    terms = challenge_of(a.hub.pay, id)
    quiet(a, b)
    b.hang_up()
    a.hub.send(envelope, payment=authorize(terms, clock()))
    payment_when(b.hub, id, "authorized")
    if overtaken:
        digest = hashlib.sha256(a.hub.get(id).envelope.canonical_bytes()).digest()
        report = {"id": id, "envelope_hash": digest, "payment": {"state": "unpaid"}}
        Puppet(a, b.key).say(report=report)
    assert a.hub.get(id).payment.state == "unpaid"
    a.hub.remove_peer("b", force=True)
    assert a.hub.get(id).payment.state == "pending"
    assert a.hub.resolve_payment(id, unpaid=True).state == "void"


@pytest.mark.parametrize("offer", ["none", "refused", "declared"])
def test_a_lost_peer_that_holds_no_authorisation_leaves_no_doubt(hubs, clock, offer):
    a, _ = hubs
    id = a.hub.send(envelope := remote(cost_usdc=0.25)).id
    terms = challenge_of(a.hub.pay, id)
    if offer == "refused":
        with refused(402, "payment"):
            a.hub.pay(id, authorize(terms, clock(), value="1"))
    elif offer == "declared":
        a.hang_up()
        a.hub.send(envelope, payment={"amount": 0.25, "asset": "USDC"})
    a.hub.remove_peer("b", force=True)
    assert a.hub.get(id).payment.state == "void"


def test_pruning_erases_the_facts_of_a_result_that_was_given_up(hubs, facilitator, clock):
    def withheld():
        with b.engine.node.store.read() as tx:
            return [text for (text,) in tx.sql.rows("SELECT text FROM withheld_facts")]

    a, b = hubs
    kept, given_up = (a.hub.send(remote(cost_usdc=0.25)).id for _ in range(2))
    for id in (kept, given_up):
        a.hub.pay(id, authorize(challenge_of(a.hub.pay, id), clock()))
        facilitator.faults["settle"].append("insufficient_funds")
        b.hub.complete(claimed(b).envelope.id, "the answer", facts=[f"about {id}"])
        payment_when(a.hub, id, "failed")
    a.hub.cancel(given_up)
    ended(a, given_up)
    quiet(a, b)
    clock.advance(1)
    assert (len(withheld()), b.hub.prune(0).envelopes) == (2, 1)
    assert withheld() == [f"about {kept}"]
