"""What the log and /healthz are told of a store that keeps failing."""

import logging
import time
from collections.abc import Callable
from functools import lru_cache

from soma_server.service.engine.node import Node
from soma_server.store.driver import DiskError

log = logging.getLogger("soma")

RETRY_S = 1
LOG_EVERY_S = 60


def log_seldom(write: Callable[[str], None], message: str) -> None:
    _log_once(write, message, time.monotonic() // LOG_EVERY_S)


@lru_cache(maxsize=64)
def _log_once(write: Callable[[str], None], message: str, period: float) -> None:
    write(message)


class DiskHealth:
    """From a batch that the disk failed, until the next that writes."""

    def __init__(self, node: Node) -> None:
        self.problems: list[str] = []
        # On the monotonic clock. Until then the hub starts no batch of its own accord.
        self.rest_until = 0.0

    def begin(self, error: DiskError) -> None:
        self.problems = [f"store: the last write failed: {error}"]
        self.rest_until = time.monotonic() + RETRY_S

    def end(self) -> None:
        self.problems, self.rest_until = [], 0.0
        log_seldom(log.warning, "the store takes writes again")
