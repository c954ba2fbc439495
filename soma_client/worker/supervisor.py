"""Runs a worker's commands, and ends all that they start, even if the worker is killed.

This file is run as a program, once for each worker. It forks a supervisor for each command, which
is much quicker than starting Python again. On Linux a supervisor adopts every orphan below it, so
no descendant escapes by leaving its group or its session, or by forking twice.

A supervisor receives a request on its control connection, then perhaps `PAUSE`, `RESUME`, `STOP`
and `KILL`. When no descendant is left, it sends the members of `processes.Exit`, or the error that
prevented the start.
"""

import ctypes
import fcntl
import math
import os
import resource
import shutil
import signal
import socket
import subprocess
import sys
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from typing import Any

import psutil

STOP, KILL = "stop", "kill"
PAUSE, RESUME = signal.SIGSTOP, signal.SIGCONT
# How long the processes that a command left behind, such as `tee`, have to finish their output.
LINGER_S = 0.5
# A process that is another user's, or is stuck in the kernel, is given up after this long.
KILLING_S = 5.0
POLL_S = 0.05
PR_SET_CHILD_SUBREAPER = 36
SHUTDOWN_SIGNALS = (signal.SIGTERM, signal.SIGINT, signal.SIGHUP)
LIBC = ctypes.CDLL(None)


class Supervisor:
    def __init__(self, control: Connection) -> None:
        self._control = control
        self._request: dict[str, Any] = control.recv()
        self._order = ""
        self._worker_died = False
        self._shut_down = False
        self._status: int | None = None
        self._group: int | None = None
        self._seen: set[psutil.Process] = set()
        self._wakeups, waker = os.pipe()
        os.set_blocking(waker, False)
        signal.set_wakeup_fd(waker, warn_on_full_buffer=False)
        signal.signal(signal.SIGCHLD, lambda *_: None)
        for number in SHUTDOWN_SIGNALS:
            signal.signal(number, self._note_shutdown)

    def _note_shutdown(self, *_: object) -> None:
        """Notes a shutdown. Only a signal to all of a service's processes reaches a supervisor."""
        self._shut_down = True

    def run(self, streams: list[int]) -> None:
        try:
            self._start(streams)
        except (OSError, ValueError) as error:
            self._control.send(error)
            return
        self._wait(lambda: self._status is not None or bool(self._order), math.inf)
        self._wait(lambda: bool(self._order), LINGER_S)
        if self._reap() and self._order != KILL:
            self._signal(signal.SIGTERM)
            self._signal(RESUME)  # A paused process could not act on that.
            self._wait(lambda: self._order == KILL, self._request["grace_s"])
        give_up_at = time.monotonic() + KILLING_S
        while self._reap() and time.monotonic() < give_up_at:
            self._signal(signal.SIGKILL)
            self._wait(lambda: False, POLL_S)
        used = resource.getrusage(resource.RUSAGE_CHILDREN)
        status = -signal.SIGKILL.value if self._status is None else self._status
        try:
            self._control.send((status, used.ru_utime + used.ru_stime, self._shut_down))
        except OSError:  # the worker has died, and cannot remove the envelope's private files
            shutil.rmtree(self._request["folder"], ignore_errors=True)

    def _start(self, streams: list[int]) -> None:
        # The other end stays open until this process ends.
        lifeline, _ = os.pipe()
        if sys.platform == "linux":
            LIBC.prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
        self._shell = subprocess.Popen(
            ["/bin/sh", "-c", self._request["line"]],
            stdin=streams[0],
            stdout=streams[1],
            stderr=streams[2],
            env=self._request["env"],
            cwd=self._request["cwd"],
            start_new_session=True,
            pass_fds=[lifeline],
        )
        self._group = self._shell.pid
        if sys.platform == "linux":
            # If the supervisor is killed too, the pipe closes, and the kernel kills the group.
            fcntl.fcntl(lifeline, fcntl.F_SETOWN, -self._group)
            fcntl.fcntl(lifeline, fcntl.F_SETSIG, signal.SIGKILL)
            fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)
        for descriptor in (lifeline, *streams):
            os.close(descriptor)

    def _wait(self, is_over: Callable[[], bool], seconds: float) -> None:
        """Waits up to `seconds` for `is_over`, or until no descendant is left."""
        until = time.monotonic() + seconds
        while self._reap() and not is_over() and time.monotonic() < until:
            watched: list[Any] = [self._wakeups] + [self._control] * (not self._worker_died)
            # Where orphans are not adopted, no signal announces their end.
            ready = wait(watched, None if seconds == math.inf else POLL_S)
            if self._wakeups in ready:
                os.read(self._wakeups, 4096)
            if self._control in ready:
                try:
                    order = self._control.recv()
                except (EOFError, OSError):
                    order, self._worker_died = KILL, True
                if order in (PAUSE, RESUME):
                    self._signal(order)
                else:
                    self._order = order

    def _reap(self) -> bool:
        """Collects the children that have ended. Returns whether any descendant is left."""
        with suppress(ChildProcessError):
            while (ended := os.waitpid(-1, os.WNOHANG))[0]:
                if ended[0] == self._shell.pid and self._status is None:
                    self._status = os.waitstatus_to_exitcode(ended[1])
            self._signal_group(0)
            return True
        return self._signal_group(0) or any(process.is_running() for process in self._seen)

    def _signal_group(self, number: int) -> bool:
        try:
            if self._group:
                os.killpg(self._group, number)
        except (ProcessLookupError, PermissionError):
            self._group = None  # The group's id may now be reused by another.
        return self._group is not None

    def _signal(self, number: int) -> None:
        self._seen.update(psutil.Process().children(recursive=True))
        self._signal_group(number)
        for process in self._seen:
            with suppress(psutil.Error, OSError):
                if os.getpgid(process.pid) != self._group:
                    process.send_signal(number)


def serve(requests: socket.socket) -> None:
    """Forks a supervisor for each request, which has a control connection and three streams."""
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    for number in SHUTDOWN_SIGNALS:
        signal.signal(number, signal.SIG_IGN)
    while descriptors := socket.recv_fds(requests, 1, 4)[1]:
        if os.fork() == 0:
            try:
                requests.close()
                Supervisor(Connection(descriptors[0])).run(descriptors[1:])
            except EOFError:
                pass  # the worker died before it said what to run
            except Exception:
                traceback.print_exc()
            finally:
                os._exit(0)
        for descriptor in descriptors:
            os.close(descriptor)


if __name__ == "__main__":
    serve(socket.socket(fileno=int(sys.argv[1])))
