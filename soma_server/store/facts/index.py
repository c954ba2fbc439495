"""The queries that recall needs. An index lasts for one transaction, so it is never stale."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from soma.memory.facts import MAX_UTC_OFFSET_S
from soma_server.memory.facts import Fact, Period, Reader, Window
from soma_server.memory.index import Candidate, Postings, Totals, VectorCount, Wording
from soma_server.store.driver import Sql
from soma_server.store.facts.partitions import (
    LAST_SERIAL,
    SERIAL_BITS,
    Partition,
    may_replace,
    partition_of,
    readable_partitions,
    sql_list,
)
from soma_server.store.facts.rows import read_facts
from soma_server.store.facts.terms import TermIndex

# Facts are ordered by (at, row). Finding a later fact takes two seeks: one for the same `at`, and
# one for a greater. To compare the pair at once, SQLite would walk through every fact with the
# same `at`, and all the facts of a bulk load have the same.

# The indexes that queries name in braces, where the planner is to be told to use them.
_INDEXES = (
    "facts_by_time",
    "facts_by_thread",
    "facts_by_key",
    "facts_with_keys",
    "facts_by_supersedes",
)

# Conditions on `found.row`, whichever table `found` is.
_IN_WINDOW = """
AND EXISTS (SELECT 1 FROM facts WHERE row = found.row AND at BETWEEN :since AND :until)
"""
_TAGGED = """
AND EXISTS (SELECT 1 FROM fact_tags WHERE tag = :tag{} AND row = found.row)
"""
# A fact that will replace another waits for its time. Until then the other is the answer.
_NOT_PENDING = """
AND NOT EXISTS (
    SELECT 1 FROM facts WHERE row = found.row AND at > :as_of
      AND (key IS NOT NULL OR supersedes IS NOT NULL))
"""
_NO_NEWER_KEY = """
AND NOT EXISTS (
    SELECT 1 FROM facts AS older {facts_with_keys}
    WHERE older.row = found.row AND older.key IS NOT NULL AND (
        EXISTS (SELECT 1 FROM facts AS newer {facts_by_key}
                WHERE partition IN ({partitions}) AND key = older.key AND at > older.at
                  AND at <= :as_of {may_replace})
        OR EXISTS (SELECT 1 FROM facts AS newer {facts_by_key}
                WHERE partition IN ({partitions}) AND key = older.key AND at = older.at
                  AND row > older.row {may_replace})))
"""
_NOT_SUPERSEDED = """
AND NOT EXISTS (
    SELECT 1 FROM facts AS newer {facts_by_supersedes}
    WHERE newer.supersedes = found.row AND newer.partition IN ({partitions}) AND newer.at <= :as_of
      {may_replace})
"""
_HAS_KEYS = """
SELECT 1 FROM facts {facts_with_keys}
WHERE row BETWEEN :first AND :last AND key IS NOT NULL LIMIT 1
"""
_HAS_SUPERSEDED = """
SELECT 1 FROM facts {facts_by_supersedes}
WHERE supersedes BETWEEN :first AND :last LIMIT 1
"""
_HAS_FUTURE = """
SELECT 1 FROM facts {facts_by_time} WHERE partition = :partition AND at > :as_of LIMIT 1
"""

_VECTORS_READ = 5_000
_VECTORS = """
SELECT {0}, row, vector FROM fact_vectors WHERE {0} > :after AND {0} <= :end AND model = :model
ORDER BY {0} LIMIT :limit
"""

_DATED = """
SELECT row FROM facts AS found {facts_by_time}
WHERE partition = :partition AND at >= :earliest AND at < :latest
  AND at + coalesce(utc_offset, :offset) >= :start AND at + coalesce(utc_offset, :offset) < :end
  {visible}
ORDER BY at DESC, row DESC LIMIT :limit
"""
_TURNS = """
SELECT row FROM (
    SELECT row FROM facts AS found {facts_by_thread}
    WHERE partition = :partition AND thread = :thread AND at = :at AND row {side} :row {visible}
    ORDER BY row {order} LIMIT {reach}) AS turns
