"""The interface that a store implements so that recall can search its facts."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, Protocol

from soma_server.memory.facts import Fact, Period


class Totals(NamedTuple):
    facts: int
    length: int


class VectorCount(NamedTuple):
    """How many vectors a partition has ever been given, and how many facts it has now."""

    partition: int
    added: int
    facts: int


class Postings(NamedTuple):
    """The facts that contain a term. If a limit cut `rows` short, `total` is an estimate."""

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
    utc_offset_s: int | None
    importance: float | None


class Wording(NamedTuple):
    """What tells whether two facts are copies: they are if `said` is equal."""

    row: int
    at: float
    utc_offset_s: int | None
    said: tuple[str | None, ...]


class FactIndex(Protocol):
    """One snapshot of the facts that one reader may read, within one window of time.

    No result may depend on a fact that the reader may not read. Methods return only facts that
    are inside the window and have not been replaced. Under a `limit`, they keep the newest.
    """

    def totals(self) -> Totals:
        """Returns the number and total length of the reader's facts, ignoring the window."""

    def languages(self) -> dict[str, float]:
        """Returns the share of the reader's facts that is in each language, ignoring the window."""

    def postings(self, term: str, limit: int) -> Postings: ...

    def matching(self, all_of: Sequence[str], any_of: Sequence[str], limit: int) -> list[int]:
        """Returns the rows with every term of `all_of`, and one of `any_of` if any are given."""

    def dated(self, period: Period, limit: int, utc_offset_s: int = 0) -> list[int]:
        """Returns the rows of a period. Facts that have no offset of their own take this one."""

    def wordings(self, rows: Sequence[int]) -> list[Wording]: ...

    def candidates(self, rows: Sequence[int]) -> list[Candidate]: ...

    def neighbours(self, fact: Candidate, reach: int) -> tuple[list[int], list[int]]:
        """Returns the turns before and after a fact in its thread, nearest first."""

    def vector_counts(self) -> list[VectorCount]: ...

    def added_vectors(
        self, model: str, partition: int, after: int | None
    ) -> Iterator[dict[int, bytes]]:
        """Yields pages of the vectors added since a count, or of all. It ignores the window."""

    def recent_vectors(self, model: str, limit: int) -> dict[int, bytes]: ...

    def vectors(self, model: str, rows: Sequence[int]) -> dict[int, bytes]: ...

    def visible(self, rows: Sequence[int]) -> set[int]:
        """Leaves out rows that are replaced or outside the window. Forgotten ones may stay."""

    def facts(self, rows: Sequence[int]) -> list[Fact]:
        """Returns the complete facts, in the order of `rows`."""
