"""Notices when a function only waits, lends out its slot, and says what would wake it."""

import asyncio
from collections.abc import Awaitable, Callable, Collection, Coroutine
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, TypeVar

from soma import limits
from soma_client.api.session import Members
from soma_client.worker.lease import Lease
from soma_client.worker.slots import Eviction, Slot

T = TypeVar("T")

# A function counts as idle only after this long, since a wait that has just ended may be on its
# way to the task that awaits it. A shorter wait also costs no heartbeat.
SETTLE_S = 0.05
# When a function that waits in tasks or threads of its own is run again at the latest. It may have
# had other work under way beside them, which no condition would wake.
RECHECK_S = {Eviction.STOPPING: 60.0, Eviction.CROWDED: 3600.0, Eviction.IDLE: 3600.0}


@dataclass(slots=True)
class Condition:
    """What ends one wait: all of these children, a question's outcome, or a time."""

    children: Collection[str] = ()
    question_id: str | None = None
    until: float | None = None


@dataclass(slots=True, eq=False)
class Operation:
    """One use of a job's method, perhaps inside a step."""

    step: "Operation | None"
    # Whether the function's own task or thread makes it, and so does nothing else meanwhile.
    blocks_function: bool
    # How many operations are open inside it.
    inner: int = 0
    open: bool = False


class Pacer:
    """`evict` is called if the function must be suspended. Use only on the worker's loop."""

    def __init__(self, slot: Slot, lease: Lease, evict: Callable[[Eviction], None]) -> None:
        self._slot = slot
        self._lease = lease
        self._evict = evict
        # The operations that neither wait nor have another open inside them.
        self._busy: set[Operation] = set()
        self._waits: dict[Operation, Condition] = {}
        self._changed = asyncio.Event()
        self._has_slot = asyncio.Event()
        self._has_slot.set()
        self._pacing: asyncio.Task[None] | None = None
        self._tasks: set[asyncio.Task[Any]] = set()
        self._waited_on: set[asyncio.Future[Any]] = set()
        self._closed = False

    def spawn(self, work: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
        """Starts a task that ends with the run, at the latest."""
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        if self._closed:
            task.cancel()
        return task

    def close(self) -> None:
        """Cancels every open operation and any later one."""
        self._closed = True
        self._slot.slots.forget(self._evict)
        for each in (*self._tasks, *self._waited_on):
            each.cancel()
        self._has_slot.set()

    async def begin(self, operation: Operation) -> None:
        operation.open = True
        if step := operation.step:
            step.inner += 1
            self._busy.discard(step)
        await self._go_on(operation)

    def end(self, operation: Operation) -> None:
        operation.open = False
        self._busy.discard(operation)
        if step := operation.step:
            step.inner -= 1
            if step.open and not step.inner:
                self._busy.add(step)
        self._changed.set()

    async def unless_closed(self, awaited: Awaitable[T]) -> T:
        future = asyncio.ensure_future(awaited)
        self._waited_on.add(future)
        try:
            if self._closed:
                future.cancel()
            return await future
        finally:
            self._waited_on.discard(future)

    async def wait(self, operation: Operation, condition: Condition, awaited: Awaitable[T]) -> T:
        """Returns the outcome of `awaited`, once the function has a slot again."""
        self._pacing = self._pacing or self.spawn(self._pace())
        self._busy.discard(operation)
        self._waits[operation] = condition
        self._changed.set()
        try:
            return await self.unless_closed(awaited)
        finally:
            del self._waits[operation]
            await self._go_on(operation)

    def wake_conditions(self, why: Eviction, now: float) -> Members:
        """Returns the members of a `suspend` that ends when the first of the open waits would."""
        waits = list(self._waits.values())
        if not self._only_waits or not all(w.children or w.question_id or w.until for w in waits):
            return {"until": now}
        children = list({id: None for wait in waits for id in wait.children})
        times = [wait.until for wait in waits if wait.until]
        if len(waits) > 1 or not any(operation.blocks_function for operation in self._waits):
            times.append(now + RECHECK_S[why])
        return {
            "children": children[: limits.MAX_AWAITED],
            "any": sum(bool(wait.children) for wait in waits) > 1,
            "question_id": next((wait.question_id for wait in waits if wait.question_id), None),
            "until": min(times, default=None),
        }

    @property
    def _only_waits(self) -> bool:
        return bool(self._waits) and not self._busy

    async def _go_on(self, operation: Operation) -> None:
        self._busy.add(operation)
        self._changed.set()
        await self._has_slot.wait()
        if self._closed:
            raise asyncio.CancelledError

    async def _until(self, *, only_waits: bool) -> None:
        while self._only_waits != only_waits:
            self._changed.clear()
            await self._changed.wait()

    async def _pace(self) -> None:
        slot, lease = self._slot, self._lease
        while True:
            await self._until(only_waits=True)
            self._has_slot.clear()
            slot.give()
            with suppress(TimeoutError):
                async with asyncio.timeout(SETTLE_S):
                    await self._until(only_waits=False)
            if self._only_waits:
                slot.slots.keep(self._evict)
                await lease.give_up_place()
                await self._until(only_waits=False)
                # The place comes first, since the work that has it may need this slot.
                await lease.regain_place()
            await slot.take()
            slot.slots.forget(self._evict)
            self._has_slot.set()
