"""All that recall asks of a store."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from soma_server.memory.facts import Fact, Period


class Totals(NamedTuple):
    facts: int
    length: int


class Postings(NamedTuple):
    """Facts that hold a term. When `rows` was cut short, `total` is an estimate."""

    rows: list[int]
    total: float


class Candidate(NamedTuple):
    """The part of a fact that ranking reads. `row` is the store's own number for it."""

    row: int
    terms: str
    author_terms: str
    length: int
    asks: bool
    thread: str | None
    at: float


class FactIndex(Protocol):
    """One snapshot of the facts that one reader may read, within one window of time.

    No answer may depend on a fact that the reader may not read. Rows are only ever those of facts
    inside the window that have not been replaced. A limit keeps the facts stored last.
    """

    def totals(self) -> Totals:
        """The number and summed length of the reader's facts, whatever the window."""

    def postings(self, term: str, limit: int) -> Postings: ...

    def matching(self, all_of: Sequence[str], any_of: Sequence[str], limit: int) -> list[int]:
        """Facts with every term of `all_of` and, unless it is empty, one of `any_of`."""

    def dated(self, period: Period, limit: int) -> list[int]: ...

    def candidates(self, rows: Sequence[int]) -> list[Candidate]: ...

    def neighbours(self, fact: Candidate, reach: int) -> tuple[list[int], list[int]]:
        """The turns before and after a fact in its thread, nearest first."""

    def recent_vectors(self, model: str, limit: int) -> dict[int, bytes]: ...

    def vectors(self, model: str, rows: Sequence[int]) -> dict[int, bytes]: ...

    def facts(self, rows: Sequence[int]) -> list[Fact]:
        """Whole facts, in the order asked."""
