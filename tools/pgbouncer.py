"""A throwaway PgBouncer on loopback, in front of a throwaway server."""

import os
import shutil
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import psycopg

from tools.postgres import FOLDER, PASSWORD, START_S, Server


@contextmanager
def pooled(server: Server, mode: str, **settings: str) -> Iterator[str]:
    """Yields the URL of the server's database through a pooler in that `pool_mode`."""
    program = shutil.which("pgbouncer", path=f"{os.environ['PATH']}:/usr/sbin")
    if not program:
        raise FileNotFoundError("PgBouncer is not installed; run `apt-get install pgbouncer`")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
    with tempfile.TemporaryDirectory(prefix="soma-pgbouncer-", dir=FOLDER) as name:
        folder = Path(name)
        folder.chmod(0o755)
        (folder / "users").write_text(f'"soma" "{PASSWORD}"\n')
        settings |= {"listen_addr": "127.0.0.1", "listen_port": str(port), "unix_socket_dir": ""}
        settings |= {"auth_type": "scram-sha-256", "auth_file": str(folder / "users")}
        lines = ["[databases]", f"soma = host=127.0.0.1 port={server.port}", "[pgbouncer]"]
        lines += [f"pool_mode = {mode}", *(f"{key} = {value}" for key, value in settings.items())]
        (folder / "ini").write_text("\n".join(lines) + "\n")
        # It refuses to run as root.
        user = ["--user=nobody"] if os.geteuid() == 0 else []
        with (
            (folder / "log").open("w") as log,
            subprocess.Popen([program, *user, folder / "ini"], stderr=log) as process,
        ):
            try:
                url = server.url.replace(f":{server.port}/", f":{port}/")
                deadline = time.monotonic() + START_S
                while not _answers(url):
                    if process.poll() is not None or time.monotonic() > deadline:
                        raise RuntimeError((folder / "log").read_text())
                    time.sleep(0.02)
                yield url
            finally:
                process.kill()


def _answers(url: str) -> bool:
    try:
        psycopg.connect(url).close()
    except psycopg.OperationalError:
        return False
    return True
