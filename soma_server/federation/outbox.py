"""The two ends of a try, each in a transaction: taking letters, and recording their verdicts."""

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
from soma_server.service.federation import arrivals, departures, inquiries, remote_payments, reports
from soma_server.store.peers import Kind, OutboxMessage, Pin

PARCEL_BYTES = 1 << 20
LONGEST_PAUSE_S = 60.0
# A refusal with one of these may not be the peer's last word.
PASSING = (Code.UNAVAILABLE, Code.INTERNAL, Code.RATE_LIMITED)


class Try(NamedTuple):
    letter: OutboxMessage
    message: pb.PeerMessage
    # Whether the peer had been given the envelope before this try began, and so must know of it.
    crossed: bool


def _pause(letter: OutboxMessage) -> float:
    return min(2.0 ** min(letter.tries, 16), LONGEST_PAUSE_S)


def is_pinned(batch: Batch, pin: Pin) -> bool:
    now = batch.part(pins.Pins).named.get(pin.name)
    return now is not None and (now[:4], now.since) == (pin[:4], pin.since)


def take(batch: Batch, pin: Pin, most: int, max_body: int) -> list[Try]:
    """A parcel's worth. Other processes leave each alone for a while, in case this one lives.

    An envelope is dispatched here, on disk, before it leaves: from then on the peer may have it.
    """
    due = batch.tx.outbox.due(pin.name, batch.now, most) if is_pinned(batch, pin) else []
    for letter in due:
        batch.expect(letter.id)
    tries: list[Try] = []
    unfit: dict[OutboxMessage, str] = {}
    dispatched: list[int] = []
    taken, room = os.urandom(8).hex(), min(max_body, PARCEL_BYTES)
    for letter in due:
        letter = letter._replace(tries=letter.tries + 1, taken=taken)
        letter = letter._replace(due_at=batch.now + _pause(letter))
        try:
            record = batch.record(letter.id)
            message = _message(batch, letter, record)
        except (Refusal, DecodeError) as error:
            unfit[letter] = f"the store has lost or damaged it ({error})"
            continue
        if letter.kind == Kind.HANDOVER and record.closed:
            continue  # it has just expired, which dropped its letters
        size, unsent = message.ByteSize(), record.outbound and record.status is State.QUEUED
        if size > max_body + federation.WRAPPING - federation.FILLING:
            unfit[letter] = f"{pin.name} takes at most {max_body:,} bytes, and this is {size:,}"
            if unsent:
                departures.fail(batch, record, unfit[letter])
            continue
        if tries and size > room:
            break
        if unsent:
            leases.dispatch(record, batch.now)
            batch.save(record)
            dispatched.append(record.seq)
        room -= size + 8  # with its tag and length
        tries.append(Try(letter, message, _has_crossed(batch, letter)))
    batch.tx.peers.add_crossings(pin.name, dispatched)
    batch.tx.outbox.take([*(each.letter for each in tries), *unfit])
    for letter, problem in unfit.items():
        _refused(batch, letter, problem, final=False)
    return tries


def _has_crossed(batch: Batch, letter: OutboxMessage) -> bool:
    if letter.kind in (Kind.PAYMENT, Kind.CANCELLATION):
        return not batch.tx.outbox.has(letter.envelope, Kind.HANDOVER)
    return letter.kind == Kind.REPORT


def _message(batch: Batch, letter: OutboxMessage, record: Record) -> pb.PeerMessage:
    if letter.kind == Kind.HANDOVER:
        return pb.PeerMessage(handover=departures.handover(batch, record))
    if letter.kind == Kind.REPORT:
        # A sender who has cancelled does not go on waiting for a result that is stuck.
        obstacle = letter.problem if letter.body == arrivals.CANCELLED else ""
        return pb.PeerMessage(report=reports.report_on(batch, record, obstacle))
    if letter.kind == Kind.PAYMENT:
        return pb.PeerMessage(payment=pb.PeerPayment(id=record.id, payment=letter.body))
    return pb.PeerMessage(cancellation=pb.PeerCancellation(id=record.id, reason=letter.body))


def release(batch: Batch, tries: Sequence[Try]) -> None:
    """For a parcel that got no answer."""
    for letter, *_ in tries:
        batch.tx.outbox.postpone([letter], letter.at, letter.problem)


def settle(batch: Batch, tries: Sequence[Try], verdicts: Sequence[pb.PeerVerdict]) -> None:
    outbox, delivered = batch.tx.outbox, []
    for (letter, message, crossed), verdict in zip(tries, verdicts, strict=True):
        if verdict.code == Code.NOT_FOUND and crossed:
            delivered.append(letter)
            # The home of a report may have been restored to before it sent the envelope, and be
            # about to send it again. Whether that envelope must end is left to an inquiry.
            if letter.kind != Kind.REPORT:
                inquiries.end_forgotten(batch, batch.record(letter.id))
        elif verdict.code:
            early = verdict.code == Code.NOT_FOUND and letter.kind != Kind.HANDOVER
            final = verdict.code not in PASSING and not early
            _refused(batch, letter, verdict.reason[: limits.MAX_REASON], final=final)
        elif verdict.missing:
            outbox.postpone([letter], batch.now + _pause(letter), letter.problem)
        else:
            delivered.append(letter)
            if message.handover.HasField("limits"):  # it has a ledger, so it may have a payment
                outbox.hasten(letter.envelope, batch.now)
    outbox.finish(delivered)


def _refused(batch: Batch, letter: OutboxMessage, reason: str, *, final: bool) -> None:
    """A report that its home awaits is never given up, since it may be the only way to a result."""
    outbox = batch.tx.outbox
    if not final or letter.kind not in (Kind.HANDOVER, Kind.PAYMENT):
        outbox.postpone([letter], batch.now + _pause(letter), reason)
    elif outbox.is_current(letter):  # else a later try may yet be accepted
        outbox.finish([letter])
        record = batch.record(letter.id)
        if letter.kind == Kind.PAYMENT:
            remote_payments.refused(batch, record, reason)
        else:
            departures.charge(batch, record, 0, 0, done=False)
            departures.fail(batch, record, f"{letter.peer} refused it: {reason}")
