"""What the service asks of a store's facts. Each database has a text index of its own."""

from collections.abc import Sequence
from typing import Protocol

from soma_server.memory.facts import Fact, PreparedFact, Reader, Window
from soma_server.memory.index import FactIndex


class Facts(Protocol):
    """A refusal is raised before anything is written."""

    def add(
        self, space: str, owner: str, facts: Sequence[PreparedFact], now: float, source: str | None
    ) -> list[str]:
        """Returns their ids. Refuses one that supersedes what `owner` cannot read in this space."""

    def forget(self, id: str, agent: str | None) -> None:
        """Erases a fact for its owner, or for the operator when `agent` is None.

        What it alone replaced is current again.
        """

    def get(self, id: str, agent: str) -> Fact:
        """Refuses another agent's private fact as it does a missing one."""

    def page(self, reader: Reader, after: str, limit: int, *, only_private: bool) -> list[Fact]:
        """Shared facts in the order stored, then private ones, from after the id `after`."""

    def counts(self) -> dict[Reader, int]:
        """How many facts each space shares, and how many each agent keeps private in it."""

    def index(self, reader: Reader, window: Window) -> FactIndex:
        """Good for this transaction only."""
