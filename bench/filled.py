"""Large stores. Each is filled once, kept under .cache, and copied for every run."""

import hashlib
import os
import shutil
from pathlib import Path

from bench import servers, workload
from bench.recall.scale import natural_texts
from soma import Hub
from soma_server.settings import Settings
from soma_server.store import sqlite

CHUNK = 1000
YEAR_S = 365 * 86_400


def _fill(home: Path, size: int) -> None:
    """Leaves `size` facts and `size` envelopes, every tenth chunk queued and the rest done."""
    with Hub(home, settings=Settings()) as hub:
        for chunk in range(size // CHUNK):
            queued = chunk % 10 == 0
            jobs = [workload.job("backlog" if queued else workload.WORKER) for _ in range(CHUNK)]
            for job in jobs:
                job.ttl_s = YEAR_S
            hub.send_many(jobs)
            if not queued:
                claims = hub.claim_many(workload.WORKER, CHUNK)
                hub.complete_many({claim.envelope.id: workload.RESULT for claim in claims})
        hub.remember(natural_texts(size), "lead")
        hub.checkpoint()  # so that no run starts with events to seal


def _format() -> str:
    """Changes with the store's tables, or with how they are filled."""
    files = [Path(__file__), *sorted(Path(sqlite.__file__).parent.glob("formats/*/*.sql"))]
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()[:12]


def copy(size: int, home: Path) -> Path:
    kept = servers.SCRATCH / f"filled-{size}-{_format()}"
    if not kept.exists():
        for stale in servers.SCRATCH.glob(f"filled-{size}-*"):
            shutil.rmtree(stale)
        with servers.scratch() as folder:
            _fill(folder / "home", size)
            (folder / "home").rename(kept)
    shutil.copytree(kept, home)
    os.sync()  # or the copy would be written out during the rounds
    return home
