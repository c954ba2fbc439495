"""Stores, reads and forgets facts, inside a transaction that the caller has opened.

Nothing here begins or commits one, and a refusal is raised before anything is written.
Replacement is worked out when reading, so the order in which facts arrive does not matter.
"""

from collections.abc import Sequence
from itertools import repeat
from typing import NamedTuple

from soma.refusal import Code, Refusal, quoted
from soma_server.memory.facts import Fact, PreparedFact, Reader, unknown_fact
from soma_server.store.driver import Sql
from soma_server.store.facts.derived import add_vectors, count_languages
from soma_server.store.facts.ids import FactIds
from soma_server.store.facts.partitions import (
    PUBLIC,
    SHARED,
    Partition,
    may_replace,
    partition_of,
    readable_partitions,
    sql_list,
)
from soma_server.store.facts.terms import TermIndex, terms_of


class _Stored(NamedTuple):
    """A row of `withheld_facts`. A row of `facts` lacks the last two columns."""

    row: int
    partition: int
    at: float
    thread: str | None
    key: str | None
    supersedes: int | None
    length: int
    asks: bool
    author_terms: str
    terms: str
    owner: str
    author: str | None
    source: str | None
    text: str
    tags: str | None
    importance: float | None
    origin: str | None
    utc_offset: int | None
    file: str | None
    language: str | None
    model: str | None
    vector: bytes | None


# A fact is replaced by the earliest that names it, or else by the next with its key, once the
# time of that one has come.
_READ_FACTS = """
SELECT row, owner, text, author, thread, at, key,
    CASE WHEN supersedes IS NOT NULL {may_supersede} THEN supersedes END, source, coalesce(
    (SELECT row FROM facts AS newer
     WHERE supersedes = fact.row AND partition IN ({partitions}) {may_replace}
     ORDER BY at, row LIMIT 1),
    (SELECT row FROM facts AS newer {facts_by_key}
     WHERE partition IN ({partitions}) AND key = fact.key AND at = fact.at
       AND row > fact.row {may_replace}
     ORDER BY row LIMIT 1),
    (SELECT row FROM facts AS newer {facts_by_key}
     WHERE partition IN ({partitions}) AND key = fact.key AND at > fact.at {may_replace}
     ORDER BY at, row LIMIT 1)),
    tags, importance, origin, utc_offset
FROM facts AS fact WHERE row = ?"""


def add_facts(
    sql: Sql,
    index: TermIndex,
    space: str,
    owner: str,
    facts: Sequence[PreparedFact],
    *,
    now: float,
    source: str | None,
    public: bool,
    withheld: bool,
    files: Sequence[str] | None = None,
) -> list[str]:
    reader = Reader(space, public=True) if public else Reader(space, owner)
    superseded = {
        named: readable_row(sql, reader, named)
        for prepared in facts
        if (named := prepared.fact.supersedes)
    }
    filed = list(zip(facts, files or repeat(None), strict=False))
    ids, id_of = {}, FactIds(sql).id_of
    for private in (False, True):
        if group := [each for each in filed if each[0].fact.private == private]:
            partition = _make_partition(sql, reader, private)
            rows = _numbered(sql, partition, group, superseded, owner, now, source)
            if withheld and not private:
                sql.insert("withheld_facts", _Stored._fields, rows)
            else:
                _publish(sql, index, rows)
            ids[private] = iter([id_of(each.row) for each in rows])
    return [next(ids[prepared.fact.private]) for prepared in facts]


def release_facts(sql: Sql, index: TermIndex, source: str) -> None:
    query = f"SELECT {', '.join(_Stored._fields)} FROM withheld_facts WHERE source = ? ORDER BY row"
    if rows := sql.rows(query, (source,)):
        _publish(sql, index, list(map(_Stored._make, rows)))
        sql.write("withheld_facts", "DELETE FROM withheld_facts WHERE source = ?", [(source,)])


def forget_fact(sql: Sql, index: TermIndex, fact_id: str, *, agent: str | None) -> None:
    row = FactIds(sql).row_of(fact_id)
    found = sql.rows(
        "SELECT private, facts.owner FROM facts JOIN fact_partitions USING (partition)"
        " WHERE row = ?",
        (row,),
    )
    if not found:
        withdraw = "DELETE FROM withheld_facts WHERE row = ? AND ? IN ('', owner) RETURNING row"
        if row is None or not sql.write_returning("withheld_facts", withdraw, (row, agent or "")):
            raise unknown_fact(fact_id)
        return
    private, owner = found[0]
    if agent is not None and agent != owner:
        detail = f"only {quoted(owner)}, who stored it, or the operator may forget {fact_id}"
        raise unknown_fact(fact_id) if private else Refusal(Code.FORBIDDEN, "owner", detail)
    assert row is not None
    erase(sql, index, row)


