"""The multiplexer as threads wait on it."""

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

# How long a lone thread reads for itself. Beside a longer wait, a hand-over is nothing.
OWN_READ_S = 0.05
# Threads take turns only while at least this many do so in `PATIENCE_S`.
LEAST_TURNS = 8
PATIENCE_S = 0.001

Bell = SimpleQueue[None]


class _Turns:
    """Wakes the threads that one message answers, each as the one before makes its next call.

    Woken all at once, they would spend as long in taking the interpreter from each other as in
    using it. If they are slow to call again, the rest are woken at once after all.
    """

    flush: Callable[[], None]

    def __init__(self) -> None:
        self.line: deque[Bell] = deque()

    def wake(self, calls: list[Pending]) -> None:
        bells = dict.fromkeys([call.waiter for call in calls])
        if len(bells) < LEAST_TURNS:
            for bell in bells:
                bell.put(None)
            return
        line, last = self.line, Bell()
        try:
            line += [*bells, last]
            before = len(line) + LEAST_TURNS
            self.pass_on()
            while 0 < len(line) <= before - LEAST_TURNS:
                before = len(line)
                with suppress(Empty):
                    last.get(timeout=PATIENCE_S)
        finally:
            while self.pass_on():
                pass
            self.flush()

    def pass_on(self) -> bool:
        """Returns false if nobody is in line. Otherwise a flush will follow."""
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
        call = Pending(rpc, request, Deadline(rpc, request, self._timeout), self.token, Bell())
        self._make([call])
        return outcome_of(call)

    async def _together(self, requests: Sequence[tuple[Rpc, Any]]) -> list[Any]:
        deadline, bell = Deadline(*requests[0], self._timeout), Bell()
        calls = [Pending(rpc, request, deadline, self.token, bell) for rpc, request in requests]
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
        """A thread that is the only caller goes on to read the replies."""
        open_calls, line = len(self._calls.pending), self._turns.line
        if line and self._half_is_unsent(open_calls + len(line)):
            self._calls.flush()
        if line and self._turns.pass_on():
            return
        borrowed = stream and open_calls <= len(calls) and stream.borrow(threading.get_ident())
        self._calls.flush()
        if stream:
            if borrowed:
                _read_for(calls[-1], stream)
            # Also where a signal's handler makes this call, inside one that has borrowed it.
            stream.give_back(threading.get_ident())


def _read_for(call: Pending, stream: LocalStream) -> None:
    arrivals = select.poll()
    arrivals.register(stream, select.POLLIN)
    until = min(time.monotonic() + OWN_READ_S, call.deadline.at)
    while call.outcome is None and (left_s := until - time.monotonic()) > 0:
        if not (arrivals.poll(1000 * left_s) and stream.read()):
            return
