"""A full hub, with a tenth of its envelopes queued and 1,000 subscribers, beside an empty one"""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import grpc
import psutil

from bench import servers, workload
from bench.measure import Options, compare, print_ratios, print_table
from soma import Hub
from soma.v1 import hub_pb2_grpc, work_pb2

SUBSCRIBERS = 1000
CHUNK = 1000


def fill(home: Path, size: int) -> None:
    """Leaves `size` envelopes, every tenth chunk of them queued and the rest done."""
    with Hub(home) as hub:
        for chunk in range(size // CHUNK):
            queued = chunk % 10 == 0
            jobs = [workload.job("backlog" if queued else workload.WORKER) for _ in range(CHUNK)]
            for job in jobs:
                job.ttl_s = 86_400
            hub.send_many(jobs)
            if not queued:
                claims = hub.claim_many(workload.WORKER, CHUNK)
                hub.complete_many({claim.envelope.id: workload.RESULT for claim in claims})


@contextmanager
def subscribed(address: str, agents: list[str]) -> Iterator[None]:
    """Holds an Inbox stream open for each agent, on ten connections, and reads none of them."""
    options = [("grpc.use_local_subchannel_pool", 1), ("grpc.enable_http_proxy", 0)]
    with ExitStack() as stack:
        stubs: list[Any] = [
            hub_pb2_grpc.HubServiceStub(  # type: ignore[no-untyped-call]
                stack.enter_context(grpc.insecure_channel(address, options))
            )
            for _ in range(10)
        ]
        streams = [
            stubs[index % len(stubs)].Inbox(work_pb2.InboxRequest(agent=agent))
            for index, agent in enumerate(agents)
        ]
        for stream in streams:
            stream.initial_metadata()
        yield


def _megabytes(hub: servers.RunningHub) -> str:
    return f"{psutil.Process(hub.pid).memory_info().rss / 1e6:.0f}"


def run(options: Options) -> None:
    with servers.scratch() as folder:
        fill(folder / "full", options.size)
        # The last two stop reading: one has the whole backlog to come, and one the live traffic.
        agents = [*(f"idle-{n}" for n in range(SUBSCRIBERS)), "backlog", workload.WORKER]
        with (
            servers.hub(folder / "empty") as empty,
            servers.hub(folder / "full") as full,
            subscribed(full.grpc, agents),
        ):
            hubs = {"empty": empty, "full": full}
            before = {name: _megabytes(hub) for name, hub in hubs.items()}
            figures = compare(
                {name: partial(workload.concurrent, hub.grpc, 64) for name, hub in hubs.items()},
                options,
            )
            print_ratios(figures, [("full", "empty")])
            print_table(
                ["", "MB before the rounds", "MB after"],
                ([name, before[name], _megabytes(hub)] for name, hub in hubs.items()),
            )
