"""Runs a command on the user's terminal, as a shell would."""

import asyncio
import os
import signal
import subprocess
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import psutil

from soma_client.worker.calling import on_thread
from soma_client.worker.command import GRACE_S

# A terminal sends the first two to the command itself.
_TYPED = ("SIGINT", "SIGQUIT")
_PASSED_ON = (*_TYPED, "SIGTERM", "SIGHUP", "SIGUSR1", "SIGUSR2")


class Foreground:
    """A command that shares this process's streams, terminal and process group.

    `before_pause` is called on Ctrl-Z, before this process stops along with the command.
    """

    def __init__(
        self, argv: Sequence[str], env: Mapping[str, str], before_pause: Callable[[], None]
    ) -> None:
        self._argv, self._env, self._before_pause = argv, env, before_pause
        # The signals that came while the command was starting.
        self._early: list[int] | None = []

    async def run(self) -> int:
        """Returns the exit status, or the negated signal. If cancelled, it ends the command."""
        with self._handling_signals():
            # Descriptors that the shell opened for the command, as for `<(…)`, stay open.
            self._process = subprocess.Popen(self._argv, env=self._env, close_fds=False)
            early, self._early = self._early, None
            for number in early or ():
                self._process.send_signal(number)
            exited = on_thread(self._process.wait)
            try:
                return await asyncio.shield(exited)
            except asyncio.CancelledError:
                await self._end(exited)
                raise

    async def _end(self, exited: asyncio.Future[int]) -> None:
        family: list[psutil.Process] = []
        with suppress(psutil.Error):
            family = psutil.Process(self._process.pid).children(recursive=True)
        self._process.terminate()
        _each(family, psutil.Process.terminate)
        await asyncio.wait([exited], timeout=GRACE_S)
        self._process.kill()
        _each(family, psutil.Process.kill)
        await exited

    @contextmanager
    def _handling_signals(self) -> Iterator[None]:
        handlers = dict.fromkeys(_PASSED_ON, self._pass_on) | {"SIGTSTP": self._pause}
        with ExitStack() as stack:
            for name, handler in handlers.items():
                number = getattr(signal, name, None)
                # One that was ignored, as under nohup, stays so.
                if number and signal.getsignal(number) is not signal.SIG_IGN:
                    stack.callback(signal.signal, number, signal.signal(number, handler))
            yield

    def _pass_on(self, number: int, _: object) -> None:
        if self._early is not None:
            self._early.append(number)
        # Many programs take a second Ctrl-C as an order to quit at once.
        elif not (signal.Signals(number).name in _TYPED and _has_terminal()):
            self._process.send_signal(number)

    def _pause(self, number: int, _: object) -> None:
        self._before_pause()
        handler = signal.signal(number, signal.SIG_DFL)
        signal.raise_signal(number)
        signal.signal(number, handler)


def _each(processes: list[psutil.Process], act: Callable[[psutil.Process], None]) -> None:
    for process in processes:
        with suppress(psutil.Error):
            act(process)


def _has_terminal() -> bool:
    """Returns whether this process is in the group to which a terminal sends Ctrl-C."""
    if sys.platform == "win32":
        return True
    with suppress(OSError), Path(os.ctermid()).open("rb", buffering=0) as terminal:
        return os.tcgetpgrp(terminal.fileno()) == os.getpgrp()
    return False
