"""A2A's operations as calls of the service, under the caller's own credential."""

import asyncio
import hmac
from collections.abc import AsyncGenerator, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, NoReturn

from a2a import types as a2a
from a2a.server.context import ServerCallContext
from a2a.server.events import Event
from a2a.server.request_handlers.request_handler import RequestHandler, validate_request_params
from a2a.utils import errors
from a2a.utils.constants import DEFAULT_LIST_TASKS_PAGE_SIZE, TERMINAL_TASK_STATES
from a2a.utils.task import validate_page_size
from starlette.requests import Request

from soma import limits
from soma.envelope import new_id
from soma.names import fold
from soma.refusal import Code, Refusal, invalid, nearest, quoted
from soma.v1 import work_pb2
from soma.wire import jsontext
from soma.wire.mapping import from_json
from soma.wire.rpc import RPCS
from soma_server.service import Credential
from soma_server.service.engine.errors import refusal_for
from soma_server.service.engine.views import PAGE_BYTES
from soma_server.transports.a2a import parts, tasks
from soma_server.transports.a2a.cards import SKILL, SKILLS
from soma_server.transports.dispatcher import Dispatcher
from soma_server.transports.http.replies import members_of
from soma_server.transports.http.requests import add_headers

EXCHANGE = "soma.exchange"
# A stream learns of a task's end at once. It polls for a claim or progress, less often as time
# passes.
FIRST_POLL_S = 0.1
LAST_POLL_S = 2.0
# A filtered page ends early after this many reads of the hub's list.
MAX_LIST_READS = 20

_ERRORS: dict[Code, type[errors.A2AError]] = {
    Code.INTERNAL: errors.InternalError,
    Code.UNAVAILABLE: errors.InternalError,
    Code.INVALID: errors.InvalidParamsError,
    Code.DUPLICATE: errors.InvalidParamsError,
}


@dataclass
class Exchange:
    """The state of one HTTP request, and the service calls that are made for it."""

    dispatcher: Dispatcher
    credential: Credential
    request: Request
    # The agent whose endpoint received the request, or "" for the hub's own endpoint.
    agent: str
    # The id of the task that the request created, which any later error must report.
    sent: str = ""
    refusal: Refusal | None = None

    async def call(self, name: str, request: Any) -> Any:
        credential = self.credential
        # However many calls a request takes, it counts once against a rate limit.
        self.credential = credential._replace(continuing=True)
        return await self.dispatcher.call(RPCS[name], request, credential)

    async def call_with(self, name: str, members: Any) -> Any:
        request = from_json(RPCS[name].request, members)
        add_headers(RPCS[name], request, self.request)
        return await self.call(name, request)

    async def task(self, id: str, wait_s: float = 0) -> a2a.Task:
        try:
            found = await self.call("get", work_pb2.GetRequest(id=id, wait_s=wait_s))
            if self.agent in ("", fold(found.envelope.to)):
                return tasks.task_of(found)
        except Refusal as refusal:
            # A2A does not distinguish a missing task from a hidden one.
            if refusal.code is not Code.NOT_FOUND and refusal.rule != "privacy":
                raise
        raise errors.TaskNotFoundError(f"there is no task {quoted(id)} here for this caller")

    async def send(self, request: a2a.SendMessageRequest) -> list[str]:
        """Sends a message as an envelope, and returns the hub's warnings."""
        if request.configuration.HasField("task_push_notification_config"):
            raise errors.PushNotificationNotSupportedError
        if request.message.task_id:
            await self.task(request.message.task_id)
            raise errors.UnsupportedOperationError("a task takes one message; send a new one")
        token = self.credential.token.encode(errors="replace")
        secret = hmac.digest(self.dispatcher.engine.node.key.seed, b"a2a " + token, "sha256")
        envelope = tasks.envelope_of(request, self.agent, secret)
        sent = await self.call_with("send", {"envelope": envelope})
        self.sent = sent.id
        return list(sent.warnings)

    async def use_skill(self, request: a2a.SendMessageRequest) -> a2a.Message | None:
        """Runs the hub's skill that a message names, and returns its answer.

        Returns None for work.
        """
        skill = None if self.agent else tasks.metadata_text(request, SKILL)
        if skill in (None, "send"):
            return None
        if skill not in SKILLS:
            raise invalid("route", f"there is no skill {quoted(skill)}; {nearest(skill, SKILLS)}")
        text, values = tasks.contents(request.message)
        members = values[0] if values else jsontext.parse_document(text or "{}", "the message")
        answer = members_of(await self.call_with(SKILLS[skill][0], members))
        return tasks.reply(parts.part_of(answer), new_id(), request.message.context_id or new_id())

    async def follow(self, task: a2a.Task) -> AsyncGenerator[Event]:
        """Yields the task, each change to it, its result, and last its final state."""
        yield task
        about: dict[str, Any] = {"task_id": task.id, "context_id": task.context_id}
        if task.status.state in TERMINAL_TASK_STATES:  # 0.3 ends a stream only with an update
            yield a2a.TaskStatusUpdateEvent(status=task.status, **about)
        pause = FIRST_POLL_S
        while task.status.state not in TERMINAL_TASK_STATES:
            before, task = task.status, await self.task(task.id, pause)
            pause = min(2 * pause, LAST_POLL_S)
            for artifact in task.artifacts:
                yield a2a.TaskArtifactUpdateEvent(artifact=artifact, last_chunk=True, **about)
            if task.status != before:
                yield a2a.TaskStatusUpdateEvent(status=task.status, **about)


