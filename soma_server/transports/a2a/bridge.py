"""A2A's operations, which the SDK calls for each binding and version."""

from collections.abc import AsyncGenerator
from typing import Any, NoReturn

from a2a import types as a2a
from a2a.server.context import ServerCallContext
from a2a.server.events import Event
from a2a.server.request_handlers.request_handler import RequestHandler, validate_request_params
from a2a.utils import errors
from a2a.utils.task import validate_history_length

from soma.limits import MAX_WAIT_S
from soma.refusal import Code, Refusal, quoted
from soma.v1 import envelope_pb2, work_pb2
from soma.wire.a2a import context_of
from soma_server.transports.a2a import listing, messages, pushes, streams, tasks
from soma_server.transports.a2a.exchange import Exchange, exchange_of

# A longer message is not echoed by a send that returns at once, nor unasked as history.
ECHOED_BYTES = 64 << 10


async def _deliver(exchange: Exchange, params: a2a.SendMessageRequest) -> list[str] | a2a.Message:
    """Starts or continues a task, and returns the hub's warnings. A skill gives its answer."""
    for place, text in exchange.long_texts.items():
        params.message.parts[place].text = text
    if answer := await messages.use_skill(exchange, params):
        return answer
    wanted, push, warnings = params.configuration, None, []
    validate_history_length(wanted)
    if wanted.HasField("task_push_notification_config"):
        push = pushes.checked(exchange, wanted.task_push_notification_config)
    if params.message.task_id:
        await messages.answer(exchange, params.message)
    else:
        warnings = await messages.send(exchange, params)
    if push:
        await pushes.add(exchange, exchange.sent, push)
    return warnings


async def _if_just_sent(exchange: Exchange) -> a2a.Task | None:
    """Returns a task to which nothing has happened yet, without reading its envelope."""
    id = exchange.sent
    events = [event async for event in exchange.events(id)]
    if [event.status for event in events] != [envelope_pb2.STATUS_QUEUED]:
        return None
    status = tasks.status(id, a2a.TaskState.TASK_STATE_SUBMITTED, events[0].at)
    return a2a.Task(id=id, context_id=context_of(id), status=status)


def _warned(task: a2a.Task, warnings: list[str]) -> a2a.Task:
    if warnings:
        task.metadata["soma.warnings"] = warnings
    return task


