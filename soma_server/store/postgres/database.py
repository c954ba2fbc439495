"""Connections and transactions.

Write transactions take turns, across every hub, by one lock that lasts until the commit is durable.
So each sees all earlier ones and no other, exactly as on SQLite, whatever tables it uses.
"""

import math
import os
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress

from soma_server.store import Identity, Transaction
from soma_server.store.driver import Row, StoreError
from soma_server.store.postgres import schema, sessions
from soma_server.store.postgres.address import Address
from soma_server.store.postgres.listener import Listener
from soma_server.store.postgres.pipeline import LOCK_TIMEOUT, SILENCE_S, Pipeline, Trouble
from soma_server.store.postgres.sql import PostgresSql

# The slow poll behind the notices.
POLL_S = 1.0
MAX_READERS = 8
READ_SILENCE_S = 60.0
_NOW = "SELECT date_part('epoch', clock_timestamp())"


class PostgresStore:
    remote = True

    def __init__(self, url: str, *, steps: Sequence[str] | None = None) -> None:
        self._address = Address(url)
        self.name = self._address.name
        self._steps = steps or schema.steps()
        self._own_name = os.urandom(8).hex()
        self._readers: list[PostgresSql] = []
        self._reader_places = threading.Semaphore(MAX_READERS)
        self._listener: Listener | None = None
        self._closed = self._alone = False
        # The database's time less the monotonic clock's.
        self._offset = 0.0
        self._head: tuple[int, float | None] | None = None
        self._head_read_at = -math.inf
        try:
            self._join(create=True)
            self.head()
        except StoreError as error:
            raise StoreError(f"cannot open {self.name}: {error}") from None

    def clock(self) -> float:
        """Read afresh with each turn, and never ahead, so it rises from one hub to the next."""
        return self._offset + time.monotonic()

    def head(self) -> tuple[int, float | None]:
        if time.monotonic() - self._head_read_at > POLL_S:
            self._head_read_at, self._head = time.monotonic(), None
            self._head = self._start(lambda: None).transaction.queue.head()
        if self._head is None:
            raise StoreError("the database did not answer the last poll")
        return self._head

    def watch(self, written: Callable[[], None]) -> None:
        def heard() -> None:
            self._head_read_at = -math.inf
            written()

        self._listener = self._listener or Listener(self._address, self._own_name, heard)

    @contextmanager
    def write(self) -> Iterator[Transaction]:
        self._head_read_at = -math.inf
        try:
            sql = self._start(self._take_turn)
        except Trouble as trouble:
            if trouble.code != LOCK_TIMEOUT:
                raise
            sessions.evict_hung(self._address)
            raise StoreError("another process has held the store for too long") from None
        try:
            with _committed(sql.pipeline):
                yield sql.transaction
                if "events" in sql.written:
                    notice = "SELECT 1 FROM pg_notify(?, ?)"
                    sql.pipeline.add(notice, (self._address.schema, self._own_name))
        finally:
            sql.end()

    def _take_turn(self) -> None:
        add = self._writer.pipeline.add
        add("BEGIN ISOLATION LEVEL READ COMMITTED")
        add(sessions.TURN)
        add("SELECT format FROM soma_store", (), self._check_format)
        self._writer.begin()

    def _check_format(self, rows: list[Row]) -> None:
        if rows != [(len(self._steps),)]:
            raise StoreError("a newer release has upgraded the store; upgrade this hub")

    def _start(self, queue_statements: Callable[[], None]) -> PostgresSql:
        """Makes a first round trip, on a new connection if the last has died since its use."""
        for fresh in (self._writer.pipeline.closed, True):
            try:
                if fresh:
                    self._join(create=False)
                queue_statements()
                [(now,)] = self._writer.pipeline.rows(_NOW)
                break
            except Trouble as trouble:
                if fresh or trouble.code == LOCK_TIMEOUT:
                    raise
        self._offset = now - time.monotonic()
        return self._writer

    def _join(self, *, create: bool) -> None:
        if self._closed or self._alone:
            raise StoreError("the connection to the database was lost")
        pipeline = sessions.join(self._address, self._steps, create=create)
        self._writer = PostgresSql(pipeline, writer=True)
        # A commit that was cut off may be visible and on no standby, and a repeat of its call would
        # be acknowledged without a write. This one waits for the standby to have all before it.
        pipeline.rows("UPDATE soma_store SET format = format")

    @contextmanager
    def read(self) -> Iterator[Transaction]:
        if not self._reader_places.acquire(timeout=SILENCE_S):
            raise StoreError("every connection for reading is busy")
        try:
            reader = self._begin_read()
            try:
                with _committed(reader.pipeline):
                    yield reader.transaction
            finally:
                self._readers.append(reader)
                if self._closed:
                    reader.pipeline.close()
        finally:
            self._reader_places.release()

    def _begin_read(self) -> PostgresSql:
        begin = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"
        with suppress(IndexError):
            while reader := self._readers.pop():
                with suppress(Trouble):  # it has died since its last use
                    if not reader.pipeline.closed:
                        reader.pipeline.rows(begin)
                        return reader
        pipeline = sessions.connect(self._address, sessions.READER)
        pipeline.rows(begin)
        pipeline.silence_s = READ_SILENCE_S
        return PostgresSql(pipeline, writer=False)

    def empty_log(self) -> None:
        """The log is the server's, which reuses it in its own time."""

    def identity(self, offered: Identity) -> Identity:
        with self.write() as tx:
            tx.sql.insert("hub_identity", Identity._fields, [offered], skip_existing=True)
            [row] = tx.sql.rows("SELECT public_key, seed, operator_token FROM hub_identity")
        return Identity(*row)

    def exclude_others(self) -> None:
        pipeline = self._writer.pipeline
        # The server takes a moment to notice that a process has gone.
        pipeline.add("SET lock_timeout = '1s'")
        try:
            pipeline.rows(f"SELECT 1 FROM pg_advisory_lock({sessions.PRESENCE})")
        except Trouble:
            raise StoreError(f"another process has {self.name} open") from None
        self._alone, pipeline.silence_s = True, sessions.LONG_S
        for timeout in ("lock", "statement", "idle_in_transaction_session"):
            pipeline.rows(f"SET {timeout}_timeout = 0")

    def close(self) -> None:
        self._closed = True
        if self._listener:
            self._listener.close()
        for sql in (*self._readers, self._writer):
            sql.pipeline.close()


@contextmanager
def _committed(pipeline: Pipeline) -> Iterator[None]:
    try:
        yield
    except BaseException:
        if not pipeline.closed:
            with suppress(Exception):  # which closes the connection, to the same effect
                pipeline.rows("ROLLBACK")
        raise
    pipeline.rows("COMMIT")
