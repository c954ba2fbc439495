"""Steps, suspension, questions, partial output and events."""

import math
import time
from collections.abc import AsyncIterator, Sequence
from datetime import datetime
from typing import Any

from soma import limits
from soma.accounting.metering import Usage
from soma.v1 import models
from soma.work.lifecycle import CLOSED
from soma.work.questions import QuestionState
from soma_client.api.session import PAGE, Session, new_token


class WaitingApi(Session):
    async def record_step(
        self,
        id: str,
        key: str,
        value: Any = None,
        *,
        agent: str | None = None,
        lease_token: str | None = None,
    ) -> models.RecordStepResponse:
        """Records a step's value, which is any JSON. The reply has the first that was recorded."""
        holder = self._holder(id, agent, lease_token)
        response = await self._call("record_step", key=key, value=value, **holder)
        return models.RecordStepResponse.from_proto(response)

    async def get_step(
        self, id: str, key: str, *, agent: str | None = None, lease_token: str | None = None
    ) -> models.GetStepResponse:
        response = await self._call("get_step", key=key, **self._holder(id, agent, lease_token))
        return models.GetStepResponse.from_proto(response)

    async def steps(
        self, id: str, *, agent: str | None = None, lease_token: str | None = None
    ) -> dict[str, Any]:
        """The values of all the steps that the agent has recorded for an envelope, by key."""
        found = await self._pages(
            "list_steps", "steps", None, **self._holder(id, agent, lease_token)
        )
        return {step.key: step.value for step in map(models.Step.from_proto, found)}

    async def suspend(
        self,
        id: str,
        *,
        state: Any = None,
        children: Sequence[str] = (),
        any: bool = False,
        question_id: str | None = None,
        until: float | datetime | None = None,
        replay: bool = False,
        usage: Usage | None = None,
        agent: str | None = None,
        lease_token: str | None = None,
    ) -> models.SuspendResponse:
        """Gives up the lease until the children end, the question is answered or `until` comes.

        The envelope is then queued again for the same agent, whose claim has `state`.
        """
        response = await self._call(
            "suspend",
            state=state,
            children=children,
            any=any,
            question_id=question_id,
            until=until,
            replay=replay,
            usage=usage,
            **self._holder(id, agent, lease_token),
        )
        self._let_go(id)
        return models.SuspendResponse.from_proto(response)

    async def child_ends(
        self, id: str, *, cursor: str = "", wait_s: float | None = None
    ) -> models.ListChildEndsResponse:
        """The next page of an envelope's keyed children that have ended, with their results."""
        page = await self._call("list_child_ends", id=id, cursor=cursor, limit=PAGE, wait_s=wait_s)
        return models.ListChildEndsResponse.from_proto(page)

    async def follow_children(self, id: str) -> AsyncIterator[models.Child]:
        """Each keyed child as it ends, from the first, until the envelope itself closes."""
        cursor = ""
        while True:
            found = await self._poll("list_child_ends", math.inf, id=id, cursor=cursor, limit=PAGE)
            page = models.ListChildEndsResponse.from_proto(found)
            for child in page.children:
                yield child
            if page.status in CLOSED and not page.more:
                return
            cursor = page.cursor

    async def ask(
        self,
        id: str,
        question: str,
        *,
        options: Sequence[str] = (),
        to: str | None = None,
        key: str | None = None,
        expires_at: float | datetime | None = None,
        agent: str | None = None,
        lease_token: str | None = None,
    ) -> models.AskResponse:
        """Asks without waiting. With a `key` that was used before, it returns that question."""
        response = await self._call(
            "ask",
            question=question,
            options=options,
            to=to,
            key=key or new_token(),
            expires_at=expires_at,
            **self._holder(id, agent, lease_token),
        )
        return models.AskResponse.from_proto(response)

    async def answer(
        self, question_id: str, answer: Any, agent: str | None = None
    ) -> models.AnswerResponse:
        members = {"question_id": question_id, "answer": answer, "agent": agent or self._agent}
        return models.AnswerResponse.from_proto(await self._call("answer", **members))

    async def question(self, question_id: str, *, wait_s: float | None = None) -> models.Question:
        """A question with any answer, after waiting up to `wait_s` while it is open."""
        response = await self._call("get_question", question_id=question_id, wait_s=wait_s)
        return models.Question.from_proto(response.question)

    async def wait_for_answer(
        self, question_id: str, timeout: float | None = None
    ) -> models.Question:
        """Waits until a question is answered, expired or withdrawn, or raises `TimeoutError`."""
        limits.within("timeout", timeout or 0, 0, math.inf)
        until = math.inf if timeout is None else time.monotonic() + timeout
        while True:
            found = (await self._poll("get_question", until, question_id=question_id)).question
            if found.status != QuestionState.OPEN:
                return models.Question.from_proto(found)
            if time.monotonic() >= until:
                raise TimeoutError(f"{question_id} has no answer after {timeout:g} s")

    async def questions(
        self,
        agent: str | None = None,
        *,
        id: str | None = None,
        limit: int | None = None,
        wait_s: float | None = None,
    ) -> list[models.Question]:
        """The open questions that were put to an agent, or with `id`, asked in that tree."""
        members = {"agent": agent if id else agent or self._agent, "id": id}
        if wait_s:
            await self._call("list_questions", limit=1, wait_s=wait_s, **members)
        found = await self._pages("list_questions", "questions", limit, **members)
        return [models.Question.from_proto(question) for question in found]

    async def emit(
        self,
        id: str,
        output: Any,
        *,
        key: str | None = None,
        agent: str | None = None,
        lease_token: str | None = None,
    ) -> models.EmitResponse:
        """Adds partial output to an envelope's events, unless this `key` was used before."""
        holder = self._holder(id, agent, lease_token)
        response = await self._call("emit", output=output, key=key or new_token(), **holder)
        return models.EmitResponse.from_proto(response)

    async def events(
        self,
        id: str,
        *,
        cursor: str = "",
        tree: bool = False,
        limit: int = PAGE,
        wait_s: float | None = None,
    ) -> models.ListEventsResponse:
        """One page of the events of an envelope, or of its `tree`."""
        members = {"id": id, "cursor": cursor, "tree": tree, "limit": limit, "wait_s": wait_s}
        return models.ListEventsResponse.from_proto(await self._call("list_events", **members))

    async def watch(
        self, id: str, *, cursor: str = "", tree: bool = False
    ) -> AsyncIterator[models.EnvelopeEvent]:
        """Past events, then new ones as they come, until the envelope or its `tree` has ended."""
        while True:
            members = {"id": id, "cursor": cursor, "tree": tree, "limit": PAGE}
            page = await self._poll("list_events", math.inf, **members)
            for event in page.events:
                yield models.EnvelopeEvent.from_proto(event)
            if page.ended:
                return
            cursor = page.cursor
