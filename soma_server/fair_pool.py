"""A pool of threads that is shared fairly between the sources of its jobs."""

import threading
from collections import Counter, deque
from collections.abc import Callable, Hashable
from functools import partial

from soma_server.pool import Pool

Job = Callable[[], None]


class FairPool:
    """Runs up to `max_threads` jobs at once, and at most `max_per_source` for one source."""

    def __init__(self, name: str, max_threads: int, max_per_source: int) -> None:
        self._pool = Pool(name, max_threads)
        self._idle = max_threads
        self._max_per_source = max_per_source
        self._waiting: dict[Hashable, deque[Job]] = {}
        self._running = Counter[Hashable]()
        self._lock = threading.Lock()

    def submit(self, source: Hashable, job: Job) -> None:
        """Runs `job`, which must not raise, now or when its source's turn comes."""
        with self._lock:
            if not self._idle or self._running[source] == self._max_per_source:
                self._waiting.setdefault(source, deque()).append(job)
                return
            self._idle -= 1
            self._running[source] += 1
        self._pool.submit(partial(self._work, [(source, job)]))

    def close(self) -> None:
        """Returns once every job is done."""
        self._pool.close()

    def _work(self, turn: list[tuple[Hashable, Job]]) -> None:
        while turn:
            source, job = turn.pop()
            job()
            turn = self._next_after(source)

    def _next_after(self, finished: Hashable) -> list[tuple[Hashable, Job]]:
        with self._lock:
            self._running[finished] -= 1
            if not self._running[finished]:
                del self._running[finished]
            for source in self._waiting:
                if self._running[source] < self._max_per_source:
                    jobs = self._waiting.pop(source)
                    job = jobs.popleft()
                    if jobs:
                        self._waiting[source] = jobs
                    self._running[source] += 1
                    return [(source, job)]
            self._idle += 1
            return []
