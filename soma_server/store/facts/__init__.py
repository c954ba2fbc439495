"""Facts. Only the index of their terms differs between the databases."""

from collections.abc import Sequence

from soma.refusal import invalid, quoted
from soma_server.memory.facts import Fact, PreparedFact, Reader, Window, unknown_fact
from soma_server.store.driver import Sql
from soma_server.store.facts.ids import FactIds
from soma_server.store.facts.index import StoredFactIndex
from soma_server.store.facts.rows import (
    add_facts,
    forget_fact,
    read_facts,
    readable_row,
    release_facts,
)
from soma_server.store.facts.shelves import PUBLIC, open_shelves, shelf_of
from soma_server.store.facts.terms import TermIndex


class Facts:
    """A refusal is raised before anything is written."""

    def __init__(self, sql: Sql, terms: TermIndex) -> None:
        self._sql = sql
        self._terms = terms

    def add(
        self,
        space: str,
        owner: str,
        facts: Sequence[PreparedFact],
        now: float,
        source: str | None,
        *,
        public: bool = False,
        withheld: bool = False,
    ) -> list[str]:
        """Returns their ids. Refuses one that supersedes what `owner` cannot read in this space.

        If they are `withheld`, nobody reads the shared ones until their source is released.
        """
        return add_facts(
            self._sql,
            self._terms,
            space,
            owner,
            facts,
            now=now,
            source=source,
            public=public,
            withheld=withheld,
        )

    def release(self, source: str) -> None:
        release_facts(self._sql, self._terms, source)

    def forget(self, id: str, agent: str | None) -> None:
        """Erases a fact for its owner, or for the operator when `agent` is None.

        What it alone replaced is current again.
        """
        forget_fact(self._sql, self._terms, id, agent=agent)

    def get(self, id: str, agent: str | None, *, public: bool = False) -> Fact:
        """Refuses another agent's private fact as it does a missing one."""
        shelf = shelf_of(FactIds(self._sql).row_of(id) or 0)
        found = self._sql.rows("SELECT space FROM fact_shelves WHERE shelf = ?", (shelf,))
        if not found:
            raise unknown_fact(id)
        reader = Reader(str(found[0][0]), agent, public)
        row = readable_row(self._sql, reader, id)
        [fact] = read_facts(self._sql, reader, open_shelves(self._sql, reader), [row])
        return fact

    def page(self, reader: Reader, after: str, limit: int, *, only_private: bool) -> list[Fact]:
        """Each shelf's facts in the order stored, from after the id `after`."""
        last = FactIds(self._sql).row_of(after) if after else 0
        if last is None:
            raise invalid("cursor", f"{quoted(after)} is not a cursor that this hub gave out")
        shelves = open_shelves(self._sql, reader)
        rows: list[int] = []
        for shelf in shelves:
            if shelf.private or not only_private:
                found = self._sql.rows(
                    "SELECT row FROM facts WHERE row BETWEEN ? AND ? ORDER BY row LIMIT ?",
                    (max(shelf.first_row, last + 1), shelf.last_row, limit - len(rows)),
                )
                rows += [row for (row,) in found]
        return read_facts(self._sql, reader, shelves, rows)

    def counts(self) -> dict[Reader, int]:
        """How many facts each space shares, and how many each agent keeps private in it."""
        found = self._sql.rows(
            "SELECT space, private, owner, facts FROM fact_shelves WHERE facts > 0"
        )
        return {
            Reader(space, owner if private else None, owner == PUBLIC): count
            for space, private, owner, count in found
        }

    def index(self, reader: Reader, window: Window) -> StoredFactIndex:
        """Good for this transaction only."""
        return StoredFactIndex(self._sql, self._terms, reader, window)

    def index_all(self, count: int, after_row: int) -> int | None:
        """Indexes some facts whose rows were copied in. Returns the last one's, if there is one."""
        found = self._sql.rows(
            "SELECT row, terms, author_terms FROM facts WHERE row > ? ORDER BY row LIMIT ?",
            (after_row, count),
        )
        self._terms.add(found)
        return found[-1][0] if found else None
