"""The one job that every side carries, and its lifecycle on Soma."""

from functools import partial

import uvloop

import soma_client
from bench import measure
from bench.measure import Round
from soma import Envelope, Key, Refusal
from soma.v1.models import ClaimResponse
from soma_client import aio
from soma_client.links.base import unless_refused

GOAL = "choose a queue for the billing service"
TASK = "compare three of them on durability, latency and cost, and recommend one with reasons"
RESULT = {"text": "the second, for its durability"}
WORKER = "research"
BULK = 128


def job(to: str = WORKER) -> Envelope:
    return Envelope(goal=GOAL, task=TASK, to=to, sender="lead")


def checked(claim: ClaimResponse | None, verify: bool = True) -> str:
    """The id of a claim, whose signature the worker checks unless the hub has."""
    assert claim is not None
    # The check runs on the caller's thread. Handing it to a second one gains only about 4%.
    if verify and not claim.envelope.verify()[0]:
        raise AssertionError("a signature failed")
    return claim.envelope.id


def lifecycle(hub: soma_client.Client) -> None:
    hub.send(job())
    hub.complete(checked(hub.claim(agent=WORKER)), RESULT)


def blocking(hub: soma_client.Client, callers: int, seconds: float) -> Round:
    return measure.threads([partial(lifecycle, hub)] * callers, seconds)


def concurrent(address: str, callers: int, seconds: float, key: Key | None = None) -> Round:
    """With a key the sender signs and the hub verifies. Without, the hub and the worker do."""

    async def run() -> Round:
        async with aio.connect(address, key=key) as hub:

            async def caller() -> None:
                await hub.send(job())
                await hub.complete(checked(await hub.claim(agent=WORKER), not key), RESULT)

            await hub.health()
            return await measure.tasks([caller] * callers, seconds)

    return uvloop.run(run())


def chained(address: str, callers: int, seconds: float) -> Round:
    """Two round trips: each caller holds a job, sends one, and completes and claims in one."""

    async def run() -> Round:
        async with aio.connect(address) as hub:
            await hub.send_many(job() for _ in range(callers))
            held = [checked(claim) for claim in await hub.claim_many(WORKER, callers)]

            async def caller(place: int) -> None:
                await hub.send(job())
                done, claim = await hub.complete_and_claim(held[place], RESULT)
                unless_refused(done)
                held[place] = checked(unless_refused(claim))

            measured = await measure.tasks([partial(caller, n) for n in range(callers)], seconds)
            await hub.complete_many(dict.fromkeys(held, RESULT))
            return measured

    return uvloop.run(run())


def bulk(address: str, callers: int, seconds: float) -> Round:
    async def run() -> Round:
        async with aio.connect(address) as hub:

            async def caller() -> None:
                await hub.send_many(job() for _ in range(BULK))
                ids = [checked(claim) for claim in await hub.claim_many(WORKER, BULK)]
                done = await hub.complete_many(dict.fromkeys(ids, RESULT))
                assert sum(not isinstance(outcome, Refusal) for outcome in done) == BULK

            await hub.health()
            return await measure.tasks([caller] * callers, seconds, BULK)

    return uvloop.run(run())
