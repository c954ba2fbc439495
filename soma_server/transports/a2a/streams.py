"""A task's changes as they happen. They come from its events, so every stream gets the same."""

from collections.abc import AsyncGenerator
from typing import Any

from a2a.server.events import Event
from a2a.types import Task, TaskArtifactUpdateEvent, TaskStatus, TaskStatusUpdateEvent
from a2a.utils.constants import TERMINAL_TASK_STATES

from soma.limits import MAX_WAIT_S
from soma.names import fold
from soma.v1 import envelope_pb2, waiting_pb2, work_pb2
from soma.wire import jsontext
from soma.work import questions
from soma.work.journal import OUTPUT, PROGRESS
from soma_server.transports.a2a import files, parts, tasks
from soma_server.transports.a2a.exchange import Exchange


class _Follower:
    """Works out a task's status from each event of its tree."""

    def __init__(self, found: work_pb2.GetResponse) -> None:
        self._id, self._sender = found.envelope.id, fold(found.envelope.sender)
        self._own = tasks.own_status(found)
        self._open = {question.question_id: question for question in found.questions}

    def status_after(self, event: waiting_pb2.EnvelopeEvent) -> TaskStatus:
        question, state = event.question, tasks.STATES[event.status]
        if event.move in questions.EVENTS:
            if question.to == self._sender and question.status == questions.QuestionState.OPEN:
                self._open.setdefault(question.question_id, question)
            elif self._open.pop(question.question_id, None):
                self._own = tasks.status(self._id, self._own.state, event.at)
        if event.id == self._id and event.move == PROGRESS and event.progress:
            note = parts.part_of(jsontext.loads(event.progress))
            self._own = tasks.status(self._id, state, event.at, note, event.seq)
        elif event.id == self._id and state != self._own.state:
            self._own = tasks.status(self._id, state, event.at)
        oldest = next(iter(self._open.values()), None)
        return tasks.asking(self._id, oldest) if oldest else self._own


async def follow(
    exchange: Exchange, found: work_pb2.GetResponse, *, history: int, until_asked: bool
) -> AsyncGenerator[Event]:
    """Yields the task, each change to it, its result, and last its final state.

    With `until_asked`, it also ends when the task needs input.
    """
    id = found.envelope.id
    # The task is shown as it was at its last move. Later output and progress follow as changes.
    story = await tasks.Story.read(exchange, found, found.history[-1].seq)
    found.ClearField("progress")
    task = await tasks.task_of(exchange, found, history=history, story=story)
    yield task
    about: dict[str, Any] = {"task_id": id, "context_id": task.context_id}
    if until_asked and task.status.state == tasks.INPUT_REQUIRED:
        yield TaskStatusUpdateEvent(status=task.status, **about)  # 0.3 ends only with an update.
        return
    shown, follower, append = task.status, _Follower(found), bool(story.outputs)
    if tasks.STATES[found.envelope.status] not in TERMINAL_TASK_STATES:
        async for event in exchange.events(id, story.cursor, tree=True, follow=True):
            if event.id == id and tasks.STATES[event.status] in TERMINAL_TASK_STATES:
                break
            if event.id == id and event.move == OUTPUT and event.output:
                artifact = tasks.output([event.output])
                yield TaskArtifactUpdateEvent(artifact=artifact, append=append, **about)
                append = True
            elif (status := follower.status_after(event)) != shown:
                yield TaskStatusUpdateEvent(status=(shown := status), **about)
                if until_asked and status.state == tasks.INPUT_REQUIRED:
                    return
        found = await exchange.get(id)
    async for update in _ending(exchange, found, task):
        yield update


async def _ending(
    exchange: Exchange, found: work_pb2.GetResponse, task: Task
) -> AsyncGenerator[Event]:
    about: dict[str, Any] = {"task_id": task.id, "context_id": task.context_id}
    while not tasks.has_ended(found):  # Its result is withheld until it is paid for.
        yield TaskStatusUpdateEvent(status=tasks.own_status(found), **about)
        found = await exchange.call("get", work_pb2.GetRequest(id=task.id, wait_s=MAX_WAIT_S))
    if found.envelope.status == envelope_pb2.STATUS_DONE:
        for artifact in await tasks.results(exchange, found, files.INLINE_BYTES):
            yield TaskArtifactUpdateEvent(artifact=artifact, last_chunk=True, **about)
    yield TaskStatusUpdateEvent(status=tasks.own_status(found), **about)
