"""Settlement: once, on completion, whatever becomes of the facilitator or the hub."""

import logging
from contextlib import ExitStack

import pytest

import soma_client
from soma import Hub, Refusal
from soma_client.home import Home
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
from tests.support import HubProcess, ServedHub, eventually, job, refused, run_cli
from tests.support.callers import call
from tests.support.facilitator import authorize

HASH = "0x" + "7e" * 32


def all_that_is_shown(hub, id):
    history = [call(hub, "prove", id=id), call(hub, "export_history")]
    lists = [hub.list(), hub.tree(id), hub.payments(), hub.inbox("worker")]
    return repr([hub.get(id), lists, history])


def test_one_paid_send_repeated_makes_one_envelope_and_one_settlement(
    home, settings, clock, facilitator, background
):
    envelope = job(cost_usdc=0.25)
    with ExitStack() as stack:
        hubs = [stack.enter_context(Hub(home, settings=settings, clock=clock)) for _ in range(2)]
        enrol(hubs[0])
        payment = authorize(challenge_of(hubs[0].send, envelope), clock())
        sends = [background(hubs[n % 2].send, envelope, payment=payment) for n in range(5)]
        assert {sent.result().payment.state for sent in sends} == {"authorized"}
    with Hub(home, settings=settings, clock=clock) as hub:
        asked = facilitator.requests["verify"]
        for again in (payment, None):
            assert hub.send(envelope, payment=again).payment.state == "authorized"
        assert facilitator.requests["verify"] == asked
        hub.complete(envelope.id, RESULT, "worker")
        hub.complete(envelope.id, RESULT, "worker")
        hub.wait(envelope.id, 30)
        assert hub.send(envelope).payment.state == "settled"
        transfer = payment["payload"]["authorization"]
        transfer["nonce"] = "0x" + transfer["nonce"][2:].upper()
        with refused(409, "payment", "another envelope"):
            hub.send(job(cost_usdc=0.25), payment=payment)
        assert (hub.stats().envelopes, facilitator.requests["settle"]) == (1, 1)


def test_envelopes_that_race_for_one_authorisation_get_it_once(operator, clock, background):
    payment = authorize(challenge_of(operator.send, job(cost_usdc=0.25)), clock())
    sends = [background(operator.send, job(cost_usdc=0.25), payment=payment) for _ in range(5)]
    assert sorted(getattr(s.exception(), "status", 200) for s in sends) == [200] + [409] * 4


def test_a_lost_reply_is_pending_until_it_is_reconciled(operator, facilitator, clock):
    facilitator.faults["settle"].append("lose")
    id = finish_paid(operator, clock)
    assert payment_when(operator, id, "pending", "no verdict").withheld
    assert operator.get(id).envelope.result is None
    assert operator.pay(id).state == "pending"  # and no second demand
    skip(operator, clock, 1)
    assert payment_when(operator, id, "pending", "the operator must resolve it").withheld
    assert facilitator.requests["settle"] == len(facilitator.transfers) == 1
    assert operator.resolve_payment(id, transaction=HASH).transaction == HASH
    assert operator.wait(id, 30).envelope.result == RESULT


@pytest.mark.parametrize("fault", ["drop", "down", "mining"])
def test_a_settlement_with_no_verdict_is_asked_for_again(operator, facilitator, clock, fault):
    facilitator.faults["settle"].append(fault)
    id = finish_paid(operator, clock)
    eventually(lambda: operator.get(id).payment.reason)
    skip(operator, clock, 1)
    found = operator.wait(id, 30)
    [transfer] = facilitator.transfers.values()
    assert (found.payment.state, found.payment.transaction) == ("settled", transfer["hash"])


def test_a_refusal_after_a_silence_makes_no_second_demand(operator, facilitator, clock):
    facilitator.faults["settle"] += ["drop", "transaction_failed"]
    id = finish_paid(operator, clock)
    payment_when(operator, id, "pending", "no verdict")
    skip(operator, clock, 1)
    payment_when(operator, id, "pending", "transaction_failed")
    with refused(409, "payment", "can still be settled"):
        operator.resolve_payment(id, unpaid=True)
    facilitator.faults["verify"].append("valid_before")
    skip(operator, clock, 6000)
    payment_when(operator, id, "pending", "the operator must resolve it")
    assert operator.resolve_payment(id, unpaid=True).state == "failed"
    operator.pay(id, authorize(challenge_of(operator.pay, id), clock()))
    assert operator.wait(id, 30).envelope.result == RESULT
    assert len(facilitator.transfers) == 1


def test_a_nonce_that_the_payer_used_up_first_is_no_payment(operator, facilitator, clock):
    envelope, payment = send_paid(operator, clock)
    facilitator.transfers[payment["payload"]["authorization"]["nonce"]] = {}
    operator.complete(envelope.id, RESULT, "worker")
    assert payment_when(operator, envelope.id, "pending", "nonce_already_used").withheld


def test_a_facilitator_that_stays_down_fails_the_payment_at_its_end(operator, facilitator, clock):
    id = send_paid(operator, clock)[0].id
    facilitator.faults["verify"] += ["down"] * 2
    operator.complete(id, RESULT, "worker")
    payment_when(operator, id, "pending", "status 503")
    skip(operator, clock, 6000)
    payment_when(operator, id, "failed", "ended before it could be settled")
    assert facilitator.requests["settle"] == 0


