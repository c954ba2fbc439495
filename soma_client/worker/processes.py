"""A command and all that it starts, as each system lets one watch and end them."""

import os
import signal
import subprocess
import sys
from contextlib import suppress
from typing import IO

if sys.platform == "win32":

    class ProcessGroup:
        def __init__(self, command: str, stdin: IO[bytes], env: dict[str, str]) -> None:
            self.leader = subprocess.Popen(
                command,
                shell=True,
                stdin=stdin,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                env=env,
                creationflags=subprocess.CREATE_NEW_PROCESS_GROUP,
            )

        def wait(self) -> tuple[int, float]:
            return self.leader.wait(), 0.0

        def terminate(self) -> None:
            with suppress(OSError):
                os.kill(self.leader.pid, signal.CTRL_BREAK_EVENT)

        def kill(self) -> None:
            if self.leader.poll() is None:
                end = ["taskkill", "/F", "/T", "/PID", str(self.leader.pid)]
                subprocess.run(end, capture_output=True)

        def is_alive(self) -> bool:
            return self.leader.poll() is None

else:

    class ProcessGroup:
        def __init__(self, command: str, stdin: IO[bytes], env: dict[str, str]) -> None:
            # Ends the group if the worker dies, which closes this pipe, so that a command never
            # runs on beside the next attempt. It starts first, to leave no moment unguarded.
            self._guard = subprocess.Popen(
                'read group || exit; read _; kill -s KILL -- "-$group"',
                shell=True,
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                start_new_session=True,
            )
            assert self._guard.stdin is not None
            # The command waits at this gate until the guard knows its group.
            gate, opener = os.pipe()
            gated = f'read _ </dev/fd/{gate} && exec /bin/sh -c "$0"'
            try:
                self.leader = subprocess.Popen(
                    ["/bin/sh", "-c", gated, command],
                    stdin=stdin,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.PIPE,
                    env=env,
                    start_new_session=True,
                    pass_fds=[gate],
                )
                self._guard.stdin.write(b"%d\n" % self.leader.pid)
                os.write(opener, b"\n")
            except BaseException:
                self._guard.communicate()
                raise
            finally:
                os.close(gate)
                os.close(opener)

        def wait(self) -> tuple[int, float]:
            """The leader's exit status, and the CPU seconds of it and all that it waited for."""
            _, status, used = os.wait4(self.leader.pid, 0)
            self.leader.returncode = os.waitstatus_to_exitcode(status)
            return self.leader.returncode, used.ru_utime + used.ru_stime

        def terminate(self) -> None:
            self._signal(signal.SIGTERM)

        def kill(self) -> None:
            self._signal(signal.SIGKILL)
            self._guard.kill()
            self._guard.communicate()

        def is_alive(self) -> bool:
            return self._signal(0)

        def _signal(self, number: int) -> bool:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self.leader.pid, number)
                return True
            return False
