"""A claim beside work that may not run yet, and how soon delayed work reaches a worker"""

import random
import time
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import apsw

import soma_client
from bench import servers, workload
from bench.measure import Figures, Options, Round, compare, print_table
from bench.workload import WORKER
from soma import Hub
from soma_server.settings import Settings
from tools.postgres import Server

DAY_S = 86_400
DELAYED_EACH_S = 50

# The members that keep an envelope from being claimed, by the reason that the hub gives.
KINDS: dict[str, dict[str, Any]] = {
    "not_due": {"not_before": time.time() + DAY_S},
    "order_key": {"order_key": "one"},
    # It is below the measured work, which takes the agent's only place.
    "max_in_flight": {"priority": -1},
    "unpaid": {"cost_usdc": 1},
}


def _fill(home: Path, kind: str, size: int) -> None:
    with Hub(home, settings=Settings()) as hub:
        if kind == "order_key":
            hub.claim(hub.send(replace(workload.job(), **KINDS[kind])).id, WORKER, lease_s=DAY_S)
        if kind == "max_in_flight":
            hub.set_limit(WORKER, max_in_flight=1)
        hub.send(replace(workload.job(), ttl_s=DAY_S, **KINDS[kind]))
    with closing(apsw.Connection(str(home / "soma.db"))) as store:
        store.pragma("journal_mode", "off")  # or everything would be written twice
        with store:
            _copy_last(store, size - 1)
        store.pragma("journal_mode", "wal")


def _copy_last(store: apsw.Connection, copies: int) -> None:
    """Copies the newest envelope's rows, in seconds where sending takes minutes.

    The copies have no events, which no claim reads.
    """
    [(last,)] = store.execute("SELECT max(seq) FROM envelopes")
    differing = {"seq": "seq + n", "id": "format('copy-%08d', n)", "position": "position + n"}
    for table in ("envelopes", "states", "order_queue"):
        names = [
            name for (name,) in store.execute("SELECT name FROM pragma_table_info(?)", [table])
        ]
        store.execute(
            "WITH RECURSIVE copy (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM copy WHERE n < ?)"
            f" INSERT INTO {table} SELECT {', '.join(differing.get(name, name) for name in names)}"
            f" FROM copy CROSS JOIN {table} WHERE seq = ?",
            (copies, last),
        )
    store.execute("UPDATE inbox_counter SET last_position = last_position + ?", [copies])
    store.execute("UPDATE tallies SET count = count + ? WHERE status = 'queued'", [copies])
    store.execute("UPDATE held_back SET count = count + ?", [copies])


@contextmanager
def _client(home: Path, env: Mapping[str, str] | None = None) -> Iterator[soma_client.Client]:
    with servers.hub(home, env) as hub, soma_client.connect(hub.grpc) as client:
        yield client


def _claims(client: soma_client.Client, found: bool, seconds: float) -> Round:
    """Times a claim that finds work, or the next one, which finds none."""
    latencies: list[float] = []
    end = time.perf_counter() + seconds
    while time.perf_counter() < end:
        client.send(workload.job())
        start = time.perf_counter()
        claim = client.claim(agent=WORKER)
        between = time.perf_counter()
        assert client.claim(agent=WORKER) is None
        latencies.append(between - start if found else time.perf_counter() - between)
        client.complete(workload.checked(claim, verify=False), workload.RESULT)
    return Round(len(latencies) / sum(latencies), latencies)


def _beside(kind: str, options: Options) -> list[str]:
    with servers.scratch() as folder:
        _fill(folder / "full", kind, options.size)
        with _client(folder / "empty") as empty, _client(folder / "full") as full:
            assert full.activity().total.queued == options.size
            row = [kind]
            for found in (True, False):
                name = f"{kind}, {'some' if found else 'no'} work"
                sides = {
                    f"{name}: empty": partial(_claims, empty, found),
                    name: partial(_claims, full, found),
                }
                alone, beside = compare(dict(sides), replace(options, only="")).values()
                row.append(f"{alone.over(beside):.2f}")
    return row


def _lateness(client: soma_client.Client, seconds: float) -> list[str]:
    """How long after its time each envelope is in the hands of one of four waiting workers."""
    draw, start = random.Random(1), time.time() + 1
    times = [start + draw.uniform(0, seconds) for _ in range(int(seconds * DELAYED_EACH_S))]
    client.send_many(replace(workload.job(), not_before=due) for due in times)
    late: list[float] = []

    def work(_: int) -> None:
        while claim := client.claim(agent=WORKER, wait_s=2):
            late.append(time.time() - (claim.envelope.not_before or 0))
            client.complete(claim.envelope.id, workload.RESULT)

    with ThreadPoolExecutor(4) as workers:
        list(workers.map(work, range(4)))
    assert len(late) == len(times) and min(late) >= 0
    figures = Figures([Round(0, late)])
    return [f"{len(late)}", *(f"{figures.percentile_ms(percent):.1f}" for percent in (50, 99))]


def run(options: Options) -> None:
    rows = [_beside(kind, options) for kind in KINDS if options.only in kind]
    print_table([f"beside {options.size:,}", "a claim's cost", "an empty claim's cost"], rows)
    if options.only not in "delayed":
        return
    seconds = options.seconds * options.rounds
    with servers.scratch() as folder, Server() as server:
        rows = []
        for name, env in (("SQLite", {}), ("PostgreSQL", {"SOMA_DATABASE": server.url})):
            with _client(folder / name, env) as client:
                rows.append([name, *_lateness(client, seconds)])
    print_table(["delayed work", "envelopes", "p50 ms late", "p99 ms late"], rows)
