"""Work that waits: a parent with many children beside DBOS, and many suspended envelopes"""

import asyncio
import multiprocessing
import sqlite3
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import psutil

import soma_client
from bench import servers, workload
from bench.measure import Options, compare, print_ratios, print_table
from soma import Envelope
from soma_client import aio
from soma_client.links.base import unless_refused
from soma_client.worker import Job, Worker
from tools.postgres import Server

CHILDREN = 500
WIDTHS = (1000, 10_000)
SLOTS = 64
CHUNK = 1000
IDLE_S = 5.0
DBOS_WAYS = ("queued", "started", "started_async")

# Runs one parent with so many children, to its end.
Parent = Callable[[int], None]


async def lead(job: Job[aio.Client]) -> int:
    tasks = [f"{workload.TASK} {n}" for n in range(job.envelope.input)]
    if job.envelope.task == "job.gather":
        found = await job.gather([(workload.WORKER, task) for task in tasks])
    else:
        found = await asyncio.gather(*(job.call(workload.WORKER, task) for task in tasks))
    assert found == [workload.RESULT] * len(tasks)
    return len(found)


async def child(job: Job[aio.Client]) -> Any:
    return workload.RESULT


def work(address: str) -> None:
    async def both() -> None:
        children = Worker(child, workload.WORKER, address, concurrency=SLOTS)
        await asyncio.gather(Worker(lead, "lead", address).serve(), children.serve())

    asyncio.run(both())


@contextmanager
def soma_parents(home: Path, database: str = "") -> Iterator[dict[str, Parent]]:
    """A hub, and one other process with the workers of the parent and of its children."""
    with (
        servers.hub(home, {"SOMA_DATABASE": database} if database else {}) as served,
        soma_client.connect(served.grpc) as hub,
    ):

        def run_one(way: str, count: int) -> None:
            sent = hub.send(Envelope(workload.GOAL, way, to="lead", input=count))
            assert hub.wait(sent.id).envelope.result == count

        workers = multiprocessing.get_context("spawn").Process(target=work, args=(served.grpc,))
        workers.start()
        try:
            yield {f"Soma, {way}": partial(run_one, way) for way in ("job.gather", "job.call")}
        finally:
            workers.kill()


@contextmanager
def dbos_parents(url: str) -> Iterator[dict[str, Parent]]:
    command = [sys.executable, "-m", "bench.peers.dbos_children", url]
    with servers.process(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as peer:

        def run_one(way: str, count: int) -> None:
            assert peer.stdin and peer.stdout
            peer.stdin.write(f"{way} {count}\n".encode())
            peer.stdin.flush()
            assert peer.stdout.readline() == b"done\n"

        yield {f"DBOS, {way}": partial(run_one, way) for way in DBOS_WAYS}


def timed(sides: dict[str, Callable[[], None]], options: Options) -> dict[str, list[float]]:
    seconds: dict[str, list[float]] = {name: [] for name in sides}
    for _ in range(options.rounds):
        for name, side in sides.items():
            before = time.perf_counter()
            side()
            seconds[name].append(time.perf_counter() - before)
    return seconds


def print_times(seconds: dict[str, list[float]], base: Callable[[str], str], heading: str) -> None:
    def row(name: str, times: list[float]) -> list[str]:
        ratio = statistics.median(a / b for a, b in zip(times, seconds[base(name)], strict=True))
        spread = f"{min(times):.3f}–{max(times):.3f}"
        return [name, f"{statistics.median(times):.3f}", spread, f"{ratio:.2f}"]

    print_table(["", "seconds", "range", heading], (row(*each) for each in seconds.items()))


def beside_dbos(folder: Path, options: Options, *, postgres: bool) -> None:
    with ExitStack() as stack:
        ours, theirs = "", f"sqlite:///{folder / 'dbos.sqlite'}"
        if postgres:
            ours = theirs = stack.enter_context(Server(max_connections="200")).url
        else:  # DBOS leaves SQLite its slower rollback journal, where Soma uses the log.
            with closing(sqlite3.connect(folder / "dbos.sqlite")) as file:
                file.execute("PRAGMA journal_mode = WAL")
        parents = stack.enter_context(soma_parents(folder / "home", ours))
        parents |= stack.enter_context(dbos_parents(theirs))
        for parent in parents.values():
            parent(20)
        sides = {name: partial(parent, CHILDREN) for name, parent in parents.items()}
        print_times(timed({**sides}, options), lambda _: "Soma, job.gather", "times Soma's")


def wide(folder: Path, options: Options) -> None:
    with soma_parents(folder / "home") as parents:
        sides: dict[str, Callable[[], None]] = {}
        for name, parent in parents.items():
            parent(20)
            sides |= {f"{name}: {width}": partial(parent, width) for width in WIDTHS}
        seconds = timed(sides, options)
    print_times(seconds, lambda name: f"{name.partition(':')[0]}: {WIDTHS[0]}", "times the narrow")


def suspended(folder: Path, options: Options) -> None:
    """A tenth of `--size` envelopes are suspended through the hub that is then measured."""
    count = options.size // 10

    async def suspend_all(address: str) -> None:
        async with aio.connect(address) as hub:
            until = time.time() + 86_400
            for _ in range(count // CHUNK):
                for sent in await hub.send_many(workload.job("sleeper") for _ in range(CHUNK)):
                    unless_refused(sent)
                ids = [claim.envelope.id for claim in await hub.claim_many("sleeper", CHUNK)]
                await asyncio.gather(*(hub.suspend(id, state={"n": 1}, until=until) for id in ids))
            await hub.checkpoint()

    with servers.hub(folder / "empty") as empty, servers.hub(folder / "full") as full:
        asyncio.run(suspend_all(full.grpc))
        hubs = {"empty": empty, f"{count:,} suspended": full}
        processes = {name: psutil.Process(hub.pid) for name, hub in hubs.items()}
        before = {name: sum(each.cpu_times()[:2]) for name, each in processes.items()}
        time.sleep(IDLE_S)
        idle = {name: sum(each.cpu_times()[:2]) - before[name] for name, each in processes.items()}
        sides = {name: partial(workload.concurrent, hub.grpc, 64) for name, hub in hubs.items()}
        figures = compare({**sides}, replace(options, only=""))
        print_ratios(figures, [(f"{count:,} suspended", "empty")])
        print_table(
            ["", "% of a core when idle", "MB after the rounds"],
            ([n, f"{100 * idle[n] / IDLE_S:.1f}", f"{h.megabytes():.0f}"] for n, h in hubs.items()),
        )


def run(options: Options) -> None:
    parts: dict[str, Callable[[Path, Options], None]] = {
        f"{CHILDREN} children on SQLite": partial(beside_dbos, postgres=False),
        f"{CHILDREN} children on PostgreSQL": partial(beside_dbos, postgres=True),
        "A wide parent": wide,
        "Suspended envelopes": suspended,
    }
    for name, part in parts.items():
        if options.only in name:
            print(f"### {name}\n", flush=True)
            with servers.scratch() as folder:
                part(folder, options)
