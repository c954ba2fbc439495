"""From a send to a waiting worker's holding the claim, synced and verified (target: 3 at p99)"""

import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import redis

import soma_client
from bench import servers, workload
from bench.measure import Options, Round, Side, compare, print_table
from bench.peers.redis_streams import GROUP, STREAM
from bench.peers.signed import signed_job, verified

# Long enough for the worker to be waiting again.
PAUSE_S = 0.002
SOMA, REDIS = "Soma", "Redis Streams, blocking read"


@contextmanager
def _worker(kind: str, address: str, send: Callable[[], object]) -> Iterator[Side]:
    """A worker in a process of its own, which prints when it held each job."""

    def side(seconds: float) -> Round:
        assert worker.stdout is not None
        latencies: list[float] = []
        start = time.monotonic()
        while time.monotonic() < start + seconds:
            time.sleep(PAUSE_S)
            sent = time.monotonic()
            send()
            latencies.append(float(worker.stdout.readline()) - sent)
        return Round(len(latencies) / (time.monotonic() - start), latencies)

    command = [sys.executable, "-m", __name__, kind, address]
    with servers.process(command, stdout=subprocess.PIPE) as worker:
        yield side


def run(options: Options) -> None:
    with (
        servers.scratch() as folder,
        servers.hub(folder) as hub,
        servers.redis() as port,
        soma_client.connect(hub.grpc) as client,
        _redis(port) as streams,
    ):
        streams.xgroup_create(STREAM, GROUP, mkstream=True)
        with (
            _worker(SOMA, hub.grpc, lambda: client.send(workload.job())) as ours,
            _worker(REDIS, str(port), lambda: streams.xadd(STREAM, {"job": signed_job()})) as peer,
        ):
            figures = compare({SOMA: ours, REDIS: peer}, options, "jobs a second, paced")
    if len(figures) == 2:
        ratios = (
            figures[SOMA].percentile_ms(p) / figures[REDIS].percentile_ms(p) for p in (50, 99)
        )
        print_table(["", "p50", "p99"], [["Soma over Redis", *map("{:.2f}".format, ratios)]])


def _redis(port: int) -> Any:
    return redis.Redis("127.0.0.1", port, protocol=2, socket_timeout=None)


def _take_from_soma(hub: soma_client.Client) -> float:
    id = workload.checked(hub.claim(agent=workload.WORKER, wait_s=600))
    held = time.monotonic()
    hub.complete(id, workload.RESULT)
    return held


def _take_from_redis(client: Any) -> float:
    [(_, [(id, fields)])] = client.xreadgroup(GROUP, "worker", {STREAM: ">"}, count=1, block=0)
    verified(fields[b"job"])
    held = time.monotonic()
    client.xack(STREAM, GROUP, id)
    return held


if __name__ == "__main__":
    take = (
        partial(_take_from_soma, soma_client.connect(sys.argv[2]))
        if sys.argv[1] == SOMA
        else partial(_take_from_redis, _redis(int(sys.argv[2])))
    )
    while True:
        print(take(), flush=True)
