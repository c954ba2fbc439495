"""Lifecycles on one PostgreSQL, every write synced, each envelope signed and verified once"""

import statistics
import threading
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import AsyncExitStack, ExitStack, closing, contextmanager, suppress
from functools import partial

import psutil
import psycopg
import uvloop

from bench import measure, servers, workload
from bench.measure import Options, Round, Side, compare, print_ratios, print_table
from bench.peers.skip_locked import Queue
from bench.recall import quality
from bench.recall.question_sets import read_stores
from bench.servers import RunningHub
from soma_client import aio
from tools.postgres import Server

CALLERS = 64
POOLS = (16, 64)
SAMPLE_S = 0.005
# The lock under which a shared batch numbers its events and commits, or the whole store's.
TURN_TAKEN = """SELECT least(count(*), 1) FROM pg_locks WHERE mode = 'ExclusiveLock' AND granted
AND (objid = 'soma.events'::regclass OR relation = 'soma.soma_store'::regclass)"""
SIZE = """SELECT sum(pg_total_relation_size(oid)) / (SELECT count(*) FROM soma.envelopes)
FROM pg_class WHERE relnamespace = 'soma'::regnamespace AND relkind = 'r'"""


def spread(hubs: list[RunningHub], callers: int, seconds: float) -> Round:
    async def lifecycle(hub: aio.Client) -> None:
        await hub.send(workload.job())
        claim = await hub.claim(agent=workload.WORKER)
        await hub.complete(workload.checked(claim), workload.RESULT)

    async def run() -> Round:
        async with AsyncExitStack() as stack:
            clients = [await stack.enter_async_context(aio.connect(hub.grpc)) for hub in hubs]
            for client in clients:
                await client.health()
            work = [partial(lifecycle, clients[n % len(clients)]) for n in range(callers)]
            return await measure.tasks(work, seconds)

    return uvloop.run(run())


def cpu_s(processes: list[psutil.Process]) -> float:
    """With that of their children that have ended."""
    total = 0.0
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            total += sum(process.cpu_times()[:4])
    return total


class Costs:
    """Microseconds of CPU for one lifecycle, by side and by part."""

    def __init__(self, parts: dict[str, Callable[[], list[psutil.Process]]]) -> None:
        self._parts = parts
        self._rounds: defaultdict[str, list[list[float]]] = defaultdict(list)

    def counted(self, name: str, side: Side, seconds: float) -> Round:
        before = [cpu_s(part()) for part in self._parts.values()]
        round = side(seconds)
        spent = [cpu_s(part()) - s for part, s in zip(self._parts.values(), before, strict=True)]
        self._rounds[name].append([1e6 * s / (round.rate * seconds) for s in spent])
        return round

    def print(self) -> None:
        print_table(
            ["µs of CPU a lifecycle", *self._parts],
            (
                [name, *(f"{statistics.median(part):.0f}" for part in zip(*rounds, strict=True))]
                for name, rounds in self._rounds.items()
            ),
        )


@contextmanager
def turn_samples(url: str) -> Iterator[list[int]]:
    """Whether a hub holds a lock that every writer needs, again and again until the block ends."""
    samples: list[int] = []
    done = threading.Event()

    def sample() -> None:
        with psycopg.connect(url, autocommit=True) as connection:
            while not done.wait(SAMPLE_S):
                samples.extend(row[0] for row in connection.execute(TURN_TAKEN))

    sampler = threading.Thread(target=sample)
    sampler.start()
    try:
        yield samples
    finally:
        done.set()
        sampler.join()


def run(options: Options) -> None:
    """With `--data`, it also measures recall on both stores."""
    measure_lifecycles(options)
    if options.data:
        stores = list(read_stores(options.data))
        with Server() as server:
            for name, url in (("SQLite", ""), ("PostgreSQL", server.url)):
                print(f"### Recall on {name}\n", flush=True)
                quality.measure_stores(stores, "", url)


def measure_lifecycles(options: Options) -> None:
    with ExitStack() as stack:
        server = stack.enter_context(Server(max_connections="200"))
        server.execute("GRANT CREATE ON SCHEMA public TO soma")
        folder, env = stack.enter_context(servers.scratch()), {"SOMA_DATABASE": server.url}
        hubs = [stack.enter_context(servers.hub(folder / str(n), env)) for n in range(3)]
        queues = {size: stack.enter_context(closing(Queue(server.url, size))) for size in POOLS}
        peers = {f"64 callers: SKIP LOCKED, {size} connections": queues[size] for size in POOLS}
        sides: dict[str, Side] = {
            "64 callers: Soma, 1 hub": partial(spread, hubs[:1], CALLERS),
            "64 callers: Soma, 3 hubs": partial(spread, hubs, CALLERS),
            **{name: partial(queue.concurrent, CALLERS) for name, queue in peers.items()},
            "bulk of 128, 4 callers: Soma, 1 hub": partial(workload.bulk, hubs[0].grpc, 4),
            "1 caller: Soma, 1 hub": partial(spread, hubs[:1], 1),
            "1 caller: SKIP LOCKED": partial(queues[POOLS[0]].concurrent, 1),
        }
        costs = Costs(
            {
                "hubs": lambda: [psutil.Process(hub.pid) for hub in hubs],
                "database": server.processes,
                "callers": lambda: [psutil.Process()],
            }
        )
        print(f"PostgreSQL {server.execute('SHOW server_version')[0][0]}\n")
        figures = compare({n: partial(costs.counted, n, s) for n, s in sides.items()}, options)
        best = max(peers, key=lambda name: figures[name].rate if name in figures else 0)
        *_, alone, peer_alone = sides
        print_ratios(figures, [*((name, best) for name in list(sides)[:2]), (alone, peer_alone)])
        costs.print()
        # Apart from the rounds above, since looking costs time.
        rows = []
        for name in [name for name in figures if "Soma" in name]:
            with turn_samples(server.url) as samples:
                rate = sides[name](options.seconds).rate
            rows.append([name, f"{1e6 * statistics.fmean(samples) / rate:.0f}"])
        print_table(["", "µs under the commit's lock, a lifecycle"], rows)
        if rows:
            print(f"{server.execute(SIZE)[0][0]:,.0f} bytes a lifecycle, with indexes\n")
