"""Metering, receipts, breaches and reputation."""

import copy
import time

import pytest

from soma import Key, limits
from soma.accounting import receipts
from soma_client.api import registry
from soma_server.settings import Settings
from tests.support import job, moves, refused
from tests.support.callers import call, enrolled, inside, stored

pytestmark = pytest.mark.transports("socket")
keyed_transports = pytest.mark.transports("embedded", "socket", "grpc", "aio", "stubs", "http")
USAGE = {
    "tokens": 1_000,
    "cpu_seconds": 100.5,
    "bytes_out": 10_000,
    "storage_writes": 50,
    "external_calls": 3,
}
PRICE = 0.015 + 0.00402 + 0.0012 + 0.0001 + 0.003


@pytest.fixture
def worker_key():
    return Key()


@pytest.fixture
def worker(connect, worker_key):
    client = connect(agent="worker", key=worker_key)
    client.register()
    return client


def claimed(hub, worker, **mandate):
    return worker.claim(hub.send(job(mandate=mandate)).id).envelope.id


def standing(hub, name="worker"):
    [found] = hub.reputation(name)
    return found.verified_receipts, found.breaches, found.reputation


def receipt_for(envelope, key, result='"done"', agent="worker", usage=None):
    digest = receipts.sha256_ref(envelope.canonical_bytes())
    return receipts.signed("receipt", receipts.statement(agent, digest, result, usage or {}), key)


@pytest.mark.transports("embedded", "socket", "stubs", "http", "cli")
def test_usage_is_priced_and_summed_up_the_tree(hub):
    root = hub.claim(hub.send(job(mandate={"max_cost_usd": 1})).id, "worker").envelope.id
    below = hub.send(job(sender="worker", to="helper", parent_id=root)).id
    hub.claim(below, "helper")
    hub.fail(below, usage=USAGE, retry_after_s=0)
    hub.claim(below, "helper")
    lease = hub.claim(hub.send(job()).id, "worker")  # another tree, which must not count
    hub.complete(lease.envelope.id, usage=USAGE)
    hub.complete(below, "done", usage=USAGE)
    for _ in range(2):
        hub.complete(root, usage={"external_calls": 1})

    top, leaf = hub.tree(root).nodes
    assert (leaf.usage.reported.tokens, top.usage.reported.external_calls) == (2_000, 7)
    assert leaf.usage.reported_usd == pytest.approx(2 * PRICE)
    assert top.budget.spent_usd == top.usage.reported_usd == pytest.approx(2 * PRICE + 0.001)
    assert leaf.usage.measured.bytes_out == len('"done"')
    assert top.usage.measured_usd > leaf.usage.measured_usd > 0


def test_usage_is_reported_by_agent_and_period(embedded, clock):
    days = []
    for name in ("worker", "worker", "helper"):
        id = embedded.claim(embedded.send(job(to=name)).id, name).envelope.id
        embedded.spend(id, 0.25)
        embedded.complete(id, usage={"tokens": 1000})
        days.append((time.strftime("%Y-%m-%d", time.gmtime(clock.now)), name))
        clock.advance(86_400)
    assert [(row.period, row.agent) for row in embedded.usage().rows] == days
    [total] = embedded.usage("Worker", period="total").rows
    assert (total.completed, total.spent_usd, total.usage.reported.tokens) == (2, 0.5, 2000)
    assert total.usage.reported_usd == 0.03
    [middle] = embedded.usage(since=days[1][0], until=days[2][0]).rows
    assert middle.period == days[1][0]
    with refused(400, naming="month"):
        embedded.usage(period="monht")


@pytest.mark.parametrize("settings", [Settings.from_env({"SOMA_RATE_TOKENS": "0.01"})])
def test_rates_are_settings(embedded):
    id = embedded.send(job()).id
    embedded.complete(id, usage={"tokens": 7})
    assert embedded.get(id).budget.spent_usd == 0.07


