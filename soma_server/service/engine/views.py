"""Stored records as the messages that callers get, a page at a time."""

import re
from typing import Any, NamedTuple, Self

from soma import limits
from soma.memory.context import hot_text
from soma.refusal import invalid, quoted
from soma.v1 import envelope_pb2, work_pb2
from soma.wire.mapping import enum_names
from soma.work.lifecycle import Move, State
from soma.work.record import Record
from soma_server.service.engine import results
from soma_server.service.engine.node import Node
from soma_server.store import Transaction
from soma_server.store.history import SealedRow

STATUS_NUMBERS: dict[str, Any] = {
    name: number for number, name in enum_names(envelope_pb2.Status.DESCRIPTOR).items()
}
DEFAULT_PAGE = 100
# With one more item at its largest, a page still fits gRPC's default limit of 4 MiB.
PAGE_BYTES = 1 << 20
PRUNED = "(pruned)"


def shown_body(tx: Transaction, record: Record) -> bytes:
    """The envelope as it was signed, or what is known of one that was pruned."""
    if not record.pruned:
        return tx.queue.body(record)
    sent_at = tx.history.moves_of(record.seq)[0].at
    return envelope_pb2.Envelope(
        id=record.id,
        goal=PRUNED,
        task=PRUNED,
        to=record.recipient,
        sender=record.sender,
        parent_id=record.parent_id,
        created_at=sent_at,
        ttl_s=max(0, record.expires_at - sent_at),
    ).SerializeToString()


def fill_envelope(envelope: envelope_pb2.Envelope, record: Record, body: bytes) -> None:
    envelope.MergeFromString(body)
    envelope.status = STATUS_NUMBERS[record.status]
    if record.holder and record.claimed_at is not None and record.status is not State.QUEUED:
        envelope.claimed_by = record.holder
        envelope.claimed_at = record.claimed_at
    result = results.released(record) if record.status is State.DONE else None
    if result and result.text is not None:
        envelope.result = result.text
    if record.routing is not None:
        envelope.routing = record.routing
        envelope.assigned_to = record.mailbox


def fill_context(
    context: work_pb2.Context, envelope: envelope_pb2.Envelope, record: Record
) -> None:
    context.text = hot_text(envelope.goal, envelope.task)
    context.tokens = record.hot_tokens
    context.budget = envelope.token_budget
    context.sources.extend(("goal", "task"))


def fill_lease(lease: work_pb2.Lease, record: Record) -> None:
    lease.token = record.lease_token or ""
    lease.expires_at = record.lease_until or 0
    lease.attempt = record.attempt


def why_closed(record: Record, history: list[SealedRow]) -> str:
    if record.pruned:
        return "its contents were pruned"
    if not record.closed or record.status is State.DONE:
        return ""
    closing = next(event for event in history if event.status == record.status)
    attempts = [
        f"attempt {event.attempt}: {event.reason}"
        for event in history
        if event.move in (Move.FAIL, Move.LAPSE)
    ]
    return "; ".join([closing.reason or f"{record.status} by {closing.agent}", *attempts])


def check_reason(node: Node, request: Any) -> None:
    limits.short("reason", request.reason, limits.MAX_REASON)


def page_limit(request: Any) -> int:
    limit: int = request.limit if request.HasField("limit") else DEFAULT_PAGE
    limits.within("limit", limit, 1, limits.MAX_PAGE)
    return limit


def page_start(cursor: str, default: int) -> int:
    if not cursor:
        return default
    if not (cursor.isascii() and cursor.isdigit() and len(cursor) <= 18):
        raise invalid("cursor", f"{quoted(cursor)} is not a cursor that this hub gave out")
    return int(cursor)


class ForwardCursor(NamedTuple):
    """A place in a list that grows at its end. A restore gives such places to other items."""

    after: int
    # The `Lineage.suffix` of the store that gave it out.
    suffix: str

    @classmethod
    def read(cls, cursor: str) -> Self:
        parts = re.fullmatch(r"([0-9]+)(-[0-9a-f]{10})", cursor)
        return cls(page_start(parts[1] if parts else cursor, 0), parts[2] if parts else "")

    def require_current(self, suffix: str) -> int:
        if self.after and self.suffix != suffix:
            raise invalid("cursor", "the hub was restored since it gave that cursor; start again")
        return self.after
