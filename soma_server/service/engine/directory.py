"""What a batch and a snapshot both offer: agents by name, and records by id."""

from collections.abc import Iterator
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


def ancestors(view: Directory, record: Record) -> Iterator[Record]:
    while record.parent_id and (parent := view.find(record.parent_id)):
        yield (record := parent)


def root_of(view: Directory, record: Record) -> Record:
    return [record, *ancestors(view, record)][-1]