def test_usage_over_the_limit_keeps_the_result_and_stops_the_tree(hub, worker):
    root = claimed(hub, worker, max_cost_usd=10)
    below = worker.send(job(sender="worker", parent_id=root, mandate={"max_cost_usd": 0.01})).id
    worker.claim(below)
    worker.complete(below, "kept", usage={"external_calls": 11})
    assert worker.get(below).envelope.result == "kept"
    assert "overrun" in moves(worker, below)
    assert (hub.get(root).budget.spent_usd, hub.get(root).budget.remaining_usd) == (0.011, 0)
    with refused(403, "amount", "gets no more"):
        worker.spend(root, 0.01)
    assert standing(hub) == (0, 1, -4)


@keyed_transports
def test_a_client_with_a_key_signs_a_receipt_by_itself(hub, worker, worker_key):
    results = [None, "é\n", {"b": 2**70, "a": [1.0, 1e-7, 1e22]}]
    for result in results:
        id = claimed(hub, worker)
        worker.complete(id, result, usage=USAGE)
    worker.complete(hub.send(job()).id, "unclaimed")
    found = hub.get(id)
    assert found.receipt.public_key == worker_key.public_key
    assert found.receipt.envelope_hash == receipts.sha256_ref(found.envelope.canonical_bytes())
    assert standing(hub) == (4, 0, 4)


def test_there_is_no_receipt_for_ones_own_envelope(hub, worker, worker_key, home):
    envelope = worker.claim(worker.send(job(sender="Worker")).id).envelope
    before, receipt = stored(home), receipt_for(envelope, worker_key)
    with refused(403, "receipt", "its own"):
        call(worker, "complete", id=envelope.id, result="done", receipt=receipt)
    assert stored(home) == before
    worker.complete(envelope.id, "done")
    assert standing(hub) == (0, 0, 0)


def test_a_receipt_counts_once(hub, worker, worker_key, home):
    envelope = worker.claim(hub.send(job()).id).envelope
    members = {"id": envelope.id, "result": "done"}
    call(worker, "complete", **members, receipt=receipt_for(envelope, worker_key))
    before = stored(home)
    call(worker, "complete", **members, receipt=receipt_for(envelope, worker_key))
    with refused(409, "receipt"):
        call(worker, "complete", **members, receipt=receipt_for(envelope, worker_key, usage=USAGE))
    assert (stored(home), standing(hub)) == (before, (1, 0, 1))


def test_a_receipt_must_be_the_executors_and_tell_the_truth(hub, worker, worker_key, home):
    envelope = worker.claim(hub.send(job()).id).envelope
    before = stored(home)
    for status, receipt in (
        (403, receipt_for(envelope, Key())),
        (400, receipt_for(envelope, worker_key, agent="other")),
        (400, receipt_for(envelope, worker_key, result='"better"')),
        (400, receipt_for(envelope, worker_key, usage=USAGE)),
        (400, receipt_for(job(), worker_key)),
        (400, receipt_for(envelope, Key()) | {"public_key": worker_key.public_key}),
    ):
        with refused(status, "receipt"):
            call(worker, "complete", id=envelope.id, result="done", receipt=receipt)
    assert stored(home) == before


def test_a_knowing_breach_counts_once_for_each_attempt_at_it(hub, worker):
    id = claimed(hub, worker, max_cost_usd=1, max_calls=1, allowed_payees=["worker"])
    worker.spend(id, 0.5, payee="worker", calls=1)
    for _ in range(2):
        for rule, options in {
            "amount": {"amount_usd": 0.6},
            "payee": {"amount_usd": 0, "payee": "casino"},
            "calls": {"amount_usd": 0, "calls": 1},
        }.items():
            with refused(403, rule):
                worker.spend(id, request_id=rule, **options)
    assert standing(hub) == (0, 3, -12)


