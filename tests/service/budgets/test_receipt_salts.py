"""A listed receipt does not let its result be guessed, and its readers can still check it."""

import hashlib

import pytest

from soma import Key, proofs
from soma.accounting import receipts
from soma.wire.mapping import to_json
from tests.support import job, refused
from tests.support.callers import call
from tests.support.replies import shown

pytestmark = pytest.mark.transports("embedded", "grpc", "http")
KEY = Key()


@pytest.fixture
def worker(connect):
    client = connect(agent="worker", key=KEY)
    client.register()
    return client


def answered(hub, worker):
    id = worker.claim(hub.send(job()).id).envelope.id
    worker.complete(id, "yes")
    return id


def test_only_the_envelopes_readers_get_the_salt(hub, worker):
    found = [hub.get(answered(hub, worker)).receipt for _ in range(2)]
    pages = list(hub.evidence())
    listed = repr([pages, to_json(call(hub, "latest_evidence", agent="worker"))])
    for receipt in found:
        salted = hashlib.sha256(f'{receipt.result_salt}:"yes"'.encode()).hexdigest()
        assert receipt.result_hash == f"sha256:{salted}"
        assert listed.count(salted) == 2 and receipt.result_salt not in listed
    assert found[0].result_hash != found[1].result_hash
    assert receipts.recompute(pages)[1] == [receipts.standing("worker", 2, 0)]


def test_a_salted_receipt_verifies_in_a_reply_and_in_a_proof(hub, worker):
    id = answered(hub, worker)
    verdict = hub.verify(shown(hub, id))
    assert verdict.ok and "envelope.result" not in verdict.unproved
    proven = proofs.verify_proof(hub.prove(id))
    assert proven.proof.receipt.result_salt == hub.get(id).receipt.result_salt


def test_a_completion_can_be_repeated_by_another_process(hub, worker, connect):
    id = answered(hub, worker)
    assert connect(agent="worker", key=KEY).complete(id, "yes").status == "done"


def test_a_salt_depends_on_the_secret_key_and_on_the_result():
    cases = [(KEY, "a", "1"), (Key(), "a", "1"), (KEY, "b", "1"), (KEY, "a", "2")]
    assert len({receipts.result_salt(*case) for case in cases}) == 4


@pytest.mark.parametrize("salt", ["", "0" * 31, "A" * 32, "0" * 32 + "\n", "1" * 32])
def test_a_receipt_with_a_malformed_or_wrong_salt_is_refused(hub, worker, salt):
    envelope = worker.claim(hub.send(job()).id).envelope
    digest = receipts.sha256_ref(envelope.canonical_bytes())
    told = receipts.statement("worker", digest, '"yes"', {}, "0" * 32)
    receipt = receipts.signed("receipt", told, KEY) | {"result_salt": salt}
    with refused(400, "receipt", naming="result_"):
        call(worker, "complete", id=envelope.id, result="yes", receipt=receipt)
    assert hub.get(envelope.id).envelope.status == "claimed"
