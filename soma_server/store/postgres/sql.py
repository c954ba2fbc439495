"""The store's portable SQL, run in few round trips.

A write is only queued, and travels with the next read or with the commit. Many rows become one
statement. A read that batch after batch repeats travels with the BEGIN.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache, partial
from typing import Any, NamedTuple

from soma_server.store import Transaction
from soma_server.store.driver import Parameters, Row
from soma_server.store.postgres import values
from soma_server.store.postgres.pipeline import Pipeline
from soma_server.store.postgres.prefetch import ReadPrefetcher
from soma_server.store.postgres.terms import Postings

_TARGET = re.compile(r"\b(?:INSERT INTO|(?<!DO )(?<!FOR )UPDATE|DELETE FROM) (\w+)")
_INSERT = re.compile(
    r"INSERT INTO (\w+) \(([\w, ]+)\) VALUES \([?, ]+\)( ON CONFLICT (?:\([\w, ]+\) )?DO NOTHING)?"
)
_UPDATE = re.compile(r"UPDATE (\w+) SET ((?:\w+ = \?, )*\w+ = \?) WHERE (\w+) = \?")
_NAMED = re.compile(r"(?<![\w:]):(\w+)")


class _Bulk(NamedTuple):
    """A statement that takes each column as an array."""

    statement: str
    table: str
    columns: list[str]
    # Of rows that end in the same key, the last must win.
    keyed: bool


@lru_cache(maxsize=1024)
def _bulk(statement: str) -> _Bulk | None:
    if found := _INSERT.fullmatch(" ".join(statement.split())):
        table, names, conflict = found.groups("")
        columns = re.findall(r"\w+", names)
        arrays = ", ".join(["unnest(?)"] * len(columns))
        return _Bulk(
            f"INSERT INTO {table} ({names}) SELECT {arrays}{conflict}", table, columns, False
        )
    if found := _UPDATE.fullmatch(statement):
        table, changes, key = found.groups()
        columns = re.findall(r"\w+", changes)
        arrays = ", ".join(f"unnest(?) AS {column}" for column in (*columns, key))
        changes = ", ".join(f"{column} = new.{column}" for column in columns)
        statement = (
            f"UPDATE {table} SET {changes} FROM (SELECT {arrays}) AS new"
            f" WHERE {table}.{key} = new.{key}"
        )
        return None if key in columns else _Bulk(statement, table, [*columns, key], True)
    return None


@lru_cache(maxsize=1024)
def _unnamed(query: str) -> tuple[str, list[str]]:
    return _NAMED.sub("?", query), _NAMED.findall(query)


@lru_cache(maxsize=1024)
def _targets(statement: str) -> frozenset[str]:
    """The tables that a statement writes."""
    return frozenset(_TARGET.findall(statement))


@lru_cache(maxsize=1024)
def _words(query: str) -> frozenset[str]:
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

    def rows(self, query: str, parameters: Parameters = ()) -> list[Row]:
        if isinstance(parameters, Mapping):
            query, names = _unnamed(query)
            parameters = [parameters[name] for name in names]
        self.written |= _targets(query)
        words = _words(query)
        if not self._writer or "FOR" in words or not self.written.isdisjoint(words):
            return self.pipeline.rows(query, parameters)
        read = (query, tuple(parameters))
        foreseen = self._prefetcher.answers.get(read)
        rows = self.pipeline.rows(*read) if foreseen is None else list(foreseen)
        self._prefetcher.note(read, rows)
        return rows

    def rows_for(self, query: str, keys: Iterable[Any]) -> list[Row]:
        self.written |= _targets(query)
        wanted = list(keys)
        if len(wanted) == 1:
            return self.pipeline.rows(query, wanted)
        return self.pipeline.rows(f"{query[:-1]}ANY (?)", (wanted,)) if wanted else []

    def write(self, statement: str, rows: Sequence[Sequence[Any]]) -> None:
        if not rows:
            return
        self.written |= _targets(statement)
        bulk = _bulk(statement)
        if bulk is None:
            for row in rows:
                self.pipeline.add(statement, row)
            return
        kinds = tuple(map(self._types_in(bulk.table).__getitem__, bulk.columns))
        if len(rows) == 1:
            self.pipeline.add_encoded(statement, kinds, values.scalars(kinds, rows[0]))
            return
        if bulk.keyed:
            rows = list({row[-1]: row for row in rows}.values())
        self.pipeline.add_encoded(
            bulk.statement,
            tuple(map(values.ARRAY_OF.__getitem__, kinds)),
            list(map(values.array, kinds, zip(*rows, strict=True))),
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
