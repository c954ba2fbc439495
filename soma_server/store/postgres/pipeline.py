"""A connection that sends statements in batches, and puts a time limit on every wait.

It drives libpq through `psycopg.pq`, since psycopg's cursors have no deadline.
"""

import itertools
import re
import selectors
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import psycopg
from psycopg import pq
from psycopg.adapt import Transformer

from soma_server.store.driver import PastLimit, Row, StoreError
from soma_server.store.parallel import Conflict
from soma_server.store.postgres import values
from soma_server.store.postgres.address import Address

# How long to wait for the database to answer.
SILENCE_S = 15.0
MAX_PREPARED = 512
MAX_UNSENT_BYTES = 8 << 20

LOCK_TIMEOUT = "55P03"
_PAST_A_LIMIT = "54000"
# A failed check, a deadlock, a key that is taken, and a lock that is held.
_CONFLICTS = frozenset({b"40001", b"40P01", b"23505", LOCK_TIMEOUT.encode()})
# SQLSTATE classes and codes that the machine or its set-up causes. Any other error is a bug.
_OPERATIONAL = ("08", "25006", "25P03", "28", "40", "42501", "53", "55", "57", "58", "F0", "XX")
_PLACEHOLDER = re.compile(r"'[^']*'|\?")
_BINARY = pq.Format.BINARY
_SYNC, _FAILED = pq.ExecStatus.PIPELINE_SYNC, pq.ExecStatus.FATAL_ERROR


class PostgresError(StoreError):
    """The database or the connection failed. `code` is the SQLSTATE, if there is one."""

    def __init__(self, message: str, code: str = "") -> None:
        super().__init__(message)
        self.code = code


class DatabaseTimeout(StoreError):
    """The database did not answer in time."""


@dataclass(slots=True)
class _Prepared:
    name: bytes
    formats: list[int]
    # Whether the database has confirmed it.
    is_known: bool = False
    loader: Any = None
    texts: Sequence[int] = ()
    decimals: Sequence[int] = ()


RowsCallback = Callable[[list[Row]], None]


def _numbered(statement: str) -> bytes:
    numbers = itertools.count(1)
    return _PLACEHOLDER.sub(
        lambda found: f"${next(numbers)}" if found[0] == "?" else found[0], statement
    ).encode()


