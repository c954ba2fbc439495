"""The search index on PostgreSQL, which is a B-tree of terms and rows.

Unlike a GIN index, it yields a common term's newest facts without reading the rest.
"""

import hashlib
from collections.abc import Mapping, Sequence

from soma_server.store.driver import Sql
from soma_server.store.facts.terms import terms_of

LONGEST_TERM = 200

_MATCHING = """
SELECT array_agg(row) FROM (
    SELECT DISTINCT row FROM fact_postings AS found
    WHERE term = {leading} AND row BETWEEN :first AND :last {others} {visible}
    ORDER BY row DESC LIMIT :limit) AS newest
"""
_ALSO = "AND EXISTS (SELECT 1 FROM fact_postings WHERE term = :term{} AND row = found.row)"


def _key(term: str) -> str:
    """Hashes a long term, since the size of a B-tree entry is limited."""
    return term if len(term) <= LONGEST_TERM else f" {hashlib.sha256(term.encode()).hexdigest()}"


class Postings:
    def __init__(self, sql: Sql) -> None:
        self._sql = sql

    def add(self, facts: Sequence[tuple[int, str, str]]) -> None:
        postings = sorted(
            (_key(term), row) for row, *terms in facts for term in set(terms_of(*terms))
        )
        self._sql.insert("fact_postings", ("term", "row"), postings)

    def remove(self, row: int, terms: list[str]) -> None:
        if terms:
            statement = "DELETE FROM fact_postings WHERE term = ANY (?) AND row = ?"
            self._sql.write("fact_postings", statement, [(tuple(map(_key, terms)), row)])

    def matching(
        self,
        partition: int,
        all_of: Sequence[str],
        any_of: Sequence[str],
        visible: str,
        bindings: Mapping[str, float],
    ) -> list[int]:
        # The scan follows the rarest terms: `any_of` if there are any, else the first of `all_of`.
        others = range(0 if any_of else 1, len(all_of))
        query = _MATCHING.format(
            leading="ANY (:any)" if any_of else ":term0",
            others=" ".join(map(_ALSO.format, others)),
            visible=visible,
        )
        terms = {f"term{n}": _key(term) for n, term in enumerate(all_of)}
        [(rows,)] = self._sql.rows(query, {**bindings, **terms, "any": tuple(map(_key, any_of))})
        return list(rows or ())
