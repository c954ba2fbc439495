"""The little that the store's tables ask of a database."""

from collections.abc import Iterable, Sequence
from typing import Any, Protocol

Row = tuple[Any, ...]


class StoreError(OSError):
    """The database is busy, full, damaged or of a format that this release cannot open."""


class Sql(Protocol):
    """Runs statements, whose parameters are written `?`, inside an open transaction."""

    def rows(self, query: str, parameters: Sequence[Any] = ()) -> list[Row]: ...

    def rows_for(self, query: str, keys: Iterable[Any]) -> list[Row]:
        """The rows of a query that ends in `= ?`, for each of `keys`."""

    def write(self, statement: str, rows: Sequence[Sequence[Any]]) -> None:
        """Runs a statement once for each row of parameters."""


def insert(table: str, columns: Sequence[str]) -> str:
    return f"INSERT INTO {table} ({', '.join(columns)}) VALUES ({', '.join('?' * len(columns))})"
