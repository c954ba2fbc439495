"""Generated from proto/soma/v1. Do not edit."""

from __future__ import annotations

import json
from dataclasses import dataclass
from typing import Any, Literal

from soma.envelope import Envelope

Origin = Literal['unknown', 'hub', 'sender']
_Origin = {1: 'unknown', 2: 'hub', 3: 'sender'}
Status = Literal['held', 'queued', 'claimed', 'done', 'failed', 'declined', 'cancelled', 'expired']
_Status = {1: 'held', 2: 'queued', 3: 'claimed', 4: 'done', 5: 'failed', 6: 'declined', 7: 'cancelled', 8: 'expired'}


@dataclass(slots=True)
class SendResponse:
    """The envelope is on disk."""

    id: str
    """Its id."""
    signature: str
    """The algorithm of its signature."""
    warnings: list[str]
    """What may not be as the sender meant, such as an addressee that the hub has never seen."""

    @classmethod
    def from_proto(cls, m: Any) -> SendResponse:
        return cls(
            m.id,
            m.signature,
            m.warnings[:],
        )


@dataclass(slots=True)
class ListInboxResponse:
    """One page of an inbox."""

    agent: str
    """Whose inbox."""
    items: list[InboxItem]
    """The items, in the order in which they became claimable."""
    cursor: str
    """Resumes the inbox after this page."""
    more: bool
    """Whether more items wait behind this page."""

    @classmethod
    def from_proto(cls, m: Any) -> ListInboxResponse:
        return cls(
            m.agent,
            [InboxItem.from_proto(v) for v in m.items],
            m.cursor,
            m.more,
        )


@dataclass(slots=True)
class InboxItem:
    """One envelope that an agent could claim."""

    envelope: Envelope
    """The envelope."""
    signature_ok: bool
    """Whether the stored envelope verifies now."""
    context: Context
    """What a claim would hand over."""
    cursor: str
    """Resumes the inbox after this item."""

    @classmethod
    def from_proto(cls, m: Any) -> InboxItem:
        return cls(
            Envelope.from_proto(m.envelope),
            m.signature_ok,
            Context.from_proto(m.context),
            m.cursor,
        )


@dataclass(slots=True)
class Context:
    """What the receiver should read, within the envelope's token budget."""

    text: str
    """Goal and task, then whatever else fitted."""
    tokens: int
    """A conservative count of the text's tokens, never above `budget`."""
    budget: int
    """The envelope's `token_budget`."""
    sources: list[str]
    """What the text holds, in order: `goal`, `task` and so on."""
    dropped: list[Dropped]
    """What was left out."""

    @classmethod
    def from_proto(cls, m: Any) -> Context:
        return cls(
            m.text,
            m.tokens,
            m.budget,
            m.sources[:],
            [Dropped.from_proto(v) for v in m.dropped],
        )


@dataclass(slots=True)
class Dropped:
    """One thing that was left out of a context."""

    source: str
    """What it was."""
    reason: str
    """Why it was left out."""

    @classmethod
    def from_proto(cls, m: Any) -> Dropped:
        return cls(
            m.source,
            m.reason,
        )


@dataclass(slots=True)
class ClaimResponse:
    """A claim, or nothing at all if there is no work."""

    envelope: Envelope
    """The claimed envelope."""
    context: Context
    """What to read."""
    lease: Lease
    """The lease."""

    @classmethod
    def from_proto(cls, m: Any) -> ClaimResponse:
        return cls(
            Envelope.from_proto(m.envelope),
            Context.from_proto(m.context),
            Lease.from_proto(m.lease),
        )


@dataclass(slots=True)
class Lease:
    """The right to work on an envelope, for a time."""

    token: str
    """Proves the claim in what the holder does next."""
    expires_at: float
    """When the claim lapses unless renewed, in Unix seconds."""
    attempt: int
    """Which claim of the envelope this is, from 1."""

    @classmethod
    def from_proto(cls, m: Any) -> Lease:
        return cls(
            m.token,
            m.expires_at,
            m.attempt,
        )


@dataclass(slots=True)
class HeartbeatResponse:
    """The lease is renewed."""

    lease: Lease
    """The lease, with its new end."""

    @classmethod
    def from_proto(cls, m: Any) -> HeartbeatResponse:
        return cls(
            Lease.from_proto(m.lease),
        )


@dataclass(slots=True)
class CompleteResponse:
    """The result is on disk."""

    status: Status
    """The envelope's state: done."""

    @classmethod
    def from_proto(cls, m: Any) -> CompleteResponse:
        return cls(
            _Status[m.status],
        )


