"""Facts. Only the index of their terms differs between the databases."""

import math
from collections.abc import Sequence

from soma.refusal import invalid, quoted
from soma_server.memory.facts import Fact, PreparedFact, Reader, Selection, Window, unknown_fact
from soma_server.store.driver import Sql
from soma_server.store.facts import derived
from soma_server.store.facts.ids import FactIds
from soma_server.store.facts.index import StoredFactIndex
from soma_server.store.facts.mirrors import Mirrors
from soma_server.store.facts.partitions import (
    LAST_SERIAL,
    PUBLIC,
    SERIAL_BITS,
    partition_of,
    readable_partitions,
)
from soma_server.store.facts.rows import (
    add_facts,
    erase,
    forget_fact,
    read_facts,
    readable_row,
    release_facts,
)
from soma_server.store.facts.selection import check_one_source, selected_rows
from soma_server.store.facts.terms import TermIndex


class Facts:
    """The facts of every space. Each method refuses, if at all, before it writes anything."""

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
        """Stores facts, and returns their ids.

        Refuses a fact that supersedes one that `owner` cannot read in this space. If they are
        `withheld`, nobody can read the shared ones until `release` is called for their source.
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

    def mirrors(self, space: str, owner: str, *, public: bool) -> Mirrors:
        return Mirrors(self._sql, self._terms, space, owner, public)

    def release(self, source: str) -> None:
        release_facts(self._sql, self._terms, source)

    def forget(self, id: str, agent: str | None) -> None:
        """Erases a fact for its owner, or for the operator when `agent` is None.

        A fact that only this one replaced becomes current again.
        """
        forget_fact(self._sql, self._terms, id, agent=agent)

    def forget_selected(
        self, space: str, selection: Selection, agent: str | None, limit: int, *, public: bool
    ) -> tuple[int, bool]:
        """Erases up to `limit` of an agent's facts, or of anyone's when `agent` is None.

        Returns how many it erased, and whether more are left.
        """
        rows: list[int] = []
        query = "SELECT partition, owner FROM fact_partitions WHERE space = ?"
        spans = [
            (number << SERIAL_BITS, (number << SERIAL_BITS) + LAST_SERIAL)
            for number, owner in self._sql.rows(query, (space,))
            if owner == PUBLIC or not public
        ]
        check_one_source(self._sql, selection, spans, agent)
        for span in spans:
            rows += selected_rows(self._sql, selection, *span, limit + 1 - len(rows), agent)
        for row in rows[:limit]:
            erase(self._sql, self._terms, row)
        return len(rows[:limit]), len(rows) > limit

    def get(
        self, id: str, agent: str | None, *, public: bool = False, now: float = math.inf
    ) -> Fact:
        """Returns a fact. Another agent's private fact is refused as if it did not exist."""
        partition = partition_of(FactIds(self._sql).row_of(id) or 0)
        found = self._sql.rows(
            "SELECT space FROM fact_partitions WHERE partition = ?", (partition,)
        )
        if not found:
            raise unknown_fact(id)
        reader = Reader(str(found[0][0]), agent, public)
        row = readable_row(self._sql, reader, id)
        [fact] = read_facts(self._sql, reader, readable_partitions(self._sql, reader), [row], now)
        return fact

    def page(
        self,
        reader: Reader,
        after: str,
        limit: int,
        *,
        only_private: bool,
        selection: Selection | None = None,
        now: float = math.inf,
        reverse: bool = False,
    ) -> list[Fact]:
        """Returns the facts after the id `after`, by partition and then in the order stored."""
        last = FactIds(self._sql).row_of(after) if after else 0
        if last is None:
            raise invalid("cursor", f"{quoted(after)} is not a cursor that this hub gave out")
        partitions = readable_partitions(self._sql, reader)
        rows: list[int] = []
        for partition in reversed(partitions) if reverse else partitions:
            if partition.private or not only_private:
                span = max(partition.first_row, last + 1), partition.last_row
                if reverse and after:
                    span = partition.first_row, min(partition.last_row, last - 1)
                rows += selected_rows(
                    self._sql, selection or Selection(), *span, limit - len(rows), reverse=reverse
                )
        return read_facts(self._sql, reader, partitions, rows, now)

    def counts(self) -> dict[Reader, int]:
        """Counts each space's shared facts, and each agent's private facts in it."""
        found = self._sql.rows(
            "SELECT space, private, owner, facts FROM fact_partitions WHERE facts > 0"
        )
        return {
            Reader(space, owner if private else None, owner == PUBLIC): count
            for space, private, owner, count in found
        }

    def index(self, reader: Reader, window: Window, now: float = math.inf) -> StoredFactIndex:
        """Returns an index for recall, which is valid only in this transaction."""
        return StoredFactIndex(self._sql, self._terms, reader, window, now)

    def stale_page(self, size: int) -> derived.StalePage | None:
        return derived.stale_page(self._sql, size)

    def refresh(self, page: derived.StalePage, prepared: Sequence[PreparedFact]) -> None:
        derived.refresh(self._sql, self._terms, page, prepared)

    def unembedded(self, model: str, after: int, count: int) -> list[tuple[int, str | None]]:
        return derived.unembedded(self._sql, model, after, count)

    def replace_vectors(self, model: str, vectors: dict[int, bytes]) -> int:
        return derived.replace_vectors(self._sql, model, vectors)

    def index_all(self, count: int, after_row: int) -> int | None:
        """Indexes up to `count` facts that were copied in. Returns the last row, or None."""
        found = self._sql.rows(
            "SELECT row, terms, author_terms FROM facts WHERE row > ? ORDER BY row LIMIT ?",
            (after_row, count),
        )
        self._terms.add(found)
        return found[-1][0] if found else None
