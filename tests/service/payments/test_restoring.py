"""A restored hub does not know which of its authorisations were settled after the backup."""

import pytest

from soma import Hub
from tests.service.payments.steps import RESULT, payment_when, send_paid, skip
from tests.support import eventually, run_cli
from tests.support.facilitator import authorize

pytestmark = pytest.mark.sqlite  # a restore needs a store of its own

EXPIRED = "invalid_exact_evm_payload_authorization_valid_before"
SOME_HASH = "0x" + "ab" * 32


@pytest.fixture
def back_up(tmp_path):
    def back_up():
        assert run_cli("backup", tmp_path / "backup").exit_code == 0

    return back_up


@pytest.fixture
def restore(tmp_path, settings, clock):
    def restore():
        home = tmp_path / "restored"
        assert run_cli("restore", tmp_path / "backup", env={"SOMA_HOME": str(home)}).exit_code == 0
        return Hub(home, settings=settings, clock=clock)

    return restore


def test_a_pending_payment_is_not_asked_for_again(operator, facilitator, clock, back_up, restore):
    envelope, first = send_paid(operator, clock)
    id = envelope.id
    facilitator.faults["verify"].append("down")
    operator.complete(id, RESULT, "worker")
    payment_when(operator, id, "pending", "no verdict")
    back_up()
    skip(operator, clock, 1)
    transaction = operator.wait(id, 30).payment.transaction
    clock.advance(6000)
    facilitator.transfers, transfers = {}, facilitator.transfers  # it checks the time first
    facilitator.faults["verify"].append(EXPIRED)
    with restore() as hub:
        eventually(lambda: EXPIRED in hub.get(id).payment.reason)
        assert hub.get(id).payment.state == "pending"
        assert hub.pay(id, authorize({"accepts": [first["accepted"]]}, clock())).state == "pending"
        hub.resolve_payment(id, transaction=transaction)
        assert hub.wait(id, 30).envelope.result == RESULT
    assert (len(transfers), facilitator.transfers) == (1, {})


@pytest.mark.parametrize("reason", [EXPIRED, "insufficient_funds"])
def test_work_that_is_done_again_is_not_paid_for_again(
    operator, facilitator, clock, back_up, restore, reason
):
    id = send_paid(operator, clock)[0].id
    back_up()
    facilitator.faults["verify"].append(reason)
    with restore() as hub:
        hub.complete(id, RESULT, "worker")
        eventually(lambda: hub.get(id).payment.reason)
        assert hub.get(id).payment.state == "pending"
        skip(hub, clock, 1)  # it was not in fact settled, so the next try settles it
        assert (hub.wait(id, 30).envelope.result, len(facilitator.transfers)) == (RESULT, 1)


@pytest.mark.parametrize(("found", "state"), [(SOME_HASH, "settled"), (None, "void")])
def test_work_that_then_gives_no_result_waits_for_the_operator_and_is_never_charged(
    operator, facilitator, clock, back_up, restore, found, state
):
    id = send_paid(operator, clock)[0].id
    back_up()
    with restore() as hub:
        hub.cancel(id)
        payment_when(hub, id, "pending", "restored")
        skip(hub, clock, 6000)
        payment_when(hub, id, "pending", "operator must resolve")
        assert hub.prune(0).spared == 1
        for _ in range(2):
            assert hub.resolve_payment(id, transaction=found, unpaid=not found).state == state
        clock.advance(1)
        assert hub.prune(0).envelopes == 1
    assert not facilitator.requests["settle"]
