"""Keeps the analysis of a bulk load from holding up other calls.

A busy thread keeps the interpreter's lock for 5 ms whenever it has it, and a small call needs that
lock many times. So while other calls are being answered, analysis rests between slices.
"""

import time
from collections.abc import Iterator, Sequence
from typing import TypeVar

from soma_server.service.engine.monitor import Monitor
from soma_server.service.engine.node import Node

T = TypeVar("T")

_SLICE = 16
_WORK_S = 0.0005
# How much longer it rests than it worked, and for how long after the last of the other calls.
_REST_RATIO = 3
_BUSY_FOR_S = 0.1
_LOADS = ("remember", "mirror")


class Pacer:
    def __init__(self, node: Node) -> None:
        self._monitor = node.part(Monitor)
        self._answered = 0
        self._busy_until = 0.0

    def slices(self, items: Sequence[T]) -> Iterator[Sequence[T]]:
        """Yields items a few at a time. It never rests before the first, or after the last."""
        began = time.thread_time()
        for start in range(0, len(items), _SLICE):
            if start and (worked := time.thread_time() - began) > _WORK_S:
                if self._others_are_busy():
                    time.sleep(_REST_RATIO * min(worked, 10 * _WORK_S))
                began = time.thread_time()
            yield items[start : start + _SLICE]

    def _others_are_busy(self) -> bool:
        with self._monitor.lock:
            calls = self._monitor.calls
            answered = calls.total() - sum(calls[name] for name in _LOADS)
        if answered != self._answered:
            self._answered, self._busy_until = answered, time.monotonic() + _BUSY_FOR_S
        return time.monotonic() < self._busy_until
