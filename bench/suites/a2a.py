"""A2A lifecycles by the official client: the bridge and a worker, beside the SDK's SQLite store"""

import sys
from functools import partial
from typing import Any

import soma_client
from bench import servers, workload
from bench.measure import Options, Side, compare, print_ratios
from bench.peers import a2a_sqlite
from soma_client.home import Home
from soma_client.worker import Job, Worker

CALLERS = {"1 caller": 1, "64 callers": 64}


def run(options: Options) -> None:
    with servers.scratch() as folder, servers.hub(folder) as hub, a2a_sqlite.running() as peer:
        with soma_client.connect(hub.grpc, token=Home(folder).operator_token()) as operator:
            token = operator.create_token(workload.WORKER).token
        agents = {"Soma's bridge": f"{hub.url}/a2a/{workload.WORKER}", "A2A SDK on SQLite": peer}
        sides: dict[str, Side] = {
            f"{load}: {name}": partial(a2a_sqlite.concurrent, url, callers)
            for load, callers in CALLERS.items()
            for name, url in agents.items()
        }
        # The peer's agent lives in its server. Ours is a third process, as it would be in use.
        with servers.process([sys.executable, "-m", __name__, hub.grpc, token]):
            figures = compare(sides, options)
    print_ratios(
        figures, [(f"{load}: Soma's bridge", f"{load}: A2A SDK on SQLite") for load in CALLERS]
    )


async def _research(job: Job[Any]) -> dict[str, str]:
    workload.checked(job.claim)
    return workload.RESULT


if __name__ == "__main__":
    Worker(_research, workload.WORKER, sys.argv[1], token=sys.argv[2], concurrency=64).run()
