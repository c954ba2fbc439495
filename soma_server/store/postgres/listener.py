"""Listens for the notices that other hubs send when they have written events."""

import selectors
import socket
import threading
from collections.abc import Callable
from contextlib import suppress

import psycopg

from soma_server.store.driver import StoreError
from soma_server.store.postgres.address import Address

RETRY_S = 0.5


class Listener:
    """Calls `heard`, on a thread of its own, for each notice that `own_name` did not send."""

    def __init__(self, address: Address, own_name: str, heard: Callable[[], None]) -> None:
        self._address = address
        self._own_name = own_name.encode()
        self._heard = heard
        self._stopped = threading.Event()
        self._alarm, self._wake_up = socket.socketpair()
        threading.Thread(target=self._run, name="soma-listener", daemon=True).start()

    def close(self) -> None:
        self._stopped.set()
        self._wake_up.close()

    def _run(self) -> None:
        with self._alarm:
            while not self._stopped.is_set():
                # While the connection is down, the store's poll finds new events.
                with suppress(StoreError, psycopg.Error), self._address.connect() as connection:
                    self._listen(connection)
                self._stopped.wait(RETRY_S)

    def _listen(self, connection: psycopg.Connection) -> None:
        pq = connection.pgconn
        connection.execute(f'LISTEN "{self._address.schema}"'.encode())
        with selectors.DefaultSelector() as selector:
            for source in (pq.socket, self._alarm):
                selector.register(source, selectors.EVENT_READ)
            news = True  # events may have been written before the LISTEN
            while not self._stopped.is_set():
                if news:
                    self._heard()
                selector.select()
                pq.consume_input()
                news = bool({n.extra for n in iter(pq.notifies, None)} - {self._own_name})
