"""BullMQ in one Node process, on a Redis that syncs every write. Its code is in bench/node."""

import json
import os
import subprocess
from functools import cache
from pathlib import Path
from typing import Any, Literal

from bench import workload
from bench.measure import Round

PROGRAMS = Path(__file__).parents[1] / "node"
# A `Worker` takes the jobs, or each caller completes one and fetches the next by hand.
By = Literal["worker", "hand"]


@cache
def npm_install(folder: Path) -> None:
    quietly = ["--no-package-lock", "--no-audit", "--no-fund", "--loglevel=error"]
    subprocess.run(["npm", "install", *quietly], cwd=folder, check=True, stdout=subprocess.DEVNULL)


def in_node(program: str, callers: int, by: By, seconds: float, **options: Any) -> Round:
    """Runs one round of a program of bench/node, on the job that every side carries."""
    job = workload.job()
    work = {
        "job": {"goal": job.goal, "task": job.task, "sender": job.sender, "to": job.to},
        "result": workload.RESULT,
        "callers": callers,
        "by": by,
        "seconds": seconds,
        "nonce": os.urandom(4).hex(),
    }
    output = subprocess.check_output(["node", str(PROGRAMS / program), json.dumps(work | options)])
    return Round(**json.loads(output))


def lifecycles(port: int, callers: int, by: By, seconds: float) -> Round:
    """One round on the Redis of `servers.redis`."""
    npm_install(PROGRAMS)
    return in_node("bullmq.js", callers, by, seconds, port=port, pipelining=callers > 1)
