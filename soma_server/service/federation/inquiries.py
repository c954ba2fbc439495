"""Inquiries, by which two hubs find out that they disagree about an envelope, and end it.

A message is delivered once, so a hub that is restored from a backup, or that removes its peer and
pins it again, forgets things that nobody would repeat. Each hub therefore keeps asking the other
about the work that it has as unfinished.
"""

from collections.abc import Sequence
from typing import NamedTuple

from soma.refusal import Code, Refusal, quoted
from soma.v1 import federation_pb2 as pb
from soma.work import federation, leases
from soma.work.record import Record
from soma_server.service.engine.batch import Batch
from soma_server.service.federation import arrivals, crossings, departures
from soma_server.store.peers import Kind, Pin


class Page(NamedTuple):
    inquiries: list[pb.PeerInquiry]
    # The envelope after which the next page starts, or 0 after the last page.
    cursor: int


def next_page(batch: Batch, pin: Pin, after: int) -> Page:
    """Returns the next inquiries for a peer, leaving out envelopes with a message in the outbox."""
    batch.flush()
    shared = batch.tx.peers.crossings(pin.name, after, federation.MAX_MESSAGES)
    for _, id in shared:
        batch.expect(id)
    records = [batch.record(id) for _, id in shared]
    batch.tx.peers.drop_crossings(pin.name, [r.seq for r in records if not _is_unfinished(r)])
    unfinished = list(filter(_is_unfinished, records))
    in_outbox = batch.tx.retention.in_outbox([record.seq for record in unfinished])
    return Page(
        [_inquiry(batch, record) for record in unfinished if record.seq not in in_outbox],
        records[-1].seq if len(records) == federation.MAX_MESSAGES else 0,
    )


def _is_unfinished(record: Record) -> bool:
    return (record.inbound or record.dispatched) and crossings.is_open(record)


def _inquiry(batch: Batch, record: Record) -> pb.PeerInquiry:
    inquiry = pb.PeerInquiry(id=record.id, envelope_hash=record.digest)
    if record.outbound:
        inquiry.ended, inquiry.cancelled = record.closed, leases.is_cancel_requested(record)
        if record.ledger and record.ledger.fixed_price and batch.tx.peers.challenge(record.seq):
            payment = batch.tx.payments.get(record.seq)
            inquiry.payment_state = payment.state if payment else ""
    return inquiry


def answer(batch: Batch, pin: Pin, inquiry: pb.PeerInquiry) -> None:
    """Refuses if the asker is waiting in vain. Otherwise repeats whatever it has missed."""
    record = batch.find(inquiry.id)
    if not (
        record and crossings.is_shared_with(pin, record) and record.digest == inquiry.envelope_hash
    ):
        detail = f"this hub shares no envelope {quoted(inquiry.id)} with that one"
        raise Refusal(Code.NOT_FOUND, "id", detail)
    if record.outbound:
        if not crossings.is_open(record):
            raise Refusal(Code.WRONG_STATE, "state", f"{record.id} is {record.status} at its home")
        return
    if inquiry.cancelled:
        arrivals.withdraw(batch, record, "it was cancelled at its home")
    if _has_news(record, inquiry) and not batch.tx.outbox.has(record.seq, Kind.REPORT):
        crossings.post(batch, record, Kind.REPORT)


def _has_news(record: Record, inquiry: pb.PeerInquiry) -> bool:
    has_ending = record.concluded or record.forfeited
    if inquiry.ended:
        return has_ending and not crossings.is_open(record)
    payment_state = record.ledger.payment if record.ledger else ""
    return has_ending or payment_state != inquiry.payment_state


def take_verdicts(
    batch: Batch, inquiries: Sequence[pb.PeerInquiry], verdicts: Sequence[pb.PeerVerdict]
) -> None:
    """Ends the envelopes that a peer has forgotten or ended.

    Any other refusal changes nothing, such as that of an older release that has no inquiries.
    """
    for inquiry, verdict in zip(inquiries, verdicts, strict=True):
        if verdict.code == Code.NOT_FOUND:
            end_forgotten(batch, batch.record(inquiry.id))
        elif verdict.code == Code.WRONG_STATE and (record := batch.record(inquiry.id)).inbound:
            arrivals.withdraw(batch, record, "it has ended at its home")


def end_forgotten(batch: Batch, record: Record) -> None:
    """Ends an envelope that has crossed, and that the other hub has no record of."""
    if record.inbound:
        arrivals.withdraw(batch, record, "its home has no record of it")
    elif crossings.is_open(record):
        # It is not handed over again, since the peer may have done it before it forgot.
        reason = (
            f"{crossings.peer_of(record)} has no record of it, so how it ended there is not known"
        )
        batch.tx.outbox.drop(record.seq)
        departures.abandon(batch, record, reason)
