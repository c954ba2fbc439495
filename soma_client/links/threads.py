"""The link through which threads use the multiplexer."""

import select
import threading
import time
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import Any

from soma.wire.rpc import Rpc
from soma_client.links.base import Address, Deadline
from soma_client.links.batch import BatchLink, outcome_of
from soma_client.links.multiplexer import Pending
from soma_client.links.streams import LocalStream

# How long a sole caller reads the socket itself. After a longer wait, the cost of a switch of
# threads does not matter.
OWN_READ_S = 0.05
# Threads are woken one by one only while at least this many take their turn in each
# `TURN_WINDOW_S`.
MIN_TURNS = 8
TURN_WINDOW_S = 0.001

Wakeup = SimpleQueue[None]


class _Turns:
    """Wakes the threads that one message answers in turn, each when the previous one calls again.

    If all were woken at once, they would spend as long contending for the GIL as using it. If they
    are slow to call again, the rest are woken at once after all.
    """

    flush: Callable[[], None]

    def __init__(self) -> None:
        self.line: deque[Wakeup] = deque()

    def wake(self, calls: list[Pending]) -> None:
        wakeups = dict.fromkeys([call.waiter for call in calls])
        if len(wakeups) < MIN_TURNS:
            for wakeup in wakeups:
                wakeup.put(None)
            return
        line, last = self.line, Wakeup()
        try:
            line += [*wakeups, last]
            before = len(line) + MIN_TURNS
            self.wake_next()
            while 0 < len(line) <= before - MIN_TURNS:
                before = len(line)
                with suppress(Empty):
                    last.get(timeout=TURN_WINDOW_S)
        finally:
            while self.wake_next():
                pass
            self.flush()

    def wake_next(self) -> bool:
        """Wakes the next thread in line, after which a flush follows.

        Returns false if none waits.
        """
        try:
            self.line.popleft().put(None)
        except IndexError:
            return False
        return True


class ThreadLink(BatchLink):
    def __init__(self, address: Address, timeout: float) -> None:
        self._turns = _Turns()
        super().__init__(address, timeout, self._turns.wake)
        self._turns.flush = self._calls.flush

    async def call(self, rpc: Rpc, request: Any) -> Any:
        call = Pending(rpc, request, Deadline(rpc, request, self._timeout), self.token, Wakeup())
        self._make([call])
        return outcome_of(call)

    async def _together(self, requests: Sequence[tuple[Rpc, Any]]) -> list[Any]:
        deadline, wakeup = Deadline(*requests[0], self._timeout), Wakeup()
        calls = [Pending(rpc, request, deadline, self.token, wakeup) for rpc, request in requests]
        self._make(calls)
        return [outcome_of(call) for call in calls]

    def _make(self, calls: list[Pending]) -> None:
        stream = self._calls.local
        try:
            self._calls.enqueue(*calls)
            self._send(calls, stream)
            for call in calls:
                while call.outcome is None:
                    call.waiter.get(timeout=max(0, call.deadline.at - time.monotonic()))
        except BaseException as error:
            if stream:
                stream.give_back(threading.get_ident())
            for call in calls:
                self._calls.abandon(call)
            if isinstance(error, Empty):
                raise self._calls.unreachable() from None
            raise

    def _send(self, calls: list[Pending], stream: LocalStream | None) -> None:
        """Sends the calls. If this thread is the only caller, it also reads the replies."""
        open_calls, line = len(self._calls.pending), self._turns.line
        if line and self._half_is_unsent(open_calls + len(line)):
            self._calls.flush()
        if line and self._turns.wake_next():
            return
        borrowed = stream and open_calls <= len(calls) and stream.borrow(threading.get_ident())
        self._calls.flush()
        if stream:
            if borrowed:
                _read_for(calls[-1], stream)
            # This is needed even without a borrow here, since a signal handler may make this call
            # inside another that has borrowed the stream.
            stream.give_back(threading.get_ident())


def _read_for(call: Pending, stream: LocalStream) -> None:
    arrivals = select.poll()
    arrivals.register(stream, select.POLLIN)
    until = min(time.monotonic() + OWN_READ_S, call.deadline.at)
    while call.outcome is None and (left_s := until - time.monotonic()) > 0:
        # This sleeps until data arrives. Spinning would occupy a core to gain a lone caller 7%.
        if not (arrivals.poll(1000 * left_s) and stream.read()):
            return
