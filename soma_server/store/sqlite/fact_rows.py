"""Stores, reads and forgets facts, inside a transaction that the caller has opened.

Nothing here begins or commits one, and a refusal is raised before anything is written.
Replacement is worked out when reading, so the order in which facts arrive does not matter.
"""

import json
from collections.abc import Sequence
from typing import Any

import apsw

from soma.refusal import Code, Refusal, quoted
from soma_server.memory.facts import Fact, PreparedFact, Reader, unknown_fact
from soma_server.store.sqlite.fact_shelves import (
    Shelf,
    id_of,
    open_shelves,
    row_of,
    shelf_of,
    sql_list,
    term_prefix,
)

_INSERT_FACT = """
INSERT INTO facts (row, shelf, at, thread, key, supersedes, length, asks, author_terms, terms,
                   owner, author, source, text)
VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
"""
# A fact is replaced by the earliest that names it, or else by the next with its key.
_READ_FACTS = """
SELECT row, owner, text, author, thread, at, key, supersedes, source, coalesce(
    (SELECT row FROM facts WHERE supersedes = fact.row AND shelf IN ({shelves})
     ORDER BY at, row LIMIT 1),
    (SELECT row FROM facts INDEXED BY facts_by_key
     WHERE shelf IN ({shelves}) AND key = fact.key AND at = fact.at AND row > fact.row
     ORDER BY row LIMIT 1),
    (SELECT row FROM facts INDEXED BY facts_by_key
     WHERE shelf IN ({shelves}) AND key = fact.key AND at > fact.at
     ORDER BY at, row LIMIT 1))
FROM facts AS fact WHERE row IN (SELECT value FROM json_each(?))
"""


def add_facts(
    connection: apsw.Connection,
    space: str,
    owner: str,
    facts: Sequence[PreparedFact],
    *,
    now: float,
    source: str | None = None,
) -> list[str]:
    reader = Reader(space, owner)
    superseded = {
        named: readable_row(connection, reader, named)
        for prepared in facts
        if (named := prepared.fact.supersedes)
    }
    ids = {}
    for private in (False, True):
        if shelved := [prepared for prepared in facts if prepared.fact.private == private]:
            shelf = _make_shelf(connection, reader, private)
            rows = _insert(connection, shelf, shelved, superseded, owner, now, source)
            ids[private] = map(id_of, rows)
    return [next(ids[prepared.fact.private]) for prepared in facts]


def forget_fact(connection: apsw.Connection, fact_id: str, *, agent: str | None) -> None:
    row = row_of(fact_id)
    found: list[Any] = connection.execute(
        """
        SELECT shelf, private, facts.owner, facts.length, terms, author_terms, supersedes
        FROM facts JOIN fact_shelves USING (shelf) WHERE row = ?
        """,
        (row,),
    ).fetchall()
    if not found:
        raise unknown_fact(fact_id)
    shelf, private, owner, length, terms, author_terms, supersedes = found[0]
    if agent is not None and agent != owner:
        detail = f"only {quoted(owner)}, who stored it, or the operator may forget {fact_id}"
        raise unknown_fact(fact_id) if private else Refusal(Code.FORBIDDEN, "owner", detail)
    connection.execute(
        """
        INSERT INTO fact_terms (fact_terms, rowid, terms) VALUES ('delete', :row, :indexed);
        DELETE FROM facts WHERE row = :row;
        DELETE FROM fact_vectors WHERE row = :row;
        UPDATE fact_shelves SET facts = facts - 1, length = length - :length WHERE shelf = :shelf;
        -- The chain closes over the gap, but a private link must not pass to a shared fact.
        UPDATE facts SET supersedes = iif(:private AND shelf != :shelf, NULL, :supersedes)
        WHERE supersedes = :row;
        """,
        {
            "row": row,
            "indexed": _indexed(term_prefix(shelf), terms, author_terms),
            "length": length,
            "shelf": shelf,
            "private": private,
            "supersedes": supersedes,
        },
    )


def read_facts(
    connection: apsw.Connection, reader: Reader, shelves: list[Shelf], rows: Sequence[int]
) -> list[Fact]:
    """Whole facts, in the order asked, for rows that are known to be on the reader's shelves."""
    if not rows:
        return []
    is_private = {shelf.number: shelf.private for shelf in shelves}

    def id_if_readable(row: int | None) -> str | None:
        return id_of(row) if row and shelf_of(row) in is_private else None

    found = connection.execute(_READ_FACTS.format(shelves=sql_list(shelves)), (json.dumps(rows),))
    facts = {
        row: Fact(
            id=id_of(row),
            space=reader.space,
            owner=owner,
            private=is_private[shelf_of(row)],
            text=text,
            author=author,
            thread=thread,
            at=at,
            key=key,
            supersedes=id_if_readable(supersedes),
            source=source,
            replaced_by=id_if_readable(replaced_by),
        )
        for row, owner, text, author, thread, at, key, supersedes, source, replaced_by in found
    }
    return [facts[row] for row in rows]


def readable_row(connection: apsw.Connection, reader: Reader, fact_id: str) -> int:
    row = row_of(fact_id)
    shelves = sql_list(open_shelves(connection, reader))
    query = f"SELECT 1 FROM facts WHERE row = ? AND shelf IN ({shelves})"
    if row is None or not connection.execute(query, (row,)).fetchall():
        raise unknown_fact(fact_id)
    return row


def _make_shelf(connection: apsw.Connection, reader: Reader, private: bool) -> Shelf:
    # The shared shelf is always made first, so rows of the two sort alike in every space.
    connection.executemany(
        "INSERT INTO fact_shelves (space, private, owner) VALUES (?, ?, ?) ON CONFLICT DO NOTHING",
        [(reader.space, False, ""), (reader.space, True, reader.agent)][: 2 if private else 1],
    )
    return next(shelf for shelf in open_shelves(connection, reader) if shelf.private == private)


def _insert(
    connection: apsw.Connection,
    shelf: Shelf,
    facts: Sequence[PreparedFact],
    superseded: dict[str, int],
    owner: str,
    now: float,
    source: str | None,
) -> range:
    rows = range(shelf.last_row + 1, shelf.last_row + 1 + len(facts))
    numbered = list(zip(rows, facts, strict=True))
    connection.executemany(
        _INSERT_FACT,
        [
            (
                row,
                shelf.number,
                now if fact.at is None else fact.at,
                fact.thread or None,
                fact.key or None,
                superseded[fact.supersedes] if fact.supersedes else None,
                length,
                asks,
                author_terms,
                terms,
                owner,
                fact.author or None,
                source,
                fact.text,
            )
            for row, (fact, terms, author_terms, length, asks, _, _) in numbered
        ],
    )
    connection.executemany(
        "INSERT INTO fact_vectors (row, model, vector) VALUES (?, ?, ?)",
        [(row, fact.model, fact.vector) for row, fact in numbered if fact.vector],
    )
    connection.execute(
        "UPDATE fact_shelves SET issued = issued + ?1, facts = facts + ?1, length = length + ?2"
        " WHERE shelf = ?3",
        (len(facts), sum(fact.length for fact in facts), shelf.number),
    )
    prefix = term_prefix(shelf.number)
    connection.executemany(
        "INSERT INTO fact_terms (rowid, terms) VALUES (?, ?)",
        [(row, _indexed(prefix, fact.terms, fact.author_terms)) for row, fact in numbered],
    )
    return rows


def _indexed(prefix: str, terms: str, author_terms: str) -> str:
    return f" {terms} {author_terms}".rstrip().replace(" ", " " + prefix)
