"""One envelope's task at an A2A agent, with its questions and files."""

import asyncio
import hashlib
import time
from base64 import b64decode, b64encode
from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing, suppress
from typing import Any, cast

from a2a import types as a2a
from a2a.client import Client
from a2a.client.errors import A2AClientError
from a2a.helpers import get_message_text
from a2a.utils.constants import INTERRUPTED_TASK_STATES, TERMINAL_TASK_STATES
from a2a.utils.errors import A2AError, TaskNotFoundError

from soma import limits
from soma.envelope import new_id
from soma.memory.files import File, files_in, refs_of
from soma.refusal import Code, Refusal
from soma.wire.a2a import origin
from soma.work.lifecycle import CLOSED
from soma_client.worker import Decline, Fail, Job
from soma_client.worker.retries import retry_transient
from soma_server.transports.a2a import parts
from soma_server.transports.a2a.cards import OPTIONS, PARTIAL

# The metadata key for the claimed envelope. It is not `soma.envelope`, which would ask another
# hub's bridge to send that same envelope.
CLAIMED = "soma.claimed"
CALL_S = 30.0
CANCEL_S = 5.0
FIRST_POLL_S = 0.05
LAST_POLL_S = 2.0
# How long an agent that has the task may be out of reach.
OUTAGE_S = 60.0
# The most bytes of files that go in one message, and that a result also spells in base64.
SENT_BYTES = 32 << 20
SPELT_BYTES = 512 << 10
_STATE = a2a.TaskState
_SETTLED = TERMINAL_TASK_STATES | INTERRUPTED_TASK_STATES


