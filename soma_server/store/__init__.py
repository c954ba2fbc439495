"""Everything that a hub keeps, and all of its SQL."""

from contextlib import AbstractContextManager
from typing import Protocol

from soma_server.store.accounts import Accounts
from soma_server.store.agents import Agents
from soma_server.store.artifacts import Artifacts
from soma_server.store.driver import Sql
from soma_server.store.facts import Facts
from soma_server.store.history import History
from soma_server.store.queue import Queue


class Transaction:
    """The store as one transaction sees it."""

    def __init__(self, sql: Sql, facts: Facts) -> None:
        self.queue = Queue(sql)
        self.agents = Agents(sql)
        self.accounts = Accounts(sql)
        self.artifacts = Artifacts(sql)
        self.facts = facts
        self.history = History(sql)


class Store(Protocol):
    """Each method raises `StoreError` when the database cannot do what is asked."""

    def write(self) -> AbstractContextManager[Transaction]:
        """For one thread at a time. Leaving it commits, and returns once that is on disk."""

    def read(self) -> AbstractContextManager[Transaction]:
        """A snapshot, for any thread. It holds up no writer."""

    def empty_log(self) -> None:
        """Clears erased data out of the database's log, if that can be done without a long wait."""

    def close(self) -> None: ...