def test_a_result_is_withheld_until_it_is_paid(operator, facilitator, home, clock, background):
    facilitator.faults["settle"].append("insufficient_funds")
    id = finish_paid(operator, clock)
    assert payment_when(operator, id, "failed", "insufficient_funds").withheld
    assert RESULT["text"] not in all_that_is_shown(operator, id)
    with pytest.raises(TimeoutError, match="withheld"):
        operator.wait(id, 0)
    # Another process, which has no facilitator, withholds it too.
    assert "the result is withheld" in run_cli("show", id).stdout
    assert RESULT["text"] not in run_cli("show", id, "--json").stdout
    with ServedHub(home, clock, Settings()) as plain, soma_client.connect(plain.grpc) as client:
        with refused(402, "payment", "facilitator"):
            client.pay(id, {"amount": 0.25, "asset": "USDC"})
        waiter = background(client.wait, id, 20)
        eventually(plain.has_waiters)
        operator.pay(id, authorize(challenge_of(operator.pay, id), clock()))
        assert waiter.result(10).envelope.result == RESULT
    assert RESULT["text"] in all_that_is_shown(operator, id)
    assert len(facilitator.transfers) == 1


def test_returned_artifacts_are_withheld_with_the_result(operator, facilitator, clock):
    id = send_paid(operator, clock)[0].id
    ref = operator.put_artifact(b"the paid report", "worker")
    facilitator.faults["settle"].append("insufficient_funds")
    operator.complete(id, RESULT, "worker", artifacts=[ref])
    payment_when(operator, id, "failed")
    assert ref not in all_that_is_shown(operator, id)
    with pytest.raises(Refusal):
        operator.get_artifact(ref, "lead")
    operator.pay(id, authorize(challenge_of(operator.pay, id), clock()))
    assert operator.wait(id, 30).artifacts == [ref]
    assert operator.get_artifact(ref, "lead") == b"the paid report"


def test_a_proof_of_withheld_work_verifies(operator, facilitator, clock, tmp_path):
    facilitator.faults["settle"].append("insufficient_funds")
    id = finish_paid(operator, clock)
    payment_when(operator, id, "failed")
    proof = tmp_path / "proof.json"
    proof.write_text(run_cli("prove", id, "--output", "-").stdout)
    assert run_cli("verify", proof).exit_code == 0
    assert RESULT["text"] not in proof.read_text()


def test_a_repeated_send_may_bring_a_new_payment(operator, facilitator, clock):
    envelope, first = send_paid(operator, clock)
    facilitator.faults["settle"].append("insufficient_funds")
    operator.complete(envelope.id, RESULT, "worker")
    payment_when(operator, envelope.id, "failed")
    assert operator.send(envelope).payment.state == "failed"
    operator.send(envelope, payment=authorize({"accepts": [first["accepted"]]}, clock()))
    assert operator.wait(envelope.id, 30).envelope.result == RESULT


def test_work_that_never_completes_is_never_settled(operator, facilitator, clock):
    failed, cancelled, expired = (send_paid(operator, clock)[0].id for _ in range(3))
    operator.claim(failed, "worker")
    operator.fail(failed, "no", final=True)
    operator.cancel(cancelled)
    skip(operator, clock, 3600)
    assert [payment.state for payment in operator.payments()] == ["void"] * 3
    with refused(409, "state"):
        operator.pay(expired)
    operator.wait(finish_paid(operator, clock), 30)  # so a round of settling has run
    assert facilitator.requests["settle"] == 1


def test_the_authorisation_is_never_shown(operator, facilitator, clock, caplog):
    caplog.set_level(logging.INFO)
    envelope, payment = send_paid(operator, clock)
    shown = all_that_is_shown(operator, envelope.id) + repr(operator.claim(envelope.id, "worker"))
    facilitator.faults["settle"].append("down")  # which quotes the request
    operator.complete(envelope.id, RESULT)
    payment_when(operator, envelope.id, "pending", "status 503")
    shown += all_that_is_shown(operator, envelope.id) + repr(operator.health()) + caplog.text
    assert payment["payload"]["signature"][2:] not in shown
    assert payment["payload"]["authorization"]["nonce"][2:] not in shown


def test_hubs_that_share_a_store_settle_each_payment_once(operator, served, facilitator, clock):
    ids = [send_paid(operator, clock)[0].id for _ in range(20)]
    token = Home(served.home).operator_token()
    with soma_client.connect(served.grpc, token=token) as other:
        for n, id in enumerate(ids):
            (other if n % 2 else operator).complete(id, RESULT, "worker")
    assert all(operator.wait(id, 30).payment.transaction for id in ids)
    assert facilitator.requests["settle"] == len(facilitator.transfers) == 20


def test_a_hub_killed_while_it_settles_charges_once(home, settings, clock, facilitator):
    facilitator.faults["settle"].append("stall")
    env = facilitator.env | {"SOMA_X402_TOKEN": "for-the-facilitator"}
    with HubProcess(home, env) as process:
        with process.connect(token=Home(home).operator_token()) as hub:
            enrol(hub)
            id = finish_paid(hub)
        eventually(lambda: facilitator.transfers)
    assert facilitator.authorization == "Bearer for-the-facilitator"
    with Hub(home, settings=settings, clock=clock) as hub:
        found = hub.get(id)
        assert (found.payment.state, found.envelope.result) == ("pending", None)
        skip(hub, clock, 300)
        payment_when(hub, id, "pending", "nonce_already_used")
        hub.resolve_payment(id, transaction=HASH)
        assert hub.wait(id, 30).envelope.result == RESULT
    assert facilitator.requests["settle"] == 1
