"""A quiet agent's sends, and the hub's memory, while another caller floods it"""

import multiprocessing
import re
import time
from pathlib import Path

import soma_client
from bench import floods, servers, workload
from bench.measure import Figures, Options, Round, print_table
from soma import Envelope, Refusal

TOKEN = "operator"
START_S = 1.5
PAUSE_S = 0.01
# A hub that passes this has no bound, and the row ends before the machine suffers.
MAX_MEMORY = 3 << 30
HEADER = ["flood", "p50 ms", "p99 ms", "refused", "MiB before", "MiB at most", "stored a second"]


def run(options: Options) -> None:
    names = [name for name in floods.FLOODS if options.only in name]
    print_table(HEADER, (_row(name, options.seconds * options.rounds) for name in names))


def _peak_memory(pid: int) -> int:
    [kibibytes] = re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())
    return int(kibibytes) << 10


def _row(name: str, seconds: float) -> list[str]:
    managed = {"SOMA_MANAGED": "1", "SOMA_TOKEN": TOKEN} if "managed" in name else {}
    with (
        servers.scratch() as home,
        servers.hub(home, managed) as hub,
        soma_client.connect(hub.grpc, token=managed.get("SOMA_TOKEN", "")) as quiet,
    ):
        for id in [floods.LARGE, *map(str, range(100 if "claims of" in name else 0))]:
            quiet.send(Envelope(goal="g", task="t", to=floods.LARGE, id=id, input="x" * 1_000_000))
        before = most = _peak_memory(hub.pid)
        flooder = multiprocessing.get_context("spawn").Process(
            target=floods.flood, args=(name, hub, START_S + seconds)
        )
        flooder.start()
        latencies, refused, start = [], 0, time.perf_counter()
        while (now := time.perf_counter()) < start + START_S + seconds and most < MAX_MEMORY:
            try:
                quiet.send(workload.job())
            except (Refusal, soma_client.Unreachable):
                refused += 1
            if time.perf_counter() > start + START_S:
                latencies.append(time.perf_counter() - now)
            most = _peak_memory(hub.pid)
            time.sleep(PAUSE_S)
        assert not flooder.exitcode, "the flood failed"
        flooder.kill()
        flooder.join()
        rate = quiet.stats().envelopes / (time.perf_counter() - start)
    figures = Figures([Round(rate, latencies or [float("inf")])])
    return [
        name,
        *(f"{figures.percentile_ms(percent):.1f}" for percent in (50, 99)),
        *(f"{number:,.0f}" for number in (refused, before / 2**20, most / 2**20, rate)),
    ]
