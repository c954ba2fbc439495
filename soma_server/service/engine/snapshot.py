"""Reads that may be long, made beside the batches and not in them."""

from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any

from soma.limits import MAX_DEPTH
from soma.work.agents import Agent
from soma.work.record import Record
from soma_server.service.engine.batch import Batch, unswept
from soma_server.service.engine.calls import Call, Deferred, Wait
from soma_server.service.engine.node import Node
from soma_server.store import Transaction

# Enough for a record and all its ancestors. Each may hold a large result.
RECORDS_KEPT = MAX_DEPTH + 2
# Reading, hashing and signing so much takes about as long as a hand-over.
SHORT_BYTES = 16 << 10


class Snapshot:
    def __init__(self, node: Node, tx: Transaction) -> None:
        self.node = node
        self.tx = tx
        self._agent = cache(tx.agents.get)
        self._found = lru_cache(RECORDS_KEPT)(lambda id: tx.queue.by_ids([id]))

    def agent(self, name: str) -> Agent:
        return self._agent(name)

    def find(self, id: str) -> Record | None:
        return next(iter(self._found(id)), None)


def may_be_short(batch: Batch) -> bool:
    """No read across a network is, so its size is not worth asking for."""
    return not batch.node.store.remote


def from_snapshot(
    batch: Batch, call: Call[Any], read: Callable[[Snapshot], Any], *, short: bool = False
) -> Deferred | Wait:
    """Answers from the store as this batch leaves it, once every due move has been made."""
    node = batch.node

    def work() -> Any:
        with node.store.read() as tx:
            return read(Snapshot(node, tx))

    return Deferred(work, short=short) if batch.swept else unswept(call)