UNION ALL
SELECT row FROM (
    SELECT row FROM facts AS found {facts_by_thread}
    WHERE partition = :partition AND thread = :thread AND at {side} :at AND at {edge} {visible}
    ORDER BY at {order}, row {order} LIMIT {reach}) AS turns
LIMIT {reach}
"""


class StoredFactIndex:
    """The `FactIndex` of one reader and one window."""

    def __init__(
        self,
        sql: Sql,
        terms: TermIndex,
        reader: Reader,
        window: Window | None = None,
        now: float = math.inf,
    ) -> None:
        window = window or Window()
        as_of = math.inf if window.as_of is None else window.as_of
        self._sql = sql
        self._now = max(now, window.as_of or 0)
        self._tags = {f"tag{n}": tag for n, tag in enumerate(window.tags)}
        self._hints = {index: sql.indexed_by(index) for index in _INDEXES}
        self._terms = terms
        self._reader = reader
        self._partitions = readable_partitions(sql, reader)
        self._times = {
            "since": -math.inf if window.since is None else window.since,
            "until": as_of if window.until is None else min(as_of, window.until),
            # A window that starts in the future asks how things will stand then.
            "as_of": max(now, window.since or 0) if window.as_of is None else as_of,
        }
        self._windowed = window._replace(tags=()) != Window()
        self._visible = self._visibility()
        self._spans = {
            partition.number: span
            for partition in self._partitions
            if (span := self._span(partition))
        }

    def totals(self) -> Totals:
        return Totals(
            sum(s.facts for s in self._partitions), sum(s.length for s in self._partitions)
        )

    def languages(self) -> dict[str, float]:
        found = self._sql.rows(
            "SELECT language, facts FROM fact_languages"
            f" WHERE partition IN ({sql_list(self._partitions)}) AND facts > 0"
        )
        total, counts = sum(facts for _, facts in found), Counter[str]()
        for language, facts in found:
            counts[language] += facts
        return {language: facts / total for language, facts in counts.items()}

    def postings(self, term: str, limit: int) -> Postings:
        rows: list[int] = []
        total = 0.0
        for partition, (first, last) in self._spans.items():
            found = self._matching(partition, [term], [], limit)
            rows += found
            # Beyond the limit, a term is taken to be as dense as it was up to there.
            seen = (last - min(found) + 1) / (last - first + 1) if len(found) == limit else 1
            total += len(found) / seen
        return Postings(rows, total)

    def matching(self, all_of: Sequence[str], any_of: Sequence[str], limit: int) -> list[int]:
        return [
            row
            for partition in self._spans
            for row in self._matching(partition, all_of, any_of, limit)
        ]

    def dated(self, period: Period, limit: int, utc_offset_s: int = 0) -> list[int]:
        query = _DATED.format(visible=self._visible, **self._hints)
        bounds = period._asdict() | {
            "earliest": max(period.start - MAX_UTC_OFFSET_S, self._times["since"]),
            "latest": min(
                period.end + MAX_UTC_OFFSET_S, math.nextafter(self._times["until"], math.inf)
            ),
            "offset": utc_offset_s,
        }
        return [
            row
            for partition in self._spans
            for (row,) in self._run(query, partition=partition, limit=limit, **bounds)
        ]

    def candidates(self, rows: Sequence[int]) -> list[Candidate]:
        query = (
            "SELECT row, terms, author_terms, length, asks, thread, at, utc_offset, importance"
            " FROM facts WHERE row = ?"
        )
        return list(map(Candidate._make, self._sql.rows_for(query, rows)))

    def wordings(self, rows: Sequence[int]) -> list[Wording]:
        query = "SELECT row, at, utc_offset, text, author, thread, key FROM facts WHERE row = ?"
        return [Wording._make((*found[:3], found[3:])) for found in self._sql.rows_for(query, rows)]

    def neighbours(self, fact: Candidate, reach: int) -> tuple[list[int], list[int]]:
        def turns(side: str, order: str, edge: str) -> list[int]:
            query = _TURNS.format(
                side=side, order=order, edge=edge, reach=reach, visible=self._visible, **self._hints
            )
            partition = partition_of(fact.row)
            found = self._run(
                query, partition=partition, thread=fact.thread, at=fact.at, row=fact.row
            )
            return [row for (row,) in found]

        return turns("<", "DESC", ">= :since"), turns(">", "ASC", "<= :until")

    def vector_counts(self) -> list[VectorCount]:
        query = "SELECT partition, vectors, facts FROM fact_partitions WHERE partition = ?"
        return list(map(VectorCount._make, self._sql.rows_for(query, self._spans)))

    def added_vectors(
        self, model: str, partition: int, after: int | None
    ) -> Iterator[dict[int, bytes]]:
        base = partition << SERIAL_BITS
        column, last = ("row", base) if after is None else ("added", base + after)
        bindings = {"model": model, "end": base + LAST_SERIAL, "limit": _VECTORS_READ}
        query = _VECTORS.format(column)
        while found := self._sql.rows(query, bindings | {"after": last}):
            yield {row: vector for _, row, vector in found}
            last = found[-1][0]

    def visible(self, rows: Sequence[int]) -> set[int]:
        if not self._visible or not rows:
            return set(rows)
        listed = ", ".join(map(str, rows))
        query = f"SELECT row FROM facts AS found WHERE row IN ({listed}) {self._visible}"
        return {row for (row,) in self._run(query)}

    def recent_vectors(self, model: str, limit: int) -> dict[int, bytes]:
        query = f"""
            SELECT row, vector FROM fact_vectors AS found
            WHERE row BETWEEN :first AND :last AND model = :model {self._visible}
            ORDER BY row DESC LIMIT :limit
        """
        return {
            row: vector
            for first, last in self._spans.values()
            for row, vector in self._run(query, first=first, last=last, model=model, limit=limit)
        }

    def vectors(self, model: str, rows: Sequence[int]) -> dict[int, bytes]:
        found = self._sql.rows_for(
            "SELECT row, model, vector FROM fact_vectors WHERE row = ?", rows
        )
        return {row: vector for row, made_by, vector in found if made_by == model}

    def facts(self, rows: Sequence[int]) -> list[Fact]:
        return read_facts(self._sql, self._reader, self._partitions, rows, self._now)

    def _visibility(self) -> str:
        """Returns only the conditions that could exclude a fact, as each runs on every match."""
        conditions = _IN_WINDOW if self._windowed else ""
        conditions += "".join(map(_TAGGED.format, range(len(self._tags))))
        if self._in_any_partition(_HAS_FUTURE):
            conditions += _NOT_PENDING
        if self._in_any_partition(_HAS_KEYS):
            conditions += _NO_NEWER_KEY
        if self._in_any_partition(_HAS_SUPERSEDED):
            conditions += _NOT_SUPERSEDED
        allowed = may_replace(self._partitions, "newer", "found.row")
        return conditions.format(
            partitions=sql_list(self._partitions), may_replace=allowed, **self._hints
        )

    def _in_any_partition(self, query: str) -> bool:
        query = query.format_map(self._hints)
        return any(
            self._run(query, partition=s.number, first=s.first_row, last=s.last_row)
            for s in self._partitions
        )

    def _span(self, partition: Partition) -> tuple[int, int] | None:
        """Returns the first and last rows of a partition that can be in the time window."""
        if not self._windowed:
            return (partition.first_row, partition.last_row) if partition.facts else None
        [(first, last)] = self._run(
            f"SELECT min(row), max(row) FROM facts {self._hints['facts_by_time']}"
            " WHERE partition = :partition AND at BETWEEN :since AND :until",
            partition=partition.number,
        )
        return (first, last) if first else None

    def _matching(
        self, partition: int, all_of: Sequence[str], any_of: Sequence[str], limit: int
    ) -> list[int]:
        first, last = self._spans[partition]
        bindings: dict[str, Any] = self._times | self._tags
        bindings |= {"first": first, "last": last, "limit": limit}
        return self._terms.matching(partition, all_of, any_of, self._visible, bindings)

    def _run(self, query: str, **bindings: str | float | None) -> list[Any]:
        return self._sql.rows(query, self._times | self._tags | bindings)
