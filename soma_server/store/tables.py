"""Every table's rows, streamed out of either store and into either."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from functools import cache
from itertools import accumulate, takewhile
from typing import NamedTuple

import apsw

from soma_server.store import Transaction
from soma_server.store.driver import Row, StoreError
from soma_server.store.sqlite.migrations import STEPS

PAGE_ROWS = 2000
PAGE_BYTES = 4 << 20

# Called with a table's name, and how many more of its rows are done.
Progress = Callable[[str, int], None]


class Table(NamedTuple):
    name: str
    # The columns of the primary key come first.
    columns: list[str]
    key: list[str]
    # The text and blob columns.
    long: list[str]
    # Whether it has rows in a new store.
    seeded: bool


@cache
def tables() -> list[Table]:
    """Returns every table but the search index, which each database builds in its own way."""
    with closing(apsw.Connection(":memory:")) as model:
        model.execute("\n".join(STEPS))
        names = model.execute(
            "SELECT name FROM sqlite_schema JOIN pragma_table_list AS listed USING (name)"
            " WHERE listed.type = 'table' ORDER BY sqlite_schema.rowid"
        ).fetchall()
        return [_table(model, str(name)) for (name,) in names]


def _table(model: apsw.Connection, name: str) -> Table:
    query = "SELECT name, type, pk FROM pragma_table_info(?) ORDER BY pk = 0, pk, cid"
    columns: list[Row] = model.execute(query, (name,)).fetchall()
    names = [column for column, _, _ in columns]
    return Table(
        name,
        names,
        [column for column, _, in_key in columns if in_key] or names,
        [column for column, kind, _ in columns if kind in ("TEXT", "BLOB")],
        bool(model.execute(f"SELECT 1 FROM {name}").fetchall()),
    )


def count(tx: Transaction, table: Table) -> int:
    return int(tx.sql.rows(f"SELECT count(*) FROM {table.name}")[0][0])


def pages(tx: Transaction, table: Table) -> Iterator[list[Row]]:
    """Yields a table's rows in the order of its key, a few megabytes at a time."""
    key = ", ".join(table.key)
    size = " + ".join(["0", *(f"coalesce(octet_length({name}), 0)" for name in table.long)])
    after: Row = ()
    limit = PAGE_ROWS
    while True:
        where = f"WHERE ({key}) > ({', '.join('?' * len(after))})" if after else ""
        rest = f"FROM {table.name} {where} ORDER BY {key} LIMIT ?"
        sizes = [row[0] for row in tx.sql.rows(f"SELECT {size} {rest}", (*after, limit))]
        if not sizes:
            return
        fitting = max(1, len(list(takewhile(PAGE_BYTES.__ge__, accumulate(sizes)))))
        page = tx.sql.rows(f"SELECT {', '.join(table.columns)} {rest}", (*after, fitting))
        yield page
        after, limit = page[-1][: len(table.key)], min(PAGE_ROWS, 2 * fitting)


def add(tx: Transaction, table: Table, rows: Sequence[Row]) -> None:
    tx.sql.insert(table.name, tuple(table.columns), rows)


def filled(tx: Transaction) -> list[str]:
    """Returns the tables that have rows, apart from those that a new store fills."""
    return [t.name for t in tables() if not t.seeded and next(pages(tx, t), None)]


def check_empty(target: Transaction) -> None:
    if names := filled(target):
        raise StoreError(f"the target is not empty: it has rows in {', '.join(names)}")


def copy(source: Transaction, target: Transaction, progress: Progress) -> dict[str, int]:
    """Fills an empty store, and reads it back. Returns each table's count of rows.

    `progress` counts each row twice: when it is copied, and when it is verified.
    """
    check_empty(target)
    counts = {}
    for table in tables():
        written, stored = hashlib.sha256(), hashlib.sha256()
        if table.seeded:
            target.sql.write(table.name, f"DELETE FROM {table.name}", [()])
        for page in pages(source, table):
            add(target, table, page)
            written.update(_fingerprint(page))
            progress(table.name, len(page))
        for page in pages(target, table):
            stored.update(_fingerprint(page))
            progress(table.name, len(page))
        counts[table.name] = count(source, table)
        if written.digest() != stored.digest() or counts[table.name] != count(target, table):
            raise StoreError(f"the copy of {table.name} differs from its source")
    row: int | None = 0
    while row is not None:
        row = target.facts.index_all(PAGE_ROWS, row)
    return counts


def _fingerprint(rows: list[Row]) -> bytes:
    """Returns bytes to hash, which do not depend on where pages begin and end."""
    return "".join(map(ascii, rows)).encode()
