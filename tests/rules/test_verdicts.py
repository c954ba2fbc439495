"""A verdict covers what is signed, and names everything else."""

import json

import pytest

import soma
from soma import Key, limits
from soma.accounting import receipts
from tests.support import job, run_cli
from tests.support.mcp import over_http
from tests.support.replies import (
    UNSIGNED,
    altered,
    complete_with_text,
    forged,
    paid_work,
    shown,
    unsound,
)

KEY = Key()
WORK = {"receipt", "envelope.result"}


@pytest.fixture
def reply(served):
    return paid_work(served, KEY)


def test_a_changed_result_receipt_or_payment_fails(hub, reply):
    assert hub.verify(reply).ok
    for changed, cause in unsound(reply, KEY):
        verdict = hub.verify(changed)
        assert (verdict.ok, cause in verdict.reason) == (False, True), verdict.reason


def test_what_nothing_signs_is_named(hub, reply):
    changed = altered(reply, "budget.spent_usd", 99) | {"history": [], "refund": "due"}
    verdict = hub.verify(changed)
    assert verdict.ok and UNSIGNED | {"refund"} <= set(verdict.unproved)
    assert "payment.amount_usdc" not in verdict.unproved
    assert verdict.reason.endswith(f"not proved: {', '.join(verdict.unproved)}")
    assert {"result", "status"} <= set(hub.verify(reply["envelope"]).unproved)


@pytest.mark.not_transports("cli")
def test_only_the_executors_key_proves_a_result(hub, embedded, reply):
    other = Key()
    embedded.register("other", other)
    assert not WORK & set(hub.verify(reply).unproved)
    assert set(hub.verify(forged(reply, other)).unproved) >= WORK
    assert "envelope.result" in hub.verify(forged(reply, other) | {"receipt": None}).unproved

    embedded.revoke("signer")
    assert not WORK & set(hub.verify(reply).unproved)
    assert set(hub.verify(forged(reply, KEY)).unproved) >= WORK


def test_the_command_says_it_in_words(reply):
    offline = run_cli("verify", "-", input=json.dumps(reply)).stdout
    by_id = run_cli("verify", reply["envelope"]["id"]).stdout
    gaps = [
        set(t.split("NOT PROVED")[1].split("\n")[0].strip().split(", ")) for t in (offline, by_id)
    ]
    assert gaps[1] >= UNSIGNED and gaps[0] - gaps[1] == WORK
    assert f"only if {KEY.public_key} is the key of 'signer'" in offline
    assert run_cli("verify", "-", input=json.dumps(unsound(reply, KEY)[0][0])).exit_code == 1
    ok, reason = soma.verify(json.dumps(reply["envelope"]))
    assert ok and "result" in reason.partition("not proved")[2]


def test_an_ordinary_proof_does_not_look_like_a_failure(embedded, reply):
    proof = embedded.prove(reply["envelope"]["id"])
    said = run_cli("verify", "-", input=json.dumps(proof)).stdout
    assert "NOT PROVED" not in said and "`signer`: that is a label" in said
    wrapped = run_cli("verify", "-", input=json.dumps({"proof": proof, "paid": True})).stdout
    assert "paid" in wrapped.partition("NOT PROVED")[2]


def test_a_result_that_a_stub_spelt_its_own_way_verifies(served, embedded):
    embedded.register("signer", KEY)
    id = embedded.send(job(to="signer")).id
    complete_with_text(served, id, KEY, '{ "n": 1.50, "text": "\\u00e9" }')
    reply = shown(embedded, id)
    verdict = embedded.verify(reply)
    assert verdict.ok and not WORK & set(verdict.unproved)
    assert not embedded.verify(altered(reply, "envelope.result.n", 2)).ok


def test_a_proof_names_what_its_history_does_not_vouch_for(hub, embedded, reply):
    proof = embedded.prove(reply["envelope"]["id"])
    assert hub.verify(proof).unproved == ["envelope.signature.signer"]
    assert not hub.verify(proof | {"result": '"forged"'}).ok
    planted = altered(proof, "envelope.result", "forged") | {"events": proof["events"][:1]}
    del planted["result"], planted["receipt"]
    verdict = hub.verify({"proof": receipts.signed("history", planted, Key()), "paid": True})
    assert verdict.ok
    assert {"paid", "proof.envelope.result", "proof.events.completeness"} < set(verdict.unproved)


def test_a_model_gets_the_same_verdict(served, embedded, reply):
    with over_http(served.url) as host:
        got = host.wait(id=reply["envelope"]["id"], wait_s=0)
        verdict = host.verify(envelope_json=json.dumps(got))
        assert verdict["ok"] and verdict["unproved"] == embedded.verify(reply).unproved
        for changed, cause in unsound(got, KEY):
            verdict = host.verify(envelope_json=json.dumps(changed))
            assert (verdict["ok"], cause in verdict["reason"]) == (False, True)


def test_work_that_is_too_large_for_one_request_is_verified_by_its_id(embedded):
    most = "x" * (limits.MAX_BODY * 3 // 5)
    id = embedded.send(job(input={"text": most})).id
    embedded.complete(embedded.claim(agent="worker").envelope.id, most)
    ran = run_cli("verify", id, "--json")
    verdict = json.loads(ran.stdout)
    assert (verdict["ok"], verdict["origin"]) == (True, "hub")
    assert "envelope.result" in verdict["unproved"]
    assert verdict["reason"].count("not proved") == 1
