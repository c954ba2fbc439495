"""Limits on the memory that callers make a served hub hold. Use only on the event loop's thread."""

import asyncio
import time
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager

from soma.refusal import OVERLOAD, Code, Refusal

# An unanswered call counts as the size of its request plus this overhead, on a stream or alone.
STREAMED_CALL_BYTES = 2 << 10
LONE_CALL_BYTES = 16 << 10
SOURCE_BYTES = 64 << 20
# Above `CROWDED_BYTES` in total, only sources that hold at most `LITTLE_BYTES` are admitted. Above
# `TOTAL_BYTES`, none is.
CROWDED_BYTES = 192 << 20
TOTAL_BYTES = 256 << 20
LITTLE_BYTES = 256 << 10
RETRY_S = 0.5
# All the streams that are being refused are together read at about this many calls a second.
REFUSALS_PER_SECOND = 5000
MIN_PAUSE_S = 0.05
MAX_PAUSE_S = 10.0

# The limit for each transport.
MAX_CONNECTIONS = 16_384
STALLED_BYTES = 128 << 20
STALLED_S = 60.0

Cut = Callable[[], object]


def overloaded(detail: str, code: Code = Code.UNAVAILABLE) -> Refusal:
    return Refusal(code, OVERLOAD, f"{detail}; repeat the call in {RETRY_S} s", RETRY_S)


class Load:
    """Counts the bytes of each source's unanswered calls, whether queued, waiting or running."""

    def __init__(self) -> None:
        self.total = 0
        self._held: dict[Hashable, int] = {}
        self._paused_until = 0.0

    def objection(self, source: Hashable, size: int) -> Refusal | None:
        """Returns a refusal if `size` more bytes would pass the limits.

        The last of the room is kept for sources that hold little.
        """
        held = self._held.get(source, 0)
        if held > SOURCE_BYTES:
            detail = f"this caller's unanswered calls hold over {SOURCE_BYTES:,} bytes"
            return overloaded(detail, Code.RATE_LIMITED)
        if self.total > (CROWDED_BYTES if held + size > LITTLE_BYTES else TOTAL_BYTES):
            return overloaded(f"the hub's unanswered calls hold {self.total:,} bytes")
        return None

    def pause_after(self, refused: int) -> float:
        """Returns how long to stop reading a stream after `refused` of its calls were refused."""
        now = time.monotonic()
        pause_s = min(max(0, self._paused_until - now) + refused / REFUSALS_PER_SECOND, MAX_PAUSE_S)
        self._paused_until = now + pause_s
        return pause_s if pause_s >= MIN_PAUSE_S else 0

    def add(self, source: Hashable, size: int) -> None:
        self.total += size
        if held := self._held.pop(source, 0) + size:
            self._held[source] = held


class StallTracker:
    """Counts the bytes that wait on slow clients: partial requests, and unread replies.

    Each connection is identified by the function that cuts it off. One that makes no progress for
    `STALLED_S` is cut off. While the total is over `STALLED_BYTES`, so is the one that has gone
    longest without progress.
    """

    def __init__(self, loop: asyncio.AbstractEventLoop) -> None:
        self.total = 0
        self._loop = loop
        # Each connection's size and the time of its last progress, oldest first.
        self._held: dict[Cut, tuple[int, float]] = {}
        self._timer: asyncio.TimerHandle | None = None

    def note(self, cut: Cut, size: int) -> None:
        """Records that a connection has made progress, and that `size` bytes now wait on it."""
        self.total += size - self._held.pop(cut, (0, 0))[0]
        if size:
            self._held[cut] = (size, self._loop.time())
            while self.total > STALLED_BYTES and len(self._held) > 1:
                self._cut_oldest()
            self._timer = self._timer or self._loop.call_later(STALLED_S, self._cut_overdue)

    @contextmanager
    def holding(self, size: int) -> Iterator[None]:
        """Counts `size` bytes while the current task awaits its client.

        A cut-off cancels the task.
        """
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
