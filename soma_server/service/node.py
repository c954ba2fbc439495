"""What one hub is made of."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

from soma.signing import Key
from soma_client.home import Home
from soma_server.settings import Settings
from soma_server.store import Store
from soma_server.store.sqlite import SqliteStore


@dataclass
class Node:
    home: Home
    settings: Settings
    store: Store
    key: Key
    clock: Callable[[], float]

    @classmethod
    def open(
        cls, home: Home, settings: Settings | None = None, clock: Callable[[], float] = time.time
    ) -> Self:
        settings = settings or Settings.from_env()
        home.make()
        return cls(home, settings, SqliteStore(home.store), home.key(), clock)
