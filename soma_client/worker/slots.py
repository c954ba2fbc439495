"""A worker's slots, and the functions that wait in its memory without one."""

import asyncio
import time
from collections import deque
from collections.abc import Callable
from enum import StrEnum

# A function that has only waited for this long is suspended.
IDLE_S = 600.0


class Eviction(StrEnum):
    """Why a waiting function must leave the worker's memory."""

    IDLE = "it has been idle for long"
    CROWDED = "too many are waiting in its worker"
    STOPPING = "its worker is stopping"


Evict = Callable[[Eviction], None]


class Slots:
    """Lets `size` handlers run at once, and keeps up to `max_waiting` more in memory.

    `on_change` is called when the number of free slots has changed.
    """

    def __init__(self, size: int, max_waiting: int, on_change: Callable[[], None]) -> None:
        self.free = size
        self._max_waiting = max_waiting
        self._on_change = on_change
        self._queue: deque[asyncio.Future[None]] = deque()
        # Each has its idle timer. The one that has been idle longest is first.
        self._waiting: dict[Evict, asyncio.TimerHandle] = {}
        self._stopping = False

    @property
    def wanted(self) -> bool:
        """Whether claimed work is in line for a slot, and so goes before any new claim."""
        return bool(self._queue)

    async def take(self) -> None:
        if self.free:
            self.free -= 1
            self._on_change()
            return
        turn = asyncio.get_running_loop().create_future()
        self._queue.append(turn)
        try:
            await turn
        except asyncio.CancelledError:
            if not turn.cancelled():  # The slot came just before the cancellation.
                self.give()
            raise

    def give(self) -> None:
        while self._queue:
            if not (turn := self._queue.popleft()).cancelled():
                turn.set_result(None)
                return
        self.free += 1
        self._on_change()

    def keep(self, evict: Evict) -> None:
        """Keeps a waiting function in memory, until `forget` or until it is evicted."""
        if self._stopping:
            evict(Eviction.STOPPING)
            return
        loop = asyncio.get_running_loop()
        self._waiting[evict] = loop.call_later(IDLE_S, self._evict, evict, Eviction.IDLE)
        if len(self._waiting) > self._max_waiting:
            self._evict(next(iter(self._waiting)), Eviction.CROWDED)

    def forget(self, evict: Evict) -> None:
        if timer := self._waiting.pop(evict, None):
            timer.cancel()

    def stop(self) -> None:
        self._stopping = True
        for evict in list(self._waiting):
            self._evict(evict, Eviction.STOPPING)

    def _evict(self, evict: Evict, why: Eviction) -> None:
        self.forget(evict)
        evict(why)


class Slot:
    """One claim's hold on a slot, which it gives up while it waits.

    With no `slots`, it is a slot of its own.
    """

    def __init__(self, slots: Slots | None = None) -> None:
        self.slots = slots or Slots(1, 1, lambda: None)
        self._since: float | None = None
        self._earlier_s = 0.0

    @property
    def held(self) -> bool:
        return self._since is not None

    @property
    def held_s(self) -> float:
        """For how long it has been held, in all. Any thread may read this."""
        since = self._since
        return self._earlier_s + (0 if since is None else time.monotonic() - since)

    async def take(self) -> None:
        if not self.held:
            await self.slots.take()
            self._since = time.monotonic()

    def give(self) -> None:
        if self.held:
            self._earlier_s, self._since = self.held_s, None
            self.slots.give()
