"""What each database does in its own way: finding the facts that hold some terms."""

from collections.abc import Mapping, Sequence
from typing import Protocol


class TermIndex(Protocol):
    def add(self, facts: Sequence[tuple[int, str, str]]) -> None:
        """Takes the row, terms and author's terms of each of a run of stored facts, in order."""

    def remove(self, row: int, terms: list[str]) -> None: ...

    def matching(
        self,
        shelf: int,
        all_of: Sequence[str],
        any_of: Sequence[str],
        visible: str,
        bindings: Mapping[str, float],
    ) -> list[int]:
        """The newest `:limit` rows from `:first` to `:last` that meet the conditions `visible`.

        Those are about `found.row`.
        """


def terms_of(terms: str, author_terms: str) -> list[str]:
    return f"{terms} {author_terms}".split()
