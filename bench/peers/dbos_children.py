"""A DBOS workflow with many child workflows, in a process of its own.

It takes a database URL, and then for each line `WAY COUNT` it runs one parent and prints a line.
"""

import asyncio
import sys
from typing import Any

from dbos import DBOS

from bench.workload import RESULT, TASK

QUEUE = "children"
# DBOS polls each second by default, which would be most of a short run.
POLL_S = 0.01


@DBOS.workflow()
def child(task: str) -> Any:
    return RESULT


@DBOS.workflow()
async def async_child(task: str) -> Any:
    return RESULT


@DBOS.workflow()
def queued(count: int) -> list[Any]:
    """Any process may run these children, as any worker may run Soma's."""
    handles = [DBOS.enqueue_workflow(QUEUE, child, f"{TASK} {n}") for n in range(count)]
    return [handle.get_result(polling_interval_sec=POLL_S) for handle in handles]


@DBOS.workflow()
def started(count: int) -> list[Any]:
    """These children run on threads of the parent's process."""
    handles = [DBOS.start_workflow(child, f"{TASK} {n}") for n in range(count)]
    return [handle.get_result(polling_interval_sec=POLL_S) for handle in handles]


@DBOS.workflow()
async def started_async(count: int) -> list[Any]:
    handles = [await DBOS.start_workflow_async(async_child, f"{TASK} {n}") for n in range(count)]
    return [await handle.get_result(polling_interval_sec=POLL_S) for handle in handles]


def main(url: str) -> None:
    DBOS(config={"name": "bench", "system_database_url": url, "log_level": "ERROR"})
    DBOS.launch()
    DBOS.register_queue(QUEUE, polling_interval_sec=POLL_S)
    with asyncio.Runner() as runner:
        ways = {"queued": queued, "started": started}
        ways["started_async"] = lambda count: runner.run(started_async(count))
        for line in sys.stdin:
            way, count = line.split()
            assert ways[way](int(count)) == [RESULT] * int(count)
            print("done", flush=True)


if __name__ == "__main__":
    main(sys.argv[1])
