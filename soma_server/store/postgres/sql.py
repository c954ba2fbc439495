"""Runs the store's SQL on PostgreSQL in few round trips.

A write is only queued, and is sent with the next read or with the commit. A bulk insert or update
is one statement that takes each column as an array. A read that recent transactions have repeated
is sent with the BEGIN.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, lru_cache, partial
from typing import Any

from soma_server.store import Transaction
from soma_server.store.driver import Columns, Parameters, Row, insert_statement, update_statement
from soma_server.store.postgres import values
from soma_server.store.postgres.pipeline import Pipeline
from soma_server.store.postgres.prefetch import ReadPrefetcher
from soma_server.store.postgres.terms import Postings

_WRITES = frozenset(("INSERT", "UPDATE", "DELETE"))
_NAMED_PARAMETER = re.compile(r"(?<![\w:]):(\w+)")


@cache
def _insert_arrays(table: str, columns: Columns, skip_existing: bool) -> str:
    arrays = ", ".join(["unnest(?)"] * len(columns))
    conflict = " ON CONFLICT DO NOTHING" if skip_existing else ""
    return f"INSERT INTO {table} ({', '.join(columns)}) SELECT {arrays}{conflict}"


@cache
def _update_from_arrays(table: str, columns: Columns, key: str) -> str:
    arrays = ", ".join(f"unnest(?) AS {column}" for column in (*columns, key))
    changes = ", ".join(f"{column} = new.{column}" for column in columns)
    return (
        f"UPDATE {table} SET {changes} FROM (SELECT {arrays}) AS new"
        f" WHERE {table}.{key} = new.{key}"
    )


@lru_cache(maxsize=1024)
def _positional(query: str) -> tuple[str, list[str]]:
    """libpq has no named parameters. Returns the query with `?` for each, and their names."""
    return _NAMED_PARAMETER.sub("?", query), _NAMED_PARAMETER.findall(query)


@lru_cache(maxsize=1024)
def words_of(query: str) -> frozenset[str]:
    """Returns a superset of the tables that a statement names."""
    return frozenset(re.findall(r"\w+", query))


class PostgresSql:
    def __init__(self, pipeline: Pipeline, *, writer: bool) -> None:
        self.pipeline = pipeline
        self._writer = writer
        self.skip_locked = " FOR UPDATE OF states SKIP LOCKED" if writer else ""
        # The tables that this transaction has written.
        self.written: set[str] = set()
        self._column_types: dict[str, dict[str, int]] = {}
        self._prefetcher = ReadPrefetcher()
        self.transaction = Transaction(self, Postings(self))

    def begin(self) -> None:
        self.written = set()
        answers = self._prefetcher.answers
        for read in self._prefetcher.next_reads():
            self.pipeline.add(*read, partial(answers.__setitem__, read))

    def end(self) -> None:
        self._prefetcher.answers.clear()

    def indexed_by(self, index: str) -> str:
        return ""

    def rows(self, query: str, parameters: Parameters = ()) -> list[Row]:
        if isinstance(parameters, Mapping):
            query, names = _positional(query)
            parameters = [parameters[name] for name in names]
        if not self._may_prefetch(query):
            return self.pipeline.rows(query, parameters)
        read = (query, tuple(parameters))
        prefetched = self._prefetcher.answers.get(read)
        rows = self.pipeline.rows(*read) if prefetched is None else list(prefetched)
        self._prefetcher.note(read, rows)
        return rows

    def _may_prefetch(self, query: str) -> bool:
        """Returns whether the query neither writes nor locks, and reads no table written so far."""
        words = words_of(query)
        return self._writer and words.isdisjoint(_WRITES) and words.isdisjoint(self.written)

    def rows_for(self, query: str, keys: Iterable[Any]) -> list[Row]:
        wanted = list(keys)
        if len(wanted) == 1:
            return self.pipeline.rows(query, wanted)
        return self.pipeline.rows(f"{query[:-1]}ANY (?)", (wanted,)) if wanted else []

    def insert(
        self, table: str, columns: Columns, rows: Sequence[Row], *, skip_existing: bool = False
    ) -> None:
        statement = _insert_arrays if len(rows) > 1 else insert_statement
        self._write_bulk(table, statement(table, columns, skip_existing), columns, rows)

    def update(self, table: str, columns: Columns, key: str, rows: Sequence[Row]) -> None:
        statement = _update_from_arrays if len(rows) > 1 else update_statement
        self._write_bulk(table, statement(table, columns, key), (*columns, key), rows)

    def write(self, table: str, statement: str, rows: Sequence[Sequence[Any]]) -> None:
        for row in rows:
            self._note_write(table, statement)
            self.pipeline.add(statement, row)

    def write_returning(self, table: str, statement: str, parameters: Sequence[Any]) -> list[Row]:
        self._note_write(table, statement)
        return self.pipeline.rows(statement, parameters)

    def _note_write(self, table: str, statement: str) -> None:
        if table not in words_of(statement):
            raise ValueError(f"this statement does not write {table}: {statement}")
        self.written.add(table)

    def _write_bulk(
        self, table: str, statement: str, columns: Columns, rows: Sequence[Row]
    ) -> None:
        """Sends a single row as plain values, and several as one array for each column."""
        if not rows:
            return
        if len(rows) > 1:
            self.write_columns(table, statement, columns, rows)
            return
        self.written.add(table)
        kinds = tuple(map(self._types_in(table).__getitem__, columns))
        self.pipeline.add_encoded(statement, kinds, values.scalars(kinds, rows[0]))

    def write_columns(
        self,
        table: str,
        statement: str,
        columns: Columns,
        rows: Sequence[Row],
        leading: Sequence[Any] = (),
    ) -> None:
        """Runs a statement that takes the `leading` values, and then each column as an array."""
        self.written.add(table)
        kinds = tuple(map(self._types_in(table).__getitem__, columns))
        first = [*map(values.encode, leading)]
        self.pipeline.add_encoded(
            statement,
            (*(kind for kind, _ in first), *map(values.ARRAY_OF.__getitem__, kinds)),
            [*(data for _, data in first), *map(values.array, kinds, zip(*rows, strict=True))],
        )

    def _types_in(self, table: str) -> dict[str, int]:
        if table not in self._column_types:
            self._column_types[table] = dict(
                self.pipeline.rows(
                    "SELECT attname::text, atttypid::bigint FROM pg_attribute"
                    " WHERE attrelid = ?::regclass",
                    (table,),
                )
            )
        return self._column_types[table]
