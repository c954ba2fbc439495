"""Threads or tasks that share a client each act under their own claim."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

import pytest

from soma_client import aio
from tests.support import job, refused
from tests.support.served import on_loop


@pytest.mark.transports("embedded", "http")
def test_a_late_thread_cannot_end_its_successors_attempt(hub, clock):
    id = hub.send(job()).id
    hub.claim(id, "worker", lease_s=30)
    clock.advance(31)
    with ThreadPoolExecutor(1) as successor:
        successor.submit(hub.claim, id, "worker").result()
        for end in (hub.fail, hub.complete):
            with refused(409, "lease"):
                end(id, "late")
        successor.submit(hub.complete, id, "in time").result()
    assert hub.get(id).envelope.result == "in time"


def test_a_late_task_cannot_end_its_successors_attempt(served, clock):
    async def work():
        async with aio.connect(served.grpc) as hub:
            id = (await hub.send(job())).id
            await hub.claim(id, "worker", lease_s=30)
            clock.advance(31)
            await asyncio.create_task(hub.claim(id, "worker"))
            with refused(409, "lease"):
                await hub.complete(id, "late")

    on_loop(work())


def test_a_thread_with_no_open_claim_acts_under_the_latest(embedded):
    id = embedded.send(job()).id
    embedded.claim(id, "worker")
    embedded.fail(id, "once more", retry_after_s=0)
    with ThreadPoolExecutor(1) as other:
        other.submit(embedded.claim, id, "worker").result()
    embedded.complete(id, "handed over")
    assert embedded.get(id).envelope.result == "handed over"