@contextmanager
def _exchange(context: ServerCallContext) -> Iterator[Exchange]:
    """Turns a refusal into A2A's nearest error, whose data holds the refusal itself."""
    exchange: Exchange = context.state[EXCHANGE]
    try:
        yield exchange
    except errors.A2AError:
        raise
    except Exception as error:
        refusal = exchange.refusal = refusal_for(error)
        kind = _ERRORS.get(refusal.code, errors.InvalidRequestError)
        data = {"code": str(refusal.code), "rule": refusal.rule}
        raise kind(
            refusal.reason, data | ({"id": exchange.sent} if exchange.sent else {})
        ) from None


def _warned(task: a2a.Task, warnings: list[str]) -> a2a.Task:
    if warnings:
        task.metadata["soma.warnings"] = warnings
    return task


class Bridge(RequestHandler):
    @validate_request_params
    async def on_message_send(
        self, params: a2a.SendMessageRequest, context: ServerCallContext
    ) -> a2a.Task | a2a.Message:
        with _exchange(context) as exchange:
            if answer := await exchange.use_skill(params):
                return answer
            warnings = await exchange.send(params)
            wait_s = 0 if params.configuration.return_immediately else limits.MAX_WAIT_S
            while True:
                task = await exchange.task(exchange.sent, wait_s)
                if not wait_s or task.status.state in TERMINAL_TASK_STATES:
                    return _warned(task, warnings)

    @validate_request_params
    async def on_message_send_stream(
        self, params: a2a.SendMessageRequest, context: ServerCallContext
    ) -> AsyncGenerator[Event]:
        with _exchange(context) as exchange:
            if answer := await exchange.use_skill(params):
                yield answer
                return
            warnings = await exchange.send(params)
            async for event in exchange.follow(
                _warned(await exchange.task(exchange.sent), warnings)
            ):
                yield event

    @validate_request_params
    async def on_subscribe_to_task(
        self, params: a2a.SubscribeToTaskRequest, context: ServerCallContext
    ) -> AsyncGenerator[Event]:
        with _exchange(context) as exchange:
            task = await exchange.task(params.id)
            if task.status.state in TERMINAL_TASK_STATES:
                raise errors.UnsupportedOperationError("the task has ended; get it instead")
            async for event in exchange.follow(task):
                yield event

    @validate_request_params
    async def on_get_task(self, params: a2a.GetTaskRequest, context: ServerCallContext) -> a2a.Task:
        with _exchange(context) as exchange:
            return await exchange.task(params.id)

    @validate_request_params
    async def on_cancel_task(
        self, params: a2a.CancelTaskRequest, context: ServerCallContext
    ) -> a2a.Task:
        with _exchange(context) as exchange:
            task = await exchange.task(params.id)
            # The hub would cancel the task's open descendants, and A2A cannot express that.
            if task.status.state == a2a.TaskState.TASK_STATE_COMPLETED:
                raise errors.TaskNotCancelableError(f"state: {params.id} is done")
            try:
                await exchange.call("cancel", work_pb2.CancelRequest(id=params.id))
            except Refusal as refusal:
                if refusal.code is not Code.WRONG_STATE:
                    raise
                raise errors.TaskNotCancelableError(refusal.reason) from None
            return await exchange.task(params.id)

    async def on_list_tasks(
        self, params: a2a.ListTasksRequest, context: ServerCallContext
    ) -> a2a.ListTasksResponse:
        size = params.page_size if params.HasField("page_size") else DEFAULT_LIST_TASKS_PAGE_SIZE
        validate_page_size(size)
        after = params.status_timestamp_after.ToMicroseconds()
        listed = a2a.ListTasksResponse(page_size=size)
        with _exchange(context) as exchange:
            statuses = [status for status, state in tasks.STATES.items() if state == params.status]
            only = statuses[0] if len(statuses) == 1 else None
            asked = work_pb2.ListRequest(to=exchange.agent, cursor=params.page_token, status=only)
            for _ in range(MAX_LIST_READS):
                asked.limit = size - len(listed.tasks)
                page = await exchange.call("list", asked)
                found = await asyncio.gather(
                    *(
                        exchange.task(envelope.id)
                        for envelope in page.envelopes
                        if params.context_id in ("", tasks.context_of(envelope.id))
                        and (not params.status or envelope.status in statuses)
                    )
                )
                listed.tasks.extend(
                    t for t in found if t.status.timestamp.ToMicroseconds() >= after
                )
                asked.cursor = listed.next_page_token = page.cursor if page.more else ""
                if not page.more or len(listed.tasks) == size or listed.ByteSize() > PAGE_BYTES:
                    break
        listed.total_size = len(listed.tasks)
        return listed

    async def _no_push(self, params: Any, context: ServerCallContext) -> NoReturn:
        raise errors.PushNotificationNotSupportedError

    on_create_task_push_notification_config = _no_push
    on_get_task_push_notification_config = _no_push
    on_list_task_push_notification_configs = _no_push
    on_delete_task_push_notification_config = _no_push

    async def on_get_extended_agent_card(self, params: Any, context: ServerCallContext) -> NoReturn:
        raise errors.UnsupportedOperationError("there is no card but the public one")
