"""Retries a worker's calls through its hub's outages."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import TypeVar

from soma.refusal import Code, Refusal
from soma_client.api.session import log
from soma_client.links.base import FIRST_PAUSE_S, Unreachable

T = TypeVar("T")

PAUSE_S = 1.0
_TRANSIENT_CODES = (Code.UNAVAILABLE, Code.RATE_LIMITED, Code.INTERNAL)


async def retry_transient(call: Callable[[], Awaitable[T]]) -> T:
    """Repeats a call until the hub answers it, or refuses it for a reason that will last."""
    while True:
        pause = PAUSE_S
        try:
            return await call()
        except Unreachable as error:
            log.warning("%s; still trying", error)
            if not error.lasting:  # The link paces its own retries, and a lease may be running out.
                pause = FIRST_PAUSE_S
        except Refusal as refusal:
            if refusal.code not in _TRANSIENT_CODES:
                raise
            log.warning("%s; still trying", refusal)
            pause = refusal.retry_after_s or pause
        await asyncio.sleep(pause)
