"""The `soma` command in processes of its own."""

import json
import os
import signal
import socket
import subprocess
import sys
import tempfile

import soma_client
from tests.support.helpers import PATIENCE_S

SOMA = [sys.executable, "-m", "soma_server.cli"]


# Gives the URL of a home's database, in a run on PostgreSQL.
database_of = None


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def environment(home, **settings):
    """This process's environment, with no Soma settings but the given ones."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith("SOMA_")}
    if database_of:
        kept["SOMA_DATABASE"] = database_of(home)
    return kept | {"SOMA_HOME": str(home)} | settings


def soma(home, *arguments, input=None, env=None):
    """Runs one command to its end. No command may print a traceback."""
    ran = subprocess.run(
        [*SOMA, *map(str, arguments)],
        env=environment(home, **env or {}),
        input=input or "",
        capture_output=True,
        encoding="utf-8",
        timeout=2 * PATIENCE_S,
    )
    assert "Traceback" not in ran.stderr, ran.stderr
    return ran


class HubProcess:
    """A real `soma serve`. Started again, it has the same home and ports."""

    def __init__(self, home, env=None, arguments=(), command=SOMA, cwd=None):
        self.home = home
        self.env = environment(home, **env or {})
        self.command, self.arguments, self.cwd = command, arguments, cwd
        self.port = self.grpc_port = 0
        self.process = None
        self._log = tempfile.TemporaryFile("a+")  # noqa: SIM115

    def __enter__(self):
        return self.start()

    def __exit__(self, *error):
        self.kill()
        self._log.close()

    def start(self):
        """Returns once the hub listens."""
        ports = [f"--port={self.port}", f"--grpc-port={self.grpc_port}"]
        self.process = subprocess.Popen(
            [*self.command, "serve", "--json", *ports, *self.arguments],
            env=self.env,
            cwd=self.cwd,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=self._log,
        )
        with self.process.stdout as output:
            ready = json.loads(output.readline() or "{}")
        if not ready.get("ok"):
            self.kill()
            raise RuntimeError(f"the hub did not start: {ready.get('reason') or ready} {self.log}")
        self.url, self.grpc = ready["url"], ready["grpc"]
        self.port, self.grpc_port = (int(a.rpartition(":")[2]) for a in (self.url, self.grpc))
        return self

    def stop(self, how=signal.SIGTERM):
        """Returns the exit status."""
        self.process.send_signal(how)
        return self.process.wait(PATIENCE_S)

    def kill(self):
        self.process.kill()
        self.process.wait()

    def restart(self):
        """`kill -9`, then a new start."""
        self.kill()
        return self.start()

    def connect(self, **options):
        return soma_client.connect(self.grpc, **options)

    @property
    def log(self):
        """What every run so far wrote to standard error."""
        self._log.seek(0)
        return self._log.read()