def test_nobody_can_breach_in_an_agents_name(connect, hub, worker, served):
    rival = connect(**enrolled(hub, "rival"))
    id = claimed(hub, worker, max_cost_usd=0.001)
    for client in (hub, rival, inside(served.engine)):
        with refused(401 if client is hub else 403):
            client.spend(id, 5, agent="worker")
        with refused(401 if client is hub else 403):
            client.send(job(sender="worker", mandate={"allowed_payees": ["other"]}))
    inside(served.engine).complete(id, usage=USAGE)
    assert standing(hub) == (0, 0, 0)


def test_what_others_took_from_the_budget_is_no_breach(hub, worker):
    root = claimed(hub, worker, max_cost_usd=1, max_calls=3)
    below = worker.send(job(sender="worker", to="rival", parent_id=root)).id
    hub.claim(below, "rival")
    hub.spend(below, 1, calls=2)
    with refused(403, "amount"):
        worker.spend(root, 0.5)
    with refused(403, "calls"):
        worker.send(job(sender="worker", parent_id=root))
    worker.complete(root, usage=USAGE)
    assert standing(hub) == (1, 0, 1)


def test_a_price_that_another_raised_is_no_breach(hub, worker):
    root = claimed(hub, worker, max_cost_usd=1)
    enrolled(hub, "rival", cost_per_call=1)
    worker.send(job(sender="worker", to="rival", parent_id=root))
    with refused(403, "amount"):
        worker.spend(root, 0.5)
    worker.complete(root, usage=USAGE)
    assert standing(hub) == (1, 0, 1)


def test_a_mandate_that_ends_during_the_work_is_no_breach(hub, worker, clock):
    id = claimed(hub, worker, expires_at=clock.now + 0.001)
    clock.advance(1)
    with refused(403, "validity_window"):
        worker.spend(id, 0.5)
    assert standing(hub) == (0, 0, 0)


def test_the_hubs_own_limit_of_depth_is_no_breach(hub, worker, monkeypatch):
    monkeypatch.setattr(limits, "MAX_DEPTH", 0)
    for mandate, breaches in (({}, 0), ({"max_depth": 0}, 1)):
        with refused(403, "depth"):
            worker.send(job(sender="worker", parent_id=claimed(hub, worker, **mandate)))
        assert standing(hub)[1] == breaches


def test_a_spend_that_only_needs_approval_is_no_breach(hub, worker):
    with refused(403, "amount", "approval"):
        worker.spend(claimed(hub, worker, max_cost_usd=5, approve_over_usd=1), 2)
    assert standing(hub) == (0, 0, 0)


@pytest.fixture
def pages(hub, worker, monkeypatch):
    """An export in three pages: five receipts, and then a breach."""
    for _ in range(5):
        worker.complete(claimed(hub, worker), usage=USAGE)
    with refused(403):
        worker.spend(claimed(hub, worker, max_cost_usd=0), 1)
    monkeypatch.setattr(registry, "PAGE", 2)
    return list(hub.evidence())


def test_reputation_is_recomputed_offline(hub, served, pages):
    counted = (hub.health().public_key, [receipts.standing("worker", 5, 1)])
    assert standing(hub) == (5, 1, 1)
    assert len(pages) == 3 and receipts.recompute(pages) == counted
    assert receipts.recompute([served.http.get("/v1/reputation/evidence").json()]) == counted


def test_a_doctored_export_is_refused(pages):
    cleaned, resigned = copy.deepcopy(pages), copy.deepcopy(pages)
    del cleaned[-1]["entries"][-1]
    resigned[-1] = receipts.signed("evidence", cleaned[-1], Key())
    forged = pages[0] | {"more": False, "entries": copy.deepcopy(pages[0]["entries"])}
    forged["entries"][0]["receipt"]["usage"]["tokens"] = 0
    for doctored in (
        cleaned,
        resigned,
        pages[:-1],
        pages[1:],
        pages[::2],
        [],
        [receipts.signed("evidence", forged, Key())],
    ):
        with refused(400, "evidence"):
            receipts.recompute(doctored)