class Pipeline:
    """One connection. Any failure but a conflict closes it, which rolls back its transaction."""

    def __init__(self, address: Address) -> None:
        self.silence_s = SILENCE_S
        self.closed = False
        # Whether its transaction runs beside others, so that a conflict is no failure.
        self.shared = False
        # How many groups of statements were sent whose results nobody wants.
        self._unread = 0
        self._connection = address.connect()
        self._pq = self._connection.pgconn
        self._pq.enter_pipeline_mode()
        self._socket = self._pq.socket
        self._selector = selectors.DefaultSelector()
        self._selector.register(self._socket, selectors.EVENT_READ)
        self._prepared: dict[tuple[str, tuple[int, ...]], _Prepared] = {}
        self._names = itertools.count()
        # One entry for each result to come.
        self._awaited: list[tuple[_Prepared, RowsCallback | None]] = []
        self._unsent_bytes = 0
        self._warnings: list[str] = []
        warnings = self._warnings

        def note(notice: psycopg.errors.Diagnostic) -> None:
            # This warning comes with a commit that succeeded, though no standby may have it.
            if notice.source_function == "SyncRepWaitForLSN":
                warnings.append(notice.message_primary or "")

        self._connection.add_notice_handler(note)

    def add(
        self, statement: str, parameters: Sequence[Any] = (), take: RowsCallback | None = None
    ) -> None:
        """Queues a statement. `take` is given its rows during the next `exchange`."""
        types, data = zip(*map(values.encode, parameters), strict=True) if parameters else ((), ())
        self.add_encoded(statement, types, data, take)

    def add_encoded(
        self,
        statement: str,
        types: tuple[int, ...],
        data: Sequence[bytes | None],
        take: RowsCallback | None = None,
    ) -> None:
        try:
            prepared = self._prepared.get((statement, types)) or self._prepare(statement, types)
            self._pq.send_query_prepared(prepared.name, data, prepared.formats, _BINARY)
        except BaseException as error:
            raise self._broken(error) from None
        self._awaited.append((prepared, take))
        self._unsent_bytes += 1000 + sum(map(len, filter(None, data)))
        if self._unsent_bytes > MAX_UNSENT_BYTES:
            self.exchange()

    def rows(self, query: str, parameters: Sequence[Any] = ()) -> list[Row]:
        found: list[Row] = []
        self.add(query, parameters, found.extend)
        self.exchange()
        return found

    def exchange(self) -> None:
        """One round trip: sends all that is queued, and reads every result."""
        awaited, self._awaited, self._unsent_bytes = self._awaited, [], 0
        try:
            self._pq.pipeline_sync()
            self._flush()
            while self._unread:
                self._skip_to_sync()
                self._unread -= 1
            for place, (prepared, take) in enumerate(awaited):
                try:
                    result = self._next_result()
                except Conflict:
                    self._skip_to_sync()
                    self._forget(each for each, _ in awaited[place:] if not each.is_known)
                    raise
                prepared.is_known = True
                if take:
                    take(self._rows(prepared, result))
            self._skip_to_sync()
            if self._warnings:
                raise PostgresError(f"no standby has confirmed the write: {self._warnings[0]}")
        except Conflict:
            raise
        except BaseException as error:
            raise self._broken(error) from None

    def roll_back(self) -> None:
        """Ends a transaction that has written nothing to keep, and does not wait for the answer."""
        try:
            if self._awaited:
                with suppress(Conflict):
                    self.exchange()
            self._pq.send_query_params(b"ROLLBACK", None)
            self._pq.pipeline_sync()
            self._flush()
            self._unread += 1
        except BaseException as error:
            raise self._broken(error) from None

    def _skip_to_sync(self) -> None:
        while self._next_result().status != _SYNC:
            pass

    def _forget(self, unprepared: Iterable[_Prepared]) -> None:
        """After a failure, the database skips the statements that follow it."""
        names = {each.name for each in unprepared}
        self._prepared = {key: p for key, p in self._prepared.items() if p.name not in names}

    def close(self) -> None:
        if not self.closed:
            self.closed = True
            self._selector.close()
            self._connection.close()

    def _broken(self, error: BaseException) -> BaseException:
        self.close()
        if isinstance(error, psycopg.OperationalError):
            return PostgresError("the connection to the database was lost")
        return error

    def _prepare(self, statement: str, types: tuple[int, ...]) -> _Prepared:
        prepared = _Prepared(b"s%d" % next(self._names), [_BINARY] * len(types))
        if len(self._prepared) == MAX_PREPARED:
            self._prepared.clear()
            self._pq.send_query_params(b"DEALLOCATE ALL", None)
            self._awaited.append((_Prepared(b"", []), None))
        self._pq.send_prepare(prepared.name, _numbered(statement), types)
        self._awaited.append((prepared, None))
        self._prepared[statement, types] = prepared
        return prepared

    def _flush(self) -> None:
        if self._pq.flush():
            self._selector.modify(self._socket, selectors.EVENT_READ | selectors.EVENT_WRITE)
            while self._pq.flush():
                self._wait()
            self._selector.modify(self._socket, selectors.EVENT_READ)

    def _wait(self) -> None:
        if not self._selector.select(self.silence_s):
            raise DatabaseTimeout(f"the database has not answered for {self.silence_s:g} s")
        self._pq.consume_input()

    def _next_result(self) -> pq.abc.PGresult:
        for _ in range(2):  # a None ends each statement's results
            while self._pq.is_busy():
                self._wait()
            if (result := self._pq.get_result()) is not None:
                if result.status == _FAILED:
                    code = result.error_field(pq.DiagnosticField.SQLSTATE)
                    raise Conflict() if self.shared and code in _CONFLICTS else _error(result)
                return result
        raise psycopg.OperationalError

    def _rows(self, prepared: _Prepared, result: pq.abc.PGresult) -> list[Row]:
        if not result.ntuples:
            return []
        new = prepared.loader is None
        if new:
            types = [result.ftype(n) for n in range(result.nfields)]
            prepared.loader = Transformer()
            prepared.texts = [n for n, kind in enumerate(types) if kind == values.TEXT]
            prepared.decimals = [n for n, kind in enumerate(types) if kind == values.NUMERIC]
        prepared.loader.set_pgresult(result, set_loaders=new)
        rows: list[Row] = prepared.loader.load_rows(0, result.ntuples, tuple)
        prepared.loader.set_pgresult(None, set_loaders=False)
        texts = prepared.texts
        if any("\1" in text for row in rows for n in texts if (text := row[n])):
            rows = _converted(rows, texts, values.stored_text)
        if prepared.decimals:
            rows = _converted(rows, prepared.decimals, values.stored_number)
        return rows


def _converted(rows: list[Row], columns: Sequence[int], convert: Callable[[Any], Any]) -> list[Row]:
    return [
        tuple(convert(v) if n in columns and v is not None else v for n, v in enumerate(row))
        for row in rows
    ]


def _error(result: pq.abc.PGresult) -> Exception:
    """Returns the exception for a failure, without the server's detail, which may quote a row."""
    code, message = (
        (result.error_field(field) or b"").decode(errors="replace")
        for field in (pq.DiagnosticField.SQLSTATE, pq.DiagnosticField.MESSAGE_PRIMARY)
    )
    if not code:
        return psycopg.OperationalError()
    if code == _PAST_A_LIMIT:
        return PastLimit("a name or key is longer than this hub's database can index")
    if code.startswith(_OPERATIONAL):
        return PostgresError(f"the database says: {message}", code)
    return psycopg.DatabaseError(f"{message} ({code})")
