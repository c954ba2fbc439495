"""A shell command as a handler."""

import asyncio
import os
import tempfile
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from soma import jsontext, limits
from soma.artifacts import MAX_ARTIFACT
from soma.refusal import Refusal
from soma_client.worker.calling import on_thread
from soma_client.worker.job import Fail, Job
from soma_client.worker.processes import ProcessGroup

# Between the request to end and the kill.
GRACE_S = 5.0
# For a process that left the group to let go of the output.
DRAIN_S = 2.0
ERROR_BYTES = 4000
# Within what every system allows one variable.
DROPPED_CHARACTERS = 30_000
CHUNK = 1 << 16
# Whoever can open the store is the operator.
DATABASE = "SOMA_DATABASE"


@dataclass(frozen=True)
class Command:
    """Runs `line` in the shell, with the context on its standard input.

    Its output is the result: `{"text": ...}`, or with `json` the value that it spells.
    """

    line: str
    json: bool = False

    async def __call__(self, job: Job[Any]) -> Any:
        dropped = [f"{each.source}: {each.reason}" for each in job.claim.context.dropped]
        with tempfile.TemporaryDirectory(prefix="soma-", ignore_cleanup_errors=True) as folder:
            context, envelope = Path(folder, "context.txt"), Path(folder, "envelope.json")
            context.write_bytes(f"{job.text}\n".encode())
            envelope.write_bytes(job.envelope.to_json().encode())
            env = {
                **{name: value for name, value in os.environ.items() if name != DATABASE},
                **await job.credentials(),
                "SOMA_ENVELOPE_ID": job.id,
                "SOMA_ENVELOPE_FILE": str(envelope),
                "SOMA_LEASE": job.claim.lease.token,
                "SOMA_DROPPED": "\n".join(dropped).replace("\0", "")[:DROPPED_CHARACTERS],
                "SOMA_ATTEMPT": str(job.claim.lease.attempt),
            }
            if job.claim.traceparent:
                env["TRACEPARENT"] = job.claim.traceparent
                env["TRACESTATE"] = job.claim.tracestate or ""
            with context.open("rb") as stdin, tempfile.TemporaryFile() as output:
                await _run(ProcessGroup(self.line, stdin, env), output, job)
                if output.tell() <= limits.MAX_BODY:
                    output.seek(0)
                    return self._value(output.read())
                output.flush()
                return os.fdopen(os.dup(output.fileno()), "rb")  # on disk until it is an artifact

    def _value(self, output: bytes) -> Any:
        try:
            if self.json:
                return jsontext.parse(jsontext.decode(output, "its output"), "its output")
            return {"text": output.decode().removesuffix("\n").removesuffix("\r")}
        except UnicodeDecodeError:
            return output
        except Refusal as refusal:
            raise Fail(refusal.reason) from None


async def _run(group: ProcessGroup, output: IO[bytes], job: Job[Any]) -> None:
    stdout, stderr = group.leader.stdout, group.leader.stderr
    assert stdout is not None and stderr is not None
    errors = bytearray()
    exited = on_thread(group.wait)
    copied = on_thread(lambda: _copy(stdout, output))
    drained = on_thread(lambda: _keep_end(stderr, errors))
    try:
        ends: list[asyncio.Future[Any]] = [exited, copied]
        await asyncio.wait(ends, return_when=asyncio.FIRST_COMPLETED)
        if copied.done():
            copied.result()
        status, _ = await asyncio.shield(exited)
    finally:
        try:
            await _end(group, exited, [copied, drained])
        finally:
            group.kill()
        job.cpu_seconds += (await exited)[1]
        await asyncio.wait([copied, drained], timeout=DRAIN_S)
    if copied.done():
        copied.result()
    if status:
        how = f"exited with {status}" if status > 0 else f"was ended by signal {-status}"
        raise Fail(f"the command {how}: {errors.decode(errors='replace').strip()}".rstrip(": "))
    if not copied.done():
        raise Fail("the command left a process behind that still holds its output open")


async def _end(
    group: ProcessGroup, exited: asyncio.Future[Any], readers: list[asyncio.Future[None]]
) -> None:
    """Asks what still runs to end, and gives it a moment."""
    if exited.done():  # what it left behind may be finishing its output, as `tee` does
        await asyncio.wait(readers, timeout=DRAIN_S / 4)
    if group.is_alive():
        group.terminate()
        # The pipes close when the last process has gone. A zombie still counts as alive.
        await asyncio.wait([exited, *readers], timeout=GRACE_S)


def _copy(pipe: IO[bytes], output: IO[bytes]) -> None:
    with pipe, suppress(ValueError):  # the attempt is over, and its file closed
        while chunk := os.read(pipe.fileno(), CHUNK):
            if output.tell() + len(chunk) > MAX_ARTIFACT:
                raise Fail(f"its output is over the limit of {MAX_ARTIFACT:,} bytes", final=True)
            output.write(chunk)


def _keep_end(pipe: IO[bytes], end: bytearray) -> None:
    with pipe:
        while chunk := os.read(pipe.fileno(), CHUNK):
            end[:] = (end + chunk)[-ERROR_BYTES:]
