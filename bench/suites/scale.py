"""A full hub, with a tenth of its envelopes queued and 1,000 subscribers, beside an empty one"""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any

import grpc

from bench import filled, servers, workload
from bench.measure import Options, compare, print_ratios, print_table
from soma.v1 import hub_pb2_grpc, work_pb2

SUBSCRIBERS = 1000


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


def run(options: Options) -> None:
    with servers.scratch() as folder:
        filled.copy(options.size, folder / "full")
        # The last two stop reading: one has the whole backlog to come, and one the live traffic.
        agents = [*(f"idle-{n}" for n in range(SUBSCRIBERS)), "backlog", workload.WORKER]
        with (
            servers.hub(folder / "empty") as empty,
            servers.hub(folder / "full") as full,
            subscribed(full.grpc, agents),
        ):
            hubs = {"empty": empty, "full": full}
            before = {name: f"{hub.megabytes():.0f}" for name, hub in hubs.items()}
            figures = compare(
                {name: partial(workload.concurrent, hub.grpc, 64) for name, hub in hubs.items()},
                options,
            )
            print_ratios(figures, [("full", "empty")])
            print_table(
                ["", "MB before the rounds", "MB after"],
                ([name, before[name], f"{hub.megabytes():.0f}"] for name, hub in hubs.items()),
            )
