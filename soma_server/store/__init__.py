"""Everything that a hub keeps, and all of its SQL."""

from contextlib import AbstractContextManager
from typing import Protocol

from soma_server.store.accounts import Accounts
from soma_server.store.agents import Agents
from soma_server.store.driver import Sql
from soma_server.store.history import History
from soma_server.store.queue import Queue


class Transaction:
    """The store as one transaction sees it."""

    def __init__(self, sql: Sql) -> None:
        self.queue = Queue(sql)
        self.agents = Agents(sql)
        self.accounts = Accounts(sql)
        self.history = History(sql)


class Store(Protocol):
    """Each method raises `StoreError` when the database cannot do what is asked."""

    def write(self) -> AbstractContextManager[Transaction]:
        """For one thread at a time. Leaving it commits, and returns once that is on disk."""

    def read(self) -> AbstractContextManager[Transaction]:
        """A snapshot, for any thread. It holds up no writer."""

    def close(self) -> None: ...
