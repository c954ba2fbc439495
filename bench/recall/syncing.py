"""Syncing a folder that has not changed, beside reading its files."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

import soma_client
from bench import servers
from bench.measure import Options, print_table
from bench.recall.scale import natural_texts
from soma_server.cli.memory.fact_files import Reading
from soma_server.cli.memory.mirroring import Mirror

FILES = 10_000
PASSAGES = 3
_READ = """
import os, sys
for folder, _, names in os.walk(sys.argv[1]):
    for name in names:
        with open(os.path.join(folder, name), "rb") as file:
            file.read()
"""


def _seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def _read(root: Path) -> None:
    for folder, _, names in os.walk(root):
        for name in names:
            with open(f"{folder}/{name}", "rb") as file:  # noqa: PTH123, since a Path is slower.
                file.read()


def measure(options: Options) -> None:
    texts = natural_texts(FILES * PASSAGES)
    with servers.scratch() as home, servers.scratch() as root, servers.hub(home) as hub:
        for number in range(FILES):
            path = root / str(number % 100) / f"{number}.md"
            path.parent.mkdir(exist_ok=True)
            path.write_text("\n\n".join([f"# Note {number}", *texts[number::FILES]]))

        def run(*arguments: str) -> None:
            environment = os.environ | {"SOMA_HOME": str(home)}
            command = [sys.executable, *arguments, str(root)]
            subprocess.run(command, env=environment, check=True, stdout=subprocess.DEVNULL)

        sync = ("-m", "soma_server.cli", "remember", "--sync")
        print(f"The first sync of {FILES:,} files takes {_seconds(lambda: run(*sync)):.1f} s.\n")
        with soma_client.connect(hub.grpc) as client:
            stated = {"agent": None, "space": "own", "origin": None, "private": False}
            mirror = Mirror(client, root, Reading(), stated)
            mirror.sync()
            pairs: dict[str, tuple[Callable[[], object], Callable[[], object]]] = {
                "in a running process": (mirror.sync, lambda: _read(root)),
                "as a command": (lambda: run(*sync), lambda: run("-c", _READ)),
            }
            rows = []
            for name, sides in pairs.items():
                rounds = [[_seconds(side) for side in sides] for _ in range(2 * options.rounds)]
                synced, read = (statistics.median(each) for each in zip(*rounds, strict=True))
                rows.append([name, f"{synced:.3f}", f"{read:.3f}", f"{synced / read:.1f}"])
    print_table(["", "sync s", "read s", "ratio"], rows)
