"""Which peer shares an envelope, and the posting of messages to that peer's outbox."""

import threading
from collections import defaultdict

from soma.work.record import Record
from soma_server.service.access.pins import Pins
from soma_server.service.engine.batch import Batch
from soma_server.service.engine.node import Node
from soma_server.store.peers import Kind, OutboxMessage, Pin


class WakeUps:
    """Wakes this process's outbox relays, which otherwise poll for new messages."""

    def __init__(self, node: Node) -> None:
        self.pins = threading.Event()
        self.outboxes = defaultdict[str, threading.Event](threading.Event)


def peer_of(record: Record) -> str:
    """The name of the peer that a record is for, or is from."""
    return (record.recipient if record.outbound else record.sender).partition("@")[2]


def is_shared_with(pin: Pin, record: Record) -> bool:
    return peer_of(record) == pin.name and record.seq > pin.since


def is_open(record: Record) -> bool:
    """Whether the record, or any work below it, has yet to end."""
    return not record.closed or bool(record.ledger and record.ledger.open)


def post(batch: Batch, record: Record, kind: Kind, body: str = "", *, due: bool = True) -> None:
    pin = batch.part(Pins).named.get(peer_of(record))
    if pin and record.seq > pin.since:
        due_at = batch.now if due else None
        message = OutboxMessage(
            record.seq, kind.value, pin.name, record.id, body, batch.now, due_at
        )
        batch.tx.outbox.post(message)
        wake_up = batch.node.part(WakeUps).outboxes[pin.name]
        if not wake_up.is_set():
            wake_up.set()
