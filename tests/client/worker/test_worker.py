"""The worker loop, serving Python functions."""

import asyncio
import json
import queue
import sys
import threading
import time

import pytest

import soma_client
from soma import Envelope, Key
from soma_client import aio
from soma_client.worker import Decline, Fail, Worker
from soma_server.settings import Profile, Settings
from tests.support import ServedHub, eventually, job, moves, refused
from tests.support.helpers import PATIENCE_S
from tests.support.workers import working


@pytest.fixture
def hub(served):
    with soma_client.connect(served.grpc) as client:
        yield client


def outcome(hub, **members):
    return hub.wait(hub.send(job(**members)).id, PATIENCE_S)


def burn(seconds):
    until = time.thread_time() + seconds
    while time.thread_time() < until:
        pass


def usage_of(hub, id):
    return hub.tree(id).nodes[0].usage.reported


def plain(work):
    burn(0.02)
    work.hub.spend(work.id, 0.25)
    child = work.hub.send(Envelope("part", "look", to="helper", parent_id=work.id))
    work.usage["tokens"] = 12
    return {"read": work.text, "child": child.id}


async def awaiting(work):
    burn(0.02)
    await work.hub.spend(work.id, 0.25)
    child = await work.hub.send(Envelope("part", "look", to="helper", parent_id=work.id))
    work.usage["tokens"] = 12
    return {"read": work.text, "child": child.id}


@pytest.mark.parametrize("address", ["grpc", "url"])
@pytest.mark.parametrize("handler", [plain, awaiting])
def test_a_function_works_under_its_own_lease(served, hub, handler, address):
    id = hub.send(job(mandate={"max_cost_usd": 1})).id
    hub.claim(id, "worker")
    hub.fail(id, retry_after_s=0)  # a second attempt needs its token
    with working(handler, getattr(served, address)):
        done = hub.wait(id, PATIENCE_S)
    assert done.envelope.result["read"] == "Goal: ship 1.4\nTask: review the diff"
    child = hub.get(done.envelope.result["child"]).envelope
    assert (child.sender, child.parent_id) == ("worker", id)
    assert done.budget.spent_usd == pytest.approx(0.25, abs=0.001)
    used = usage_of(hub, id)
    assert used.tokens == 12
    assert used.cpu_seconds >= 0.02


@pytest.mark.parametrize(
    ("act", "status", "attempts", "naming"),
    [
        (ValueError("no such file"), "failed", 1, "ValueError: no such file"),
        (Fail("again", retry_after_s=0), "failed", 2, "attempt 2: again"),
        (Fail("never", final=True), "failed", 1, "never"),
        (Decline("not mine"), "declined", 1, "not mine"),
        (RuntimeError("\ud800" + "x" * 9000), "failed", 1, "RuntimeError: ?xxx"),
        (asyncio.CancelledError(), "failed", 1, "CancelledError"),
        (StopIteration(), "failed", 1, "StopIteration"),
        (lambda: sys.exit(4), "failed", 1, "exited with 4"),
        (lambda: {1, 2}, "failed", 1, "cannot be written as JSON"),
    ],
)
@pytest.mark.parametrize("kind", ["plain", "async"])
def test_each_way_to_have_no_result_says_why_and_the_worker_goes_on(
    served, hub, kind, act, status, attempts, naming, caplog
):
    caplog.set_level("CRITICAL", "soma")  # xdist cannot carry a log with half a surrogate pair

    def handler(work):
        if work.envelope.task == "healthy":
            work.usage["tokns"] = 1
            return "fine"
        if isinstance(act, BaseException):
            raise act
        return act()

    async def async_handler(work):
        return handler(work)

    with working(handler if kind == "plain" else async_handler, served.grpc):
        closed = outcome(hub, max_attempts=2 if isinstance(act, Fail) else 1)
        assert outcome(hub, task="healthy").envelope.result == "fine"
    assert (closed.envelope.status, closed.attempts) == (status, attempts)
    assert naming in closed.reason


@pytest.mark.parametrize("address", ["grpc", "url"])
def test_a_value_too_large_for_a_result_is_an_artifact_of_its_json(served, hub, address):
    value = ["东京" * 1000] * 200
    with working(lambda work: value, getattr(served, address)):
        result = outcome(hub).envelope.result
    assert json.loads(hub.get_artifact(result["artifact"], "lead")) == value


def test_it_claims_only_with_a_free_slot(served, hub):
    started, release = queue.SimpleQueue(), threading.Semaphore(0)
    ids = [hub.send(job()).id for _ in range(3)]
    with working(
        lambda work: started.put(work.id) or release.acquire(), served.grpc, concurrency=2
    ):
        assert {started.get(), started.get()} == set(ids[:2])
        eventually(served.has_waiters)
        assert hub.get(ids[2]).envelope.status == "queued"
        release.release(3)
        assert [hub.wait(id, PATIENCE_S).attempts for id in ids] == [1, 1, 1]


def test_a_cancellation_reaches_a_function_of_either_kind_before_any_renewal(served, hub):
    noticed = queue.SimpleQueue()

    def waits(work):
        noticed.put(work.cancelled.wait(PATIENCE_S))

    async def sleeps(work):
        try:
            await asyncio.sleep(PATIENCE_S)
        finally:
            noticed.put(work.cancelled.is_set())

    for handler in (waits, sleeps):
        with working(handler, served.grpc, lease_s=3000):
            id = hub.send(job()).id
            eventually(lambda id=id: hub.get(id).attempts)
            hub.cancel(id)
            assert noticed.get()
        assert moves(hub, id) == ["send", "claim", "cancel", "usage"]


