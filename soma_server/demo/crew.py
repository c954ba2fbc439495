"""The sample agents as real workers, and a sender that keeps them busy."""

import asyncio
import random
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import soma_client
from soma import Envelope, Mandate, Refusal
from soma_client.home import Home
from soma_client.worker import Fail, Job, Worker
from soma_server.demo import brief, sample, stand_in

SEND_EVERY_S = 2.5
_chance = random.Random(1)


async def _routine(job: Job[Any]) -> Any:
    if "whale" in job.envelope.task:
        raise Fail("sample failure: no dictionary of whale song", retry_after_s=0)
    if not job.id.startswith("sample-"):
        await asyncio.sleep(_chance.uniform(4, 12))
    await _call_model(job, sample.MODELS[job.envelope.to], _chance.randrange(300, 2500))
    await job.hub.spend(job.id, _chance.randrange(1, 6) / 100, payee="sample-search")
    job.usage.update(sample.usage(_chance))
    return sample.result(job.envelope)


async def _plan(job: Job[Any]) -> Any:
    if job.id == brief.ID:
        return {"text": "Sample brief: finished, now that its question is answered."}
    parts = [
        ("researcher", "size the widget market", 1.5),
        ("reviewer", "review the launch checklist", 0.5),
        ("researcher", "buy the full market survey", 12),
    ]
    for to, task, limit in parts:
        child = Envelope(job.envelope.goal, task, to=to, parent_id=job.id, ttl_s=86_400)
        child.mandate = Mandate(max_cost_usd=limit)
        await job.hub.send(child)
    return {"text": "Sample plan: three parts, all handed on."}


async def _call_model(job: Job[Any], model: str, max_tokens: int) -> bool:
    return await asyncio.to_thread(stand_in.call, job.llm, job.text, model, max_tokens)


async def _run_away(job: Job[Any]) -> Any:
    if not await _call_model(job, stand_in.LARGE, 1850):
        try:  # It will not take no for an answer, which earns it a breach.
            await job.hub.spend(job.id, 0.14, payee="sample-search")
        except Refusal as refusal:
            raise Fail(refusal.reason, final=True) from None
    for task in ("search more broadly", "search more deeply"):
        await job.hub.send(Envelope(job.envelope.goal, task, to="eager", parent_id=job.id))
    return {"text": "Sample result: handed on, twice."}


def _keep_sending(address: str, stopped: threading.Event) -> None:
    # The hub stops first, and a send may be under way.
    with suppress(Refusal, soma_client.Unreachable), soma_client.connect(address) as hub:
        for story in sample.stories():
            declared = story.cost_usdc and {"amount": story.cost_usdc, "asset": "USDC"}
            hub.send(story, payment=declared)
        while True:
            hub.send(sample.routine(_chance, _chance.choice(sample.ROUTINE)))
            if stopped.wait(SEND_EVERY_S):
                return


@contextmanager
def at_work(home: Home, address: str) -> Iterator[None]:
    handlers = dict.fromkeys(sample.ROUTINE, _routine) | {"planner": _plan, "eager": _run_away}
    workers = [
        Worker(handler, name, address, key=home.key(name), concurrency=3 if name != "eager" else 1)
        for name, handler in handlers.items()
    ]
    stopped = threading.Event()
    threads = [threading.Thread(target=worker.run, daemon=True) for worker in workers]
    threads.append(threading.Thread(target=_keep_sending, args=(address, stopped), daemon=True))
    for thread in threads:
        thread.start()
    try:
        yield
    finally:
        stopped.set()
        for worker in workers * 2:  # a second stop ends the running work too
            worker.stop()
        for thread in threads:
            thread.join()
