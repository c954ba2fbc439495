"""The link through which coroutines use the multiplexer."""

import asyncio
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from soma.wire.rpc import Rpc
from soma_client.links.base import Address, Deadline
from soma_client.links.batch import BatchLink, outcome_of
from soma_client.links.multiplexer import Pending
from soma_client.links.streams import LocalStream

DEADLINE_CHECK_S = 0.05


class _Replies:
    """Delivers replies to an event loop. The loop reads a local stream itself."""

    def __init__(self) -> None:
        self.loop: Any = None
        self.stream: LocalStream | None = None
        self._thread = 0

    def move_to(self, loop: asyncio.AbstractEventLoop) -> None:
        self.follow(None)
        self.loop, self._thread = loop, threading.get_ident()

    def follow(self, stream: LocalStream | None) -> None:
        if self.stream:
            self.loop.remove_reader(self.stream.fileno())
            self.stream.give_back(self)
            self.stream = None
        if stream and stream.borrow(self):
            self.stream = stream
            self.loop.add_reader(stream.fileno(), self.read)

    def read(self) -> None:
        if self.stream and not self.stream.read():
            self.follow(None)

    def notify(self, calls: list[Pending]) -> None:
        if threading.get_ident() == self._thread:
            _wake(calls)
            return
        with suppress(RuntimeError):  # the loop has closed, and nobody waits
            self.loop.call_soon_threadsafe(_wake, calls)


class LoopLink(BatchLink):
    """A batching link for asyncio, which belongs to one event loop at a time."""

    def __init__(self, address: Address, timeout: float) -> None:
        self._replies = _Replies()
        super().__init__(address, timeout, self._replies.notify)
        self._open_calls = 0
        self._flush_due = False
        self._watching = False

    async def call(self, rpc: Rpc, request: Any) -> Any:
        loop = self._running_loop()
        deadline = Deadline(rpc, request, self._timeout)
        call = Pending(rpc, request, deadline, self.token, loop.create_future())
        self._calls.enqueue(call)
        self._started(1)
        try:
            await call.waiter
        except asyncio.CancelledError:
            self._calls.abandon(call)
            raise
        finally:
            self._open_calls -= 1
        return outcome_of(call)

    async def _together(self, requests: Sequence[tuple[Rpc, Any]]) -> list[Any]:
        loop = self._running_loop()
        deadline = Deadline(*requests[0], self._timeout)
        calls = [Pending(rpc, request, deadline, self.token) for rpc, request in requests]
        self._calls.enqueue(*calls)
        self._started(len(calls))
        try:
            for call in calls:
                if call.outcome is None:
                    call.waiter = loop.create_future()
                    await call.waiter
        except asyncio.CancelledError:
            for call in calls:
                self._calls.abandon(call)
            raise
        finally:
            self._open_calls -= len(calls)
        return [outcome_of(call) for call in calls]

    async def close(self) -> None:
        await super().close()
        if self._calls.fork_guard.is_here:
            self._replies.follow(None)

    def _running_loop(self) -> asyncio.AbstractEventLoop:
        loop = asyncio.get_running_loop()
        if loop is not self._replies.loop:
            self._calls.fork_guard.check()
            self._replies.move_to(loop)
            self._flush_due = self._watching = False
        return loop

    def _started(self, count: int) -> None:
        self._open_calls += count
        if self._half_is_unsent(self._open_calls):
            self._flush()
        elif not self._flush_due:
            self._flush_due = True
            self._replies.loop.call_soon(self._flush_the_rest)
        if not self._watching:
            self._watching = True
            self._replies.loop.call_later(DEADLINE_CHECK_S, self._check_deadlines)

    def _flush_the_rest(self) -> None:
        self._flush_due = False
        self._flush()

    def _flush(self) -> None:
        if self._replies.stream is not self._calls.local:
            self._replies.follow(self._calls.local)
        self._calls.flush()

    def _check_deadlines(self) -> None:
        # Read first, since a loop that was blocked may run its timers before its readers.
        self._replies.read()
        now = time.monotonic()
        late = [call for call in self._calls.pending.copy().values() if call.deadline.at <= now]
        for call in late:
            self._calls.abandon(call)
            call.outcome = call.outcome or self._calls.unreachable()
        _wake(late)
        self._watching = bool(self._calls.pending)
        if self._watching:
            self._replies.loop.call_later(DEADLINE_CHECK_S, self._check_deadlines)


def _wake(calls: list[Pending]) -> None:
    for call in calls:
        if call.waiter and not call.waiter.done():
            call.waiter.set_result(None)
