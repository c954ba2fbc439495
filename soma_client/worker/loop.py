"""The worker: it claims work for its free slots, and runs an attempt at each claim."""

import asyncio
import math
import signal
import threading
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import ExitStack, suppress
from typing import Any, TypeVar

from soma import limits
from soma.names import agent_name
from soma.refusal import Refusal
from soma.signing import Key
from soma.v1 import models
from soma_client import aio, blocking
from soma_client.api.session import POLL_S, log, new_token
from soma_client.links.base import Address, bearer
from soma_client.worker import calling
from soma_client.worker.attempt import Attempt
from soma_client.worker.command import Command
from soma_client.worker.job import Fail, Handler, Job
from soma_client.worker.lending import Lender
from soma_client.worker.retries import retry_transient
from soma_client.worker.slots import Slot, Slots
from soma_client.worker.watchdog import when_blocked

T = TypeVar("T")

LEASE_S = 30.0
MIN_LEASE_S = 0.5
# The most slots, and the most functions that wait in memory. Over HTTP each wait takes a thread.
MAX_SLOTS = 1000
MAX_HTTP_SLOTS = aio.MAX_HTTP_CALLS // 8
# How long a claim goes on waiting after a function has come back and taken its slot.
SURPLUS_S = 0.05
# The shortest and longest pause before looking for work below a command.
BELOW_PAUSES_S = (0.1, 2.0)
TIMEOUT_S = 10.0
# How long a second stop waits for the hub to hear of the attempts that it ended.
ABORT_S = 15.0
# How long a stop waits for the answer to a claim that does not wait for work.
ANSWER_S = 2.0
STOPPED = "its worker was stopped"


