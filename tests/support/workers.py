"""Workers for tests: on a thread, and as real `soma work` processes."""

import shlex
import signal
import subprocess
import sys
import tempfile
import threading
from contextlib import contextmanager

import psutil

from soma_client.worker import Worker
from tests.support.helpers import PATIENCE_S, eventually
from tests.support.process import SOMA, environment

# The `soma` command and Python, as a shell spells them.
SOMA_LINE = shlex.join(SOMA)
PYTHON = shlex.quote(sys.executable)


@contextmanager
def working(handler, address, agent="worker", **options):
    worker = Worker(handler, agent, address, **options)
    thread = threading.Thread(target=worker.run, daemon=True)
    thread.start()
    try:
        yield worker
    finally:
        worker.stop()
        worker.stop()
        thread.join(PATIENCE_S)
    assert not thread.is_alive()


class WorkerProcess:
    def __init__(self, home, *arguments, agent="worker", env=None):
        self._log = tempfile.TemporaryFile("a+")  # noqa: SIM115
        self.process = subprocess.Popen(
            [*SOMA, "work", "--agent", agent, *map(str, arguments)],
            env=environment(home, **env or {}),
            stdin=subprocess.DEVNULL,
            stderr=self._log,
        )

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.process.kill()
        self.process.wait()
        with self._log:
            assert "Traceback" not in self.log, self.log

    def terminate(self):
        self.process.send_signal(signal.SIGTERM)

    def says(self, words):
        eventually(lambda: words in self.log)

    def exit_status(self):
        return self.process.wait(PATIENCE_S)

    @property
    def log(self):
        self._log.seek(0)
        return self._log.read()


def lines(path, count=1):
    """The lines of a file, once it has that many."""
    eventually(lambda: path.exists() and path.read_text().count("\n") >= count)
    return path.read_text().splitlines()


def is_gone(pid):
    try:
        return psutil.Process(int(pid)).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
