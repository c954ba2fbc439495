"""Connections and transactions.

A transaction from `write` runs alone across all hubs, under one lock that is held until the commit
is durable. So it sees all earlier ones and no other, exactly as on SQLite, whatever tables it uses.
Those from `share` hold that lock together, and keep to the rules in `shared/`.
"""

import math
import os
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress

from soma_server.store import Identity, Transaction
from soma_server.store.driver import StoreError
from soma_server.store.parallel import Conflict, Plan, Sharing
from soma_server.store.postgres import schema, sessions
from soma_server.store.postgres.address import Address
from soma_server.store.postgres.listener import Listener
from soma_server.store.postgres.pipeline import LOCK_TIMEOUT, SILENCE_S, Pipeline, PostgresError
from soma_server.store.postgres.shared.looking import LookingTransaction
from soma_server.store.postgres.shared.transaction import SharedTransaction
from soma_server.store.postgres.sql import PostgresSql
from soma_server.store.queue import Head

# How often `head` is read again, in case a notice from another hub was missed.
POLL_S = 1.0
MAX_READERS = 8
READ_SILENCE_S = 60.0
_HELD_TOO_LONG = "another process has held the store for too long"
_NOW = "SELECT date_part('epoch', clock_timestamp()), format FROM soma_store"
_SNAPSHOT = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"
_SHARED_LOCK = "LOCK TABLE soma_store IN ROW SHARE MODE"
# A batch that runs alone counts on from the last envelope, so the sequence must follow it.
_ADVANCE_KEYS = (
    "SELECT setval(to_regclass('envelope_keys'), max(seq)) FROM envelopes HAVING max(seq) >"
    " coalesce(pg_sequence_last_value(to_regclass('envelope_keys')), 0)"
)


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
        # The database's time minus this process's monotonic clock.
        self._offset = 0.0
        self.round_trip_s = math.inf
        self._head: Head | None = None
        self._head_read_at = -math.inf
        try:
            self._join(create=True)
            self._start(lambda: None)  # which sets the clock
        except StoreError as error:
            raise StoreError(f"cannot open {self.name}: {error}") from None

    def clock(self) -> float:
        """Returns the database's time, as read at the start of the last write transaction.

        It advances with the local clock and never runs ahead, so it rises from one hub to the next.
        """
        return self._offset + time.monotonic()

    def head(self) -> Head:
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
            sql = self._start(self._queue_begin)
        except PostgresError as error:
            if error.code != LOCK_TIMEOUT:
                raise
            sessions.evict_hung(self._address)
            raise StoreError(_HELD_TOO_LONG) from None
        try:
            with _committed(sql.pipeline):
                yield sql.transaction
                if "envelopes" in sql.written:
                    sql.pipeline.add(_ADVANCE_KEYS)
                self._notify(sql)
        finally:
            sql.end()

    @contextmanager
    def share(self, plan: Plan) -> Iterator[Sharing]:
        def queue_begin() -> None:
            self._writer.pipeline.shared = True
            self._queue_lock(_SHARED_LOCK)
            self._sharing.begin(plan)

        self._head_read_at, began_at = -math.inf, time.monotonic()
        try:
            self._start(queue_begin)
            shared = self._sharing
            shared.begun()
            yield shared
            self._notify(shared.sql)
            try:
                shared.sql.pipeline.rows("COMMIT")
            except Conflict:
                shared.numbering.widen()
                raise
        except BaseException as error:
            _roll_back(self._writer.pipeline)
            if isinstance(error, Conflict) and time.monotonic() - began_at > sessions.HUNG_S:
                sessions.evict_hung(self._address)
                raise StoreError(_HELD_TOO_LONG) from None
            raise
        finally:
            self._writer.pipeline.shared = False
            self._sharing.sql.end()

    @contextmanager
    def look(self, plan: Plan) -> Iterator[Transaction]:
        def queue_begin() -> None:
            self._writer.pipeline.add(_SNAPSHOT)
            self._looking.begin(plan)

        self._head_read_at = -math.inf
        try:
            self._start(queue_begin)
            yield self._looking.tx
        finally:
            _roll_back(self._writer.pipeline)
            self._looking.sql.end()

    def _notify(self, sql: PostgresSql) -> None:
        if "events" in sql.written or "limits_signal" in sql.written:
            notice = "SELECT 1 FROM pg_notify(?, ?)"
            sql.pipeline.add(notice, (self._address.schema, self._own_name))

    def _queue_begin(self) -> None:
        self._queue_lock(sessions.WRITE_LOCK)
        self._writer.begin()

    def _queue_lock(self, lock: str) -> None:
        add = self._writer.pipeline.add
        add("BEGIN ISOLATION LEVEL READ COMMITTED")
        add(lock)

    def _start(self, queue_statements: Callable[[], None]) -> PostgresSql:
        """Makes a first round trip, on a new connection if the last has died since its use."""
        for fresh in (self._writer.pipeline.closed, True):
            try:
                if fresh:
                    self._join(create=False)
                queue_statements()
                asked_at = time.monotonic()
                [(now, found)] = self._writer.pipeline.rows(_NOW)
                break
            except PostgresError as error:
                if fresh or error.code == LOCK_TIMEOUT:
                    raise
        if found != len(self._steps):
            self._writer.pipeline.close()
            raise StoreError("a newer release has upgraded the store; upgrade this hub")
        self._offset = now - time.monotonic()
        self.round_trip_s = min(self.round_trip_s, time.monotonic() - asked_at)
        return self._writer

    def _join(self, *, create: bool) -> None:
        if self._closed or self._alone:
            raise StoreError("the connection to the database was lost")
        pipeline = sessions.join(self._address, self._steps, create=create)
        self._writer = PostgresSql(pipeline, writer=True)
        self._sharing = SharedTransaction(pipeline)
        self._looking = LookingTransaction(pipeline)
        # An interrupted commit may be visible here and yet be on no standby, and a repeat of its
        # call would be acknowledged without a write. This write waits until the standby has it.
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
        with suppress(IndexError):
            while reader := self._readers.pop():
                with suppress(PostgresError):  # the connection died since its last use
                    if not reader.pipeline.closed:
                        reader.pipeline.rows(_SNAPSHOT)
                        return reader
        pipeline = sessions.connect(self._address, sessions.READER)
        pipeline.rows(_SNAPSHOT)
        pipeline.silence_s = READ_SILENCE_S
        return PostgresSql(pipeline, writer=False)

    def empty_log(self) -> None:
        """Does nothing: the server manages its own log."""

    def identity(self, offered: Identity) -> Identity:
        with self.write() as tx:
            tx.sql.insert("hub_public_key", ("public_key",), [offered[:1]], skip_existing=True)
            [(public_key,)] = tx.sql.rows("SELECT public_key FROM hub_public_key")
            if offered.public_key == public_key:
                tx.sql.insert("hub_identity", Identity._fields, [offered], skip_existing=True)
            rows = tx.sql.rows("SELECT public_key, seed, operator_token FROM hub_identity")
        # A restored dump lacks that row until a hub with the right key comes.
        return Identity(*rows[0]) if rows else Identity(public_key, None, None)

    def exclude_others(self) -> None:
        pipeline = self._writer.pipeline
        # The server takes a moment to notice that a process has gone.
        pipeline.add("SET lock_timeout = '1s'")
        try:
            pipeline.rows(f"SELECT 1 FROM pg_advisory_lock({sessions.PRESENCE})")
        except PostgresError:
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
        _roll_back(pipeline)
        raise
    pipeline.rows("COMMIT")


def _roll_back(pipeline: Pipeline) -> None:
    if not pipeline.closed:
        with suppress(Exception):  # a failure closes the connection, which rolls back too
            pipeline.roll_back()
