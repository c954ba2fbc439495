"""The little that the store's tables ask of a database."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Protocol

Row = tuple[Any, ...]
Parameters = Sequence[Any] | Mapping[str, Any]


class StoreError(OSError):
    """The database is busy, full, damaged or of a format that this release cannot open."""


class DiskError(StoreError):
    """The disk is full or failing. What needs no write may still work."""


class PastLimit(ValueError):
    """A value is more than this kind of database can hold."""


class Sql(Protocol):
    """Runs statements, whose parameters are written `?`, inside an open transaction."""

    # Ends a query of `states`, so that it passes over the rows that another session has locked.
    skip_locked: str

    def rows(self, query: str, parameters: Parameters = ()) -> list[Row]:
        """With a mapping, parameters are written `:name`."""

    def rows_for(self, query: str, keys: Iterable[Any]) -> list[Row]:
        """The rows of a query that ends in `= ?`, for each of `keys`."""

    def write(self, statement: str, rows: Sequence[Sequence[Any]]) -> None:
        """Runs a statement once for each row of parameters."""


def check_format(name: str, found: int, known: int) -> int:
    if found > known:
        raise StoreError(
            f"{name} is in format {found}, and this release knows formats up to {known};"
            " upgrade Soma to open it"
        )
    return found


def insert(table: str, columns: Sequence[str]) -> str:
    return f"INSERT INTO {table} ({', '.join(columns)}) VALUES ({', '.join('?' * len(columns))})"
