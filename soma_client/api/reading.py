"""Reading work, and waiting for it."""

import builtins
import math
import time
from collections.abc import AsyncIterator
from typing import Literal

from soma import limits
from soma.envelope import Envelope
from soma.v1 import models
from soma.work.lifecycle import CLOSED
from soma_client.api.session import Session, log


class ReadingApi(Session):
    async def inbox(
        self, agent: str | None = None, *, limit: int | None = None
    ) -> builtins.list[models.InboxItem]:
        """Returns the work that the agent could claim, up to `limit`. Reading consumes nothing."""
        items = await self._pages("list_inbox", "items", limit, agent=agent or self._agent)
        return [models.InboxItem.from_proto(item) for item in items]

    async def subscribe(
        self, agent: str | None = None, *, cursor: str = ""
    ) -> AsyncIterator[models.InboxItem]:
        """Yields the backlog, then new work as it arrives, through any restarts of the hub."""
        agent = agent or self._agent
        page = await self._call("list_inbox", agent=agent, cursor=cursor)
        while True:
            for item in page.items:
                yield models.InboxItem.from_proto(item)
            page = await self._poll("list_inbox", math.inf, agent=agent, cursor=page.cursor)

    async def get(
        self,
        id: str,
        *,
        wait_s: float | None = None,
        return_on: Literal["question"] | None = None,
        questions_after: int | None = None,
    ) -> models.GetResponse:
        """Returns an envelope with its history, after waiting up to `wait_s` for it to close."""
        early = {"return_on": return_on, "questions_after": questions_after}
        return models.GetResponse.from_proto(await self._call("get", id=id, wait_s=wait_s, **early))

    async def wait(
        self,
        id: str,
        timeout: float | None = None,
        *,
        return_on: Literal["question"] | None = None,
        questions_after: int | None = None,
    ) -> models.GetResponse:
        """Waits until an envelope closes and any result is released, or raises `TimeoutError`.

        With `return_on="question"`, it returns early with the `questions` that are open at or below
        the envelope, apart from those whose `seq` is `questions_after` or lower.
        """
        early = {"return_on": return_on, "questions_after": questions_after}
        limits.within("timeout", timeout or 0, 0, math.inf)
        until = math.inf if timeout is None else time.monotonic() + timeout
        while True:
            found = models.GetResponse.from_proto(await self._poll("get", until, id=id, **early))
            if found.questions:
                return found
            state = f"{found.envelope.status}"
            if found.payment and found.payment.withheld:
                state = f"withheld (its payment is {found.payment.state})"
                log.warning("the result of %s is %s", id, state)
            elif found.envelope.status in CLOSED:
                return found
            if time.monotonic() >= until:
                raise TimeoutError(f"{id} is still {state} after {timeout:g} s")

    async def stats(self) -> models.StatsResponse:
        return models.StatsResponse.from_proto(await self._call("stats"))

    async def health(self) -> models.HealthResponse:
        return models.HealthResponse.from_proto(await self._call("health"))

    async def list(
        self,
        *,
        status: str | None = None,
        to: str | None = None,
        sender: str | None = None,
        parent_id: str | None = None,
        since: float | str | None = None,
        limit: int | None = 100,
    ) -> builtins.list[Envelope]:
        """Returns envelopes, newest first. A `limit` of None gives all."""
        filters = {"status": status, "to": to, "sender": sender, "parent_id": parent_id}
        return (await self.listing(limit=limit, since=since, **filters)).envelopes

    async def listing(
        self, /, *, limit: int | None = 100, **filters: float | str | None
    ) -> models.ListResponse:
        """As `list`, with what each held envelope asks for, and whether there are more."""
        merged = await self._merged_pages("list", "envelopes", limit, **filters)
        return models.ListResponse.from_proto(merged)
