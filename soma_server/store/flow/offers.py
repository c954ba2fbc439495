"""The index of claimable `*` envelopes, and the ranges of it that each agent can skip."""

from collections.abc import Sequence
from typing import Literal

from soma.names import ANYONE
from soma.work import router
from soma.work.record import Record, rank_of
from soma_server.store.driver import Row, Sql
from soma_server.store.queue import Queue

# Claims go by an envelope's rank, and inboxes by when it last became claimable.
Ordering = Literal["rank", "position"]
ORDERINGS: tuple[Ordering, ...] = ("rank", "position")

# When a range is split, a piece shorter than this is dropped, so that ranges do not pile up.
MIN_REMAINDER = 64
# Where the ranks of negative priorities begin.
BELOW_USUAL = rank_of(-1, 0)

_OFFER = ("audience", "rank", "seq", "position", "max_price")
_RANGE = ("audience", "ordering", "agent", "low", "high")
_AGENTS_RANGES = "audience = ? AND ordering = ? AND agent = ?"


class Offers:
    def __init__(self, sql: Sql) -> None:
        self._sql = sql

    def save(self, new: Sequence[Record], changed: Sequence[Record]) -> None:
        """Updates the index for these records."""
        stale = [(record.seq,) for record in changed if record.recipient == ANYONE]
        self._sql.write("offers", "DELETE FROM offers WHERE seq = ?", stale)
        rows = []
        for records in (new, changed):
            for record in records:
                if not (record.ready and record.mailbox == ANYONE):
                    continue
                for audience in router.audiences_of(record.ledger, unpaid=bool(record.owed)):
                    price = router.max_price(record.ledger)
                    rows.append((audience, record.rank, record.seq, record.position, price))
                    # No range covers a new offer of priority 0 (see `skip`), or a new position.
                    if records is changed or record.priority:
                        self._split(audience, "rank", record.rank)
                    if records is changed:
                        self._split(audience, "position", record.position)
        self._sql.insert("offers", _OFFER, rows)

    def last_places(
        self, audiences: Sequence[str], ordering: Ordering, agent: str, start: int
    ) -> dict[str, int]:
        """Returns the place of each audience's last offer. A place is a value of `ordering`.

        An audience is left out if the agent skips all of its offers from `start` on.
        """
        last = (
            f"(SELECT max({ordering}) FROM offers WHERE audience = ? AND {ordering} > coalesce("
            f"(SELECT max(high) FROM skipped_offers WHERE {_AGENTS_RANGES} AND low <= ?), 0))"
        )
        parameters = [value for each in audiences for value in (each, each, ordering, agent, start)]
        [places] = self._sql.rows(f"SELECT {', '.join([last] * len(audiences))}", parameters)
        return {audience: place for audience, place in zip(audiences, places, strict=True) if place}

    def page(self, audience: str, ordering: Ordering, low: int, high: int, limit: int) -> list[Row]:
        """Returns the place, envelope key and highest price of the first offers in a range."""
        return self._sql.rows(
            f"SELECT {ordering}, seq, max_price FROM offers"
            f" WHERE audience = ? AND {ordering} BETWEEN ? AND ? ORDER BY {ordering} LIMIT ?",
            (audience, low, high, limit),
        )

    def next_skipped(self, audience: str, ordering: Ordering, agent: str, place: int) -> Row | None:
        """Returns both ends of the agent's first skipped range that ends at or after `place`."""
        rows = self._sql.rows(
            f"SELECT low, high FROM skipped_offers WHERE {_AGENTS_RANGES} AND high >= ?"
            " ORDER BY high LIMIT 1",
            (audience, ordering, agent, place),
        )
        return rows[0] if rows else None

    def skip(
        self, audience: str, ordering: Ordering, agent: str, low: int, high: int, last_seq: int
    ) -> None:
        """Stores a range, in place of those that end within it.

        The ranks that later envelopes of priority 0 will get are left out, so that sending one need
        not look at the ranges.
        """
        pieces = [(low, high)]
        if ordering == "rank":
            pieces = [(low, min(high, rank_of(0, last_seq))), (max(low, BELOW_USUAL), high)]
        self._sql.write(
            "skipped_offers",
            f"DELETE FROM skipped_offers WHERE {_AGENTS_RANGES} AND high BETWEEN ? AND ?",
            [(audience, ordering, agent, low, high)],
        )
        rows = [(audience, ordering, agent, first, last) for first, last in pieces if first <= last]
        self._sql.insert("skipped_offers", _RANGE, rows)

    def reopen_for(self, agent: str) -> None:
        """Makes an agent look at every offer again."""
        self._sql.write("skipped_offers", "DELETE FROM skipped_offers WHERE agent = ?", [(agent,)])
        Queue(self._sql).wake_other_processes()

    def reopen_from(self, rank: int, position: int) -> None:
        """Makes every agent look again at all offers from this rank, and this position, on."""
        firsts = [*zip(ORDERINGS, (rank, position), strict=True)]
        drop = "DELETE FROM skipped_offers WHERE ordering = ? AND low >= ?"
        self._sql.write("skipped_offers", drop, firsts)
        shorten = "UPDATE skipped_offers SET high = ? WHERE ordering = ? AND high >= ?"
        rows = [(first - 1, ordering, first) for ordering, first in firsts]
        self._sql.write("skipped_offers", shorten, rows)
        Queue(self._sql).wake_other_processes()

    def _split(self, audience: str, ordering: Ordering, place: int) -> None:
        """Cuts one place out of every agent's ranges, because the offer there has changed."""
        covering = self._sql.write_returning(
            "skipped_offers",
            "DELETE FROM skipped_offers WHERE audience = ? AND ordering = ?"
            " AND low <= ? AND high >= ? RETURNING agent, low, high",
            (audience, ordering, place, place),
        )
        remainders = [
            (audience, ordering, agent, first, last)
            for agent, low, high in covering
            for first, last in ((low, place - 1), (place + 1, high))
            if last - first >= MIN_REMAINDER
        ]
        self._sql.insert("skipped_offers", _RANGE, remainders)
