"""The interface that each database's driver gives to the store's tables."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import Any, Protocol

Row = tuple[Any, ...]
Columns = tuple[str, ...]
Parameters = Sequence[Any] | Mapping[str, Any]


class StoreError(OSError):
    """The database is busy, full, damaged or of a format that this release cannot open."""


class DiskError(StoreError):
    """The disk is full or failing. What needs no write may still work."""


class PastLimit(ValueError):
    """A value is larger than this kind of database can hold."""


class Sql(Protocol):
    """Runs statements inside an open transaction. Parameters are written `?`.

    Every call that writes names its table. PostgreSQL's driver fetches likely reads ahead of time,
    and needs to know which of them a write has made stale.
    """

    # A suffix for a query of `states`, which then skips the rows that another session has locked.
    skip_locked: str

    def indexed_by(self, index: str) -> str:
        """Returns a clause to follow a table's name, if the database's planner takes such hints."""

    def rows(self, query: str, parameters: Parameters = ()) -> list[Row]:
        """Runs a query that writes nothing. With a mapping, parameters are written `:name`."""

    def rows_for(self, query: str, keys: Iterable[Any]) -> list[Row]:
        """Runs a query that ends in `= ?` for all of `keys` at once, and returns all the rows."""

    def insert(
        self, table: str, columns: Columns, rows: Sequence[Row], *, skip_existing: bool = False
    ) -> None:
        """Inserts rows in bulk. With `skip_existing`, a row whose key is taken is left out."""

    def update(self, table: str, columns: Columns, key: str, rows: Sequence[Row]) -> None:
        """Updates rows in bulk. Each has the values of `columns`, and then its distinct `key`."""

    def write(self, table: str, statement: str, rows: Sequence[Sequence[Any]]) -> None:
        """Runs any other statement that changes `table`, once for each row of parameters."""

    def write_returning(self, table: str, statement: str, parameters: Sequence[Any]) -> list[Row]:
        """Runs a statement that changes `table`, and returns the rows of its RETURNING clause."""


def check_format(name: str, found: int, known: int) -> int:
    if found > known:
        raise StoreError(
            f"{name} is in format {found}, and this release knows formats up to {known};"
            " upgrade Soma to open it"
        )
    return found


@cache
def insert_statement(table: str, columns: Columns, skip_existing: bool = False) -> str:
    places = ", ".join("?" * len(columns))
    conflict = " ON CONFLICT DO NOTHING" if skip_existing else ""
    return f"INSERT INTO {table} ({', '.join(columns)}) VALUES ({places}){conflict}"


@cache
def update_statement(table: str, columns: Columns, key: str) -> str:
    return f"UPDATE {table} SET {' = ?, '.join(columns)} = ? WHERE {key} = ?"
