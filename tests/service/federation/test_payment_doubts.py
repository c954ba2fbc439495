"""Paid work for a peer, when the facilitator's reply leaves the settlement in doubt."""

import hashlib

import pytest

from soma_server.settings import Settings
from tests.service.payments.steps import challenge_of, enrol, payment_when
from tests.service.payments.test_through_mcp import paying
from tests.support import eventually
from tests.support.facilitator import Facilitator, Unclear, authorize
from tests.support.federation import Puppet, claimed, ended, remote
from tests.support.mcp import over_http


@pytest.fixture
def facilitator():
    with Facilitator() as facilitator:
        yield facilitator


@pytest.fixture
def hubs(pair, facilitator):
    a, b = pair(Settings(x402=facilitator.settings))
    enrol(b.hub)
    return a, b


def test_the_home_keeps_the_hash_and_takes_no_second_payment(hubs, facilitator, clock):
    a, b = hubs
    id = a.hub.send(remote(cost_usdc=0.25)).id
    terms = challenge_of(a.hub.pay, id)
    a.hub.pay(id, authorize(terms, clock()))
    facilitator.faults["settle"].append(Unclear("unexpected_settle_error"))
    b.hub.complete(claimed(b).envelope.id, "the paid answer")
    eventually(lambda: "unexpected_settle_error" in a.hub.get(id).payment.reason)
    [transfer] = facilitator.transfers.values()
    payment = a.hub.pay(id, authorize(terms, clock()))
    assert (payment.state, payment.transaction) == ("pending", transfer["hash"])
    b.hub.resolve_payment(id, transaction=transfer["hash"])
    assert (ended(a, id).result, len(facilitator.transfers)) == ("the paid answer", 1)


def test_a_peers_failure_for_an_unclear_reason_is_in_doubt_at_the_home(hubs):
    a, b = hubs
    id = a.hub.send(remote(cost_usdc=0.25)).id
    challenge_of(a.hub.pay, id)
    eventually(lambda: not b.hub.peers()[0].outbox)
    digest = hashlib.sha256(a.hub.get(id).envelope.canonical_bytes()).digest()
    payment = {"state": "failed", "reason": "transaction_failed"}
    Puppet(a, b.key).say(report={"id": id, "envelope_hash": digest, "payment": payment})
    assert a.hub.pay(id).state == "pending"


def test_a_repeated_send_passes_its_payment_to_the_peer(hubs, clock):
    a, b = hubs
    id = a.hub.send(envelope := remote(cost_usdc=0.25)).id
    a.hub.send(envelope, payment=authorize(challenge_of(a.hub.pay, id), clock()))
    payment_when(a.hub, id, "authorized")
    assert claimed(b).envelope.id == id


def test_an_x402_client_pays_for_a_peers_work_over_mcp(hubs):
    a, b = hubs
    asked = {"goal": "ship", "task": "review", "to": "worker@b", "cost_usdc": 0.25, "id": "far"}
    asked["visibility"] = "shared"
    with over_http(a.url) as host:
        assert paying(host).call_tool("soma_send", asked).payment_made
    assert claimed(b).envelope.id == "far"
