"""A Go client on the batch stream beside the Python one: lifecycles with 64 callers"""

import json
import subprocess
from functools import partial
from pathlib import Path

from bench import servers, workload
from bench.measure import Options, Round, Side, compare, print_ratios
from soma import Key
from soma.wire import jsontext

SOURCE = Path(__file__).parents[1] / "go"
CALLERS = 64


def build(folder: Path) -> Path:
    subprocess.run(["go", "build", "-o", folder / "client"], cwd=SOURCE, check=True)
    return folder / "client"


def in_go(program: Path, address: str, seconds: float, *, local: bool, signs: bool) -> Round:
    """As `workload.concurrent`."""
    job = workload.job()
    work = {
        "address": address,
        "goal": job.goal,
        "task": job.task,
        "sender": job.sender,
        "worker": job.to,
        "result": jsontext.dumps(workload.RESULT),
        "callers": CALLERS,
        "seconds": seconds,
        "local": local,
        "signs": signs,
    }
    return Round(**json.loads(subprocess.check_output([str(program), json.dumps(work)])))


def run(options: Options) -> None:
    sides: dict[str, Side] = {}
    pairs = []
    with servers.scratch() as folder, servers.hub(folder / "served") as hub:
        go = partial(in_go, build(folder), hub.grpc)
        for signer, key in (("hub signs", None), ("sender signs", Key())):
            # The Python client stays on gRPC if its address has a scheme.
            for link, address in (("local socket", hub.grpc), ("gRPC", f"grpc://{hub.grpc}")):
                mine, theirs = f"{signer}: Go, {link}", f"{signer}: Python, {link}"
                sides[mine] = partial(go, local=link != "gRPC", signs=key is not None)
                sides[theirs] = partial(workload.concurrent, address, CALLERS, key=key)
                pairs.append((mine, theirs))
            pairs.append((f"{signer}: Go, gRPC", f"{signer}: Python, local socket"))
        figures = compare(sides, options)
    print_ratios(figures, pairs)