def test_a_function_past_its_time_limit_fails_and_keeps_its_slot_until_it_returns(served, hub):
    release = threading.Event()
    with working(lambda work: release.wait(PATIENCE_S), served.grpc, timeout_s=0.3):
        assert "time limit of 0.3 s" in outcome(hub, max_attempts=1).reason
        behind = hub.send(job()).id
        assert hub.get(behind, wait_s=0.1).attempts == 0
        release.set()
        assert hub.wait(behind, PATIENCE_S).envelope.result is True


def test_a_stop_lets_work_finish_and_a_second_hands_it_back(served, hub):
    release = threading.Event()

    def handler(work):
        return (release if work.envelope.task == "short" else work.cancelled).wait(PATIENCE_S)

    short, long = (hub.send(job(task=task)).id for task in ("short", "long"))
    with working(handler, served.grpc, concurrency=2) as worker:
        eventually(lambda: hub.get(short).attempts and hub.get(long).attempts)
        worker.stop()
        later = hub.send(job()).id
        release.set()
        assert hub.wait(short, PATIENCE_S).envelope.status == "done"
    assert moves(hub, long) == ["send", "claim", "fail"]
    assert moves(hub, later) == ["send"]


def test_work_goes_on_after_its_lease_lapsed_unless_another_has_it(served, hub, clock):
    release, runs = threading.Event(), []

    def handler(work):
        runs.append(work)
        return (release if work.envelope.task == "kept" else work.cancelled).wait(PATIENCE_S)

    with working(handler, served.grpc, lease_s=0.6):
        kept = hub.send(job(task="kept")).id
        eventually(lambda: runs)
        clock.advance(1)
        eventually(lambda: hub.get(kept).attempts == 2)
        release.set()
        assert hub.wait(kept, PATIENCE_S).envelope.result is True

        lost = hub.send(job()).id
        eventually(lambda: len(runs) == 2)
        eventually(served.has_waiters)
        with soma_client.connect(served.grpc) as rival:
            # The rival waits in the hub, so the lapse hands it the envelope.
            threading.Timer(0.05, clock.advance, [1]).start()
            assert rival.claim(agent="worker", wait_s=PATIENCE_S).envelope.id == lost
            assert runs[1].cancelled.wait(PATIENCE_S)
            rival.complete(lost, "the rival's")
    assert len(runs) == 2


def test_it_outlasts_a_hub_that_is_killed_while_it_works_and_while_it_waits(hub_process):
    release, runs = threading.Event(), []

    def handler(work):
        runs.append(work.id)
        return release.wait(PATIENCE_S)

    with hub_process.connect() as hub, working(handler, hub_process.grpc, concurrency=2):
        first = hub.send(job()).id
        eventually(lambda: runs)
        hub_process.kill()
        release.set()
        hub_process.start()
        second = hub.send(job()).id
        assert [hub.wait(id, PATIENCE_S).attempts for id in (first, second)] == [1, 1]
    assert runs == [first, second]


@pytest.mark.parametrize("budget", [0, 1e-9, 4e-7, 1.004e-4])
def test_a_tiny_budget_cannot_turn_measured_time_into_a_breach(served, hub, budget):
    def handler(work):
        if budget > 1e-4:
            work.hub.spend(work.id, 1e-4)
        burn(0.03)
        if work.claim.lease.attempt == 1:
            raise Fail("once", retry_after_s=0)

    key = Key()
    hub.register("worker", key)
    with working(handler, served.grpc, key=key):
        done = outcome(hub, mandate={"max_cost_usd": budget}, max_attempts=1 + (budget < 1e-4))
    assert "overrun" not in moves(hub, done.envelope.id)
    assert done.budget.spent_usd == pytest.approx(budget, abs=5e-9)
    [standing] = hub.reputation("worker")
    assert (standing.breaches, standing.verified_receipts) == (0, budget < 1e-4)


def test_a_worker_that_may_not_claim_ends_with_the_refusal(home):
    with ServedHub(home, settings=Settings(Profile.MANAGED, "secret")) as served:
        with refused(401, "token"):
            Worker(plain, "worker", served.grpc, token="wrong").run()
        with soma_client.connect(served.grpc, token="secret") as operator:
            token = operator.create_token("other").token
        with refused(403, "identity"):
            Worker(plain, "worker", served.grpc, token=token, concurrency=3).run()


@pytest.mark.parametrize(
    "options", [{"concurrency": 0}, {"timeout_s": float("nan")}, {"lease_s": 30_000}]
)
def test_a_setting_out_of_range_is_refused_by_name(options):
    with refused(400, "range", next(iter(options))):
        Worker(plain, "worker", "127.0.0.1:1", **options)


def test_work_that_is_granted_as_the_worker_stops_is_done_and_not_stranded(
    served, hub, monkeypatch
):
    claim = aio.Client.claim

    async def stopped_while_the_reply_travels(client, **options):
        granted = await claim(client, **options)
        worker.stop()
        await asyncio.sleep(0.05)
        return granted

    monkeypatch.setattr(aio.Client, "claim", stopped_while_the_reply_travels)
    first, second = (hub.send(job(max_attempts=1)).id for _ in range(2))
    worker = Worker(lambda work: "done", "worker", served.grpc)
    worker.run()
    assert (moves(hub, first), moves(hub, second)) == (["send", "claim", "complete"], ["send"])
