"""One claim, from the handler's start to the hub's record of how it ended."""

import asyncio
import math
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from copy import copy
from functools import partial
from typing import Any

from soma import limits
from soma.accounting import money
from soma.accounting.metering import RateMeter, Usage, check_usage, resources_of
from soma.refusal import Code, Refusal
from soma.v1 import accounts_pb2, models
from soma.wire.mapping import from_json, to_json
from soma.work.lifecycle import CLOSED, Move
from soma_client.api import Api
from soma_client.api.session import Members, log, new_token
from soma_client.links.base import unless_refused
from soma_client.worker import calling, results
from soma_client.worker.job import Decline, Fail, Handler, Job, Signalled
from soma_client.worker.retries import retry_transient

# Work that ends within this time needs no call to the hub but its claim and its completion.
UNWATCHED_S = 0.1
RENEWALS_PER_LEASE = 3
LOGGED_CHARACTERS = 300
# How far apart a shutdown's signals may reach a command and its worker.
SIGNAL_SKEW_S = 1.0
# How long a function on a thread has to notice `job.cancelled` and record its usage.
NOTICE_S = 1.0


class Attempt:
    """Runs one claim. Unless the worker is stopping, its completion also claims the next work."""

    def __init__(
        self, hub: Api, job: Job[Any], lease_s: float, is_stopping: Callable[[], bool]
    ) -> None:
        self.next_claim: models.ClaimResponse | None = None
        # The hub has said that there is no more work.
        self.was_last = False
        self._is_stopping = is_stopping
        # Every try uses the same token, so that a lost reply wastes no attempt.
        self._next_token = new_token()
        self._claim_unanswered = False
        self._hub = hub
        self.job = job
        self.started_at = time.monotonic()
        # The usage that was last reported to the hub, if any.
        self._reported_usage: dict[str, Any] | None = None
        self._lease_s = lease_s
        self._interruption: asyncio.Future[Fail] = asyncio.get_running_loop().create_future()

    def interrupt(self, failure: Fail) -> None:
        if not self._interruption.done():
            self._interruption.set_result(failure)

    async def run(self, handler: Handler, timeout_s: float | None) -> None:
        """Runs the handler and reports how it ended.

        Returns when the slot is free. A function that ignores a cancellation keeps the slot.
        """
        job = self.job
        work = asyncio.create_task(calling.call(handler, job))
        keeper = asyncio.create_task(self._keep_lease())
        try:
            ends: list[asyncio.Future[Any]] = [work, keeper, self._interruption]
            await asyncio.wait(ends, timeout=timeout_s, return_when=asyncio.FIRST_COMPLETED)
            if work.done():
                await self._report(work)
                return
            if keeper.done():
                log.info("%s: stopping, since %s", job.id, keeper.result())
                failure = None
            elif self._interruption.done():
                failure = self._interruption.result()
            else:
                failure = Fail(f"it ran past its time limit of {timeout_s or 0:g} s")
            job.cancelled.set()
            work.cancel()
            # A command must have ended before another attempt can start. A thread cannot be forced
            # to end, so it gets only a short wait.
            await asyncio.wait([work], timeout=None if calling.is_async(handler) else NOTICE_S)
            await (self._fail(failure) if failure else self._report_usage())
            keeper.cancel()
            await asyncio.wait([work, self._interruption], return_when=asyncio.FIRST_COMPLETED)
            await self._report_usage()
        finally:
            job.cancelled.set()
            keeper.cancel()
            work.cancel()
            await asyncio.gather(keeper, work, return_exceptions=True)

    async def _keep_lease(self) -> str:
        """Renews the lease until the hub says that the work is not this worker's. Returns why."""
        hub, job, pause = self._hub, self.job, self._lease_s / RENEWALS_PER_LEASE
        await asyncio.sleep(min(UNWATCHED_S, pause / 2))
        try:
            while True:
                try:
                    # A wait that an outage broke off must not delay the renewal that follows it.
                    async with asyncio.timeout(pause + UNWATCHED_S):
                        status = (await hub.get(job.id, wait_s=pause)).envelope.status
                    if status in CLOSED:
                        return f"it is {status}"
                except (Refusal, OSError):
                    # The renewal will get the same error, and handle it.
                    await asyncio.sleep(UNWATCHED_S)
                await retry_transient(self._renew)
        except Refusal as refusal:
            return f"its lease is lost ({refusal})"

    async def _renew(self) -> None:
        hub, job = self._hub, self.job
        # This claim was granted along with a completion that is still being retried.
        if waiting := self.next_claim:
            with suppress(Refusal):
                await hub.heartbeat(waiting.envelope.id, lease_s=self._lease_s)
        try:
            await hub.heartbeat(job.id, lease_s=self._lease_s)
        except Refusal as refusal:
            if refusal.code is not Code.LEASE_LOST or not await self._has_lapsed():
                raise
            # Claim the envelope again. Unless someone else has it by now, the work so far stands.
            token = job.claim.lease.token
            job.claim = (
                await hub.claim(job.id, lease_s=self._lease_s, lease_token=token) or job.claim
            )

    async def _has_lapsed(self) -> bool:
        """Returns whether this attempt ended by its lease lapsing.

        An attempt that was failed or declined, perhaps with the reply lost, must stay ended.
        """
        history = (await self._hub.get(self.job.id)).history
        lapse = (Move.LAPSE, self.job.claim.lease.attempt)
        return any((event.move, event.attempt) == lapse for event in history)

    async def _report(self, work: asyncio.Task[Any]) -> None:
        job = self.job
        try:
            result = work.result()
        except Decline as declined:
            reason = _reason(str(declined))
            with self._unless_refused():
                await retry_transient(lambda: self._hub.decline(job.id, reason))
                log.info("%s: declined", job.id)
            await self._report_usage()
        except Fail as failure:
            if isinstance(failure, Signalled) and not failure.interrupted:
                if not self._is_stopping():
                    await asyncio.sleep(SIGNAL_SKEW_S)
                failure.interrupted = self._is_stopping()
            await self._fail(failure)
        except (Exception, asyncio.CancelledError) as error:
            if not isinstance(error, Refusal | OSError):
                log.error("%s: the handler raised", job.id, exc_info=error)
            # A shutdown also ends a function's subprocesses, and the services that it calls.
            interrupted = self._is_stopping() and not isinstance(error, Refusal)
            await self._fail(Fail(_described(error), interrupted=interrupted))
        else:
            try:
                with self._unless_refused():
                    usage = await self._usage()
                    await results.record(self._hub, result, partial(self._complete, usage))
                    log.info("%s: done", job.id)
            except Fail as failure:
                await self._fail(failure)

    @contextmanager
    def _unless_refused(self) -> Iterator[None]:
        try:
            yield
        except Refusal as refusal:
            log.warning("%s: the hub did not record its end: %s", self.job.id, refusal)

    async def _complete(
        self, usage: Usage | None, result: Any, artifacts: list[str] | None = None
    ) -> None:
        hub, job = self._hub, self.job
        options: Members = {"usage": usage, "artifacts": artifacts}
        options["lease_token"] = job.claim.lease.token
        if self.next_claim or (self._is_stopping() and not self._claim_unanswered):
            await hub.complete(job.id, result, **options)
            return
        self._claim_unanswered = True
        done, claim = await hub.complete_and_claim(
            job.id, result, lease_s=self._lease_s, next_lease_token=self._next_token, **options
        )
        self._claim_unanswered = False
        # After a refusal, the slot's own claim will get the same one, and handle it.
        if not isinstance(claim, Refusal):
            self.next_claim, self.was_last = claim, claim is None
        unless_refused(done)

    async def _fail(self, failure: Fail) -> None:
        job = self.job
        reason = _reason(": ".join(filter(None, (str(failure), job.last_output))))
        log.warning("%s: failed: %r", job.id, reason[:LOGGED_CHARACTERS])
        with self._unless_refused():
            await self._send_failure(failure, reason, await self._usage())

    async def _report_usage(self) -> None:
        """Reports an ended attempt's usage, by a `fail` that the hub refuses but takes it from."""
        if self.job.usage != self._reported_usage and (usage := await self._usage()):
            ended = Fail("its worker stopped it")
            with suppress(Refusal):
                await self._send_failure(ended, str(ended), usage)

    async def _send_failure(self, failure: Fail, reason: str, usage: Usage | None) -> None:
        try:
            await retry_transient(
                lambda: self._hub.fail(
                    self.job.id,
                    reason,
                    final=failure.final,
                    interrupted=failure.interrupted,
                    retry_after_s=failure.retry_after_s,
                    usage=usage,
                    # The token is explicit, since the next claim may be of this same envelope.
                    lease_token=self.job.claim.lease.token,
                )
            )
        except Refusal as refusal:
            if refusal.code is not Code.TOO_LARGE or len(reason) <= LOGGED_CHARACTERS:
                raise
            half = LOGGED_CHARACTERS // 2 - 1
            await self._send_failure(failure, f"{reason[:half]}…{reason[-half:]}", usage)

    async def _usage(self) -> dict[str, Any] | None:
        job = self.job
        self._reported_usage = copy(job.usage)  # its function may still be adding to it
        usage = _reportable(job.id, self._reported_usage)
        affordable = partial(self._affordable_cpu, usage)
        with suppress(Refusal):  # The report that follows will get the same refusal, and handle it.
            if "cpu_seconds" not in usage and (seconds := await retry_transient(affordable)):
                usage["cpu_seconds"] = seconds
        return usage or None

    async def _affordable_cpu(self, usage: Usage) -> float:
        """Returns the measured CPU time, capped at what the budget pays for.

        Reporting more would be a breach by the agent, which any sender could cause with a budget of
        zero.
        """
        job, shown = self.job, self.job.claim.budget
        if shown.remaining_usd is None:
            return job.cpu_seconds
        if "model" in usage and "cost_usd" not in usage:  # Only the hub knows that model's price.
            return 0
        rates = (await self._hub.usage(job.envelope.claimed_by, since=0, until=0)).rates
        if not rates:  # a plugin sets the price
            return 0
        if not rates["cpu_seconds"]:
            return job.cpu_seconds
        now = (await self._hub.get(job.id)).budget
        granted = now.spent_usd + now.reserved_usd - shown.spent_usd - shown.reserved_usd
        left = min(shown.remaining_usd - granted, now.remaining_usd or 0)
        # A price is rounded up to a nano-dollar.
        rated = resources_of(usage) | ({"tokens": 0} if "cost_usd" in usage else {})
        left -= RateMeter(rates).quote(rated) + usage.get("cost_usd", 0) + money.usd(2)
        return max(0, min(job.cpu_seconds, left / rates["cpu_seconds"]))


def _reportable(id: str, usage: object) -> dict[str, Any]:
    """Returns the valid members of `usage`, so that a bad one costs neither the rest nor the
    result.
    """
    if not isinstance(usage, Mapping):
        log.warning("%s: its usage is left out, since it is no mapping", id)
        return {}
    kept: dict[str, Any] = {}
    for resource, amount in usage.items():
        if amount is None:
            continue
        # All but time is counted in whole units, and an estimate is often a fraction.
        is_fraction = isinstance(amount, float) and 0 < amount < math.inf
        rounded_up = is_fraction and resource not in ("cpu_seconds", "cost_usd")
        member = {resource: math.ceil(amount) if rounded_up else amount}
        try:
            check_usage(to_json(from_json(accounts_pb2.Usage, member)))
            kept |= member
        except Refusal as refusal:
            log.warning("%s: part of its usage is left out: %s", id, refusal)
    return kept


def _described(error: BaseException) -> str:
    with suppress(Exception):  # a faulty `__str__` must not end the worker
        return f"{type(error).__name__}: {error}"
    return type(error).__name__


def _reason(text: str) -> str:
    return text[: limits.MAX_REASON].encode(errors="replace").decode()
