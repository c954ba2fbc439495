"""The client that pays by itself."""

import pytest
from eth_account import Account

from soma import Refusal
from soma_client import Payer
from tests.service.payments.steps import RESULT, challenge_of, payment_when
from tests.support import job, refused
from tests.support.facilitator import ASSET, NONCE_USED


@pytest.fixture
def payer():
    return Payer(Account.create(), limit_usdc=1, network=ASSET.network, asset=ASSET.address)


@pytest.mark.not_transports("cli")
def test_concurrent_sends_stay_within_the_limit(operator, connect, payer, background):
    hub = connect(payer=payer)
    sends = [background(hub.send, job(cost_usdc=0.3)) for _ in range(8)]
    rules = [sent.exception().rule for sent in sends if sent.exception()]
    assert (rules, payer.remaining_usdc) == (["payer"] * 5, 0.1)
    assert [payment.state for payment in operator.payments()] == ["authorized"] * 3


@pytest.mark.transports("grpc")
def test_a_repeat_is_paid_for_once(operator, connect, payer, facilitator, background):
    hub, envelope = connect(payer=payer), job(cost_usdc=0.75)
    facilitator.faults["verify"].append("down")
    with refused(503, "facilitator"):
        hub.send(envelope)
    sends = [background(hub.send, envelope) for _ in range(5)]
    assert {sent.result().id for sent in sends} == {envelope.id}
    assert payer.remaining_usdc == 0.25


@pytest.mark.transports("aio")
def test_a_bulk_send_pays_for_what_the_limit_allows(operator, connect, payer):
    members = {"goal": "g", "task": "t", "to": "worker"}
    each = [members | {"cost_usdc": cost} for cost in (0.75, 0.5, 0, 0.25)]
    outcomes = connect(payer=payer).send_many(each)
    assert [isinstance(outcome, Refusal) for outcome in outcomes] == [False, True, False, False]
    assert (payer.remaining_usdc, operator.stats().envelopes) == (0, 3)


@pytest.mark.transports("http")
def test_it_pays_again_for_a_withheld_result(operator, connect, payer, facilitator):
    hub = connect(payer=payer)
    id = hub.send(job(cost_usdc=0.5)).id
    facilitator.faults["settle"].append("insufficient_funds")
    operator.complete(id, RESULT, "worker")
    payment_when(hub, id, "failed")
    hub.pay(id)
    assert (hub.wait(id, 30).envelope.result, payer.remaining_usdc) == (RESULT, 0.5)


@pytest.mark.transports("http")
def test_an_authorisation_that_is_used_up_is_replaced(operator, connect, payer, facilitator):
    hub, envelope = connect(payer=payer), job(cost_usdc=0.5)
    facilitator.faults["verify"].append(NONCE_USED)
    with refused(402, "payment", NONCE_USED):
        hub.send(envelope)
    assert (hub.send(envelope).payment.state, payer.remaining_usdc) == ("authorized", 0)


@pytest.mark.parametrize(
    "change",
    [
        {"amount": "250001"},
        {"asset": "0x" + "b6" * 20},
        {"network": "eip155:1"},
        {"scheme": "upto"},
        {"extra": {"name": "Test Dollar", "version": "1", "assetTransferMethod": "permit2"}},
    ],
)
def test_it_signs_only_the_envelopes_cost_in_its_own_asset(operator, payer, change):
    challenge = challenge_of(operator.send, job(cost_usdc=0.25))
    challenge["accepts"][0] |= change
    with refused(402, "payer", "other than $0.25"):
        payer.payment_for("id", 0.25, challenge)
    assert payer.remaining_usdc == 1