def erase(sql: Sql, index: TermIndex, row: int) -> None:
    """Removes a stored fact, with all that was derived from it."""
    [(partition, private, length, terms, author_terms, supersedes, tags, file, language)] = (
        sql.rows(
            """
        SELECT partition, private, facts.length, terms, author_terms, supersedes, tags, file,
            language
        FROM facts JOIN fact_partitions USING (partition) WHERE row = ?
        """,
            (row,),
        )
    )
    index.remove(row, terms_of(terms, author_terms))
    sql.write("facts", "DELETE FROM facts WHERE row = ?", [(row,)])
    sql.write("fact_vectors", "DELETE FROM fact_vectors WHERE row = ?", [(row,)])
    count_languages(sql, partition, [language], -1)
    if tags:
        untag = "DELETE FROM fact_tags WHERE tag = ? AND row = ?"
        sql.write("fact_tags", untag, [(tag, row) for tag in _tags(tags)])
    if file:
        # The file is no longer mirrored whole, so the next sync reads it again.
        stale = "UPDATE mirrored_files SET digest = '' WHERE file = ?"
        empty = (
            "DELETE FROM mirrored_files WHERE file = ?"
            " AND NOT EXISTS (SELECT 1 FROM facts WHERE facts.file = mirrored_files.file)"
        )
        for statement in (stale, empty):
            sql.write("mirrored_files", statement, [(file,)])
    sql.write(
        "fact_partitions",
        "UPDATE fact_partitions SET facts = facts - 1, length = length - ? WHERE partition = ?",
        [(length, partition)],
    )
    # Whatever superseded this fact now supersedes its predecessor. If this fact is private, facts
    # elsewhere lose the link instead, so that nothing private passes to a shared fact.
    for table in ("facts", "withheld_facts"):
        if private:
            unlink = f"UPDATE {table} SET supersedes = NULL WHERE supersedes = ? AND partition <> ?"
            sql.write(table, unlink, [(row, partition)])
        sql.write(
            table, f"UPDATE {table} SET supersedes = ? WHERE supersedes = ?", [(supersedes, row)]
        )


def read_facts(
    sql: Sql, reader: Reader, partitions: list[Partition], rows: Sequence[int], now: float
) -> list[Fact]:
    """Returns the facts in the order of `rows`, which must be in the reader's partitions."""
    if not rows:
        return []
    id_of = FactIds(sql).id_of
    is_private = {partition.number: partition.private for partition in partitions}

    def id_if_readable(row: int | None) -> str | None:
        return id_of(row) if row and partition_of(row) in is_private else None

    query = _READ_FACTS.format(
        facts_by_key=sql.indexed_by("facts_by_key"),
        partitions=sql_list(partitions),
        may_replace=may_replace(partitions, "newer", "fact.row"),
        may_supersede=may_replace(partitions, "fact", "fact.supersedes"),
    )
    found = sql.rows_for(query, rows)
    newer = {each[9] for each in found if each[9]}
    dated = sql.rows_for("SELECT row, at FROM facts WHERE row = ?", newer) if newer else []
    pending = {row for row, at in dated if at > now}
    facts = {
        row: Fact(
            id=id_of(row),
            space=reader.space,
            owner=owner,
            private=is_private[partition_of(row)],
            text=text,
            author=author,
            thread=thread,
            at=at,
            key=key,
            supersedes=id_if_readable(supersedes),
            source=source,
            replaced_by=None if replaced_by in pending else id_if_readable(replaced_by),
            tags=_tags(tags),
            importance=importance,
            origin=origin,
            utc_offset_s=offset,
        )
        for (
            row,
            owner,
            text,
            author,
            thread,
            at,
            key,
            supersedes,
            source,
            replaced_by,
            tags,
            importance,
            origin,
            offset,
        ) in found
    }
    return [facts[row] for row in rows]


def readable_row(sql: Sql, reader: Reader, fact_id: str) -> int:
    row = FactIds(sql).row_of(fact_id)
    partitions = sql_list(readable_partitions(sql, reader))
    query = f"SELECT 1 FROM facts WHERE row = ? AND partition IN ({partitions})"
    if row is None or not sql.rows(query, (row,)):
        raise unknown_fact(fact_id)
    return row


def _make_partition(sql: Sql, reader: Reader, private: bool) -> Partition:
    shared = (reader.space, False, PUBLIC if reader.public else SHARED)
    # The shared partition is always made first, so rows of the two sort alike in every space.
    wanted = [shared, (reader.space, True, reader.agent)] if private else [shared]
    sql.insert("fact_partitions", ("space", "private", "owner"), wanted, skip_existing=True)
    return next(
        partition
        for partition in readable_partitions(sql, reader)
        if partition.owner == wanted[-1][2]
    )


def _numbered(
    sql: Sql,
    partition: Partition,
    facts: Sequence[tuple[PreparedFact, str | None]],
    superseded: dict[str, int],
    owner: str,
    now: float,
    source: str | None,
) -> list[_Stored]:
    """Gives facts the next rows of a partition."""
    issue = "UPDATE fact_partitions SET issued = issued + ? WHERE partition = ?"
    sql.write("fact_partitions", issue, [(len(facts), partition.number)])
    return [
        _Stored(
            row,
            partition.number,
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
            "\n".join(fact.tags) or None,
            fact.importance,
            fact.origin or None,
            fact.utc_offset_s,
            file,
            language,
            model,
            vector,
        )
        for row, (
            (fact, terms, author_terms, length, asks, language, vector, model),
            file,
        ) in enumerate(facts, partition.last_row + 1)
    ]


def _tags(column: str | None) -> tuple[str, ...]:
    return tuple(column.split("\n")) if column else ()


def _publish(sql: Sql, index: TermIndex, rows: list[_Stored]) -> None:
    """Makes facts of one partition readable."""
    sql.insert("facts", _Stored._fields[:-2], [each[:-2] for each in rows])
    tagged = [(tag, each.row) for each in rows if each.tags for tag in _tags(each.tags)]
    sql.insert("fact_tags", ("tag", "row"), tagged)
    add_vectors(sql, [(each.row, each.model, each.vector) for each in rows if each.vector])
    count_languages(sql, rows[0].partition, [each.language for each in rows])
    sql.write(
        "fact_partitions",
        "UPDATE fact_partitions SET facts = facts + ?, length = length + ? WHERE partition = ?",
        [(len(rows), sum(each.length for each in rows), rows[0].partition)],
    )
    index.add([(each.row, each.terms, each.author_terms) for each in rows])
