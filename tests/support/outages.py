"""A real worker whose jobs span an outage, and the guarantee that each of them runs once."""

import shlex
import time
from collections import Counter
from contextlib import contextmanager

from tests.support.helpers import PATIENCE_S, job
from tests.support.workers import WorkerProcess, lines

LEASE_S = 2
OUTAGE_S = 3
JOBS = 8


def a_job_whose_worker_lived_ran_once(runs, stored):
    """`runs` has an envelope's id for each time that its command started."""
    for id, count in Counter(runs).items():
        assert count == 1, f"{id} ran {count} times"
    for id, found in stored.items():
        moves = [event.move for event in found.history]
        assert moves == ["send", "claim", "complete"], f"{id} went through {moves}"


class SteadyWorker(WorkerProcess):
    """`soma work`, with jobs that run until the test lets them finish."""

    def __init__(self, home, folder, env=None):
        self._folder = folder
        self._ids = []
        script = (
            f"cd {shlex.quote(str(folder))}; echo $SOMA_ENVELOPE_ID >> runs;"
            " until [ -e $SOMA_ENVELOPE_ID ]; do sleep 0.2; done"
        )
        options = ("--exec", script, "--concurrency", JOBS, "--lease", LEASE_S)
        super().__init__(home, *options, agent="steady", env=env)

    def __exit__(self, *error):
        self._finish(self._ids)
        super().__exit__(*error)

    @contextmanager
    def busy(self, connect):
        """The block starts an outage, calls what it is given to wait that out, and ends it.

        Half of the jobs finish during the outage, and the others after it. Half have one attempt.
        """
        with connect() as hub:
            ids = [hub.send(job(to="steady", max_attempts=1 + n % 2)).id for n in range(JOBS)]
        self._ids += ids
        lines(self._folder / "runs", len(self._ids))

        def outlast_the_leases():
            self._finish(ids[: JOBS // 2])
            time.sleep(OUTAGE_S)

        yield outlast_the_leases
        self._finish(ids)
        with connect() as hub:
            stored = {id: hub.get(id, wait_s=PATIENCE_S) for id in ids}
        a_job_whose_worker_lived_ran_once(lines(self._folder / "runs"), stored)

    def _finish(self, ids):
        for id in ids:
            (self._folder / id).touch()
