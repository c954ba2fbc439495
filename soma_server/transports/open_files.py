"""Shares the process's limit of open files between its connections and its store."""

import asyncio
import logging
import math
import os
import sys
from collections.abc import Callable
from contextlib import suppress

from soma.refusal import Refusal
from soma_server.transports import load

if sys.platform != "win32":
    import resource

# This is enough for the maximum of connections on every transport.
WANTED = 65_536
# An eighth of the limit, and at least this many files, is reserved for the store, the hub's own
# files and its outgoing calls.
MIN_RESERVED = 96
MIN_ROOM = 8
# A refused connection stays open for a moment, since a reset could overtake its answer.
MAX_LINGERING = 24
LINGER_S = 1.0
WARN_EVERY_S = 60.0
COUNT_AFTER_S = 1.0

log = logging.getLogger("soma")


def raise_limit() -> None:
    """Raises the soft limit towards the hard one. macOS refuses a value over its own ceiling."""
    if sys.platform == "win32":
        return
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = WANTED if hard == resource.RLIM_INFINITY else min(WANTED, hard)
    while wanted > soft != resource.RLIM_INFINITY:
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
            return
        wanted //= 2


def _limit() -> int:
    if sys.platform == "win32":
        return 2 * WANTED
    soft = resource.getrlimit(resource.RLIMIT_NOFILE)[0]
    return 2 * WANTED if soft == resource.RLIM_INFINITY else soft


def _open_now() -> int:
    with suppress(OSError):
        return len(os.listdir("/dev/fd"))  # noqa: PTH208
    return 0


class OpenFiles:
    """Divides the open files that are available for connections between the transports.

    gRPC accepts connections where Python cannot count them, so it gets a fixed half. HTTP and the
    local socket share the other half.
    """

    def __init__(self, loop: asyncio.AbstractEventLoop) -> None:
        self._loop = loop
        self._limit = _limit()
        room = max(MIN_ROOM, self._limit - max(MIN_RESERVED, self._limit // 8) - MAX_LINGERING)
        self.grpc_share = min(room // 2, load.MAX_CONNECTIONS)
        self._own_share = room - self.grpc_share
        self._held: set[object] = set()
        self._lingering: dict[Callable[[], None], asyncio.TimerHandle] = {}
        self._warned_at = -math.inf
        self._counting = False
        self._open_at_start = _open_now()

    @property
    def full(self) -> bool:
        return len(self._held) >= self._own_share

    def admit(self, connection: object, at_its_transport: int) -> Refusal | None:
        """Counts a connection until `release`, or returns a refusal if there is no room for it."""
        if at_its_transport > load.MAX_CONNECTIONS:
            detail = f"the hub has {load.MAX_CONNECTIONS:,} connections"
        elif self.full:
            detail = f"the hub has all the connections that its {self._limit:,} open files allow"
        else:
            self._held.add(connection)
            return None
        self._warn(detail)
        return load.overloaded(detail)

    def linger(self, end: Callable[[], None]) -> None:
        """Calls `end` for a refused connection after a moment, or sooner if there are many."""
        self._lingering[end] = self._loop.call_later(LINGER_S, self._end, end)
        if len(self._lingering) > MAX_LINGERING:
            self._end(next(iter(self._lingering)))

    def _end(self, end: Callable[[], None]) -> None:
        self._lingering.pop(end).cancel()
        end()

    def release(self, connection: object) -> None:
        self._held.discard(connection)

    def note_grpc_call(self) -> None:
        """Schedules an estimate of gRPC's connections for the log, as it drops extras silently."""
        if not self._counting:
            self._counting = True
            self._loop.call_later(COUNT_AFTER_S, self._count_grpc)

    def _count_grpc(self) -> None:
        self._counting = False
        others = self._open_at_start + len(self._held) + len(self._lingering)
        if _open_now() - others >= self.grpc_share:
            self._warn(f"the hub has about {self.grpc_share:,} gRPC connections, which is its most")

    def _warn(self, detail: str) -> None:
        if (now := self._loop.time()) >= self._warned_at + WARN_EVERY_S:
            self._warned_at = now
            advice = "; raise `ulimit -Hn` or LimitNOFILE" if self._limit < WANTED else ""
            log.warning("%s, so it refuses new ones%s", detail, advice)
