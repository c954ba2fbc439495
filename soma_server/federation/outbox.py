"""The transactions that begin and end a delivery: taking outbox entries, and recording verdicts."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from google.protobuf.message import DecodeError

from soma import limits
from soma.refusal import Code, Refusal
from soma.v1 import federation_pb2 as pb
from soma.work import federation, leases
from soma.work.lifecycle import State
from soma.work.record import Record
from soma_server.service.access import pins
from soma_server.service.engine.batch import Batch
from soma_server.service.federation import (
    arrivals,
    departures,
    forwarding,
    inquiries,
    remote_payments,
    reports,
)
from soma_server.store.peers import Kind, OutboxMessage, Pin

PARCEL_BYTES = 1 << 20
LONGEST_PAUSE_S = 60.0
# A refusal with one of these codes may be temporary.
TRANSIENT_CODES = (Code.UNAVAILABLE, Code.INTERNAL, Code.RATE_LIMITED)


class Try(NamedTuple):
    entry: OutboxMessage
    message: pb.PeerMessage
    # Whether the peer had been given the envelope before this try began, and so must know of it.
    crossed: bool


def _pause(entry: OutboxMessage) -> float:
    return min(2.0 ** min(entry.tries, 16), LONGEST_PAUSE_S)


def is_pinned(batch: Batch, pin: Pin) -> bool:
    now = batch.part(pins.Pins).named.get(pin.name)
    return now is not None and (now[:4], now.since) == (pin[:4], pin.since)


def take(batch: Batch, pin: Pin, max_messages: int, max_body: int) -> list[Try]:
    """Takes a parcel's worth of due entries, which other processes then skip for a while.

    An envelope is dispatched here, on disk, before it leaves: from then on the peer may have it.
    """
    due = batch.tx.outbox.due(pin.name, batch.now, max_messages) if is_pinned(batch, pin) else []
    for entry in due:
        batch.expect(entry.id)
    tries: list[Try] = []
    unfit: dict[OutboxMessage, str] = {}
    dispatched: list[int] = []
    taken, room = os.urandom(8).hex(), min(max_body, PARCEL_BYTES)
    for entry in due:
        entry = entry._replace(tries=entry.tries + 1, taken=taken)
        entry = entry._replace(due_at=batch.now + _pause(entry))
        try:
            record = batch.record(entry.id)
            message = _message(batch, entry, record)
        except (Refusal, DecodeError) as error:
            unfit[entry] = f"the store has lost or damaged it ({error})"
            continue
        if entry.kind == Kind.HANDOVER and record.closed:
            continue  # It has just expired, which dropped its outbox entries.
        if entry.kind == Kind.REPORT and forwarding.holds_up(batch, entry):
            batch.tx.outbox.take([entry])
            continue
        size, unsent = message.ByteSize(), record.outbound and record.status is State.QUEUED
        if size > max_body + federation.WRAPPING - federation.FILLING:
            unfit[entry] = f"{pin.name} takes at most {max_body:,} bytes, and this is {size:,}"
            if unsent:
                departures.fail(batch, record, unfit[entry])
            continue
        if tries and size > room:
            break
        if unsent:
            leases.dispatch(record, batch.now)
            batch.save(record)
            dispatched.append(record.seq)
        room -= size + 8  # The 8 bytes are for the message's tag and length.
        tries.append(Try(entry, message, _has_crossed(batch, entry)))
    batch.tx.peers.add_crossings(pin.name, dispatched)
    batch.tx.outbox.take([*(each.entry for each in tries), *unfit])
    for entry, problem in unfit.items():
        _refused(batch, entry, problem, final=False)
    return tries


def _has_crossed(batch: Batch, entry: OutboxMessage) -> bool:
    if entry.kind in (Kind.PAYMENT, Kind.CANCELLATION):
        return not batch.tx.outbox.has(entry.envelope, Kind.HANDOVER)
    return entry.kind == Kind.REPORT


def _message(batch: Batch, entry: OutboxMessage, record: Record) -> pb.PeerMessage:
    if entry.kind == Kind.HANDOVER:
        return pb.PeerMessage(handover=departures.handover(batch, record))
    if entry.kind == Kind.EVENTS:
        return pb.PeerMessage(events=forwarding.message_for(batch, record))
    if entry.kind == Kind.REPORT:
        # A sender who has cancelled does not go on waiting for a result that is stuck.
        obstacle = entry.problem if entry.body == arrivals.CANCELLED else ""
        return pb.PeerMessage(report=reports.report_on(batch, record, obstacle))
    if entry.kind == Kind.PAYMENT:
        return pb.PeerMessage(payment=pb.PeerPayment(id=record.id, payment=entry.body))
    return pb.PeerMessage(cancellation=pb.PeerCancellation(id=record.id, reason=entry.body))


def release(batch: Batch, tries: Sequence[Try]) -> None:
    """Makes the entries of a parcel that got no answer due again."""
    for entry, *_ in tries:
        batch.tx.outbox.postpone([entry], entry.at, entry.problem)


def settle(batch: Batch, tries: Sequence[Try], verdicts: Sequence[pb.PeerVerdict]) -> None:
    outbox, delivered = batch.tx.outbox, []
    for (entry, message, crossed), verdict in zip(tries, verdicts, strict=True):
        if entry.kind == Kind.EVENTS and verdict.code not in TRANSIENT_CODES:
            # A peer that has forgotten the envelope, or is too old, would refuse them for ever.
            delivered.append(entry)
            forwarding.delivered(batch, entry, message.events)
        elif verdict.code == Code.NOT_FOUND and crossed:
            delivered.append(entry)
            # The home of a report may have been restored to before it sent the envelope, and be
            # about to send it again. Whether that envelope must end is left to an inquiry.
            if entry.kind != Kind.REPORT:
                inquiries.end_forgotten(batch, batch.record(entry.id))
        elif verdict.code:
            early = verdict.code == Code.NOT_FOUND and entry.kind != Kind.HANDOVER
            final = verdict.code not in TRANSIENT_CODES and not early
            _refused(batch, entry, verdict.reason[: limits.MAX_REASON], final=final)
        elif verdict.missing:
            outbox.postpone([entry], batch.now + _pause(entry), entry.problem)
        else:
            delivered.append(entry)
            # Work with limits has a ledger, so it may have a payment that waits to follow it.
            if message.handover.HasField("limits"):
                outbox.hasten(entry.envelope, batch.now)
    outbox.finish(delivered)


def _refused(batch: Batch, entry: OutboxMessage, reason: str, *, final: bool) -> None:
    """Handles a refused entry: retries it later or, if the refusal is final, gives it up.

    A report that its home awaits is never given up, since it may be the only way to a result.
    """
    outbox = batch.tx.outbox
    if not final or entry.kind not in (Kind.HANDOVER, Kind.PAYMENT):
        outbox.postpone([entry], batch.now + _pause(entry), reason)
    elif outbox.is_current(entry):  # Otherwise a later try may yet be accepted.
        outbox.finish([entry])
        record = batch.record(entry.id)
        if entry.kind == Kind.PAYMENT:
            remote_payments.refused(batch, record, reason)
        else:
            departures.charge(batch, record, 0, 0, done=False)
            departures.fail(batch, record, f"{entry.peer} refused it: {reason}")
