"""BullMQ in one Node process, on a Redis that syncs every write. Its code is in bench/node."""

import json
import os
import subprocess
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from functools import cache
from pathlib import Path
from typing import Any, Literal

from bench import servers, workload
from bench.measure import Round, Side

PROGRAMS = Path(__file__).parents[1] / "node"
# A `Worker` takes the jobs, or each caller completes one and fetches the next by hand.
By = Literal["worker", "hand"]


@cache
def npm_install(folder: Path) -> None:
    quietly = ["--no-package-lock", "--no-audit", "--no-fund", "--loglevel=error"]
    subprocess.run(["npm", "install", *quietly], cwd=folder, check=True, stdout=subprocess.DEVNULL)


@contextmanager
def in_node(program: str, callers: int, by: By, **options: Any) -> Iterator[Side]:
    """A program of bench/node. It starts at its first round, and stays warm for the others."""
    job = workload.job()
    work = {
        "job": {"goal": job.goal, "task": job.task, "sender": job.sender, "to": job.to},
        "result": workload.RESULT,
        "callers": callers,
        "by": by,
        "nonce": os.urandom(4).hex(),
    }
    command = ["node", str(PROGRAMS / program), json.dumps(work | options)]
    pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with ExitStack() as stack:
        started: Any = cache(lambda: stack.enter_context(servers.process(command, **pipes)))

        def side(seconds: float) -> Round:
            started().stdin.write(f"{seconds}\n".encode())
            started().stdin.flush()
            return Round(**json.loads(started().stdout.readline()))

        yield side


def running(port: int, callers: int, by: By) -> AbstractContextManager[Side]:
    """Lifecycles on the Redis of `servers.redis`."""
    npm_install(PROGRAMS)
    return in_node("bullmq.js", callers, by, port=port)
