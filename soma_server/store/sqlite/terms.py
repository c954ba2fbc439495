"""The search index in FTS5. A prefix on every term gives each partition its own posting lists."""

from collections.abc import Mapping, Sequence

import orjson

from soma_server.store.driver import Sql
from soma_server.store.facts.partitions import partition_of

# One statement, which runs without the interpreter's lock. It spells terms as `_indexed` does.
_ADD = """
INSERT INTO fact_terms (rowid, terms)
SELECT row,
    replace(rtrim(' ' || ltrim(terms || ' ' || author_terms)), ' ', printf(' %x_', partition))
FROM facts WHERE row BETWEEN ? AND ? ORDER BY row
"""
# Rows travel as one JSON array, which is cheaper than stepping through them from Python.
_MATCHING = """
SELECT json_group_array(rowid) FROM (
    SELECT rowid FROM fact_terms AS found
    WHERE fact_terms MATCH :expression AND rowid BETWEEN :first AND :last {visible}
    ORDER BY rowid DESC LIMIT :limit)
"""


def _prefix(partition: int) -> str:
    return f"{partition:x}_"


def _indexed(row: int, terms: list[str]) -> str:
    return f" {_prefix(partition_of(row))}".join(["", *terms])


class Fts5Terms:
    def __init__(self, sql: Sql) -> None:
        self._sql = sql

    def add(self, facts: Sequence[tuple[int, str, str]]) -> None:
        if facts:
            self._sql.write("fact_terms", _ADD, [(facts[0][0], facts[-1][0])])

    def remove(self, row: int, terms: list[str]) -> None:
        self._sql.write(
            "fact_terms",
            "INSERT INTO fact_terms (fact_terms, rowid, terms) VALUES ('delete', ?, ?)",
            [(row, _indexed(row, terms))],
        )

    def matching(
        self,
        partition: int,
        all_of: Sequence[str],
        any_of: Sequence[str],
        visible: str,
        bindings: Mapping[str, float],
    ) -> list[int]:
        def quoted(term: str) -> str:
            return '"' + _prefix(partition) + term.replace('"', '""') + '"'

        clauses = [quoted(term) for term in all_of]
        if any_of:
            clauses.append(f"({' OR '.join(map(quoted, any_of))})")
        query = _MATCHING.format(visible=visible.replace("found.row", "found.rowid"))
        [(found,)] = self._sql.rows(query, {**bindings, "expression": " AND ".join(clauses)})
        rows: list[int] = orjson.loads(found)
        return rows