class RemoteTask:
    def __init__(self, client: Client, card: a2a.AgentCard, job: Job[Any]) -> None:
        self._client = client
        self._job = job
        modes = {*card.default_input_modes}.union(*(skill.input_modes for skill in card.skills))
        self._takes_files = not (modes and modes <= {"text", "text/plain", parts.JSON})
        self._task = a2a.Task()
        # The status that was last answered. The agent may still show it for a moment.
        self._answered: a2a.TaskStatus | None = None
        # Whether a later run is to carry on with the task, which must then not be cancelled.
        self._kept = False
        self._sending: asyncio.Task[a2a.Message | None] | None = None
        # Set once the task has an id, or never will.
        self._named = asyncio.Event()

    async def do(self) -> Any:
        try:
            message = None if await self._resume() else await self._first_message()
            while True:
                if message and (answer := await self._deliver(message)):
                    return await self._result(answer.parts)
                await self._poll()
                if self._task.status.state != _STATE.TASK_STATE_INPUT_REQUIRED:
                    return await self._outcome()
                message = await self._relay_question()
        finally:
            await self._leave()

    async def _resume(self) -> bool:
        """Finds the task that asked a question in an earlier run, unless that has failed since."""
        job = self._job
        if not job.claim.resumed:
            return False
        steps = await retry_transient(lambda: job.hub.steps(job.id))
        ids = [id for key, id in steps.items() if key.startswith("a2a task ")]
        with suppress(TaskNotFoundError):
            for id in ids[-1:]:
                async with asyncio.timeout(CALL_S):
                    task = await self._client.get_task(a2a.GetTaskRequest(id=id))
                if task.status.state not in (_STATE.TASK_STATE_FAILED, _STATE.TASK_STATE_CANCELED):
                    self._task = task
        return bool(self._task.id)

    async def _first_message(self) -> a2a.Message:
        envelope = self._job.envelope
        message = a2a.Message(message_id=new_id(), role=a2a.Role.ROLE_USER)
        message.parts.add(text=self._job.text)
        if envelope.input is not None:
            message.parts.append(parts.json_part(envelope.input))
        if self._takes_files:
            files = origin(envelope).files
            unnamed = [ref for ref in envelope.cold_refs if ref not in refs_of(files)]
            files += [{"artifact": ref} for ref in dict.fromkeys(unnamed)]
            message.parts.extend(await self._parts_of(files))
        message.metadata[CLAIMED] = envelope.to_json()
        return message

    async def _parts_of(self, files: list[File]) -> list[a2a.Part]:
        made, room = [], SENT_BYTES
        for file in files:
            part = parts.named(file)
            if "base64" in file:
                part.raw = b64decode(file["base64"])
            elif "artifact" not in file:
                part.url = file["url"]
            elif (data := await self._read(file["artifact"], room)) is None:
                continue  # The context has left it out too.
            else:
                part.raw, room = data, room - len(data)
            made.append(part)
        return made

    async def _read(self, ref: str, room: int) -> bytes | None:
        data = bytearray()
        try:
            async for piece in self._job.hub.stream_artifact(ref):
                data += piece
                if len(data) > room:
                    raise Fail(f"its files are over {SENT_BYTES >> 20} MiB for A2A", final=True)
        except Refusal as refusal:
            if refusal.code is not Code.NOT_FOUND:
                raise
            return None
        return bytes(data)

    async def _relay_question(self) -> a2a.Message:
        """Asks the agent's question on the hub, and returns the answer as a message."""
        job, task = self._job, self._task
        asked = task.status.message
        whole = task.id.encode() + task.status.SerializeToString(deterministic=True)
        key = hashlib.sha256(whole).hexdigest()[:32]
        await job.step(f"a2a task {hashlib.sha256(task.id.encode()).hexdigest()}", str, task.id)
        text = get_message_text(asked).strip() or "The A2A agent needs more input."
        offered = asked.metadata.fields[OPTIONS].list_value.values
        try:
            options = [option.string_value for option in offered]
            answer = await job.ask(text[: limits.MAX_QUESTION], options=options, key=key)
        except asyncio.CancelledError:
            self._kept = True
            with suppress(Refusal, OSError):
                async with asyncio.timeout(CANCEL_S):
                    self._kept = (await job.hub.get(job.id)).envelope.status not in CLOSED
            raise
        said = [parts.part_of(answer)]
        if files := files_in(answer):
            said = [*parts.apart_from_files(answer), *await self._parts_of(files)]
        self._answered = a2a.TaskStatus()
        self._answered.CopyFrom(task.status)
        about: dict[str, Any] = {"task_id": task.id, "context_id": task.context_id}
        return a2a.Message(message_id=key, role=a2a.Role.ROLE_USER, parts=said, **about)

    async def _deliver(self, message: a2a.Message) -> a2a.Message | None:
        self._sending = asyncio.create_task(self._send(message))
        self._sending.add_done_callback(lambda _: self._named.set())
        return await asyncio.shield(self._sending)

    async def _send(self, message: a2a.Message) -> a2a.Message | None:
        """Sends the message, and applies the task's streamed updates. Returns any direct answer."""
        events = self._client.send_message(a2a.SendMessageRequest(message=message))
        heard = False
        try:
            async with aclosing(cast(AsyncGenerator[a2a.StreamResponse], events)) as stream:
                async for event in stream:
                    if event.HasField("message"):
                        return event.message
                    _apply(self._task, event)
                    self._named.set()
                    heard = True
                    if self._is_settled:
                        break
        except A2AError:
            if not heard:
                raise
        return None

    @property
    def _is_settled(self) -> bool:
        return self._task.status.state in _SETTLED and self._task.status != self._answered

    async def _poll(self) -> None:
        if not self._task.id:
            raise Fail("the A2A agent answered with neither a task nor a message")
        pause, heard_at = FIRST_POLL_S, time.monotonic()
        while not self._is_settled:
            await asyncio.sleep(pause)
            pause = min(2 * pause, LAST_POLL_S)
            try:
                async with asyncio.timeout(CALL_S):
                    self._task = await self._client.get_task(a2a.GetTaskRequest(id=self._task.id))
                heard_at = time.monotonic()
            except (A2AClientError, TimeoutError):
                if time.monotonic() - heard_at > OUTAGE_S:
                    raise

    async def _leave(self) -> None:
        with suppress(A2AError, TimeoutError):
            async with asyncio.timeout(CANCEL_S):
                if self._sending:
                    await self._named.wait()  # An early cancellation must reach the task too.
                is_open = self._task.id and self._task.status.state not in TERMINAL_TASK_STATES
                if is_open and not self._kept:
                    await self._client.cancel_task(a2a.CancelTaskRequest(id=self._task.id))
        if self._sending:
            self._sending.cancel()
            await asyncio.gather(self._sending, return_exceptions=True)

    async def _outcome(self) -> Any:
        task = self._task
        state, said = task.status.state, get_message_text(task.status.message)
        if state == _STATE.TASK_STATE_COMPLETED:
            # Another hub marks its partial output, which its result replaces.
            final = [each for each in task.artifacts if PARTIAL not in each.metadata.fields]
            groups = [each.parts for each in final or task.artifacts]
            return await self._result(*groups or [task.status.message.parts])
        name = _STATE.Name(state).removeprefix("TASK_STATE_").lower()
        reason = f"the A2A agent's task is {name}: {said or 'it gave no reason'}"
        if state == _STATE.TASK_STATE_REJECTED:
            raise Decline(reason)
        # The worker has no credentials to give, and another attempt would have none either.
        raise Fail(reason, final=state in INTERRUPTED_TASK_STATES)

    async def _result(self, *groups: Sequence[a2a.Part]) -> Any:
        """Returns a single JSON part's value, or else an object of `text`, `data` and `files`."""
        every = [part for group in groups for part in group]
        try:
            data = [parts.value_of(part, exact=False) for part in every if parts.is_json(part)]
        except (Refusal, ValueError) as error:  # The work is done, and must not be asked for again.
            raise Fail(f"the A2A agent's result cannot be stored: {error}", final=True) from None
        if len(every) == len(data) == 1:
            return data[0]
        # The parts of one artifact are often the pieces of a streamed text.
        texts = ["".join(p.text for p in group if not parts.is_json(p)) for group in groups]
        spelt = sum(len(part.raw) for part in every) <= SPELT_BYTES
        files = [await self._stored(part, spelt) for part in every if parts.is_file(part)]
        return parts.joined("\n".join(filter(None, texts)), data, files)

    async def _stored(self, part: a2a.Part, spelt: bool) -> File:
        file = parts.described(part)
        if part.HasField("raw"):
            file["artifact"] = await retry_transient(lambda: self._job.hub.put_artifact(part.raw))
            if spelt:
                file["base64"] = b64encode(part.raw).decode()
        return file


def _apply(task: a2a.Task, event: a2a.StreamResponse) -> None:
    if event.HasField("task"):
        task.CopyFrom(event.task)
    elif event.HasField("status_update"):
        task.id = event.status_update.task_id
        task.status.CopyFrom(event.status_update.status)
    elif event.HasField("artifact_update"):
        update, new = event.artifact_update, event.artifact_update.artifact
        task.id = update.task_id
        known = next((a for a in task.artifacts if a.artifact_id == new.artifact_id), None)
        if known and update.append:
            known.parts.extend(new.parts)
        else:
            (known or task.artifacts.add()).CopyFrom(new)