@dataclass(slots=True)
class FailResponse:
    """The attempt is over."""

    status: Status
    """The envelope's state: queued if it will be tried again."""
    retry_at: float | None
    """When it can be claimed again, in Unix seconds, if it is backing off."""

    @classmethod
    def from_proto(cls, m: Any) -> FailResponse:
        return cls(
            _Status[m.status],
            m.retry_at if m.HasField('retry_at') else None,
        )


@dataclass(slots=True)
class DeclineResponse:
    """The agent will not be offered the envelope again."""

    status: Status
    """The envelope's state: declined, or queued for the others if it was sent to `*`."""

    @classmethod
    def from_proto(cls, m: Any) -> DeclineResponse:
        return cls(
            _Status[m.status],
        )


@dataclass(slots=True)
class CancelResponse:
    """The envelope is withdrawn."""

    status: Status
    """The envelope's state: cancelled."""

    @classmethod
    def from_proto(cls, m: Any) -> CancelResponse:
        return cls(
            _Status[m.status],
        )


@dataclass(slots=True)
class GetResponse:
    """An envelope and what has happened to it."""

    envelope: Envelope
    """The envelope, with its state and any result."""
    signature_ok: bool
    """Whether the stored envelope verifies now."""
    history: list[Event]
    """Its moves, oldest first."""
    reason: str
    """Why it closed without a result. For a failure, every attempt's reason."""
    attempts: int
    """How many times it has been claimed."""
    progress: Any | None
    """What its holder last reported."""

    @classmethod
    def from_proto(cls, m: Any) -> GetResponse:
        return cls(
            Envelope.from_proto(m.envelope),
            m.signature_ok,
            [Event.from_proto(v) for v in m.history],
            m.reason,
            m.attempts,
            json.loads(m.progress) if m.HasField('progress') else None,
        )


@dataclass(slots=True)
class Event:
    """One move in an envelope's life."""

    seq: int
    """Its place in the hub's history."""
    at: float
    """When it happened, in Unix seconds."""
    move: str
    """The move, as the lifecycle table names it."""
    status: Status
    """The state after it."""
    agent: str
    """Who made it. Empty for the clock's moves."""
    attempt: int
    """The attempt that it belongs to. 0 before the first claim."""
    reason: str
    """Why, where a reason was given."""
    output: Any | None
    """A result that came after its lease was lost."""

    @classmethod
    def from_proto(cls, m: Any) -> Event:
        return cls(
            m.seq,
            m.at,
            m.move,
            _Status[m.status],
            m.agent,
            m.attempt,
            m.reason,
            json.loads(m.output) if m.HasField('output') else None,
        )


@dataclass(slots=True)
class ListResponse:
    """One page of envelopes."""

    envelopes: list[Envelope]
    """The envelopes, newest first."""
    cursor: str
    """Continues after this page."""
    more: bool
    """Whether there are more."""

    @classmethod
    def from_proto(cls, m: Any) -> ListResponse:
        return cls(
            [Envelope.from_proto(v) for v in m.envelopes],
            m.cursor,
            m.more,
        )


@dataclass(slots=True)
class VerifyResponse:
    """The verdict on a signature."""

    ok: bool
    """Whether the signature matches the envelope."""
    reason: str
    """The verdict in words."""
    origin: Origin
    """Whose key made it."""

    @classmethod
    def from_proto(cls, m: Any) -> VerifyResponse:
        return cls(
            m.ok,
            m.reason,
            _Origin[m.origin],
        )


@dataclass(slots=True)
class StatsResponse:
    """The hub's counts."""

    envelopes: int
    """How many envelopes it holds."""
    by_status: dict[str, int]
    """How many are in each of the eight states."""
    queued: dict[str, int]
    """How many are queued for each agent, and for `*`."""

    @classmethod
    def from_proto(cls, m: Any) -> StatsResponse:
        return cls(
            m.envelopes,
            {k: v for k, v in sorted(m.by_status.items())},
            {k: v for k, v in sorted(m.queued.items())},
        )


@dataclass(slots=True)
class HealthResponse:
    """How the hub is."""

    version: str
    """The release of the hub's software."""
    public_key: str
    """The key with which the hub signs, in base64."""
    problems: list[str]
    """What needs the operator's attention."""

    @classmethod
    def from_proto(cls, m: Any) -> HealthResponse:
        return cls(
            m.version,
            m.public_key,
            m.problems[:],
        )
