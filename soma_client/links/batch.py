"""What the two links over a multiplexer share: the one for threads, and the one for coroutines."""

import weakref
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

from soma.limits import MAX_BATCH
from soma.wire.rpc import Rpc
from soma_client.links.base import Address
from soma_client.links.multiplexer import Multiplexer, Notify, Pending

# Below this, a second message in flight costs more than the overlap gains.
LEAST_SPLIT = 16


class BatchLink(ABC):
    """`notify` must not hold the link, or a client that is dropped would never close."""

    def __init__(self, address: Address, timeout: float, notify: Notify) -> None:
        self.token = ""
        self._calls = Multiplexer(address, notify)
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

    def _half_is_unsent(self, callers: int) -> bool:
        """Then it leaves early, so that the hub works on it while the rest is made."""
        unsent = len(self._calls.unsent)
        return unsent >= LEAST_SPLIT and 2 * unsent >= callers

    async def close(self) -> None:
        self._calls.close()


def outcome_of(call: Pending) -> Any:
    if isinstance(call.outcome, OSError):
        raise call.outcome
    return call.outcome
