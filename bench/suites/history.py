"""The cost of sealing, and proofs and verification at --size events beside a thousand"""

import os
import random
import subprocess
import sys
import time
from collections import Counter
from functools import partial
from pathlib import Path

import psutil

from bench import measure, servers, workload
from bench.measure import Options, Round, compare, print_ratios, print_table
from soma import Hub

FEW = 1000
CHUNK = 1000
SAMPLE = 300


def fill(home: Path, events: int) -> list[str]:
    """Runs shared lifecycles, and returns the ids of a sample from all over the history."""
    ids: list[str] = []
    with Hub(home) as hub:
        while left := -(-events // 3) - len(ids):
            jobs = [workload.job() for _ in range(min(CHUNK, left))]
            for job in jobs:
                job.visibility = "shared"
            hub.send_many(jobs)
            claimed = [claim.envelope.id for claim in hub.claim_many(workload.WORKER, CHUNK)]
            hub.complete_many(dict.fromkeys(claimed, workload.RESULT))
            ids += claimed
    return random.Random(0).sample(ids, min(SAMPLE, len(ids)))


def sealing(folder: Path, options: Options) -> None:
    without = {"SOMA_PLUGINS": "bench.peers.unsealed:components"}
    with servers.hub(folder / "a") as sealed, servers.hub(folder / "b", without) as unsealed:
        hubs = {"64 callers: sealed": sealed, "64 callers: unsealed": unsealed}
        cpu_s, lifecycles = dict.fromkeys(hubs, 0.0), Counter[str]()

        def side(name: str, seconds: float) -> Round:
            times = psutil.Process(hubs[name].pid).cpu_times
            before, round = sum(times()[:2]), workload.concurrent(hubs[name].grpc, 64, seconds)
            cpu_s[name] += sum(times()[:2]) - before
            lifecycles[name] += len(round.latencies)
            return round

        figures = compare({name: partial(side, name) for name in hubs}, options)
    print_ratios(figures, [("64 callers: sealed", "64 callers: unsealed")])
    print_table(
        ["", "hub CPU µs a lifecycle"],
        ([name, f"{1e6 * cpu_s[name] / count:.1f}"] for name, count in lifecycles.items()),
    )


def _proving(hub: Hub, ids: list[str], seconds: float) -> Round:
    return measure.threads([lambda: hub.prove(random.choice(ids))], seconds)


def _command(home: Path, *words: str) -> list[str]:
    """The seconds and the peak memory of a command, which opens the store itself."""
    command = [sys.executable, "-m", "soma_server.cli", "history", *words]
    environment = {"PATH": os.environ["PATH"], "SOMA_HOME": str(home)}
    start, peak = time.perf_counter(), 0
    with psutil.Popen(command, env=environment, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            peak = max(peak, process.memory_info().rss)
            time.sleep(0.01)
    assert process.returncode == 0, f"soma history {words[0]} failed"
    return [f"{time.perf_counter() - start:.1f}", f"{peak / 1e6:.0f}"]


def growth(folder: Path, options: Options) -> None:
    few, many = (f"proofs: {events:,} events" for events in (FEW, options.size))
    homes = {few: folder / "few", many: folder / "many"}
    ids = {few: fill(homes[few], FEW), many: fill(homes[many], options.size)}
    with Hub(homes[few]) as small, Hub(homes[many]) as large:
        sides = {few: small, many: large}
        figures = compare({n: partial(_proving, hub, ids[n]) for n, hub in sides.items()}, options)
    print_ratios(figures, [(few, many)])
    file = str(folder / "export.jsonl")
    commands = {
        "verify the store": ["verify"],
        "export": ["export", "-o", file],
        "verify the export": ["verify", file],
    }
    print_table(
        ["", "", "seconds", "peak MB"],
        (
            [name.removeprefix("proofs: "), what, *_command(home, *words)]
            for name, home in homes.items()
            for what, words in commands.items()
        ),
    )


def run(options: Options) -> None:
    with servers.scratch() as folder:
        if options.only in "64 callers":
            sealing(folder, options)
        if options.only in "proofs":
            growth(folder, options)
