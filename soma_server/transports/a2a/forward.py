"""A worker's handler that hands each envelope to an A2A agent."""

import asyncio
import time
from base64 import b64encode
from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing, suppress
from typing import Any, cast

import httpx
from a2a import types as a2a
from a2a.client import Client, ClientConfig, ClientFactory
from a2a.client.errors import A2AClientError
from a2a.helpers import get_message_text
from a2a.utils.constants import INTERRUPTED_TASK_STATES, TERMINAL_TASK_STATES
from a2a.utils.errors import A2AError

from soma.envelope import new_id
from soma.host.addresses import is_this_machine
from soma.names import label
from soma.refusal import Refusal, invalid, quoted
from soma.urls import Endpoint, scrubbed, shown
from soma_client.links.base import Address
from soma_client.worker import Decline, Fail, Job
from soma_server.transports.a2a import parts
from soma_server.transports.a2a.cards import CARD_PATH

# The metadata key for the claimed envelope. It is not `soma.envelope`, which would ask another
# hub's bridge to send that same envelope.
CLAIMED = "soma.claimed"
CALL_S = 30.0
CANCEL_S = 5.0
FIRST_POLL_S = 0.05
LAST_POLL_S = 2.0
# How long an agent that has the task may be out of reach.
OUTAGE_S = 60.0
_SETTLED = TERMINAL_TASK_STATES | INTERRUPTED_TASK_STATES


class Forwarder:
    """Forwards each job to an A2A agent.

    `url` is that of the agent or of its card. The URL's password, or `token`, is sent only to that
    origin.
    """

    def __init__(self, url: str, token: str = "") -> None:
        self._stated = url.strip()
        try:
            endpoint = Endpoint.parse(self._stated)
            self._base = endpoint.url.removesuffix(CARD_PATH)
            self._url = httpx.URL(self._base)
            valid = self._url.scheme and Address.parse(self._base).http
        except (httpx.InvalidURL, Refusal, ValueError):
            valid = False
        if not valid:
            detail = f"{quoted(shown(self._stated))} is not the http(s):// URL of an A2A agent"
            raise invalid("address", detail)
        if token and endpoint.headers:
            raise invalid("address", "give the A2A agent a password or SOMA_A2A_TOKEN, not both")
        self._headers = endpoint.headers
        if token:
            bearer = label("SOMA_A2A_TOKEN", token, max_length=16_384)
            self._headers = {"Authorization": f"Bearer {bearer}"}
        self._tls = httpx.create_ssl_context()

    async def __call__(self, job: Job[Any]) -> Any:
        async with httpx.AsyncClient(
            verify=self._tls,
            # An agent may think for long between the events of a stream.
            timeout=httpx.Timeout(CALL_S, read=None),
            trust_env=not is_this_machine(self._url.host),
            event_hooks={"request": [self._authorize]},
        ) as http:
            factory = ClientFactory(ClientConfig(httpx_client=http, polling=True))
            try:
                async with asyncio.timeout(CALL_S):
                    client = await factory.create_from_url(self._base)
                return await _Remote(client).do(job)
            except (A2AError, TimeoutError, ValueError) as error:
                # The envelope's sender reads this reason.
                cause = scrubbed(str(error), self._stated.removesuffix(CARD_PATH))
                raise Fail(f"the A2A agent: {cause or 'it did not answer'}") from None

    async def _authorize(self, request: httpx.Request) -> None:
        url = request.url
        if (url.scheme, url.netloc) == (self._url.scheme, self._url.netloc):
            request.headers.update(self._headers)


