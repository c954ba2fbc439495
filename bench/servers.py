"""Starts real servers on loopback, and ends them."""

import json
import os
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil

# Beside the checkout, since the system's temporary folder may be memory, where a sync is free.
SCRATCH = Path(__file__).parents[1] / ".cache" / "bench"
START_S = 30


@contextmanager
def scratch() -> Iterator[Path]:
    SCRATCH.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=SCRATCH) as folder:
        yield Path(folder)


@contextmanager
def process(command: list[str], **options: Any) -> Iterator["subprocess.Popen[bytes]"]:
    with subprocess.Popen(command, **options) as started:
        try:
            yield started
        finally:
            started.terminate()


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


def await_port(port: int, patience_s: float = START_S) -> None:
    deadline = time.monotonic() + patience_s
    while True:
        try:
            socket.create_connection(("127.0.0.1", port)).close()
            return
        except ConnectionRefusedError:
            if time.monotonic() > deadline:
                raise
            time.sleep(0.02)


@dataclass
class RunningHub:
    url: str
    grpc: str
    home: str
    pid: int

    def megabytes(self) -> float:
        return psutil.Process(self.pid).memory_info().rss / 1e6


def environment(home: Path) -> dict[str, str]:
    """This process's, with every setting of Soma's at its default but the home."""
    clean = {name: value for name, value in os.environ.items() if not name.startswith("SOMA_")}
    return clean | {"SOMA_HOME": str(home)}


@contextmanager
def hub(home: Path, env: Mapping[str, str] | None = None, **options: Any) -> Iterator[RunningHub]:
    """`soma serve`, with default settings but for `env`."""
    serve = [
        sys.executable,
        "-m",
        "soma_server.cli",
        "serve",
        "--json",
        "--port=0",
        "--grpc-port=0",
    ]
    settings = {**environment(home), **(env or {})}
    with process(serve, env=settings, stdout=subprocess.PIPE, **options) as started:
        assert started.stdout is not None
        ready = json.loads(started.stdout.readline())
        yield RunningHub(ready["url"], ready["grpc"], ready["home"], started.pid)


@contextmanager
def delaying_proxy(target: int, round_trip_s: float) -> Iterator[int]:
    """Yields a port that leads to the port `target`, but slowly."""
    port = free_port()
    arguments = map(str, (port, target, round_trip_s / 2))
    with process([sys.executable, "-m", "bench.delay", *arguments]):
        await_port(port)
        yield port


@contextmanager
def redis() -> Iterator[int]:
    """A Redis that syncs every write before it replies. Yields its port."""
    port = free_port()
    with scratch() as folder:
        settings = {
            "bind": "127.0.0.1",
            "port": str(port),
            "dir": str(folder),
            "appendonly": "yes",
            "appendfsync": "always",
            "save": "",
            # A rewrite in the middle of a round would slow Redis for no gain here.
            "auto-aof-rewrite-percentage": "0",
        }
        flags = [word for name, value in settings.items() for word in (f"--{name}", value)]
        with process(["redis-server", *flags], stdout=subprocess.DEVNULL):
            await_port(port)
            yield port
