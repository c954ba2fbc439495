"""What is derived from facts' texts, and may be again: languages, terms and vectors."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from soma.memory.facts import NewFact
from soma_server.memory.facts import PreparedFact
from soma_server.store.driver import Sql
from soma_server.store.facts.partitions import LAST_SERIAL, SERIAL_BITS, partition_of
from soma_server.store.facts.terms import TermIndex, terms_of

_COUNT_LANGUAGE = """
INSERT INTO fact_languages (partition, language, facts) VALUES (?, ?, ?)
ON CONFLICT (partition, language) DO UPDATE SET facts = fact_languages.facts + excluded.facts
"""
_STALE = """
SELECT row, text, author, tags FROM {} WHERE row BETWEEN ? AND ? AND language IS NULL
"""
_ANALYSED = ("terms", "author_terms", "length", "language")


class StalePage(NamedTuple):
    """The facts from row `first` to row `last` that have an earlier format's terms."""

    first: int
    last: int
    facts: dict[int, NewFact]


def count_languages(sql: Sql, partition: int, codes: Iterable[str | None], step: int = 1) -> None:
    counts = Counter(filter(None, codes))
    if counts:
        changes = [(partition, code, step * count) for code, count in counts.items()]
        sql.write("fact_languages", _COUNT_LANGUAGE, changes)


def add_vectors(sql: Sql, vectors: Sequence[tuple[int, str | None, bytes]]) -> None:
    """Stores vectors of one partition, each given after its row and its model."""
    if vectors:
        partition = partition_of(vectors[0][0])
        count = (
            "UPDATE fact_partitions SET vectors = vectors + ? WHERE partition = ? RETURNING vectors"
        )
        [(total,)] = sql.write_returning("fact_partitions", count, (len(vectors), partition))
        first = (partition << SERIAL_BITS) + total - len(vectors) + 1
        columns = ("row", "model", "vector", "added")
        sql.insert("fact_vectors", columns, [(*each, n) for n, each in enumerate(vectors, first)])


def unembedded(sql: Sql, model: str, after: int, count: int) -> list[tuple[int, str | None]]:
    """Returns the next rows, each with its text if it has no vector from this model."""
    query = """
        SELECT row, CASE WHEN NOT EXISTS (
            SELECT 1 FROM fact_vectors WHERE fact_vectors.row = facts.row AND model = ?
        ) THEN text END FROM facts WHERE row > ? ORDER BY row LIMIT ?
    """
    return [(row, text) for row, text in sql.rows(query, (model, after, count))]


def replace_vectors(sql: Sql, model: str, vectors: dict[int, bytes]) -> int:
    """Gives vectors to those of the facts that are still there, and returns how many are."""
    rows = sorted(row for (row,) in sql.rows_for("SELECT row FROM facts WHERE row = ?", vectors))
    sql.write("fact_vectors", "DELETE FROM fact_vectors WHERE row = ?", [(row,) for row in rows])
    for partition in set(map(partition_of, rows)):
        add_vectors(sql, [(r, model, vectors[r]) for r in rows if partition_of(r) == partition])
    return len(rows)


def stale_page(sql: Sql, size: int) -> StalePage | None:
    """Returns the newest facts of a partition that is yet to be indexed again, if there is one."""
    found = sql.rows("SELECT partition, stale FROM fact_partitions WHERE stale > 0 LIMIT 1")
    if not found:
        return None
    [(partition, stale)] = found
    first, last = (partition << SERIAL_BITS | n for n in (max(1, stale - size + 1), stale))
    facts = {
        row: NewFact(text, author, tags=tuple(tags.split("\n")) if tags else ())
        for table in ("facts", "withheld_facts")
        for row, text, author, tags in sql.rows(_STALE.format(table), (first, last))
    }
    return StalePage(first, last, facts)


def refresh(sql: Sql, index: TermIndex, page: StalePage, prepared: Sequence[PreparedFact]) -> None:
    """Replaces a page's terms. Facts that were forgotten or refreshed meanwhile are passed over."""
    partition = partition_of(page.first)
    new = {
        row: (each.terms, each.author_terms, each.length, each.language, row)
        for row, each in zip(page.facts, prepared, strict=True)
    }
    old = sql.rows(
        "SELECT row, terms, author_terms, length FROM facts"
        " WHERE row BETWEEN ? AND ? AND language IS NULL ORDER BY row",
        (page.first, page.last),
    )
    changed = [each for each in old if tuple(each[1:3]) != new[each[0]][:2]]
    for row, terms, author_terms, _ in changed:
        index.remove(row, terms_of(terms, author_terms))
    sql.update("facts", _ANALYSED, "row", [new[row] for row, *_ in old])
    withheld = sql.rows_for("SELECT row FROM withheld_facts WHERE row = ?", new)
    sql.update("withheld_facts", _ANALYSED, "row", [new[row] for (row,) in withheld])
    for row, *_ in changed:
        index.add([(row, *new[row][:2])])
    count_languages(sql, partition, [new[row][3] for row, *_ in old])
    left = (page.first & LAST_SERIAL) - 1
    sql.write(
        "fact_partitions",
        "UPDATE fact_partitions SET length = length + ?,"
        " stale = CASE WHEN stale < ? THEN stale ELSE ? END WHERE partition = ?",
        [(sum(new[row][2] - length for row, _, _, length in old), left, left, partition)],
    )
