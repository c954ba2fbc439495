"""Celery on Redis, with late acknowledgement so that a killed worker loses nothing."""

import os
import subprocess
import sys
from base64 import b64decode, b64encode
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from celery import Celery

from bench import measure, servers
from bench.measure import Round
from bench.peers.signed import signed_job, verified
from bench.workload import RESULT

URL = "BENCH_CELERY_URL"


def _work(message: str) -> Any:
    verified(b64decode(message))
    return RESULT


def _app(url: str) -> tuple[Any, Any]:
    app = Celery("bench", broker=url, backend=url)
    app.conf.update(task_acks_late=True, worker_prefetch_multiplier=64)
    return app, app.task(name="work")(_work)


class Tasks:
    def __init__(self, url: str) -> None:
        self.app, self._task = _app(url)

    def in_flight(self, count: int, seconds: float) -> Round:
        """Sends `count` tasks, then collects their results, over and over."""

        def lifecycles() -> None:
            sent = [self._task.delay(b64encode(signed_job()).decode()) for _ in range(count)]
            assert all(result.get(timeout=60) == RESULT for result in sent)

        return measure.threads([lifecycles], seconds, count)


@contextmanager
def running() -> Iterator[Tasks]:
    with servers.redis() as port:
        url = f"redis://127.0.0.1:{port}/0"
        command = [sys.executable, "-m", __name__]
        env = os.environ | {URL: url, "C_FORCE_ROOT": "1", "PYTHONWARNINGS": "ignore"}
        with servers.process(command, env=env, stdout=subprocess.DEVNULL):
            tasks = Tasks(url)
            tasks.in_flight(1, 0.01)
            yield tasks
            tasks.app.close()


if __name__ == "__main__":
    # The solo pool is Celery's fastest for tasks this short.
    quiet = ["--without-gossip", "--without-mingle", "--without-heartbeat", "--loglevel=ERROR"]
    _app(os.environ[URL])[0].worker_main(["worker", "--pool=solo", *quiet])
