"""The worker: a number of slots, each of which claims only when it is free."""

import asyncio
import math
import signal
import threading
import time
from collections.abc import Awaitable, Callable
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
from soma_client.worker.job import Fail, Handler, Job
from soma_client.worker.lending import Lender
from soma_client.worker.retries import retry_transient
from soma_client.worker.watchdog import when_blocked

T = TypeVar("T")

LEASE_S = 30.0
MIN_LEASE_S = 0.5
MAX_SLOTS = 1000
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
    """

    def __init__(
        self,
        handler: Handler,
        agent: str,
        address: str | None = None,
        *,
        concurrency: int = 1,
        timeout_s: float | None = None,
        lease_s: float = LEASE_S,
        key: Key | None = None,
        token: str | None = None,
        hub_key: str | None = None,
        ca: str | None = None,
    ) -> None:
        self._where = Address.parse(address, ca)
        # Over HTTP a slot's wait takes a thread, and must leave one for its handler's calls.
        max_slots = aio.MAX_HTTP_CALLS // 2 if self._where.http else MAX_SLOTS
        limits.within("concurrency", concurrency, 1, max_slots)
        if timeout_s is not None:
            limits.seconds("timeout_s", timeout_s, limits.MAX_TTL_S, low=0.001)
        self._handler = handler
        self._async = calling.is_async(handler)
        self._agent = agent_name("agent", agent)
        self._concurrency = concurrency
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
                slots = [self._slot() for _ in range(self._concurrency)]
                outcomes = await asyncio.gather(*slots, return_exceptions=True)
        for outcome in outcomes:
            if isinstance(outcome, Exception):
                raise outcome

    def _wind_down(self) -> None:
        for task, grace_s in self._idle.items():
            task.get_loop().call_later(grace_s if self._stops == 1 else 0, task.cancel)
        if self._stops > 1:
            for task, attempt in self._busy.items():
                attempt.interrupt(Fail(STOPPED, interrupted=True))
                task.get_loop().call_later(ABORT_S, task.cancel)
        elif self._busy:
            log.info("stopping when %d running are done; signal again to end them", len(self._busy))

    async def _unless_stopped(
        self, call: Callable[[], Awaitable[T]], grace_s: float = 0
    ) -> T | None:
        """Returns the answer to a call, or None if a stop cancels it."""
        if self._stops:
            return None
        task = asyncio.create_task(retry_transient(call))
        self._idle[task] = grace_s
        try:
            await asyncio.wait([task])
            return None if task.cancelled() else task.result()
        finally:
            task.cancel()
            del self._idle[task]

    async def _greet(self) -> None:
        """Makes a first call, so that any key is proved once and not for each slot and job."""
        if health := await self._unless_stopped(self._hub.health):
            self._lender.managed = health.profile == "managed"
            if not self._async:
                await self._unless_stopped(lambda: calling.on_thread(self._blocking_hub.health))
            log.info("working as %s", self._agent)

    async def _slot(self) -> None:
        try:
            wait_s = 0.0
            while not self._stops:
                hub, claim, wait_s = self._hub, await self._claim(wait_s), POLL_S
                while claim:
                    hub = hub.holding(claim.envelope.id, claim.lease.token, self._agent)
                    attempt = await self._attempt(hub, claim)
                    claim, wait_s = attempt.next_claim, POLL_S if attempt.was_last else 0
        except Exception:
            # After an error such as a revoked token, the other slots finish the work that they
            # have.
            if not self._stops:
                self.stop()
            raise

    async def _claim(self, wait_s: float) -> models.ClaimResponse | None:
        """Claims work.

        With no `wait_s` the answer comes quickly, so a stop lets the call finish.
        """
        # Every try uses the same token, so that a lost reply wastes no attempt.
        token = new_token()
        claim = await self._unless_stopped(
            lambda: self._hub.claim(lease_s=self._lease_s, lease_token=token, wait_s=wait_s),
            grace_s=0 if wait_s else ANSWER_S,
        )
        if self._stops and not claim:
            await self._hand_back(token)
        return claim

    async def _hand_back(self, token: str) -> None:
        """Hands back any claim that the hub granted just as a stop cancelled the call."""
        with suppress(Refusal, OSError):
            async with asyncio.timeout(ANSWER_S):
                if claim := await self._hub.find_claim(token):
                    await self._hub.fail(claim.envelope.id, STOPPED, interrupted=True)

    async def _attempt(self, hub: aio.Client, claim: models.ClaimResponse) -> Attempt:
        slot = asyncio.current_task()
        assert slot is not None
        held = claim.envelope.id, claim.lease.token, self._agent
        job = Job(
            claim,
            hub.patient() if self._async else self._blocking_hub.holding(*held).patient(),
            self._lender.credentials,
        )
        log.info("%s: claimed, attempt %d", job.id, claim.lease.attempt)
        attempt = self._busy[slot] = Attempt(hub, job, self._lease_s, lambda: self._stops > 0)
        if self._stops > 1:  # The second stop came while the claim was on its way.
            self._wind_down()
        try:
            await attempt.run(self._handler, self._timeout_s)
        finally:
            del self._busy[slot]
        return attempt

    def _renew_all(self) -> None:
        """Renews every lease from the watchdog's thread, except for work past its time limit."""
        for attempt in list(self._busy.values()):
            if time.monotonic() - attempt.started_at < (self._timeout_s or math.inf):
                id, token = attempt.job.id, attempt.job.claim.lease.token
                with suppress(Refusal, OSError):  # The loop will get the same error, and handle it.
                    self._blocking_hub.heartbeat(id, lease_s=self._lease_s, lease_token=token)
