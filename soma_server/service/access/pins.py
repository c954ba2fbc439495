"""The pinned peers as one batch sees them, and what each was granted."""

from soma_server.service.engine.batch import Batch
from soma_server.store import Transaction
from soma_server.store.peers import Pin


class Pins:
    def __init__(self, batch: Batch) -> None:
        self._batch = batch
        self.read()

    def read(self) -> None:
        self.named = {pin.name: pin for pin in self._batch.tx.peers.all()}

    def with_key(self, public_key: str) -> Pin | None:
        return next((pin for pin in self.named.values() if pin.public_key == public_key), None)


def may_use_space(tx: Transaction, sender: str, space: str) -> bool:
    """False if the sender is a peer's agent, and that peer was not granted the space."""
    if "@" not in sender:
        return True
    pin = tx.peers.named(sender.partition("@")[2])
    return pin is not None and space in pin.spaces
