"""A shell command as a handler."""

import asyncio
import os
import signal
import tempfile
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from soma import limits
from soma.memory.artifacts import MAX_ARTIFACT
from soma.refusal import Refusal
from soma.wire import jsontext
from soma_client.run_folder import OUTER_STEP, RunFolder
from soma_client.worker import llm
from soma_client.worker.calling import on_thread
from soma_client.worker.job import Fail, Job, Signalled, Suspended
from soma_client.worker.places import keeping_place
from soma_client.worker.processes import Exit, ProcessTree

# The time between asking a command to end and killing it.
GRACE_S = 5.0
# The time allowed for reading the last of the output, once every process has ended.
DRAIN_S = 2.0
# How much of stdout and stderr together goes into the reason for a failure.
TAIL_BYTES = 4000
# SIGHUP, SIGINT, SIGKILL and SIGTERM, of which Windows names only two.
ENDING_SIGNALS = (1, signal.SIGINT, 9, signal.SIGTERM)
# The limit on `SOMA_DROPPED`, which is within what every system allows for one variable.
DROPPED_CHARACTERS = 30_000
CHUNK = 1 << 16
# This variable is hidden from commands, since whoever can open the store is the operator.
DATABASE = "SOMA_DATABASE"


async def claim_environment(job: Job[Any], run: RunFolder) -> dict[str, str]:
    """Returns this process's environment, changed so that `soma` commands act under the claim."""
    # All but the first are an outer claim's.
    hidden = (DATABASE, "SOMA_ENVELOPE_FILE", "SOMA_DROPPED", OUTER_STEP)
    env = {
        **{name: value for name, value in os.environ.items() if name not in hidden},
        **await job.credentials(),
        **run.prepare(job.claim),
        "SOMA_ENVELOPE_ID": job.id,
        "SOMA_LEASE": job.claim.lease.token,
        "SOMA_ATTEMPT": str(job.claim.lease.attempt),
    }
    if job.claim.traceparent:
        env["TRACEPARENT"] = job.claim.traceparent
        env["TRACESTATE"] = job.claim.tracestate or ""
    return env


@dataclass(frozen=True)
class Command:
    """Runs `line` in the shell, with the context on its standard input.

    Its output is the result: `{"text": ...}`, or with `json` the value that it spells. With
    `gateway`, its model calls go through the hub. `providers` chooses among those of one API.
    """

    line: str
    json: bool = False
    gateway: bool = True
    providers: tuple[str, ...] = ()

    async def __call__(self, job: Job[Any]) -> Any:
        dropped = [f"{each.source}: {each.reason}" for each in job.claim.context.dropped]
        with tempfile.TemporaryDirectory(prefix="soma-", ignore_cleanup_errors=True) as folder:
            context, envelope = Path(folder, "context.txt"), Path(folder, "envelope.json")
            context.write_bytes(f"{job.text}\n".encode())
            envelope.write_bytes(job.envelope.to_json().encode())
            run = RunFolder(Path(folder))
            env = await claim_environment(job, run)
            if self.gateway:
                env = llm.through_gateway(env, job.llm, self.providers)
            env["SOMA_ENVELOPE_FILE"] = str(envelope)
            env["SOMA_DROPPED"] = "\n".join(dropped).replace("\0", "")[:DROPPED_CHARACTERS]
            with context.open("rb") as stdin, tempfile.TemporaryFile() as output:
                tree = ProcessTree(self.line, stdin, env, folder, GRACE_S)
                try:
                    async with keeping_place(job, run, tree.paused):
                        await _run(tree, output, job, env["SOMA_TOKEN"])
                except Fail:
                    if not run.is_suspended:
                        raise
                if run.is_suspended:
                    raise Suspended
                if output.tell() <= limits.MAX_BODY:
                    output.seek(0)
                    return self._value(output.read())
                output.flush()
                # Large output stays on disk until it is stored as an artifact.
                return os.fdopen(os.dup(output.fileno()), "rb")

    def _value(self, output: bytes) -> Any:
        try:
            if self.json:
                return jsontext.parse(jsontext.decode(output, "its output"), "its output")
            return {"text": output.decode().removesuffix("\n").removesuffix("\r")}
        except UnicodeDecodeError:
            return output
        except Refusal as refusal:
            raise Fail(refusal.reason, final=True) from None


async def _run(tree: ProcessTree, output: IO[bytes], job: Job[Any], token: str) -> None:
    printed, errors = bytearray(), bytearray()
    exited = on_thread(tree.wait)
    copied = on_thread(lambda: _read(tree.stdout, printed, output))
    drained = on_thread(lambda: _read(tree.stderr, errors))
    try:
        ends: list[asyncio.Future[Any]] = [exited, copied]
        await asyncio.wait(ends, return_when=asyncio.FIRST_COMPLETED)
        if copied.done():
            copied.result()
        await asyncio.wait([exited])
    finally:
        tree.stop()
        try:
            await asyncio.wait([exited])
        finally:
            tree.kill()
        job.cpu_seconds += exited.result().cpu_seconds
        await asyncio.wait([copied, drained], timeout=DRAIN_S)
        job.last_output = _tail(bytes(printed), bytes(errors), token)
    if copied.done():
        copied.result()
    if exited.result().status:
        raise _failure(exited.result())
    if not copied.done():
        raise Fail("the command left a process behind that still holds its output open")


def _failure(ended: Exit) -> Fail:
    status = ended.status
    how = f"exited with {status}" if status > 0 else f"was ended by signal {-status}"
    # A shell reports a child's signal as 128 plus its number.
    signalled = -status in ENDING_SIGNALS or status - 128 in ENDING_SIGNALS
    return (Signalled if signalled else Fail)(f"the command {how}", interrupted=ended.shut_down)


def _tail(printed: bytes, errors: bytes, token: str) -> str:
    """Returns the end of both streams. Each gets half the room, plus what the other leaves."""
    if token:  # The sender reads the reason, and `set -x` may print the token.
        hidden = (each.replace(token.encode(), b"[SOMA_TOKEN]") for each in (printed, errors))
        printed, errors = hidden
    printed, errors = printed.strip(), errors.strip()
    errors = errors[-max(TAIL_BYTES // 2, TAIL_BYTES - len(printed)) :]
    printed = printed[max(0, len(printed) + len(errors) - TAIL_BYTES) :]
    return b"\n".join(filter(None, (printed, errors))).decode(errors="replace")


def _read(pipe: IO[bytes], end: bytearray, copy: IO[bytes] | None = None) -> None:
    """Reads a pipe to its end, writing it to any `copy`, and keeping its last bytes in `end`.

    `end` holds more than is reported, so that a token which spans the cut can still be hidden.
    """
    with pipe, suppress(ValueError):  # the attempt is over, and its file closed
        while chunk := os.read(pipe.fileno(), CHUNK):
            end[:] = (end + chunk)[-2 * TAIL_BYTES :]
            if copy is None:
                continue
            if copy.tell() + len(chunk) > MAX_ARTIFACT:
                raise Fail(f"its output is over the limit of {MAX_ARTIFACT:,} bytes", final=True)
            copy.write(chunk)
