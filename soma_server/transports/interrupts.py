"""Keeps Ctrl-C, which Python raises anywhere in the main thread, from breaking an embedded hub."""

import queue
import signal
import threading
from collections.abc import Callable
from types import FrameType
from typing import TypeVar

T = TypeVar("T")

# The longest that a signal goes unnoticed by a waiting thread.
SIGNAL_CHECK_S = 0.1


def run_uninterrupted(work: Callable[[], None]) -> None:
    """Runs `work`, and only then the handler of a SIGINT or SIGTERM that came during it.

    An exception between two arbitrary steps of a batch could leave a lock held, a transaction open
    or another thread's call unanswered. Blocking the signal would not do: the system would give it
    to another thread, and Python would still run its handler on this one.
    """
    if threading.current_thread() is threading.main_thread():
        _defer(signal.SIGINT, lambda: _defer(signal.SIGTERM, work))
    else:
        work()


def _defer(number: signal.Signals, work: Callable[[], None]) -> None:
    handler = signal.getsignal(number)
    if not callable(handler):
        work()
        return
    frames: list[FrameType | None] = []
    try:
        signal.signal(number, lambda _, frame: frames.append(frame))
        work()
    finally:
        signal.signal(number, handler)
        if frames:
            handler(number, frames[0])


def get_interruptibly(items: queue.SimpleQueue[T]) -> T:
    """Waits in short steps, because a signal that comes just before a wait does not end it."""
    while True:
        try:
            return items.get(timeout=SIGNAL_CHECK_S)
        except queue.Empty:
            continue
