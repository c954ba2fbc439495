"""Lifecycles (send, claim, complete), every write synced, each envelope signed and verified once"""

from functools import partial

import soma_client
from bench import servers, workload
from bench.measure import Options, Side, compare, print_ratios
from bench.peers import a2a_sqlite, bullmq, celery_tasks
from bench.peers.redis_streams import Streams
from soma import Hub, Key


def run(options: Options) -> None:
    with (
        servers.scratch() as folder,
        servers.hub(folder / "served") as hub,
        servers.redis() as port,
        bullmq.running(port, 64, "worker") as bullmq_worker,
        bullmq.running(port, 64, "hand") as bullmq_by_hand,
        bullmq.running(port, 1, "worker") as lone_bullmq_worker,
        bullmq.running(port, 1, "hand") as lone_bullmq_by_hand,
        celery_tasks.running() as celery,
        a2a_sqlite.running() as a2a_url,
        soma_client.connect(hub.grpc) as client,
        Hub(folder / "embedded") as embedded,
    ):
        streams = Streams(port)
        sides: dict[str, Side] = {
            "64 callers: Soma": partial(workload.concurrent, hub.grpc, 64),
            "64 callers: Soma, sender signs": partial(workload.concurrent, hub.grpc, 64, key=Key()),
            "64 callers: Redis Streams": partial(streams.concurrent, 64),
            "64 callers, two trips: Soma": partial(workload.chained, hub.grpc, 64),
            "64 callers, two trips: Redis Streams": partial(streams.chained, 64),
            "64 callers: BullMQ": bullmq_worker,
            "64 callers, two trips: BullMQ": bullmq_by_hand,
            "64 callers: Celery": partial(celery.in_flight, 64),
            "64 callers: a2a-sdk on SQLite": partial(a2a_sqlite.concurrent, a2a_url, 64),
            "64 threads: Soma": partial(workload.blocking, client, 64),
            "64 threads: Redis Streams": partial(streams.blocking, 64),
            "bulk of 128, 4 callers: Soma": partial(workload.bulk, hub.grpc, 4),
            "bulk of 128, 4 callers: Redis Streams": partial(streams.pipelined, 4),
            "1 caller: Soma, asyncio": partial(workload.concurrent, hub.grpc, 1),
            "1 caller: Soma, blocking": partial(workload.blocking, client, 1),
            "1 caller: Soma, embedded": partial(workload.blocking, embedded, 1),
            "1 caller: Redis Streams": partial(streams.blocking, 1),
            "1 caller, two trips: Soma": partial(workload.chained, hub.grpc, 1),
            "1 caller, two trips: Redis Streams": partial(streams.blocking_chained, 1),
            "1 caller: BullMQ": lone_bullmq_worker,
            "1 caller, two trips: BullMQ": lone_bullmq_by_hand,
            "1 caller: Celery": partial(celery.in_flight, 1),
        }
        figures = compare(sides, options)
    print_ratios(
        figures,
        [
            ("64 callers: Soma", "64 callers: Redis Streams"),
            ("64 callers: Soma, sender signs", "64 callers: Redis Streams"),
            ("64 callers: Soma", "64 callers: BullMQ"),
            ("64 callers: Soma", "64 callers: Celery"),
            ("64 callers: Soma", "64 callers: a2a-sdk on SQLite"),
            ("64 callers, two trips: Soma", "64 callers, two trips: Redis Streams"),
            ("64 callers, two trips: Soma", "64 callers, two trips: BullMQ"),
            ("64 callers, two trips: Soma", "64 callers: Celery"),
            ("64 callers, two trips: Soma", "64 callers: a2a-sdk on SQLite"),
            ("64 threads: Soma", "64 threads: Redis Streams"),
            ("bulk of 128, 4 callers: Soma", "bulk of 128, 4 callers: Redis Streams"),
            ("1 caller: Soma, asyncio", "1 caller: BullMQ"),
            ("1 caller: Soma, asyncio", "1 caller: Celery"),
            ("1 caller: Soma, blocking", "1 caller: Celery"),
            ("1 caller: Soma, asyncio", "1 caller: Redis Streams"),
            ("1 caller: Soma, embedded", "1 caller: Redis Streams"),
            ("1 caller, two trips: Soma", "1 caller, two trips: Redis Streams"),
            ("1 caller, two trips: Soma", "1 caller, two trips: BullMQ"),
            ("1 caller, two trips: Soma", "1 caller: Celery"),
        ],
    )
