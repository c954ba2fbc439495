"""Watches and ends a command and all the processes that it starts, on each operating system."""

import atexit
import os
import signal
import socket
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from multiprocessing import Pipe
from pathlib import Path
from typing import IO, NamedTuple


class Exit(NamedTuple):
    # The exit status, or the negated number of the signal that ended the command.
    status: int
    cpu_seconds: float = 0.0
    # Whether all of the worker's processes were asked to end while the command ran.
    shut_down: bool = False


if sys.platform == "win32":

    class ProcessTree:
        def __init__(
            self, line: str, stdin: IO[bytes], env: dict[str, str], folder: str, grace_s: float
        ) -> None:
            self._shell = subprocess.Popen(
                line,
                shell=True,
                stdin=stdin,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                env=env,
                creationflags=subprocess.CREATE_NEW_PROCESS_GROUP,
            )
            assert self._shell.stdout and self._shell.stderr
            self.stdout, self.stderr = self._shell.stdout, self._shell.stderr
            self._killer = threading.Timer(grace_s, self.kill)

        def wait(self) -> Exit:
            return Exit(self._shell.wait())

        def paused(self) -> AbstractContextManager[None]:
            return nullcontext()

        def stop(self) -> None:
            if self._shell.poll() is None:
                with suppress(OSError):
                    os.kill(self._shell.pid, signal.CTRL_BREAK_EVENT)
                self._killer.start()

        def kill(self) -> None:
            self._killer.cancel()
            if self._shell.poll() is None:
                end = ["taskkill", "/F", "/T", "/PID", str(self._shell.pid)]
                subprocess.run(end, capture_output=True)

else:
    from soma_client.worker import supervisor

    class _ForkServer:
        """The process that forks supervisors. It starts on first use, and ends with this one."""

        def __init__(self) -> None:
            self._lock = threading.Lock()
            self._running: tuple[subprocess.Popen[bytes], socket.socket] | None = None
            atexit.register(self._close)

        def request(self, descriptors: list[int]) -> None:
            with self._lock:
                if not self._running or self._running[0].poll() is not None:
                    self._close()
                    self._running = self._start()
                socket.send_fds(self._running[1], [b"."], descriptors)

        def _start(self) -> tuple[subprocess.Popen[bytes], socket.socket]:
            ours, theirs = socket.socketpair()
            with theirs:
                process = subprocess.Popen(
                    [sys.executable, "-P", supervisor.__file__, str(theirs.fileno())],
                    stdin=subprocess.DEVNULL,
                    stdout=subprocess.DEVNULL,
                    pass_fds=[theirs.fileno()],
                    start_new_session=True,
                )
            return process, ours

        def _close(self) -> None:
            if self._running:
                process, requests = self._running
                requests.close()
                process.kill()
                process.wait()

    _FORK_SERVER = _ForkServer()

    class ProcessTree:
        """A supervised command. If the worker dies, it is killed and `folder` is removed."""

        def __init__(
            self, line: str, stdin: IO[bytes], env: dict[str, str], folder: str, grace_s: float
        ) -> None:
            self._control, theirs = Pipe()
            self._closing = threading.Lock()
            self.stdout, stdout = _pipe()
            self.stderr, stderr = _pipe()
            with theirs, stdout, stderr:
                _FORK_SERVER.request([each.fileno() for each in (theirs, stdin, stdout, stderr)])
            cwd = None
            with suppress(FileNotFoundError):  # The working directory may have been removed.
                cwd = str(Path.cwd())
            self._send({"line": line, "env": env, "cwd": cwd, "folder": folder, "grace_s": grace_s})

        def wait(self) -> Exit:
            """Returns when the command and all its descendants have ended."""
            try:
                report = self._control.recv()
            except (EOFError, OSError):  # its supervisor was killed
                return Exit(-signal.SIGKILL)
            finally:
                with self._closing:
                    self._control.close()
            if isinstance(report, Exception):
                raise report
            return Exit(*report)

        @contextmanager
        def paused(self) -> Iterator[None]:
            self._send(supervisor.PAUSE)
            try:
                yield
            finally:
                self._send(supervisor.RESUME)

        def stop(self) -> None:
            """Asks every process to end, and kills those that are left after `grace_s`."""
            self._send(supervisor.STOP)

        def kill(self) -> None:
            self._send(supervisor.KILL)

        def _send(self, message: object) -> None:
            # If the supervisor has ended, `wait` reports it.
            with self._closing, suppress(OSError):
                self._control.send(message)

    def _pipe() -> tuple[IO[bytes], IO[bytes]]:
        reader, writer = os.pipe()
        return os.fdopen(reader, "rb", 0), os.fdopen(writer, "wb", 0)
