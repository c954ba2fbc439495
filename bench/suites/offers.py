"""An agent's claims, and others' sends, beside `*` envelopes that it cannot take"""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any

import soma_client
from bench import measure, servers, workload
from bench.measure import Options, Round, compare, print_table
from soma import Envelope, Hub, Key, Mandate, Refusal
from soma_server.settings import Settings

CHUNK = 1000
PRICE = 0.10
# The measured agent, and ten more whose claims wait.
AGENTS = [workload.WORKER, *(f"idle-{n}" for n in range(10))]

# The members of the n-th envelope, given a parent that has less than `PRICE` left.
KINDS: dict[str, Callable[[int, str], dict[str, Any]]] = {
    "underpriced": lambda n, parent: {"price_usdc": 0.09 + n / 1e8},
    "over budget": lambda n, parent: {"parent_id": parent},
    "declined": lambda n, parent: {"mandate": {"allowed_payees": [workload.WORKER]}},
    "own capability": lambda n, parent: {"capability": [f"skill-{n}"]},
}


def _fill(home: Path, kind: str, size: int) -> None:
    with Hub(home, settings=Settings()) as hub:
        for name in AGENTS:
            hub.register(name, Key(), capabilities=["code"], cost_per_call=PRICE)
        root = Envelope(goal="g", task="t", to="lead", mandate=Mandate(max_cost_usd=0.09))
        parent = hub.send(root).id
        hub.claim(parent, "lead", lease_s=86_400)
        for start in range(0, size, CHUNK):
            jobs = [
                Envelope(goal="g", task="t", to="*", sender="lead", **KINDS[kind](n, parent))
                for n in range(start, start + CHUNK)
            ]
            hub.send_many(jobs)
            for job in jobs if kind == "declined" else ():
                hub.decline(job.id, agent=workload.WORKER)


@contextmanager
def _served(home: Path, kind: str, size: int) -> Iterator[tuple[soma_client.Client, float]]:
    """A client of a filled hub whose idle agents wait, and the seconds of the very first claim."""
    _fill(home, kind, size)

    def wait(client: soma_client.Client, name: str) -> None:
        with suppress(Refusal):  # the hub has stopped
            client.claim(agent=name, wait_s=3600)

    with (
        ThreadPoolExecutor(len(AGENTS)) as idlers,
        servers.hub(home, {"SOMA_TOKEN": "bench-operator-token"}) as hub,
        soma_client.connect(hub.grpc, token="bench-operator-token") as client,
    ):
        client.health()
        seconds = []
        for name in AGENTS:
            start = time.perf_counter()
            assert client.claim(agent=name) is None
            seconds.append(time.perf_counter() - start)
        for name in AGENTS[1:]:
            idlers.submit(wait, client, name)
        yield client, seconds[0]


def _claims(client: soma_client.Client, seconds: float) -> Round:
    """Times the claims alone."""
    latencies: list[float] = []
    end = time.perf_counter() + seconds
    while time.perf_counter() < end:
        client.send(workload.job())
        start = time.perf_counter()
        claim = client.claim(agent=workload.WORKER)
        latencies.append(time.perf_counter() - start)
        client.complete(workload.checked(claim, verify=False), workload.RESULT)
    return Round(len(latencies) / sum(latencies), latencies)


def _sends(client: soma_client.Client, seconds: float) -> Round:
    """Each is sent to `*`, so it wakes every idle agent, and is one that none of them can take."""

    def send() -> None:
        client.send(Envelope(goal="g", task="t", to="*", capability=["translate"]))

    return measure.threads([send], seconds)


def run(options: Options) -> None:
    size, rows = options.size // 10, []
    turns = Options(options.seconds, options.rounds, size, "", None)
    for kind in (kind for kind in KINDS if options.only in kind):
        with (
            servers.scratch() as folder,
            _served(folder / "empty", kind, 0) as (empty, _),
            _served(folder / "full", kind, size) as (full, first_s),
        ):
            row = [kind]
            for side in (_claims, _sends):
                name = f"{kind}, {side.__name__[1:]}"
                sides = {f"{name}: empty": partial(side, empty), name: partial(side, full)}
                alone, beside = compare(dict(sides), turns).values()
                row.append(f"{alone.over(beside):.2f}")
            rows.append([*row, f"{1000 * first_s:,.0f}"])
    print_table([f"beside {size:,}", "a claim's cost", "a send's cost", "first claim, ms"], rows)