class Worker:
    """Hands each of an agent's envelopes to `handler`, and records what it returns.

    `handler` takes a `Job`. A plain function runs on a thread, and an async one on the worker's
    loop. `address`, `key`, `token`, `hub_key` and `ca` are as for `soma_client.connect`.

    Up to `max_waiting` functions wait in memory without a slot, and any more are suspended.
    """

    def __init__(
        self,
        handler: Handler,
        agent: str,
        address: str | None = None,
        *,
        concurrency: int = 1,
        max_waiting: int | None = None,
        timeout_s: float | None = None,
        lease_s: float = LEASE_S,
        key: Key | None = None,
        token: str | None = None,
        hub_key: str | None = None,
        ca: str | None = None,
    ) -> None:
        self._where = Address.parse(address, ca)
        max_slots = MAX_HTTP_SLOTS if self._where.http else MAX_SLOTS
        limits.within("concurrency", concurrency, 1, max_slots)
        max_waiting = max_slots if max_waiting is None else max_waiting
        limits.within("max_waiting", max_waiting, 0, max_slots)
        if timeout_s is not None:
            limits.seconds("timeout_s", timeout_s, limits.MAX_TTL_S, low=0.001)
        self._handler = handler
        self._async = calling.is_async(handler)
        self._agent = agent_name("agent", agent)
        self._slots = Slots(concurrency, max_waiting, self._balance)
        self._timeout_s = timeout_s
        self._lease_s = limits.seconds("lease_s", lease_s, limits.MAX_WAIT_S, low=MIN_LEASE_S)
        self._address = address
        self._token = bearer(token)
        self._options: dict[str, Any] = {"key": key, "hub_key": hub_key, "ca": ca}
        self._options |= {"agent": self._agent, "token": self._token, "timeout": TIMEOUT_S}

        self._loop: asyncio.AbstractEventLoop | None = None
        self._stops = 0
        # The calls that a stop cancels, each with the time that it is given first.
        self._idle: dict[asyncio.Task[Any], float] = {}
        self._busy: dict[asyncio.Task[Any], Attempt] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        self._error: Exception | None = None
        # How many tasks are claiming for a free slot, and the long polls among their calls.
        self._claiming = 0
        self._polls: list[asyncio.Task[Any]] = []
        self._trim: asyncio.TimerHandle | None = None
        # The hub has said that there is no more work, so the next claim may as well wait.
        self._drained = False

    def run(self) -> None:
        """Works until `stop` is called. On the main thread, SIGTERM and Ctrl-C call it too."""
        with ExitStack() as stack:
            if threading.current_thread() is threading.main_thread():
                for number in (signal.SIGTERM, signal.SIGINT):
                    before = signal.signal(number, lambda *_: self.stop())
                    stack.callback(signal.signal, number, before)
            asyncio.run(self.serve())

    def stop(self) -> None:
        """Stops claiming, and lets running work finish. A second call hands that work back at once.

        It may be called from any thread.
        """
        self._stops += 1
        if self._loop:
            with suppress(RuntimeError):  # the loop has closed
                self._loop.call_soon_threadsafe(self._wind_down)

    async def serve(self) -> None:
        """Works as `run` does, but on the caller's event loop and with no signal handlers."""
        self._loop = asyncio.get_running_loop()
        probe = aio.open_link(self._where, TIMEOUT_S)
        async with aio.connect(self._address, **self._options) as self._hub, aio.Client(probe):
            self._lender = Lender(self._hub, probe, self._where, self._agent, self._token)
            with (
                blocking.connect(self._address, **self._options) as self._blocking_hub,
                when_blocked(self._renew_all, self._lease_s),
            ):
                await self._greet()
                self._balance()
                try:
                    while self._tasks:
                        await asyncio.wait(self._tasks)
                finally:
                    self._stops += bool(self._tasks)  # If cancelled, it must claim no more.
                    for task in self._tasks:
                        task.cancel()
                    await asyncio.gather(*self._tasks, return_exceptions=True)
        if self._error:
            raise self._error

    def _wind_down(self) -> None:
        self._slots.stop()
        for task, grace_s in self._idle.items():
            task.get_loop().call_later(grace_s if self._stops == 1 else 0, task.cancel)
        if self._stops > 1:
            for task, attempt in self._busy.items():
                attempt.interrupt(Fail(STOPPED, interrupted=True))
                task.get_loop().call_later(ABORT_S, task.cancel)
        elif running := sum(not each.job.cancelled.is_set() for each in self._busy.values()):
            log.info("stopping when %d running are done; signal again to end them", running)

    async def _unless_stopped(
        self, call: Callable[[], Awaitable[T]], grace_s: float = 0, *, poll: bool = False
    ) -> T | None:
        """Returns the answer to a call, or None if a stop cancels it, or it is a spare `poll`."""
        if self._stops:
            return None
        task = asyncio.create_task(retry_transient(call))
        self._idle[task] = grace_s
        if poll:
            self._polls.append(task)
        try:
            await asyncio.wait([task])
            return None if task.cancelled() else task.result()
        finally:
            task.cancel()
            del self._idle[task]
            if poll:
                self._polls.remove(task)

    async def _greet(self) -> None:
        """Makes a first call, so that any key is proved once and not for each slot and job."""
        if health := await self._unless_stopped(self._hub.health):
            self._lender.managed = health.profile == "managed"
            if not self._async:
                await self._unless_stopped(lambda: calling.on_thread(self._blocking_hub.health))
            log.info("working as %s", self._agent)

    def _spawn(self, work: Coroutine[Any, Any, None]) -> None:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._reap)

    def _reap(self, task: asyncio.Task[None]) -> None:
        self._tasks.discard(task)
        if not task.cancelled() and isinstance(error := task.exception(), Exception):
            # After an error such as a revoked token, the work that is running still finishes.
            self._error = self._error or error
            if not self._stops:
                self.stop()

    def _balance(self) -> None:
        """Keeps one claim under way for each free slot."""
        while self._claiming < self._slots.free and not self._stops:
            self._claiming += 1
            self._spawn(self._claim_and_work())
        if self._claiming > self._slots.free and not self._trim:
            self._trim = asyncio.get_running_loop().call_later(SURPLUS_S, self._cancel_spare_polls)

    def _cancel_spare_polls(self) -> None:
        self._trim = None
        for task in self._polls[: max(0, self._claiming - self._slots.free)]:
            task.cancel()

    async def _claim_and_work(self) -> None:
        claim = None
        try:
            while not (claim or self._stops) and self._claiming <= self._slots.free:
                claim = await self._claim(POLL_S if self._drained else 0)
                self._drained = claim is None
        finally:
            self._claiming -= 1
        if claim:
            await self._work(claim, Slot(self._slots))

    async def _claim(self, wait_s: float) -> models.ClaimResponse | None:
        """Claims work.

        With no `wait_s` the answer comes quickly, so a stop lets the call finish.
        """
        # Every try uses the same token, so that a lost reply wastes no attempt.
        token, answered = new_token(), False

        async def call() -> models.ClaimResponse | None:
            nonlocal answered
            claim = await self._hub.claim(lease_s=self._lease_s, lease_token=token, wait_s=wait_s)
            answered = True
            return claim

        claim = await self._unless_stopped(call, 0 if wait_s else ANSWER_S, poll=wait_s > 0)
        if not answered:  # The hub may have granted a claim just as the poll was cancelled.
            claim = await self._unless_stopped(lambda: self._hub.find_claim(token))
        if self._stops and not claim:
            await self._hand_back(token)
        return claim

    async def _hand_back(self, token: str) -> None:
        """Hands back any claim that the hub granted just as a stop cancelled the call."""
        with suppress(Refusal, OSError):
            async with asyncio.timeout(ANSWER_S):
                if claim := await self._hub.find_claim(token):
                    await self._hub.fail(claim.envelope.id, STOPPED, interrupted=True)

    async def _work(self, claim: models.ClaimResponse | None, slot: Slot) -> None:
        """Runs a claim, and then each that a completion brings, on one slot."""
        hub = self._hub
        try:
            if slot.slots.free:  # Otherwise the attempt waits for one, and renews its lease.
                await slot.take()
            while claim:
                hub = hub.holding(claim.envelope.id, claim.lease.token, self._agent)
                attempt = await self._attempt(hub, claim, slot)
                claim, self._drained = attempt.next_claim, attempt.was_last
        finally:
            slot.give()

    async def _work_below(self, id: str, ended: asyncio.Event) -> None:
        """Runs a command's descendants one at a time, whenever no slot could take them.

        A command keeps its slot while it waits, so it would otherwise wait for itself for ever.
        """
        (pause_s, longest_s), token = BELOW_PAUSES_S, new_token()
        while self._stops < 2:
            with suppress(TimeoutError):
                async with asyncio.timeout(pause_s):
                    await ended.wait()
                    return
            pause_s = min(1.5 * pause_s, longest_s)
            if self._slots.free and not self._stops:
                continue
            try:
                claim = await self._hub.claim(below=id, lease_s=self._lease_s, lease_token=token)
            except (Refusal, OSError):  # The keeper of its lease handles whatever lasts.
                continue
            if claim:
                await self._work(claim, Slot())
                pause_s, token = 0.001, new_token()

    async def _attempt(self, hub: aio.Client, claim: models.ClaimResponse, slot: Slot) -> Attempt:
        task = asyncio.current_task()
        assert task is not None
        held = claim.envelope.id, claim.lease.token, self._agent
        job = Job(
            claim,
            hub.patient() if self._async else self._blocking_hub.holding(*held).patient(),
            self._lender.credentials,
        )
        log.info("%s: claimed, attempt %d", job.id, claim.lease.attempt)

        def wants_more() -> bool:
            own = slot.held and slot.slots is self._slots
            return own and not (self._stops or self._slots.wanted)

        attempt = Attempt(hub, job, self._lease_s, lambda: self._stops > 0, slot, wants_more)
        self._busy[task], ended = attempt, None
        if isinstance(self._handler, Command):
            self._spawn(self._work_below(job.id, ended := asyncio.Event()))
        if self._stops > 1:  # The second stop came while the claim was on its way.
            self._wind_down()
        try:
            await attempt.run(self._handler, self._timeout_s)
        finally:
            del self._busy[task]
            if ended:
                ended.set()
        return attempt

    def _renew_all(self) -> None:
        """Renews every lease from the watchdog's thread, except for work past its time limit."""
        for attempt in list(self._busy.values()):
            if attempt.running_s < (self._timeout_s or math.inf):
                id, token = attempt.job.id, attempt.job.claim.lease.token
                with suppress(Refusal, OSError):  # The loop will get the same error, and handle it.
                    self._blocking_hub.heartbeat(id, lease_s=self._lease_s, lease_token=token)
