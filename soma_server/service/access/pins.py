"""The peers as one batch sees them, and the posting of letters to their outboxes."""

import threading
from collections import defaultdict

from soma.work.record import Record
from soma_server.service.engine.batch import Batch
from soma_server.service.engine.node import Node
from soma_server.store import Transaction
from soma_server.store.peers import Kind, OutboxMessage, Pin


class Bells:
    """Wakes this process's couriers, which otherwise find what is new by looking."""

    def __init__(self, node: Node) -> None:
        self.pins = threading.Event()
        self.outboxes = defaultdict[str, threading.Event](threading.Event)


class Pins:
    def __init__(self, batch: Batch) -> None:
        self._batch = batch
        self.read()

    def read(self) -> None:
        self.named = {pin.name: pin for pin in self._batch.tx.peers.all()}

    def with_key(self, public_key: str) -> Pin | None:
        return next((pin for pin in self.named.values() if pin.public_key == public_key), None)


def peer_of(record: Record) -> str:
    """The name of the peer that a record is for, or is from."""
    return (record.recipient if record.outbound else record.sender).partition("@")[2]


def is_shared_with(pin: Pin, record: Record) -> bool:
    return peer_of(record) == pin.name and record.seq > pin.since


def is_open(record: Record) -> bool:
    """Whether the record, or any work below it, has yet to end."""
    return not record.closed or bool(record.ledger and record.ledger.open)


def may_use_space(tx: Transaction, sender: str, space: str) -> bool:
    """False if the sender is a peer's agent, and that peer was not granted the space."""
    if "@" not in sender:
        return True
    pin = tx.peers.named(sender.partition("@")[2])
    return pin is not None and space in pin.spaces


def post(batch: Batch, record: Record, kind: Kind, body: str = "", *, due: bool = True) -> None:
    pin = batch.part(Pins).named.get(peer_of(record))
    if pin and record.seq > pin.since:
        due_at = batch.now if due else None
        letter = OutboxMessage(record.seq, kind.value, pin.name, record.id, body, batch.now, due_at)
        batch.tx.outbox.post(letter)
        bell = batch.node.part(Bells).outboxes[pin.name]
        if not bell.is_set():
            bell.set()
