"""Lifecycles whose worker is on a peer, beside local ones, until the sender has the result"""

import asyncio
from functools import partial

import uvloop

import soma_client
from bench import measure, servers, workload
from bench.measure import Options, Round, Side, compare, print_ratios
from soma_client import aio
from soma_client.home import Home


def _lifecycles(home: str, away: str, to: str, callers: int, seconds: float) -> Round:
    """Each caller sends at `home`, works at `away`, and then awaits its own result."""

    async def run() -> Round:
        async with aio.connect(home) as sender, aio.connect(away) as worker:

            async def caller() -> None:
                job = workload.job(to)
                job.visibility = "shared"
                sent = await sender.send(job)
                claim = await worker.claim(agent=workload.WORKER, wait_s=servers.START_S)
                await worker.complete(workload.checked(claim), workload.RESULT)
                assert (await sender.wait(sent.id)).envelope.result == workload.RESULT

            await asyncio.gather(sender.health(), worker.health())
            return await measure.tasks([caller] * callers, seconds)

    return uvloop.run(run())


def _pin(hub: servers.RunningHub, name: str, peer: servers.RunningHub) -> None:
    with soma_client.connect(hub.grpc, token=Home(hub.home).operator_token()) as operator:
        operator.add_peer(name, peer.grpc, Home(peer.home).key().public_key)


def run(options: Options) -> None:
    with (
        servers.scratch() as folder,
        servers.hub(folder / "alone") as alone,
        servers.hub(folder / "a") as a,
        servers.hub(folder / "b") as b,
    ):
        _pin(a, "b", b)
        _pin(b, "a", a)
        local = partial(_lifecycles, alone.grpc, alone.grpc, workload.WORKER)
        federated = partial(_lifecycles, a.grpc, b.grpc, f"{workload.WORKER}@b")
        sides: dict[str, Side] = {
            "64 callers: federated": partial(federated, 64),
            "64 callers: local": partial(local, 64),
            "64 callers: local, result not read": partial(workload.concurrent, alone.grpc, 64),
            "512 callers: federated": partial(federated, 512),
            "512 callers: local": partial(local, 512),
            "1 caller: federated": partial(federated, 1),
            "1 caller: local": partial(local, 1),
        }
        figures = compare(sides, options)
    print_ratios(
        figures,
        [
            ("64 callers: federated", "64 callers: local"),
            ("64 callers: federated", "64 callers: local, result not read"),
            ("512 callers: federated", "512 callers: local"),
            ("1 caller: federated", "1 caller: local"),
        ],
    )
