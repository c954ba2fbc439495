"""Until a result is paid for, nothing that the hub shows gives it away."""

import json
from base64 import b64encode

import pytest

from soma import Hub, Key, proofs
from soma.accounting import receipts
from soma.history.commitments import content_hash
from soma_server.settings import Settings
from tests.service.payments.steps import challenge_of, payment_when, send_paid
from tests.support import job, refused, run_cli
from tests.support.callers import call
from tests.support.facilitator import WALLET, authorize

ANSWER, STORED = "yes", '"yes"'
CONTENT_HASH = b64encode(content_hash("", None, STORED)).decode()
KEY = Key()
FACT = "the merger is agreed"


@pytest.fixture
def worker(embedded, home, clock, settings):
    embedded.register("worker", KEY, wallet=WALLET)
    with Hub(home, settings=settings, clock=clock, agent="worker", key=KEY) as worker:
        yield worker


@pytest.fixture
def unpaid(embedded, worker, facilitator, clock):
    """Completes paid work whose settlement fails. Returns its id, and those of its facts."""

    def finish(**attached):
        id = send_paid(embedded, clock, visibility="shared")[0].id
        facilitator.faults["settle"].append("insufficient_funds")
        worker.claim(id)
        fact_ids = worker.complete(id, ANSWER, **attached).fact_ids
        payment_when(embedded, id, "failed")
        return id, fact_ids

    return finish


def pay(hub, id, clock):
    hub.pay(id, authorize(challenge_of(hub.pay, id), clock()))
    return hub.wait(id, 30)


def test_no_hash_or_size_of_it_is_shown(embedded, unpaid, clock):
    def shown():
        evidence = [
            call(hub, name, agent="worker") for name in ("list_evidence", "latest_evidence")
        ]
        text = repr([hub.get(id), evidence, hub.prove(id), list(hub.export_history())])
        size = hub.tree(id).nodes[0].usage.measured.bytes_out
        assert [row.usage.measured.bytes_out for row in hub.usage("worker").rows] == [size]
        counted = call(hub, "reputation", agent="worker").agents[0].verified_receipts
        return [each in text for each in secrets], size, counted, len(evidence[0].entries)

    hub, (id, _) = embedded, unpaid()
    digest = receipts.sha256_ref(hub.get(id).envelope.canonical_bytes())
    salt = receipts.result_salt(KEY, digest, STORED)
    secrets = receipts.result_hash(STORED, salt), salt, CONTENT_HASH
    assert shown() == ([False] * 3, 0, 0, 0)
    assert pay(hub, id, clock).receipt.result_hash == secrets[0]
    assert shown() == ([True] * 3, len(STORED), 1, 1)


def test_a_proof_gives_only_the_commitment_of_its_completion(embedded, unpaid):
    proof = embedded.prove(unpaid()[0])
    [closed] = [event for event in proof["events"] if "commitment" in event]
    assert (closed["salt"], closed["content_hash"], closed["move"]) == ("", "", "")
    assert proofs.verify_proof(proof).undisclosed == [closed["seq"]]
    assert "(withheld)" in run_cli("verify", input=json.dumps(proof)).stdout
    assert "1970" not in run_cli("history", "events").stdout

    # A commitment alone is tied to no envelope and no move.
    for events in ([closed], [proof["events"][0], closed | {"move": "cancel"}]):
        with refused(400, "history", f"event {closed['seq']} "):
            proofs.verify_proof(proof | {"events": events})


def test_an_import_takes_the_completion_once_it_is_paid(embedded, unpaid, clock, tmp_path):
    id, key = unpaid()[0], embedded.health().public_key
    with Hub(tmp_path / "other", settings=Settings()) as other:
        other.import_history(embedded.export_history())
        assert "complete" not in [event["move"] for event in other.prove(id, key)["events"]]
        pay(embedded, id, clock)
        other.import_history(embedded.export_history())
        assert proofs.verify_proof(other.prove(id, key)).proof.result == STORED


def test_a_late_result_of_work_that_is_never_paid_stays_closed(embedded, worker, clock):
    id = send_paid(embedded, clock)[0].id
    worker.claim(id)
    embedded.cancel(id)
    with refused(409):
        worker.complete(id, ANSWER)
    late = b64encode(content_hash("", STORED, None)).decode()
    for _ in ("before pruning", "and after"):
        proof = embedded.prove(id)
        assert "commitment" in proof["events"][-1]
        assert late not in repr(proof)
        verdict = run_cli("verify", "--json", input=json.dumps(proof)).stdout
        assert json.loads(verdict)["status"] == "cancelled"
        embedded.prune(0)


def test_its_shared_facts_appear_with_it_under_the_ids_that_were_given(embedded, unpaid, clock):
    hub = embedded
    [rumour] = hub.remember("the merger is in doubt", "lead").ids
    facts = [{"text": FACT, "supersedes": rumour}, {"text": "a note", "private": True}]
    id, (sold, note) = unpaid(facts=facts)
    [later] = hub.remember("lunch is at noon", "lead").ids

    assert [fact.id for fact in hub.recall("merger", "lead").facts] == [rumour]
    assert [fact.id for fact in hub.facts("worker")] == [rumour, later, note]
    assert FACT not in hub.claim(hub.send(job(to="x", context_query="merger")).id, "x").context.text
    assert hub.stats().facts == 3
    with refused(404, "fact"):
        hub.fact(sold, "lead")

    pay(hub, id, clock)
    [found] = hub.recall("merger", "lead").facts
    assert (found.id, found.text, found.source, found.supersedes) == (sold, FACT, id, rumour)
    assert hub.stats().facts == 4


def test_what_is_forgotten_meanwhile_stays_forgotten(embedded, worker, unpaid, clock):
    [rumour] = embedded.remember("the merger is in doubt", "lead").ids
    id, (kept, regretted) = unpaid(facts=[{"text": FACT, "supersedes": rumour}, "a slip"])
    with refused(404, "fact"):
        embedded.forget(regretted, "lead")
    worker.forget(regretted)
    embedded.forget(rumour, "lead")
    pay(embedded, id, clock)
    assert [(fact.id, fact.supersedes or None) for fact in embedded.facts()] == [(kept, None)]
