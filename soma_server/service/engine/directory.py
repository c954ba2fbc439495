"""What a batch and a snapshot both offer: agents by name, and records by id."""

from typing import Protocol

from soma.work.agents import Agent
from soma.work.record import Record
from soma_server.service.engine.node import Node
from soma_server.store import Transaction


class Directory(Protocol):
    node: Node
    tx: Transaction

    def agent(self, name: str) -> Agent: ...

    def find(self, id: str) -> Record | None: ...


def ancestors(view: Directory, record: Record) -> list[Record]:
    """From its parent up to its root."""
    above = []
    while record.parent_id and (parent := view.find(record.parent_id)):
        above.append(record := parent)
    return above


def root_of(view: Directory, record: Record) -> Record:
    return [record, *ancestors(view, record)][-1] if record.parent_id else record
