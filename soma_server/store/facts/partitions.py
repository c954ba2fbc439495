"""Partitions, which keep each reader's facts apart.

A partition holds either a space's shared facts or one agent's private facts in it. Shared facts
that were stored on a public node have one of their own. Each partition has its own range of rows,
its own totals and, in the `TermIndex`, its own posting lists. So a partition that a reader
cannot read changes neither their results nor their scores.
"""

from typing import NamedTuple

from soma_server.memory.facts import Reader
from soma_server.store.driver import Sql

# The owners of shared partitions. No agent has either name.
SHARED, PUBLIC = "", "*"

SERIAL_BITS = 32
LAST_SERIAL = (1 << SERIAL_BITS) - 1


class Partition(NamedTuple):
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
        """The highest row that the partition could ever have."""
        return (self.number << SERIAL_BITS) + LAST_SERIAL


def readable_partitions(sql: Sql, reader: Reader) -> list[Partition]:
    """Returns the partitions that a reader may read, oldest first. Every read begins here."""
    shared = PUBLIC if reader.public else SHARED
    found = sql.rows(
        """
        SELECT partition, private, owner, issued, facts, length FROM fact_partitions
        WHERE space = :space AND private IN (0, 1) AND owner IN (:shared, :public, :agent)
          AND (private = 0 OR owner = :agent)
        ORDER BY partition
        """,
        {"space": reader.space, "agent": reader.agent, "shared": shared, "public": PUBLIC},
    )
    return [Partition(number, bool(private), *totals) for number, private, *totals in found]


def may_replace(partitions: list[Partition], newer: str, older_row: str) -> str:
    """Returns a SQL condition under which only its owner's facts replace a private fact.

    `newer` is the alias of a row of `facts`, and `older_row` is an expression for the row that it
    would replace. A reader has at most one private partition.
    """
    return "".join(
        f" AND ({older_row} NOT BETWEEN {partition.first_row} AND {partition.end_row}"
        f" OR {newer}.owner ="
        f" (SELECT owner FROM fact_partitions WHERE partition = {partition.number}))"
        for partition in partitions
        if partition.private
    )


def partition_of(row: int) -> int:
    return row >> SERIAL_BITS


def sql_list(partitions: list[Partition]) -> str:
    return ", ".join(str(partition.number) for partition in partitions) or "NULL"
