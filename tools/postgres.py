"""A throwaway PostgreSQL server on loopback, for the tests and the benchmark."""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any, Self

import psutil
import psycopg

PASSWORD = "only-for-this-test"
START_S = 60
NOBODY = 65534
# /var/tmp is on disk, which /tmp may not be, and an unprivileged user can write to it.
FOLDER = "/var/tmp"


def command(name: str) -> list[str]:
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/postgres"))
    server = shutil.which("postgres") or (debian and debian[-1])
    if not server:
        raise FileNotFoundError("PostgreSQL is not installed; run `make tools`")
    found = str(Path(server).resolve().with_name(name))
    # PostgreSQL refuses to run as root, so setpriv drops to another user. Popen's `user` option
    # would do it by forking this process, which is unsafe while gRPC's threads run.
    unprivileged = ["setpriv", f"--reuid={NOBODY}", f"--regid={NOBODY}", "--clear-groups"]
    return [*unprivileged, found] if os.geteuid() == 0 else [found]


class Server:
    """A server with the database `soma`, owned by the unprivileged role `soma`.

    Its locale does not sort bytewise, which exposes queries that assume so. With `standby_of`, it
    is a replica of that server.
    """

    def __init__(self, standby_of: "Server | None" = None, port: int = 0, **settings: str) -> None:
        with socket.create_server(("127.0.0.1", port)) as listener:
            self.port: int = listener.getsockname()[1]
        self.settings = settings
        self.url = f"postgresql://soma:{PASSWORD}@127.0.0.1:{self.port}/soma"
        self._standby_of = standby_of
        self._folder = Path(tempfile.mkdtemp(prefix="soma-postgres-", dir=FOLDER))
        self._data = self._folder / "data"
        self._process: subprocess.Popen[bytes] | None = None

    def __enter__(self) -> Self:
        try:
            self._create()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *error: object) -> None:
        self.crash()
        shutil.rmtree(self._folder)

    def _create(self) -> None:
        if os.geteuid() == 0:
            os.chown(self._folder, NOBODY, NOBODY)
        if primary := self._standby_of:
            source = f"--dbname=host={primary._folder} port={primary.port} user=postgres"
            quickly = ["--checkpoint=fast", "--no-sync"]
            self._run("pg_basebackup", source, "--write-recovery-conf", *quickly)
            self.start()
            return
        login = ["--username=postgres", "--auth-local=trust", "--auth-host=scram-sha-256"]
        self._run("initdb", *login, "--encoding=UTF8", "--no-locale", "--no-sync")
        self.start()
        self.execute(f"CREATE ROLE soma LOGIN PASSWORD '{PASSWORD}'", "postgres")
        locale = "TEMPLATE template0 LOCALE_PROVIDER icu ICU_LOCALE 'en'"
        self.execute(f"CREATE DATABASE soma OWNER soma {locale}", "postgres")

    def _run(self, name: str, *arguments: str) -> None:
        line = [*command(name), f"--pgdata={self._data}", *arguments]
        subprocess.run(line, check=True, stdout=subprocess.DEVNULL, cwd=self._folder)

    def url_of(self, schema: str) -> str:
        return f"{self.url}?options=-csearch_path%3D{schema}"

    def execute(self, statement: str, database: str = "soma") -> list[tuple[Any, ...]]:
        """Runs a statement as the superuser, and returns its rows."""
        place = f"host={self._folder} port={self.port} user=postgres dbname={database}"
        with psycopg.connect(place, autocommit=True) as connection:
            cursor = connection.execute(statement.encode())
            return cursor.fetchall() if cursor.description else []

    def start(self) -> None:
        """Starts the server, and returns once it accepts connections."""
        place = {"listen_addresses": "127.0.0.1", "unix_socket_directories": self._folder}
        settings = place | {"port": self.port} | self.settings
        flags = [f"--{name}={value}" for name, value in settings.items()]
        with (self._folder / "log").open("a") as log:
            self._process = subprocess.Popen(
                [*command("postgres"), "-D", str(self._data), *flags],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                cwd=self._folder,
            )
        deadline = time.monotonic() + START_S
        while True:
            try:
                self.execute("SELECT 1", "postgres")
                return
            except psycopg.OperationalError:
                if self._process.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError((self._folder / "log").read_text()) from None
                time.sleep(0.02)

    def stop(self, how: signal.Signals = signal.SIGINT) -> None:
        if self._process:
            self._process.send_signal(how)
            self._process.wait()
            self._process = None

    def crash(self) -> None:
        """Stops the server at once with no checkpoint, so that its next start runs recovery."""
        self.stop(signal.SIGQUIT)

    def promote(self) -> None:
        self._run("pg_ctl", "promote")

    def processes(self) -> list[psutil.Process]:
        assert self._process
        first = psutil.Process(self._process.pid)
        return [first, *first.children()]
