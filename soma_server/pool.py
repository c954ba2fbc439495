"""Threads for work that must not hold up a batch."""

import queue
import threading
from collections.abc import Callable


class Pool:
    """A thread pool that, unlike `ThreadPoolExecutor`, works after the main thread returns."""

    def __init__(self, name: str, max_threads: int) -> None:
        self._name = name
        self._max_threads = max_threads
        self._jobs: queue.SimpleQueue[Callable[[], None] | None] = queue.SimpleQueue()
        self._threads: list[threading.Thread] = []
        self._unfinished = 0
        self._counting = threading.Lock()

    def submit(self, job: Callable[[], None]) -> None:
        """Runs `job`, which must not raise, on one of the pool's threads."""
        with self._counting:
            self._unfinished += 1
            if len(self._threads) < min(self._unfinished, self._max_threads):
                thread = threading.Thread(target=self._work, name=self._name, daemon=True)
                thread.start()
                self._threads.append(thread)
        self._jobs.put(job)

    def close(self, *, wait: bool = True) -> None:
        for _ in self._threads:
            self._jobs.put(None)
        for thread in self._threads if wait else ():
            thread.join()

    def _work(self) -> None:
        while job := self._jobs.get():
            job()
            del job  # Otherwise an idle thread would keep its last reply alive.
            with self._counting:
                self._unfinished -= 1
