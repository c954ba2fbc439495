"""Who reads the local socket: a lone thread, an event loop, or the client's own thread."""

import asyncio
import gc
import itertools
import signal
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import psutil
import pytest
import uvloop

import soma_client
from soma_client import aio
from soma_client.links import threads as thread_link
from soma_client.links.multiplexer import Multiplexer
from soma_client.links.streams import LocalStream
from tests.support import eventually, job
from tests.support.helpers import PATIENCE_S

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux has the local socket")
both_loops = pytest.mark.parametrize("run", [asyncio.run, uvloop.run], ids=["asyncio", "uvloop"])


@pytest.fixture
def hub(served):
    with soma_client.connect(served.grpc) as client:
        client.stats()
        yield client


@pytest.fixture
def readers(monkeypatch):
    """The thread that read each message."""
    threads, deliver = [], Multiplexer._deliver

    def noted(calls, message):
        threads.append(threading.current_thread())
        deliver(calls, message)

    monkeypatch.setattr(Multiplexer, "_deliver", noted)
    return threads


@pytest.fixture
def long_reads(monkeypatch):
    monkeypatch.setattr(thread_link, "OWN_READ_S", PATIENCE_S)


@contextmanager
def signalled(when, handler):
    """Runs `handler` on the main thread, as a signal's, once `when` is true."""
    before = signal.signal(signal.SIGUSR1, lambda *_: handler())
    main = threading.get_ident()
    sender = threading.Thread(
        target=lambda: eventually(when) and signal.pthread_kill(main, signal.SIGUSR1)
    )
    sender.start()
    try:
        yield
    finally:
        sender.join()
        signal.signal(signal.SIGUSR1, before)


def interrupt():
    raise KeyboardInterrupt


def test_a_lone_thread_reads_its_own_reply(readers, long_reads, hub):
    hub.stats()
    assert readers[1:] == [threading.current_thread()]


def test_a_reading_thread_serves_others_and_leaves_none_unserved(
    served, long_reads, hub, background
):
    reading = background(hub.claim, agent="first", wait_s=600)
    eventually(served.has_waiters)
    following = background(hub.claim, agent="second", wait_s=600)
    for waiting, agent in ((reading, "first"), (following, "second")):
        id = hub.send(job(to=agent)).id
        assert waiting.result(PATIENCE_S).envelope.id == id


def test_ctrl_c_withdraws_a_wait_and_leaves_the_client_usable(served, long_reads, hub, background):
    with pytest.raises(KeyboardInterrupt), signalled(served.has_waiters, interrupt):
        hub.claim(agent="worker", wait_s=600)
    id = background(hub.send, job()).result(PATIENCE_S).id
    assert hub.get(id).attempts == 0


def test_ctrl_c_that_costs_another_thread_its_reply_has_that_call_repeated(
    served, long_reads, background, monkeypatch
):
    deliver = Multiplexer._deliver

    def interrupted(calls, message):
        if threading.current_thread() is threading.main_thread():
            interrupt()
        deliver(calls, message)

    monkeypatch.setattr(Multiplexer, "_deliver", interrupted)
    with soma_client.connect(served.grpc) as hub:
        hub.stats()
        sent = background(lambda: eventually(served.has_waiters) and hub.send(job(to="other")))
        with pytest.raises(KeyboardInterrupt):
            hub.claim(agent="worker", wait_s=600)
        id = sent.result(PATIENCE_S).id
        assert [envelope.id for envelope in background(hub.list).result(PATIENCE_S)] == [id]


@pytest.mark.parametrize("step", ["borrow", "give_back", "_watch", "flush"])
@pytest.mark.parametrize("after", [0, 1])
def test_ctrl_c_as_the_reading_changes_hands_leaves_a_reader(served, hub, monkeypatch, step, after):
    done, turns = getattr(LocalStream, step), itertools.count()

    def interrupted(*arguments, **options):
        if threading.current_thread() is threading.main_thread() and next(turns) == after:
            interrupt()
        return done(*arguments, **options)

    monkeypatch.setattr(LocalStream, step, interrupted)
    with pytest.raises(KeyboardInterrupt):
        while True:
            hub.stats()
    monkeypatch.setattr(LocalStream, "borrow", lambda *_: False)
    with ThreadPoolExecutor() as other:
        assert other.submit(hub.stats).result().envelopes == 0


def test_a_signal_handler_may_use_the_client_that_it_interrupts(served, hub, monkeypatch):
    monkeypatch.setattr(thread_link, "OWN_READ_S", 0.3)
    sent = []
    with signalled(served.has_waiters, lambda: sent.append(hub.send(job()).id)):
        assert [hub.claim(agent="worker", wait_s=600).envelope.id] == sent
    with pytest.raises(ConnectionError, match="closed"), signalled(served.has_waiters, hub.close):
        hub.claim(agent="worker", wait_s=600)


def test_threads_that_are_answered_together_need_not_call_again(served, hub, background):
    count = 3 * thread_link.MIN_TURNS
    all_answered = threading.Barrier(count, timeout=PATIENCE_S)

    def work():
        claim = hub.claim(agent="worker", wait_s=600)
        all_answered.wait()
        return claim.envelope.id

    workers = [background(work) for _ in range(count)]
    eventually(lambda: len(hub._api._link._calls.pending) == count)
    ids = {sent.id for sent in hub.send_many(job() for _ in range(count))}
    assert {worker.result(PATIENCE_S) for worker in workers} == ids


def test_threads_that_take_turns_each_get_their_own_answers(hub, background):
    def work(agent):
        for _ in range(5):
            id = hub.send(job(to=agent)).id
            assert hub.claim(agent=agent).envelope.id == id

    for worker in [background(work, f"agent {n}") for n in range(64)]:
        worker.result(PATIENCE_S)
    assert hub.stats().envelopes == 320


@both_loops
def test_each_loop_in_turn_reads_its_own_replies(served, readers, run):
    hub = aio.connect(served.grpc)
    for _ in range(3):
        run(hub.stats())
    run(hub.close())
    assert readers[1:] == [threading.current_thread()] * 2


@both_loops
def test_a_reply_that_came_while_the_loop_was_held_up_is_not_late(hub_process, run):
    async def held_up():
        async with aio.connect(hub_process.grpc) as hub:
            await hub.stats()
            hub._link._timeout = 0.05
            call = asyncio.create_task(hub.send(job(id="sent")))
            await asyncio.sleep(0)
            await asyncio.sleep(0)
            with hub_process.connect() as other:
                eventually(lambda: other.stats().envelopes)
            time.sleep(0.1)
            return await call

    assert run(held_up()).id == "sent"


def test_clients_leave_no_socket_open_whether_closed_or_dropped(hub_process):
    def sockets():
        gc.collect()
        return {each.fd for each in psutil.Process().net_connections("unix")}

    async def use():
        before = sockets()
        closed, dropped = aio.connect(hub_process.grpc), aio.connect(hub_process.grpc)
        blocking = soma_client.connect(hub_process.grpc)
        for _ in range(2):
            await asyncio.gather(closed.stats(), dropped.stats())
            blocking.stats()
        assert len(sockets() - before) == 3
        await closed.close()
        del dropped, blocking
        await asyncio.to_thread(eventually, lambda: sockets() <= before)

    asyncio.run(use())
