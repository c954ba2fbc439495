"""Keeps leases alive while an async function blocks the loop that would renew them."""

import asyncio
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

# A renewal is due after a third of a lease. Checking this often leaves a third to spare.
CHECKS_PER_LEASE = 6


@contextmanager
def when_blocked(renew: Callable[[], None], lease_s: float) -> Iterator[None]:
    """Calls `renew` on a thread, again and again, for as long as the running loop is blocked."""
    loop, finished = asyncio.get_running_loop(), threading.Event()
    pause = lease_s / CHECKS_PER_LEASE

    def watch() -> None:
        while not finished.wait(pause):
            answered = threading.Event()
            try:
                loop.call_soon_threadsafe(answered.set)
            except RuntimeError:  # the loop has closed
                return
            while not (answered.wait(pause) or finished.is_set()):
                renew()

    threading.Thread(target=watch, name="soma-watchdog", daemon=True).start()
    try:
        yield
    finally:
        finished.set()
