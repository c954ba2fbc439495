"""Takes back the place under `max_in_flight` that a killed `soma wait` left given up."""

import asyncio
import sys
from collections.abc import AsyncIterator, Callable
from contextlib import AbstractContextManager, asynccontextmanager, nullcontext, suppress
from functools import partial
from typing import Any

from soma.refusal import Refusal
from soma_client.api.session import POLL_S
from soma_client.run_folder import RunFolder
from soma_client.worker.job import Job
from soma_client.worker.retries import retry_transient

LOOK_S = 0.1

Pause = Callable[[], AbstractContextManager[None]]


@asynccontextmanager
async def keeping_place(
    job: Job[Any], run: RunFolder, paused: Pause = nullcontext
) -> AsyncIterator[None]:
    """A command that went on with no place is `paused` for as long as there is none."""
    keeper = asyncio.create_task(_keep(job, run, paused))
    try:
        yield
    finally:
        keeper.cancel()
        await asyncio.gather(keeper, return_exceptions=True)


async def _keep(job: Job[Any], run: RunFolder, paused: Pause) -> None:
    ask = partial(job.hub.heartbeat, job.id, idle=False)
    while sys.platform != "win32":  # There, a dead wait cannot be told from a live one.
        await asyncio.sleep(LOOK_S)
        # A refusal means that the lease has ended, which its next renewal will find too.
        with run.ending_idleness() as is_due, suppress(Refusal):
            if is_due and (await retry_transient(ask)).idle:
                with paused():
                    while (await retry_transient(partial(ask, wait_s=POLL_S))).idle:
                        pass
