"""The numbering that keeps each reader's facts apart.

A shelf holds either a space's shared facts or one agent's private facts in it. Shared facts that
were stored on a public node have one of their own. Each shelf has its own range of rows, its own
totals and, in the `TermIndex`, its own posting lists. So what is on a shelf that a reader cannot
open changes neither their results nor their scores.
"""

from typing import NamedTuple

from soma_server.memory.facts import Reader
from soma_server.store.driver import Sql

# The owners of shared shelves. No agent has either name.
SHARED, PUBLIC = "", "*"

SERIAL_BITS = 32
LAST_SERIAL = (1 << SERIAL_BITS) - 1


class Shelf(NamedTuple):
    number: int
    private: bool
    owner: str
    issued: int
    facts: int
    length: int

    @property
    def first_row(self) -> int:
        return (self.number << SERIAL_BITS) + 1

    @property
    def last_row(self) -> int:
        return (self.number << SERIAL_BITS) + self.issued

    @property
    def end_row(self) -> int:
        """The last row that it could ever have."""
        return (self.number << SERIAL_BITS) + LAST_SERIAL


def open_shelves(sql: Sql, reader: Reader) -> list[Shelf]:
    """The shelves that a reader may open, oldest first. Every read begins here."""
    shared = PUBLIC if reader.public else SHARED
    found = sql.rows(
        """
        SELECT shelf, private, owner, issued, facts, length FROM fact_shelves
        WHERE space = :space AND private IN (0, 1) AND owner IN (:shared, :public, :agent)
          AND (private = 0 OR owner = :agent)
        ORDER BY shelf
        """,
        {"space": reader.space, "agent": reader.agent, "shared": shared, "public": PUBLIC},
    )
    return [Shelf(number, bool(private), *totals) for number, private, *totals in found]


def may_replace(shelves: list[Shelf], newer: str, older_row: str) -> str:
    """A SQL condition that only its owner replaces a private fact. A reader has one such shelf.

    `newer` is the alias of a row of `facts`, and `older_row` is an expression.
    """
    return "".join(
        f" AND ({older_row} NOT BETWEEN {shelf.first_row} AND {shelf.end_row}"
        f" OR {newer}.owner = (SELECT owner FROM fact_shelves WHERE shelf = {shelf.number}))"
        for shelf in shelves
        if shelf.private
    )


def shelf_of(row: int) -> int:
    return row >> SERIAL_BITS


def sql_list(shelves: list[Shelf]) -> str:
    return ", ".join(str(shelf.number) for shelf in shelves) or "NULL"
