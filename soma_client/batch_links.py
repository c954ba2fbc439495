"""The multiplexer as threads wait on it, and as coroutines do."""

import asyncio
import queue
import time
import weakref
from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from soma.limits import MAX_BATCH
from soma.rpc import Rpc
from soma_client.link import Address, Deadline
from soma_client.multiplexer import Multiplexer, Pending

DEADLINE_CHECK_S = 0.05
# Below this, a second message in flight costs more than the overlap gains.
LEAST_SPLIT = 16


class _BatchLink(ABC):
    def __init__(self, address: Address, timeout: float) -> None:
        self.token = ""
        self._calls = Multiplexer(address)
        self._timeout = timeout
        weakref.finalize(self, self._calls.close, wait=False)

    async def call_many(self, calls: Sequence[tuple[Rpc, Any]]) -> list[Any]:
        # In slices, so that the deadline is for an answer and not for the whole of a long list.
        outcomes = []
        for start in range(0, len(calls), MAX_BATCH):
            outcomes += await self._together(calls[start : start + MAX_BATCH])
        return outcomes

    @abstractmethod
    async def _together(self, requests: Sequence[tuple[Rpc, Any]]) -> list[Any]: ...

    async def close(self) -> None:
        self._calls.close()


def _outcome(call: Pending) -> Any:
    if isinstance(call.outcome, OSError):
        raise call.outcome
    return call.outcome


class BlockingBatchLink(_BatchLink):
    async def call(self, rpc: Rpc, request: Any) -> Any:
        [outcome] = await self._together([(rpc, request)])
        return outcome

    async def _together(self, requests: Sequence[tuple[Rpc, Any]]) -> list[Any]:
        answers: queue.SimpleQueue[list[Pending]] = queue.SimpleQueue()
        deadline = Deadline(*requests[0], self._timeout)
        calls = [Pending(*each, deadline, answers.put, self.token) for each in requests]
        unanswered = len(calls)
        try:
            for call in calls:
                self._calls.enqueue(call)
            self._calls.flush()
            while unanswered:
                unanswered -= len(answers.get(timeout=max(0, deadline.at - time.monotonic())))
        except queue.Empty:
            raise self._calls.unreachable() from None
        finally:
            for call in calls if unanswered else ():
                self._calls.abandon(call)
        return [_outcome(call) for call in calls]


class AsyncBatchLink(_BatchLink):
    """It belongs to the event loop of its first call."""

    def __init__(self, address: Address, timeout: float) -> None:
        super().__init__(address, timeout)
        self._open_calls = 0
        self._flush_due = False
        self._watching = False

    async def call(self, rpc: Rpc, request: Any) -> Any:
        call = self._start(rpc, request)
        try:
            await call.waiter
        except asyncio.CancelledError:
            self._calls.abandon(call)
            raise
        finally:
            self._open_calls -= 1
        return _outcome(call)

    async def _together(self, requests: Sequence[tuple[Rpc, Any]]) -> list[Any]:
        calls = [self._start(rpc, request) for rpc, request in requests]
        try:
            for call in calls:
                await call.waiter
        except asyncio.CancelledError:
            for call in calls:
                self._calls.abandon(call)
            raise
        finally:
            self._open_calls -= len(calls)
        return [_outcome(call) for call in calls]

    def _start(self, rpc: Rpc, request: Any) -> Pending:
        loop = self._loop = asyncio.get_running_loop()
        deadline = Deadline(rpc, request, self._timeout)
        call = Pending(rpc, request, deadline, self._notify, self.token, loop.create_future())
        self._calls.enqueue(call)
        self._open_calls += 1
        # Half of the calls leave early, so that the hub works on them while the rest are made.
        unsent = len(self._calls.unsent)
        if unsent >= LEAST_SPLIT and 2 * unsent >= self._open_calls:
            self._calls.flush()
        elif not self._flush_due:
            self._flush_due = True
            loop.call_soon(self._flush)
        if not self._watching:
            self._watching = True
            loop.call_later(DEADLINE_CHECK_S, self._check_deadlines)
        return call

    def _flush(self) -> None:
        self._flush_due = False
        self._calls.flush()

    def _notify(self, calls: list[Pending]) -> None:
        with suppress(RuntimeError):  # the loop has closed, and nobody waits
            self._loop.call_soon_threadsafe(_wake, calls)

    def _check_deadlines(self) -> None:
        now = time.monotonic()
        late = [call for call in self._calls.pending.copy().values() if call.deadline.at <= now]
        for call in late:
            self._calls.abandon(call)
            call.outcome = call.outcome or self._calls.unreachable()
        _wake(late)
        self._watching = bool(self._calls.pending)
        if self._watching:
            self._loop.call_later(DEADLINE_CHECK_S, self._check_deadlines)


def _wake(calls: list[Pending]) -> None:
    for call in calls:
        if not call.waiter.done():
            call.waiter.set_result(None)