class _Remote:
    """One envelope's task at the agent."""

    def __init__(self, client: Client) -> None:
        self._client = client
        self._task = a2a.Task()
        # Set once the task has an id, or never will.
        self._named = asyncio.Event()

    async def do(self, job: Job[Any]) -> Any:
        message = a2a.Message(message_id=new_id(), role=a2a.Role.ROLE_USER)
        message.parts.add(text=job.text)
        if job.envelope.input is not None:
            message.parts.append(parts.json_part(job.envelope.input))
        message.metadata[CLAIMED] = job.envelope.to_json()
        sending = asyncio.create_task(self._send(message))
        sending.add_done_callback(lambda _: self._named.set())
        try:
            if answer := await asyncio.shield(sending):
                return _result(answer.parts)
            await self._poll()
        finally:
            with suppress(A2AError, TimeoutError):
                async with asyncio.timeout(CANCEL_S):
                    await self._named.wait()  # an early cancellation must reach the task too
                    if self._task.id and self._task.status.state not in TERMINAL_TASK_STATES:
                        await self._client.cancel_task(a2a.CancelTaskRequest(id=self._task.id))
            sending.cancel()
            await asyncio.gather(sending, return_exceptions=True)
        return _outcome(self._task)

    async def _send(self, message: a2a.Message) -> a2a.Message | None:
        """Sends the message, and applies the task's streamed updates. Returns any direct answer."""
        events = self._client.send_message(a2a.SendMessageRequest(message=message))
        try:
            async with aclosing(cast(AsyncGenerator[a2a.StreamResponse], events)) as stream:
                async for event in stream:
                    if event.HasField("message"):
                        return event.message
                    _apply(self._task, event)
                    self._named.set()
                    if self._task.status.state in _SETTLED:
                        break
        except A2AError:
            if not self._task.id:
                raise
        return None

    async def _poll(self) -> None:
        if not self._task.id:
            raise Fail("the A2A agent answered with neither a task nor a message")
        pause, heard_at = FIRST_POLL_S, time.monotonic()
        while self._task.status.state not in _SETTLED:
            await asyncio.sleep(pause)
            pause = min(2 * pause, LAST_POLL_S)
            try:
                async with asyncio.timeout(CALL_S):
                    self._task = await self._client.get_task(a2a.GetTaskRequest(id=self._task.id))
                heard_at = time.monotonic()
            except (A2AClientError, TimeoutError):
                if time.monotonic() - heard_at > OUTAGE_S:
                    raise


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


def _outcome(task: a2a.Task) -> Any:
    state, said = task.status.state, get_message_text(task.status.message)
    if state == a2a.TaskState.TASK_STATE_COMPLETED:
        return _result(*[each.parts for each in task.artifacts] or [task.status.message.parts])
    name = a2a.TaskState.Name(state).removeprefix("TASK_STATE_").lower()
    reason = f"the A2A agent's task is {name}: {said or 'it gave no reason'}"
    if state == a2a.TaskState.TASK_STATE_REJECTED:
        raise Decline(reason)
    # Nobody is there to answer a question, and another attempt would only ask it again.
    raise Fail(reason, final=state in INTERRUPTED_TASK_STATES)


def _result(*groups: Sequence[a2a.Part]) -> Any:
    """Returns a single JSON part's value, or else an object of `text`, `data` and `files`."""
    every = [part for group in groups for part in group]
    try:
        data = [parts.value_of(part, exact=False) for part in every if parts.is_json(part)]
    except (Refusal, ValueError) as error:  # the work is done, so it must not be asked for again
        raise Fail(f"the A2A agent's result cannot be stored: {error}", final=True) from None
    if len(every) == len(data) == 1:
        return data[0]
    # The parts of one artifact are often the pieces of a streamed text.
    texts = ["".join(part.text for part in group if not parts.is_json(part)) for group in groups]
    files = [_file(part) for part in every if part.WhichOneof("content") in ("raw", "url")]
    more = {name: found for name, found in {"data": data, "files": files}.items() if found}
    return {"text": "\n".join(filter(None, texts)), **more}


def _file(part: a2a.Part) -> dict[str, str]:
    members = {"name": part.filename, "media_type": part.media_type, "url": part.url}
    return {k: v for k, v in (members | {"base64": b64encode(part.raw).decode()}).items() if v}
