"""Sending, claiming, ending and reading work."""

import builtins
import math
import time
from collections.abc import AsyncIterator, Iterable, Mapping, Sequence
from typing import Any

from soma import jsontext, limits, receipts
from soma.envelope import Envelope
from soma.lifecycle import CLOSED
from soma.metering import Usage
from soma.names import fold
from soma.refusal import Code, Refusal
from soma.v1 import models
from soma_client.api.memory import NewFact, fact_members
from soma_client.api.payments import PaymentsApi
from soma_client.api.session import Held, Members, log, new_token, prepared, typed
from soma_client.link import unless_refused

Sendable = Envelope | Mapping[str, Any]


def _claiming(agent: str | None, lease_s: float | None, lease_token: str | None = None) -> Members:
    return {"agent": agent, "lease_s": lease_s, "lease_token": lease_token or new_token()}


class WorkApi(PaymentsApi):
    def _sending(self, envelope: Sendable, lease_token: str | None = None) -> Members:
        if not isinstance(envelope, Envelope):
            envelope = Envelope.from_dict(envelope)
        named = not envelope.leaves_to_hub("sender")
        held = self._held(envelope.parent_id, envelope.sender if named else None)
        sender = None if named else held.agent if held else self._agent or self._proved
        if envelope.signature is None and (sender or self._key):
            envelope = envelope.copy()
            envelope.sender = sender or envelope.sender
            if self._key:
                envelope.sign(self._key)
        return {"envelope": envelope.to_send(), "lease_token": lease_token or (held and held.token)}

    async def send(
        self,
        envelope: Sendable,
        *,
        lease_token: str | None = None,
        payment: Any = None,
        traceparent: str | None = None,
        tracestate: str | None = None,
    ) -> models.SendResponse:
        """Returns once the envelope is on disk. A client that has a key signs it; else the hub."""
        members = self._sending(envelope, lease_token)
        if payment is not None:
            members["payment"] = payment
        if traceparent:
            members |= {"traceparent": traceparent, "tracestate": tracestate}
        try:
            response = await self._call("send", **members)
        except Refusal as refusal:
            response = unless_refused(await self._send_again(refusal, envelope, members))
        return models.SendResponse.from_proto(response)

    async def send_many(
        self,
        envelopes: Iterable[Sendable],
        *,
        traceparent: str | None = None,
        tracestate: str | None = None,
    ) -> builtins.list[models.SendResponse | Refusal]:
        listed = [*envelopes]
        trace = {"traceparent": traceparent, "tracestate": tracestate} if traceparent else {}
        outcomes = await self._call_many("send", listed, lambda each: self._sending(each) | trace)
        for place, outcome in enumerate(outcomes):
            if isinstance(outcome, Refusal) and outcome.challenge:
                envelope = listed[place]
                outcomes[place] = await self._send_again(
                    outcome, envelope, self._sending(envelope) | trace
                )
            elif isinstance(outcome, Refusal):
                outcomes[place] = await self._redated(outcome, listed[place])
        return [typed(models.SendResponse, outcome) for outcome in outcomes]

    async def _send_again(self, refusal: Refusal, envelope: Sendable, members: Members) -> Any:
        try:
            return await self._answer("send", refusal, members)
        except Refusal as still:
            return await self._redated(still, envelope)

    async def _redated(self, refusal: Refusal, envelope: Sendable) -> Any:
        """The outcome of a send that an earlier run may have made, signed with an earlier date."""
        if refusal.code is not Code.DUPLICATE or not self._key:
            return refusal
        again = envelope.copy() if isinstance(envelope, Envelope) else Envelope.from_dict(envelope)
        if again.signature or not again.leaves_to_hub("created_at"):
            return refusal
        try:
            again.created_at = (await self.get(again.id)).envelope.created_at
            return await self._call("send", **self._sending(again))
        except Refusal as second:
            return second if second.code is Code.DUPLICATE else refusal

    async def inbox(
        self, agent: str | None = None, *, limit: int | None = None
    ) -> builtins.list[models.InboxItem]:
        """All that the agent could claim, or the first `limit`. Reading consumes nothing."""
        items = await self._pages("list_inbox", "items", limit, agent=agent or self._agent)
        return [models.InboxItem.from_proto(item) for item in items]

    async def subscribe(
        self, agent: str | None = None, *, cursor: str = ""
    ) -> AsyncIterator[models.InboxItem]:
        """The backlog, then new work as it comes, through any restarts of the hub."""
        agent = agent or self._agent
        page = await self._call("list_inbox", agent=agent, cursor=cursor)
        while True:
            for item in page.items:
                yield models.InboxItem.from_proto(item)
            page = await self._poll("list_inbox", math.inf, agent=agent, cursor=page.cursor)

    async def claim(
        self,
        id: str | None = None,
        agent: str | None = None,
        *,
        lease_s: float | None = None,
        lease_token: str | None = None,
        wait_s: float | None = None,
        payment: Any = None,
    ) -> models.ClaimResponse | None:
        """Claims an envelope, or without `id` the oldest. Returns None if there is no work."""
        members = _claiming(agent or self._agent, lease_s, lease_token)
        return self._claimed(
            await self._call("claim", id=id, wait_s=wait_s, payment=payment, **members)
        )

    async def claim_many(
        self, agent: str, limit: int, *, lease_s: float | None = None
    ) -> builtins.list[models.ClaimResponse]:
        """Claims the oldest envelopes, up to `limit` of them."""
        outcomes = await self._call_many("claim", range(limit), lambda _: _claiming(agent, lease_s))
        granted = [outcome for outcome in outcomes if not isinstance(outcome, Refusal)]
        if outcomes and not granted:
            raise outcomes[0]
        return [claim for response in granted if (claim := self._claimed(response))]

    def _claimed(self, response: Any) -> models.ClaimResponse | None:
        if not response.HasField("envelope"):
            return None
        claim = models.ClaimResponse.from_proto(response)
        envelope = claim.envelope
        agent = envelope.claimed_by or ""
        self._remember(
            envelope.id, Held(agent, claim.lease.token, self._receipt_hash(envelope, agent))
        )
        return claim

    def _receipt_hash(self, envelope: Envelope, agent: str) -> str:
        """The envelope's hash, if this client could sign a receipt that counts."""
        if agent != self._proved or fold(envelope.known_as) == agent:
            return ""
        return receipts.sha256_ref(envelope.canonical_bytes())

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

    async def _unheld_hash(self, holder: Members) -> str | None:
        """For the receipt of an envelope that another process claimed, or none."""
        if self._held(holder["id"], holder["agent"]):
            return None
        if not self._proved:
            await self._sign_in(holder["agent"])
        if self._proved and fold(holder["agent"] or self._proved) == self._proved:
            return self._receipt_hash((await self.get(holder["id"])).envelope, self._proved)
        return None

    def _completing(
        self,
        holder: Members,
        result: Any,
        usage: Usage | None = None,
        envelope_hash: str | None = None,
        facts: NewFact | Iterable[NewFact] = (),
        space: str | None = None,
        artifacts: Sequence[str] | None = None,
    ) -> Members:
        members = {"result": result, "usage": usage, **holder}
        if facts or space is not None or artifacts is not None:
            listed = [*fact_members(facts)] if facts else None
            members |= {"facts": listed, "space": space, "artifacts": artifacts}
        if not self._key:
            return members
        if held := self._held(holder["id"], holder["agent"]):
            envelope_hash = held.envelope_hash
        if envelope_hash:
            text = jsontext.dumps(result, "result")
            told = receipts.statement(self._proved, envelope_hash, text, usage or {})
            members["receipt"] = receipts.signed("receipt", told, self._key)
        return members

    async def complete(
        self,
        id: str,
        result: Any = None,
        agent: str | None = None,
        *,
        usage: Usage | None = None,
        facts: NewFact | Iterable[NewFact] = (),
        space: str | None = None,
        artifacts: Sequence[str] | None = None,
        lease_token: str | None = None,
    ) -> models.CompleteResponse:
        """Records the result, which is any JSON value. A client with its key adds a receipt.

        `facts` are stored with it, and the sender may then read the `artifacts`, given by ref.
        """
        holder = self._holder(id, agent, lease_token)
        envelope_hash = await self._unheld_hash(holder) if self._key else None
        members = self._completing(holder, result, usage, envelope_hash, facts, space, artifacts)
        response = await self._call("complete", **members)
        self._claims.pop(id, None)
        return models.CompleteResponse.from_proto(response)

    async def complete_and_claim(
        self,
        id: str,
        result: Any = None,
        agent: str | None = None,
        *,
        usage: Usage | None = None,
        facts: NewFact | Iterable[NewFact] = (),
        space: str | None = None,
        artifacts: Sequence[str] | None = None,
        lease_token: str | None = None,
        lease_s: float | None = None,
        next_lease_token: str | None = None,
    ) -> tuple[models.CompleteResponse | Refusal, models.ClaimResponse | Refusal | None]:
        """Completes, then claims the same agent's oldest work, in one round trip and one sync.

        Each half stands by itself, so its refusal is returned in its place. The claim never waits.
        """
        holder = self._holder(id, agent, lease_token)
        envelope_hash = await self._unheld_hash(holder) if self._key else None
        completing = holder, result, usage, envelope_hash, facts, space, artifacts
        done, claimed = await self._together(
            [
                prepared("complete", self._completing, *completing),
                prepared("claim", _claiming, holder["agent"], lease_s, next_lease_token),
            ]
        )
        if not isinstance(done, Refusal):
            self._claims.pop(id, None)
        claim = claimed if isinstance(claimed, Refusal) else self._claimed(claimed)
        return typed(models.CompleteResponse, done), claim

    async def complete_many(
        self, results: Mapping[str, Any], agent: str | None = None
    ) -> builtins.list[models.CompleteResponse | Refusal]:
        """Records results, given by their envelopes' ids."""
        outcomes = await self._call_many(
            "complete",
            results,
            lambda id: self._completing(self._holder(id, agent, None), results[id]),
        )
        for id, outcome in zip(results, outcomes, strict=True):
            if not isinstance(outcome, Refusal):
                self._claims.pop(id, None)
        return [typed(models.CompleteResponse, outcome) for outcome in outcomes]

    async def fail(
        self,
        id: str,
        reason: str = "",
        agent: str | None = None,
        *,
        retry_after_s: float | None = None,
        final: bool = False,
        usage: Usage | None = None,
        lease_token: str | None = None,
    ) -> models.FailResponse:
        """Ends an attempt. The envelope is tried again, unless `final` or out of attempts."""
        holder = self._holder(id, agent, lease_token)
        return models.FailResponse.from_proto(
            await self._call(
                "fail",
                reason=reason,
                retry_after_s=retry_after_s,
                final=final,
                usage=usage,
                **holder,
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
        response = await self._call("cancel", id=id, reason=reason, agent=agent or self._agent)
        return models.CancelResponse.from_proto(response)

    async def get(self, id: str, *, wait_s: float | None = None) -> models.GetResponse:
        """An envelope with its history, after waiting up to `wait_s` for it to close."""
        return models.GetResponse.from_proto(await self._call("get", id=id, wait_s=wait_s))

    async def wait(self, id: str, timeout: float | None = None) -> models.GetResponse:
        """Waits until an envelope closes and any result is released, or raises `TimeoutError`."""
        limits.within("timeout", timeout or 0, 0, math.inf)
        until = math.inf if timeout is None else time.monotonic() + timeout
        while True:
            found = models.GetResponse.from_proto(await self._poll("get", until, id=id))
            state = f"{found.envelope.status}"
            if found.payment and found.payment.withheld:
                state = f"withheld (its payment is {found.payment.state})"
                log.warning("the result of %s is %s", id, state)
            elif found.envelope.status in CLOSED:
                return found
            if time.monotonic() >= until:
                raise TimeoutError(f"{id} is still {state} after {timeout:g} s")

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
