"""Ten times the envelopes and facts: ms for each operation, and memory (target: at most 1.25)"""

import statistics
from contextlib import ExitStack
from functools import partial

import uvloop

import soma_client
from bench import filled, servers
from bench.measure import Options, print_table
from bench.transports import operations
from bench.transports.libraries import Blocking
from bench.transports.operations import OPERATIONS, Operation, median_s
from soma_client.home import Home

# Many short turns, so that a slow spell of the machine falls on both hubs alike.
TURNS_A_ROUND = 5
SHARE = 1 / 25


async def _row(operation: Operation, hubs: list[soma_client.Client], options: Options) -> list[str]:
    text, seconds = operations.text_of(200), options.seconds * SHARE
    sides = [map(partial(_through, Blocking(hub)), operation.turns(hub, text)) for hub in hubs]
    _, *turns = [
        [await median_s(calls, seconds) for calls in sides]
        for _ in range(1 + TURNS_A_ROUND * options.rounds)
    ]
    times = [f"{1000 * statistics.median(side):.3f}" for side in zip(*turns, strict=True)]
    return [operation.name, *times, f"{statistics.median(big / small for small, big in turns):.2f}"]


def _through(transport: Blocking, work: operations.Work) -> operations.Ready:
    return partial(work, transport)


def _memory(name: str, hubs: list[servers.RunningHub]) -> list[str]:
    small, big = (hub.megabytes() for hub in hubs)
    return [name, f"{small:.0f}", f"{big:.0f}", f"{big / small:.2f}"]


def run(options: Options) -> None:
    sizes = [options.size // 10, options.size]
    with servers.scratch() as folder, ExitStack() as stack:
        homes = [filled.copy(size, folder / str(size)) for size in sizes]
        served = [stack.enter_context(servers.hub(home)) for home in homes]
        rows = [_memory("the hub's MB at the start", served)]
        hubs = [
            stack.enter_context(soma_client.connect(hub.grpc, token=Home(home).operator_token()))
            for hub, home in zip(served, homes, strict=True)
        ]
        for hub in hubs:
            operations.furnish(hub)
        rows += [
            uvloop.run(_row(operation, hubs, options))
            for operation in OPERATIONS
            if options.only in operation.name
        ]
        rows.append(_memory("the hub's MB at the end", served))
    print_table(["", *(f"{size:,}" for size in sizes), "ratio"], rows)
