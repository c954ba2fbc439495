"""Keeps the replies of a run's model calls for as long as a later run may replay them."""

from collections.abc import Sequence
from hashlib import sha256
from typing import NamedTuple

from soma.accounting.reservation import Reservation
from soma.work.lifecycle import Move
from soma.work.record import Event, Record
from soma_server.service.engine.batch import Batch
from soma_server.store.accounting.model_replies import Reply

# What is kept of one reply, and for one envelope. A call past either is paid for again.
MAX_REPLY_BYTES = 8 << 20
MAX_ENVELOPE_BYTES = 64 << 20


class Asked(NamedTuple):
    """Identifies a request by its hash, since the prompt is never stored."""

    fingerprint: bytes
    # The tag of the lease. It stays the same when a run that goes on has to claim again.
    run: bytes

    def by(self, agent: str) -> bytes:
        """Returns the key under which its replies are stored. Each agent has its own."""
        return sha256(self.fingerprint + agent.encode()).digest()


def keep(
    batch: Batch, record: Record, reservation: Reservation, number: int, asked: Asked, reply: Reply
) -> None:
    ledger = record.ledger
    assert ledger
    size = ledger.reply_bytes + len(reply.body)
    # A call can outlast its attempt, and so the discarding of that attempt's replies.
    wanted = not record.closed and reservation.attempt > ledger.replies_after
    if wanted and size <= MAX_ENVELOPE_BYTES:
        ledger.reply_bytes = size
        batch.tx.model_replies.add(
            record.seq, asked.by(reservation.agent), number, asked.run, reply
        )


def take(batch: Batch, record: Record, agent: str, asked: Asked) -> Reply | None:
    """Returns the reply that an interrupted run got at this point, if there is one."""
    ledger = record.ledger
    if not (ledger and ledger.reply_bytes and record.attempt > ledger.replies_after + 1):
        return None
    return batch.tx.model_replies.take(record.seq, asked.by(agent), asked.run)


def discard(batch: Batch, record: Record) -> None:
    """Erases the replies of every attempt so far. The caller saves the record."""
    ledger = record.ledger
    if ledger and ledger.gateway_attempts:
        if ledger.reply_bytes:
            batch.tx.model_replies.erase(record.seq)
        ledger.reply_bytes, ledger.replies_after = 0, record.attempt


def after_moves(batch: Batch, record: Record, events: Sequence[Event]) -> None:
    # Work that suspends without `replay` goes on from its state, and so asks anew.
    goes_on = record.journal and not record.journal.replay
    if record.closed or (goes_on and any(event.move == Move.SUSPEND for event in events)):
        discard(batch, record)
