"""The base of the two links that use a multiplexer: one for threads, one for coroutines."""

import weakref
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

from soma.limits import MAX_BATCH
from soma.wire.rpc import Rpc
from soma_client.links.base import Address
from soma_client.links.multiplexer import Multiplexer, Notify, Pending

# With fewer unsent calls than this, a second message in flight costs more than the overlap gains.
MIN_EARLY_FLUSH = 16


class BatchLink(ABC):
    """A link that batches its calls on one stream.

    `notify` must not refer to the link, or a client that is dropped would never be closed.
    """

    def __init__(self, address: Address, timeout: float, notify: Notify) -> None:
        self.token = ""
        self._calls = Multiplexer(address, notify)
        self._timeout = timeout
        weakref.finalize(self, self._calls.close, wait=False)

    async def call_many(self, calls: Sequence[tuple[Rpc, Any]]) -> list[Any]:
        # The calls go in slices, so that the deadline applies to each slice and not to the whole
        # list.
        outcomes = []
        for start in range(0, len(calls), MAX_BATCH):
            outcomes += await self._together(calls[start : start + MAX_BATCH])
        return outcomes

    @abstractmethod
    async def _together(self, requests: Sequence[tuple[Rpc, Any]]) -> list[Any]: ...

    def _half_is_unsent(self, callers: int) -> bool:
        """Returns whether to flush early, so that the hub works on half while the rest is made.

        Other splits and other batch sizes measured no faster.
        """
        unsent = len(self._calls.unsent)
        return unsent >= MIN_EARLY_FLUSH and 2 * unsent >= callers

    async def close(self) -> None:
        self._calls.close()


def outcome_of(call: Pending) -> Any:
    if isinstance(call.outcome, OSError):
        raise call.outcome
    return call.outcome
