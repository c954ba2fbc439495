"""A run is short unless TORTURE names how many seeds it has, each with 100 faults."""

import os
import random
import shutil
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

import pytest

from tests.support import ROOT

SEEDS = int(os.environ.get("TORTURE", 0))
KEPT = ROOT / ".cache" / "faults"
_COUNTS = defaultdict(Counter)


class Run:
    def __init__(self, name, seed):
        KEPT.mkdir(parents=True, exist_ok=True)
        self.folder = Path(tempfile.mkdtemp(prefix=f"{name}-seed-{seed}-", dir=KEPT))
        self.home = self.folder / "home"
        self.seed = seed
        self.chance = random.Random(seed)
        self.counts = _COUNTS[name]

    def rounds(self, quick):
        return range(100 if SEEDS else quick)


@pytest.fixture
def seed():
    return 0


@pytest.fixture
def run(request, seed):
    """Its folder, with the record, the log and the database, is kept if the test fails."""
    run, failures = Run(request.node.originalname, seed), request.session.testsfailed
    print(f"seed {seed}, kept in {run.folder}")
    yield run
    if request.session.testsfailed == failures:
        shutil.rmtree(run.folder)


def pytest_terminal_summary(terminalreporter):
    for name, counts in _COUNTS.items() if SEEDS else ():
        if counts:
            terminalreporter.line(f"{name}: {', '.join(f'{n:,} {k}' for k, n in counts.items())}")
