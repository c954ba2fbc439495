"""The interface of the search index, which each database implements in its own way."""

from collections.abc import Mapping, Sequence
from typing import Protocol


class TermIndex(Protocol):
    def add(self, facts: Sequence[tuple[int, str, str]]) -> None:
        """Indexes consecutive stored facts, given as their row, terms and author's terms."""

    def remove(self, row: int, terms: list[str]) -> None: ...

    def matching(
        self,
        partition: int,
        all_of: Sequence[str],
        any_of: Sequence[str],
        visible: str,
        bindings: Mapping[str, float],
    ) -> list[int]:
        """Returns the newest rows that have all of `all_of`, and one of `any_of` if it has any.

        `bindings` gives the `limit`, and the range of rows from `first` to `last`. `visible` holds
        further SQL conditions on `found.row`.
        """


def terms_of(terms: str, author_terms: str) -> list[str]:
    return f"{terms} {author_terms}".split()
