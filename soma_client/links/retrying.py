"""A link whose calls outlast an outage of the hub, however long it is."""

import logging
from collections.abc import Awaitable, Callable, Sequence
from typing import Any

from soma.refusal import OVERLOAD, SHUTDOWN, Code, Refusal
from soma.wire.rpc import Rpc
from soma_client.links.base import LONGEST_PAUSE_S, Link, Unreachable

log = logging.getLogger("soma")

Sleep = Callable[[float], Awaitable[None]]
_OUTAGE_RULES = (SHUTDOWN, OVERLOAD, "store")


def _is_outage(outcome: Any) -> bool:
    return (
        isinstance(outcome, Refusal)
        and outcome.code is Code.UNAVAILABLE
        and outcome.rule in _OUTAGE_RULES
    )


class RetryingLink:
    """Repeats the very same request, so that a write whose reply was lost happens only once."""

    def __init__(self, link: Link, sleep: Sleep) -> None:
        self._link = link
        self._sleep = sleep

    @property
    def token(self) -> str:
        return self._link.token

    @token.setter
    def token(self, token: str) -> None:
        self._link.token = token

    async def call(self, rpc: Rpc, request: Any) -> Any:
        return (await self.call_many([(rpc, request)]))[0]

    async def call_many(self, calls: Sequence[tuple[Rpc, Any]]) -> list[Any]:
        while True:
            cause: object
            try:
                outcomes = await self._link.call_many(calls)
            except Unreachable as error:
                if error.lasting:
                    raise
                cause = error
            else:
                cause = next(filter(_is_outage, outcomes), None)
                if cause is None:
                    return outcomes
            log.warning("%s; still trying", cause)
            await self._sleep(LONGEST_PAUSE_S)

    async def close(self) -> None:
        await self._link.close()
