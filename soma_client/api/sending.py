"""Sending work, signed and paid for."""

from collections.abc import Iterable, Mapping
from typing import Any

from soma.envelope import Envelope
from soma.limits import MAX_KEY
from soma.names import label
from soma.refusal import Code, Refusal
from soma.v1 import models
from soma.wire import jsontext
from soma_client import tracing
from soma_client.api.payments import PaymentsApi
from soma_client.api.reading import ReadingApi
from soma_client.api.session import Members, typed
from soma_client.links.base import unless_refused

Sendable = Envelope | Mapping[str, Any]


class SendingApi(ReadingApi, PaymentsApi):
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
        child_key: str | None = None,
        claim_token: str | None = None,
        payment: Any = None,
        traceparent: str | None = None,
        tracestate: str | None = None,
    ) -> models.SendResponse:
        """Sends an envelope, and returns once it is on disk.

        A client that has a key signs the envelope. Otherwise the hub does. With `claim_token`, a
        sender claims work that is addressed to itself at once, under that lease token.
        """
        members = self._sending(envelope, lease_token)
        if child_key is not None:
            members["child_key"] = label("child_key", child_key, MAX_KEY)
        if claim_token:
            members["claim_token"] = claim_token
        if payment is not None:
            members["payment"] = payment
        members |= tracing.carried(traceparent, tracestate)
        try:
            response = await self._call("send", **members)
        except Refusal as refusal:
            response = unless_refused(await self._send_again(refusal, envelope, members))
        return models.SendResponse.from_proto(response)

    async def send_many(
        self,
        envelopes: Iterable[Sendable],
        *,
        child_keys: Iterable[str] | None = None,
        traceparent: str | None = None,
        tracestate: str | None = None,
    ) -> list[models.SendResponse | Refusal]:
        listed = [*envelopes]
        trace = tracing.carried(traceparent, tracestate)
        keys = None if child_keys is None else [*child_keys]
        if keys is not None and len(keys) != len(listed):
            raise ValueError(f"there are {len(listed)} envelopes, and {len(keys)} child_keys")

        def members(index: int) -> Members:
            key = {"child_key": label("child_key", keys[index], MAX_KEY)} if keys else {}
            return self._sending(listed[index]) | trace | key

        outcomes = await self._call_many("send", range(len(listed)), members)
        for index, outcome in enumerate(outcomes):
            if isinstance(outcome, Refusal) and outcome.challenge:
                outcomes[index] = await self._send_again(outcome, listed[index], members(index))
            elif isinstance(outcome, Refusal) and not keys:
                outcomes[index] = await self._resend_with_stored_date(outcome, listed[index])
        return [typed(models.SendResponse, outcome) for outcome in outcomes]

    async def _send_again(self, refusal: Refusal, envelope: Sendable, members: Members) -> Any:
        try:
            return await self._answer("send", refusal, members)
        except Refusal as still:
            if "child_key" in members:
                return still
            return await self._resend_with_stored_date(still, envelope)

    async def _resend_with_stored_date(self, refusal: Refusal, envelope: Sendable) -> Any:
        """Retries a send that was refused as a duplicate, signed with the stored envelope's date.

        An earlier run of the program may have sent the same envelope, with an earlier `created_at`.
        Returns the outcome, or the refusal if a retry cannot help.
        """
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

    async def verify(self, envelope: Sendable | str | bytes) -> models.VerifyResponse:
        """Checks a signature, and says whose key made it. `Envelope.verify` needs no hub."""
        if isinstance(envelope, Envelope):
            envelope = envelope.to_dict()
        elif isinstance(envelope, bytes):
            envelope = jsontext.decode(envelope, "the envelope")
        return models.VerifyResponse.from_proto(await self._call("verify", envelope=envelope))
