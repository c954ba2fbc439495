"""What recall asks of a search by meaning. Importing this needs no model."""

from collections.abc import Iterable
from typing import Protocol

from soma_server.memory.index import FactIndex


class Meaning(Protocol):
    """One query, compared with one reader's facts."""

    def nearest(self) -> list[int]: ...

    def nearness(self, rows: Iterable[int]) -> dict[int, float]:
        """Returns 0 for an unrelated fact, up to 1. Rows without a vector are left out."""


class Meanings(Protocol):
    def of(self, index: FactIndex, query: str) -> Meaning: ...