class Bridge(RequestHandler):
    @validate_request_params
    async def on_message_send(
        self, params: a2a.SendMessageRequest, context: ServerCallContext
    ) -> a2a.Task | a2a.Message:
        with exchange_of(context) as exchange:
            if isinstance(warnings := await _deliver(exchange, params), a2a.Message):
                return warnings
            id, history = exchange.sent, params.configuration.history_length
            wait_s = 0 if params.configuration.return_immediately else MAX_WAIT_S
            is_brief = not (wait_s or history) and params.ByteSize() > ECHOED_BYTES
            if is_brief and (task := await _if_just_sent(exchange)):
                return _warned(task, warnings)
            found = await exchange.get(id, wait_s)
            while wait_s and not (tasks.has_ended(found) or found.questions):
                found = await exchange.get(id, wait_s)
            if wait_s and not params.message.task_id and (answer := tasks.direct_answer(found)):
                return answer
            return _warned(await tasks.task_of(exchange, found, history=history), warnings)

    @validate_request_params
    async def on_message_send_stream(
        self, params: a2a.SendMessageRequest, context: ServerCallContext
    ) -> AsyncGenerator[Event]:
        with exchange_of(context) as exchange:
            if isinstance(warnings := await _deliver(exchange, params), a2a.Message):
                yield warnings
                return
            found, history = await exchange.get(exchange.sent), params.configuration.history_length
            async for event in streams.follow(exchange, found, history=history, until_asked=True):
                yield _warned(event, warnings) if isinstance(event, a2a.Task) else event

    @validate_request_params
    async def on_subscribe_to_task(
        self, params: a2a.SubscribeToTaskRequest, context: ServerCallContext
    ) -> AsyncGenerator[Event]:
        with exchange_of(context) as exchange:
            found = await exchange.get(params.id)
            if tasks.has_ended(found):
                raise errors.UnsupportedOperationError("the task has ended; get it instead")
            async for event in streams.follow(exchange, found, history=0, until_asked=False):
                yield event

    @validate_request_params
    async def on_get_task(self, params: a2a.GetTaskRequest, context: ServerCallContext) -> a2a.Task:
        validate_history_length(params)
        with exchange_of(context) as exchange:
            found = await exchange.get(params.id)
            is_short = len(found.envelope.task) + len(found.envelope.input) <= ECHOED_BYTES
            in_full = is_short and not params.HasField("history_length")
            history = None if in_full else params.history_length
            return await tasks.task_of(exchange, found, history=history)

    @validate_request_params
    async def on_cancel_task(
        self, params: a2a.CancelTaskRequest, context: ServerCallContext
    ) -> a2a.Task:
        with exchange_of(context) as exchange:
            found = await exchange.get(params.id)
            # The hub would cancel the task's open descendants, and A2A cannot express that.
            if found.envelope.status == envelope_pb2.STATUS_DONE:
                raise errors.TaskNotCancelableError(f"state: {params.id} is done")
            try:
                request = work_pb2.CancelRequest(id=params.id, reason=messages.CANCELLED)
                await exchange.call("cancel", request)
            except Refusal as refusal:
                if refusal.code is not Code.WRONG_STATE:
                    raise
                raise errors.TaskNotCancelableError(refusal.reason) from None
            return await tasks.task_of(exchange, await exchange.get(params.id))

    async def on_list_tasks(
        self, params: a2a.ListTasksRequest, context: ServerCallContext
    ) -> a2a.ListTasksResponse:
        validate_history_length(params)
        with exchange_of(context) as exchange:
            return await listing.page_of(exchange, params)

    async def on_create_task_push_notification_config(
        self, params: a2a.TaskPushNotificationConfig, context: ServerCallContext
    ) -> a2a.TaskPushNotificationConfig:
        with exchange_of(context) as exchange:
            pushes.require_support(exchange)
            await exchange.get(params.task_id)
            return await pushes.add(exchange, params.task_id, pushes.checked(exchange, params))

    async def on_get_task_push_notification_config(
        self, params: a2a.GetTaskPushNotificationConfigRequest, context: ServerCallContext
    ) -> a2a.TaskPushNotificationConfig:
        with exchange_of(context) as exchange:
            for config in await pushes.of(exchange, params.task_id):
                if params.id in ("", config.id):  # 0.3 may leave the id out.
                    return config
            raise errors.TaskNotFoundError(f"the task has no push config {quoted(params.id)}")

    async def on_list_task_push_notification_configs(
        self, params: a2a.ListTaskPushNotificationConfigsRequest, context: ServerCallContext
    ) -> a2a.ListTaskPushNotificationConfigsResponse:
        with exchange_of(context) as exchange:
            configs = await pushes.of(exchange, params.task_id)
        rest = [config for config in configs if config.id > params.page_token]
        page = rest[: params.page_size] if params.page_size > 0 else rest
        token = page[-1].id if len(page) < len(rest) else ""
        return a2a.ListTaskPushNotificationConfigsResponse(configs=page, next_page_token=token)

    async def on_delete_task_push_notification_config(
        self, params: a2a.DeleteTaskPushNotificationConfigRequest, context: ServerCallContext
    ) -> None:
        with exchange_of(context) as exchange:
            await pushes.remove(exchange, params.task_id, params.id)

    async def on_get_extended_agent_card(self, params: Any, context: ServerCallContext) -> NoReturn:
        raise errors.UnsupportedOperationError("there is no card but the public one")
