"""What callers make a served hub hold, and the limits of it. For the event loop's thread."""

import asyncio
import time
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager

from soma.refusal import OVERLOAD, Code, Refusal

# Unanswered calls count as their requests, and this much more: on a stream, or on their own.
STREAMED_CALL_BYTES = 2 << 10
LONE_CALL_BYTES = 16 << 10
SOURCE_BYTES = 64 << 20
# Past the first, only sources that hold little get in. Past the second, nobody does.
CROWDED_BYTES = 192 << 20
TOTAL_BYTES = 256 << 20
LITTLE_BYTES = 256 << 10
RETRY_S = 0.5
# Between them, the streams that are being refused are read at about this many calls a second.
REFUSALS_A_SECOND = 5000
LEAST_REST_S = 0.05
LONGEST_REST_S = 10.0

# Of each transport.
MAX_CONNECTIONS = 16_384
STALLED_BYTES = 128 << 20
STALLED_S = 60.0

Cut = Callable[[], object]


def overloaded(detail: str, code: Code = Code.UNAVAILABLE) -> Refusal:
    return Refusal(code, OVERLOAD, f"{detail}; repeat the call in {RETRY_S} s", RETRY_S)


class Load:
    """The unanswered calls of each source, whether they are queued, parked or at work."""

    def __init__(self) -> None:
        self.total = 0
        self._held: dict[Hashable, int] = {}
        self._rested_at = 0.0

    def objection(self, source: Hashable, size: int) -> Refusal | None:
        """To `size` more bytes. The last of the room is for those who want little of it."""
        held = self._held.get(source, 0)
        if held > SOURCE_BYTES:
            detail = f"this caller's unanswered calls hold over {SOURCE_BYTES:,} bytes"
            return overloaded(detail, Code.RATE_LIMITED)
        if self.total > (CROWDED_BYTES if held + size > LITTLE_BYTES else TOTAL_BYTES):
            return overloaded(f"the hub's unanswered calls hold {self.total:,} bytes")
        return None

    def rest_after(self, refused: int) -> float:
        """For how long to leave unread a stream that has had so many calls refused."""
        now = time.monotonic()
        rest_s = min(max(0, self._rested_at - now) + refused / REFUSALS_A_SECOND, LONGEST_REST_S)
        self._rested_at = now + rest_s
        return rest_s if rest_s >= LEAST_REST_S else 0

    def add(self, source: Hashable, size: int) -> None:
        self.total += size
        if held := self._held.pop(source, 0) + size:
            self._held[source] = held


class Stalls:
    """Bytes that wait on a peer: half of a request, or replies that it has not read.

    Each peer is known by the function that cuts it off. That befalls one that makes no progress for
    too long, and while they hold too much between them, the one that has made none for longest.
    """

    def __init__(self, loop: asyncio.AbstractEventLoop) -> None:
        self.total = 0
        self._loop = loop
        # The size, and the time of the last progress, oldest first.
        self._held: dict[Cut, tuple[int, float]] = {}
        self._timer: asyncio.TimerHandle | None = None

    def note(self, cut: Cut, size: int) -> None:
        """The peer has made progress, and `size` bytes wait on it now."""
        self.total += size - self._held.pop(cut, (0, 0))[0]
        if size:
            self._held[cut] = (size, self._loop.time())
            while self.total > STALLED_BYTES and len(self._held) > 1:
                self._cut_oldest()
            self._timer = self._timer or self._loop.call_later(STALLED_S, self._cut_overdue)

    @contextmanager
    def holding(self, size: int) -> Iterator[None]:
        """For a task that awaits its peer. To cut it off is to cancel it."""
        cut = canceller()
        self.note(cut, size)
        try:
            yield
        finally:
            self.note(cut, 0)

    def _cut_oldest(self) -> None:
        cut = next(iter(self._held))
        self.note(cut, 0)
        cut()

    def _cut_overdue(self) -> None:
        self._timer = None
        while self._held:
            left_s = next(iter(self._held.values()))[1] + STALLED_S - self._loop.time()
            if left_s > 0:
                self._timer = self._loop.call_later(left_s, self._cut_overdue)
                return
            self._cut_oldest()


def canceller() -> Cut:
    task = asyncio.current_task()
    assert task is not None
    return lambda: task.cancel()
