"""Paid work, when it is pruned or retried."""

import pytest
from eth_account import Account

from soma_client import Payer
from tests.service.payments.steps import RESULT, challenge_of, finish_paid, payment_when, send_paid
from tests.support import job, refused
from tests.support.facilitator import ASSET, authorize


def test_a_result_that_is_not_yet_paid_for_is_not_pruned(operator, facilitator, clock):
    facilitator.faults["settle"].append("insufficient_funds")
    id = finish_paid(operator, clock)
    payment_when(operator, id, "failed")
    assert operator.prune(0).spared == 1
    operator.pay(id, authorize(challenge_of(operator.pay, id), clock()))
    assert operator.wait(id, 30).envelope.result == RESULT
    assert operator.prune(0).envelopes == 1
    assert operator.get(id).payment.state == "settled"


def test_a_retry_takes_a_new_authorisation(operator, clock):
    envelope, first = send_paid(operator, clock)
    operator.fail(operator.claim(envelope.id, "worker").envelope.id, final=True)
    with refused(409, "payment", "another envelope"):
        operator.retry(envelope.id, payment=first)
    second = authorize(challenge_of(operator.retry, envelope.id), clock())
    operator.retry(envelope.id, payment=second)
    assert [payment.state for payment in operator.payments()] == ["authorized", "void"]


@pytest.mark.transports("http")
def test_a_payer_pays_for_a_retry_once(operator, connect):
    payer = Payer(Account.create(), limit_usdc=1, network=ASSET.network, asset=ASSET.address)
    hub = connect(payer=payer)
    id = hub.send(job(cost_usdc=0.25)).id
    operator.fail(operator.claim(id, "worker").envelope.id, final=True)
    assert hub.retry(id).id == hub.retry(id).id
    assert payer.remaining_usdc == 0.5
