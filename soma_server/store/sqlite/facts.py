"""Facts on FTS5."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import apsw

from soma.refusal import invalid, quoted
from soma_server.memory.facts import Fact, PreparedFact, Reader, Window, unknown_fact
from soma_server.store.sqlite.fact_index import SqliteFactIndex
from soma_server.store.sqlite.fact_rows import add_facts, forget_fact, read_facts, readable_row
from soma_server.store.sqlite.fact_shelves import open_shelves, row_of, shelf_of


class SqliteFacts:
    def __init__(self, connection: apsw.Connection) -> None:
        self._connection = connection

    def add(
        self, space: str, owner: str, facts: Sequence[PreparedFact], now: float, source: str | None
    ) -> list[str]:
        with self._leaving_no_copies():
            return add_facts(self._connection, space, owner, facts, now=now, source=source)

    def forget(self, id: str, agent: str | None) -> None:
        with self._leaving_no_copies():
            forget_fact(self._connection, id, agent=agent)

    def get(self, id: str, agent: str) -> Fact:
        found = self._connection.execute(
            "SELECT space FROM fact_shelves WHERE shelf = ?", (shelf_of(row_of(id) or 0),)
        ).fetchall()
        if not found:
            raise unknown_fact(id)
        reader = Reader(str(found[0][0]), agent)
        row = readable_row(self._connection, reader, id)
        [fact] = read_facts(self._connection, reader, open_shelves(self._connection, reader), [row])
        return fact

    def page(self, reader: Reader, after: str, limit: int, *, only_private: bool) -> list[Fact]:
        last = row_of(after) if after else 0
        if last is None:
            raise invalid("cursor", f"{quoted(after)} is not a cursor that this hub gave out")
        shelves = open_shelves(self._connection, reader)
        rows: list[int] = []
        for shelf in shelves:
            if shelf.private or not only_private:
                found = self._connection.execute(
                    "SELECT row FROM facts WHERE row BETWEEN ? AND ? ORDER BY row LIMIT ?",
                    (max(shelf.first_row, last + 1), shelf.last_row, limit - len(rows)),
                )
                rows += [row for (row,) in found]
        return read_facts(self._connection, reader, shelves, rows)

    def counts(self) -> dict[Reader, int]:
        found = self._connection.execute(
            "SELECT space, private, owner, facts FROM fact_shelves WHERE facts"
        )
        return {Reader(space, owner if private else None): n for space, private, owner, n in found}

    def index(self, reader: Reader, window: Window) -> SqliteFactIndex:
        return SqliteFactIndex(self._connection, reader, window)

    @contextmanager
    def _leaving_no_copies(self) -> Iterator[None]:
        """Zeroes what is freed, for these writes alone.

        Adding needs it too: it moves rows and merges the index, and no later erasure would reach
        the copies that it left.
        """
        self._connection.execute("PRAGMA secure_delete = ON").fetchall()
        try:
            yield
            # FTS5 writes at a savepoint what it would otherwise keep for the commit.
            self._connection.execute("SAVEPOINT facts; RELEASE facts")
        finally:
            self._connection.execute("PRAGMA secure_delete = OFF").fetchall()
