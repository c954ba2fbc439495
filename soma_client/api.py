"""The hub's operations as Python methods, written once for every client and the embedded hub."""

import builtins
import copy
import logging
import math
import os
import time
from collections import OrderedDict
from collections.abc import AsyncIterator, Iterable, Mapping
from typing import Any

from soma import jsontext
from soma.envelope import Envelope
from soma.lifecycle import CLOSED
from soma.mapping import from_json
from soma.names import fold
from soma.refusal import Refusal
from soma.rpc import RPCS
from soma.signing import Key
from soma.v1 import models
from soma_client.link import Link, Unreachable, unless_refused

log = logging.getLogger("soma")

# One long poll. Short enough for the gateways that cut silent requests at a minute.
POLL_S = 25.0
PAGE = 1000
REMEMBERED_LEASES = 100_000

Sendable = Envelope | Mapping[str, Any]


def _request(name: str, members: dict[str, Any]) -> Any:
    return from_json(RPCS[name].request, members)


class Api:
    """Every method raises `Refusal` when the hub says no. The bulk ones return it in place."""

    def __init__(self, link: Link, key: Key | None = None) -> None:
        self._link = link
        self._key = key
        # For each envelope, the token of each agent's latest claim on it.
        self._leases: OrderedDict[str, dict[str, str]] = OrderedDict()

    async def close(self) -> None:
        await self._link.close()

    async def _call(self, name: str, **members: Any) -> Any:
        return unless_refused(await self._link.call(RPCS[name], _request(name, members)))

    async def _call_many(self, name: str, each: Iterable[Any], build: Any) -> builtins.list[Any]:
        """The outcome of a call for each item, whose members `build` gives."""
        requests = []
        for item in each:
            try:
                requests.append(_request(name, build(item)))
            except Refusal as refusal:
                requests.append(refusal)
        sound = [request for request in requests if not isinstance(request, Refusal)]
        outcomes = iter(await self._link.call_many(RPCS[name], sound))
        return [item if isinstance(item, Refusal) else next(outcomes) for item in requests]

    async def _poll(self, name: str, until: float, **members: Any) -> Any:
        """A waiting read, which outlasts any outage of the hub that ends before `until`."""
        while True:
            try:
                wait_s = min(POLL_S, max(0, until - time.monotonic()))
                return await self._call(name, wait_s=wait_s, **members)
            except Unreachable as error:
                if time.monotonic() >= until:
                    raise
                log.warning("%s; still trying", error)

    def _sending(self, envelope: Sendable) -> dict[str, Any]:
        if not isinstance(envelope, Envelope):
            envelope = Envelope.from_dict(envelope)
        if self._key and envelope.signature is None:
            envelope = copy.copy(envelope).sign(self._key)
        return {"envelope": envelope.to_send()}

    async def send(self, envelope: Sendable) -> models.SendResponse:
        """Returns once the envelope is on disk. A client that has a key signs it; else the hub."""
        return models.SendResponse.from_proto(await self._call("send", **self._sending(envelope)))

    async def send_many(
        self, envelopes: Iterable[Sendable]
    ) -> builtins.list[models.SendResponse | Refusal]:
        outcomes = await self._call_many("send", envelopes, self._sending)
        return [_typed(models.SendResponse, outcome) for outcome in outcomes]

    async def inbox(
        self, agent: str, *, limit: int | None = None
    ) -> builtins.list[models.InboxItem]:
        """All that the agent could claim, or the first `limit`. Reading consumes nothing."""
        items = await self._pages("list_inbox", "items", limit, agent=agent)
        return [models.InboxItem.from_proto(item) for item in items]

    async def subscribe(self, agent: str, *, cursor: str = "") -> AsyncIterator[models.InboxItem]:
        """The backlog, then new work as it comes, through any restarts of the hub."""
        page = await self._call("list_inbox", agent=agent, cursor=cursor)
        while True:
            for item in page.items:
                yield models.InboxItem.from_proto(item)
            page = await self._poll("list_inbox", math.inf, agent=agent, cursor=page.cursor)

    async def _pages(
        self, name: str, listed: str, limit: int | None, **members: Any
    ) -> builtins.list[Any]:
        found: list[Any] = []
        cursor = ""
        while True:
            size = PAGE if limit is None else min(PAGE, limit - len(found))
            page = await self._call(name, limit=size, cursor=cursor, **members)
            found += getattr(page, listed)
            if not page.more or len(found) == limit:
                return found
            cursor = page.cursor

    async def claim(
        self,
        id: str | None = None,
        agent: str | None = None,
        *,
        lease_s: float | None = None,
        lease_token: str | None = None,
        wait_s: float | None = None,
    ) -> models.ClaimResponse | None:
        """Claims an envelope, or without `id` the oldest. Returns None if there is no work."""
        token = lease_token or _new_token()
        return self._claimed(
            await self._call(
                "claim", id=id, agent=agent, lease_s=lease_s, lease_token=token, wait_s=wait_s
            )
        )

    async def claim_many(
        self, agent: str, limit: int, *, lease_s: float | None = None
    ) -> builtins.list[models.ClaimResponse]:
        """Claims the oldest envelopes, up to `limit` of them."""
        outcomes = await self._call_many(
            "claim",
            range(limit),
            lambda _: {"agent": agent, "lease_s": lease_s, "lease_token": _new_token()},
        )
        granted = [outcome for outcome in outcomes if not isinstance(outcome, Refusal)]
        if outcomes and not granted:
            raise outcomes[0]
        return [claim for response in granted if (claim := self._claimed(response))]

    def _claimed(self, response: Any) -> models.ClaimResponse | None:
        if not response.HasField("envelope"):
            return None
        claim = models.ClaimResponse.from_proto(response)
        tokens = self._leases.setdefault(claim.envelope.id, {})
        tokens[""] = tokens[claim.envelope.claimed_by or ""] = claim.lease.token
        if len(self._leases) > REMEMBERED_LEASES:
            self._leases.popitem(last=False)
        return claim

    def _holder(self, id: str, agent: str | None, lease_token: str | None) -> dict[str, Any]:
        """The members that prove a claim, with the token remembered unless it is given."""
        if lease_token is None and isinstance(id, str) and id in self._leases:
            lease_token = self._leases[id].get(fold(str(agent or "")))
        return {"id": id, "agent": agent, "lease_token": lease_token}

    async def heartbeat(
        self,
        id: str,
        *,
        lease_s: float | None = None,
        progress: Any = None,
        agent: str | None = None,
        lease_token: str | None = None,
    ) -> models.HeartbeatResponse:
        """Renews a lease."""
        holder = self._holder(id, agent, lease_token)
        response = await self._call("heartbeat", lease_s=lease_s, progress=progress, **holder)
        return models.HeartbeatResponse.from_proto(response)

    async def complete(
        self,
        id: str,
        result: Any = None,
        agent: str | None = None,
        *,
        lease_token: str | None = None,
    ) -> models.CompleteResponse:
        """Records the result, which is any JSON value."""
        response = await self._call(
            "complete", result=result, **self._holder(id, agent, lease_token)
        )
        self._leases.pop(id, None)
        return models.CompleteResponse.from_proto(response)

    async def complete_many(
        self, results: Mapping[str, Any], agent: str | None = None
    ) -> builtins.list[models.CompleteResponse | Refusal]:
        """Records results, given by their envelopes' ids."""
        outcomes = await self._call_many(
            "complete", results, lambda id: {"result": results[id], **self._holder(id, agent, None)}
        )
        for id, outcome in zip(results, outcomes, strict=True):
            if not isinstance(outcome, Refusal):
                self._leases.pop(id, None)
        return [_typed(models.CompleteResponse, outcome) for outcome in outcomes]

    async def fail(
        self,
        id: str,
        reason: str = "",
        agent: str | None = None,
        *,
        retry_after_s: float | None = None,
        final: bool = False,
        lease_token: str | None = None,
    ) -> models.FailResponse:
        """Ends an attempt. The envelope is tried again, unless `final` or out of attempts."""
        holder = self._holder(id, agent, lease_token)
        return models.FailResponse.from_proto(
            await self._call(
                "fail", reason=reason, retry_after_s=retry_after_s, final=final, **holder
            )
        )

    async def decline(
        self, id: str, reason: str = "", agent: str | None = None, *, lease_token: str | None = None
    ) -> models.DeclineResponse:
        response = await self._call(
            "decline", reason=reason, **self._holder(id, agent, lease_token)
        )
        return models.DeclineResponse.from_proto(response)

    async def cancel(
        self, id: str, reason: str = "", agent: str | None = None
    ) -> models.CancelResponse:
        response = await self._call("cancel", id=id, reason=reason, agent=agent)
        return models.CancelResponse.from_proto(response)

    async def get(self, id: str, *, wait_s: float | None = None) -> models.GetResponse:
        """An envelope with its history, after waiting up to `wait_s` for it to close."""
        return models.GetResponse.from_proto(await self._call("get", id=id, wait_s=wait_s))

    async def wait(self, id: str, timeout: float | None = None) -> models.GetResponse:
        """Waits until an envelope closes, in whatever state, or raises `TimeoutError`."""
        until = math.inf if timeout is None else time.monotonic() + timeout
        while True:
            found = models.GetResponse.from_proto(await self._poll("get", until, id=id))
            if found.envelope.status in CLOSED:
                return found
            if time.monotonic() >= until:
                raise TimeoutError(f"{id} is still {found.envelope.status} after {timeout:g} s")

    async def verify(self, envelope: Sendable | str | bytes) -> models.VerifyResponse:
        """Checks a signature, and says whose key made it. `Envelope.verify` needs no hub."""
        if isinstance(envelope, Envelope):
            envelope = envelope.to_dict()
        elif isinstance(envelope, bytes):
            envelope = jsontext.decode(envelope, "the envelope")
        return models.VerifyResponse.from_proto(await self._call("verify", envelope=envelope))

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
        limit: int | None = 100,
    ) -> builtins.list[Envelope]:
        """Envelopes, newest first. A `limit` of None gives all."""
        found = await self._pages("list", "envelopes", limit, status=status, to=to, sender=sender)
        return [Envelope.from_proto(envelope) for envelope in found]


def _new_token() -> str:
    """Chosen here, so that a claim repeated after a lost reply is the same claim."""
    return os.urandom(16).hex()


def _typed(model: Any, outcome: Any) -> Any:
    return outcome if isinstance(outcome, Refusal) else model.from_proto(outcome)
