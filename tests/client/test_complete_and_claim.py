"""Completing one envelope and claiming the next, in one call."""

import threading
from dataclasses import replace

import pytest

import soma_client
from soma import Key, Refusal
from soma.refusal import Code
from soma.wire.rpc import RPCS
from soma_client import Unreachable, aio
from soma_client.worker import Worker
from soma_server.service.catalog import HANDLERS
from tests.support import eventually, job, moves
from tests.support.helpers import PATIENCE_S
from tests.support.workers import working

some_transports = pytest.mark.transports("embedded", "socket", "aio", "http")


def first_of_two(hub):
    first, second = (hub.send(job()).id for _ in range(2))
    hub.claim(first, "worker")
    return first, second


@some_transports
def test_it_claims_for_the_holder_where_no_agent_is_named(hub):
    first, second = (hub.send(job()).id for _ in range(2))
    token = hub.claim(first, "worker").lease.token
    for _ in ("as remembered", "and once forgotten"):
        _, claim = hub.complete_and_claim(first, "one", lease_token=token, next_lease_token="next")
        assert claim.envelope.id == second


def test_it_works_through_a_backlog_and_never_waits(hub):
    first, second = first_of_two(hub)
    done, claim = hub.complete_and_claim(first, "one")
    assert (done.status, claim.envelope.id) == ("done", second)
    done, claim = hub.complete_and_claim(second, "two")
    assert (done.status, claim) == ("done", None)
    assert [hub.get(id).envelope.result for id in (first, second)] == ["one", "two"]


@pytest.mark.transports("embedded", "socket", "grpc", "aio")
def test_both_halves_share_one_transaction(hub, clock, monkeypatch):
    first, second = first_of_two(hub)
    ticks = iter(range(10**6))
    monkeypatch.setattr(type(clock), "__call__", lambda _: clock.now + next(ticks) / 1000)
    hub.complete_and_claim(first)
    assert hub.get(first).history[-1].at == hub.get(second).history[-1].at


@some_transports
@pytest.mark.parametrize("wrong", [{"lease_token": "another's"}, {"result": {1, 2}}])
def test_a_refused_completion_loses_neither_claim(hub, wrong):
    first, second = first_of_two(hub)
    done, claim = hub.complete_and_claim(first, agent="worker", **wrong)
    assert isinstance(done, Refusal)
    assert claim.envelope.id == second
    assert [hub.complete(id).status for id in (first, second)] == ["done", "done"]


@some_transports
def test_a_refused_claim_does_not_hide_the_completion(hub):
    first, second = first_of_two(hub)
    done, claim = hub.complete_and_claim(first, lease_s=-1)
    assert (done.status, claim.rule) == ("done", "range")
    assert moves(hub, second) == ["send"]


@some_transports
def test_a_repeat_gets_the_same_claim(hub):
    first, second = first_of_two(hub)
    third = hub.send(job()).id
    for _ in range(2):
        done, claim = hub.complete_and_claim(first, "one", "worker", next_lease_token="mine")
        assert (done.status, claim.envelope.id, claim.lease.attempt) == ("done", second, 1)
    assert moves(hub, third) == ["send"]


def test_a_worker_claims_with_its_completions_and_signs_each_receipt(served, monkeypatch):
    both, answers, key = aio.Client.complete_and_claim, [], Key()

    async def first_reply_lost(client, *arguments, **options):
        answers.append(await both(client, *arguments, **options))
        if len(answers) == 1:
            raise Unreachable("the reply was lost")
        return answers[-1]

    monkeypatch.setattr(aio.Client, "complete_and_claim", first_reply_lost)
    monkeypatch.setattr("soma_client.worker.retries.PAUSE_S", 0)
    with soma_client.connect(served.grpc) as hub:
        hub.register("worker", key)
        ids = [sent.id for sent in hub.send_many(job() for _ in range(3))]
        with working(lambda work: "done", served.grpc, key=key):
            assert [hub.wait(id, PATIENCE_S).attempts for id in ids] == [1, 1, 1]
        assert [claim.envelope.id for _, claim in answers[:3]] == [ids[1], *ids[1:]]
        assert all(hub.get(id).receipt for id in ids[1:])


def test_a_worker_keeps_the_next_lease_while_its_completion_is_refused(served, clock, monkeypatch):
    complete, mended = HANDLERS[RPCS["complete"]], threading.Event()
    heartbeat, renewed = aio.Client.heartbeat, {}

    async def noted(client, id, **options):
        renewed[id] = (await heartbeat(client, id, **options)).lease.expires_at

    def decide(batch, call):
        if not mended.is_set():
            raise Refusal(Code.UNAVAILABLE, "plugin", "the meter is down", 0.05)
        return complete.decide(batch, call)

    monkeypatch.setattr(aio.Client, "heartbeat", noted)
    monkeypatch.setitem(HANDLERS, RPCS["complete"], replace(complete, decide=decide))
    with soma_client.connect(served.grpc) as hub:
        ids = [sent.id for sent in hub.send_many(job(max_attempts=1) for _ in range(3))]
        with working(lambda work: "done", served.grpc, lease_s=0.6):
            eventually(lambda: hub.get(ids[1]).attempts)
            clock.advance(0.4)
            eventually(lambda: all(renewed.get(id, 0) > clock.now + 0.5 for id in ids[:2]))
            clock.advance(0.4)
            assert moves(hub, ids[2]) == ["send"]
            mended.set()
            assert {hub.wait(id, PATIENCE_S).envelope.status for id in ids} == {"done"}


@pytest.mark.parametrize("lost", [0, 1])
def test_work_that_comes_with_a_completion_as_the_worker_stops_is_done(served, monkeypatch, lost):
    both, losses = aio.Client.complete_and_claim, [Unreachable("the reply was lost")] * lost
    monkeypatch.setattr("soma_client.worker.retries.PAUSE_S", 0)

    async def stopped_while_the_reply_travels(client, *arguments, **options):
        answer = await both(client, *arguments, **options)
        if len(losses) == lost:
            worker.stop()
        if losses:
            raise losses.pop()
        return answer

    monkeypatch.setattr(aio.Client, "complete_and_claim", stopped_while_the_reply_travels)
    with soma_client.connect(served.grpc) as hub:
        ids = [sent.id for sent in hub.send_many(job() for _ in range(3))]
        worker = Worker(lambda work: "done", "worker", served.grpc)
        worker.run()
        assert [hub.get(id).envelope.status for id in ids] == ["done", "done", "queued"]
