"""The index of claimable `*` envelopes, and the ranges of it that each agent can skip."""

from collections.abc import Sequence
from typing import Literal

from soma.names import ANYONE
from soma.work import router
from soma.work.record import Record
from soma_server.store.driver import Row, Sql

# Claims go by when an envelope was sent, and inboxes by when it last became claimable.
Ordering = Literal["seq", "position"]
ORDERINGS: tuple[Ordering, ...] = ("seq", "position")

# When a range is split, a piece shorter than this is dropped, so that ranges do not pile up.
MIN_REMAINDER = 64

_OFFER = ("audience", "seq", "position", "max_price")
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
                    rows.append(
                        (audience, record.seq, record.position, router.max_price(record.ledger))
                    )
                    if records is changed:
                        for ordering in ORDERINGS:
                            self._split(audience, ordering, getattr(record, ordering))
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

    def skip(self, audience: str, ordering: Ordering, agent: str, low: int, high: int) -> None:
        """Stores a range, in place of those that end within it."""
        self._sql.write(
            "skipped_offers",
            f"DELETE FROM skipped_offers WHERE {_AGENTS_RANGES} AND high BETWEEN ? AND ?",
            [(audience, ordering, agent, low, high)],
        )
        self._sql.insert("skipped_offers", _RANGE, [(audience, ordering, agent, low, high)])

    def reopen_for(self, agent: str) -> None:
        """Makes an agent look at every offer again."""
        self._sql.write("skipped_offers", "DELETE FROM skipped_offers WHERE agent = ?", [(agent,)])
        self._wake_other_processes()

    def reopen_from(self, seq: int, position: int) -> None:
        """Makes every agent look again at all offers from this key, and this position, on."""
        firsts = [*zip(ORDERINGS, (seq, position), strict=True)]
        drop = "DELETE FROM skipped_offers WHERE ordering = ? AND low >= ?"
        self._sql.write("skipped_offers", drop, firsts)
        shorten = "UPDATE skipped_offers SET high = ? WHERE ordering = ? AND high >= ?"
        rows = [(first - 1, ordering, first) for ordering, first in firsts]
        self._sql.write("skipped_offers", shorten, rows)
        self._wake_other_processes()

    def _wake_other_processes(self) -> None:
        """A reopened offer has no new event, so their waiting claims would not hear of it."""
        self._sql.write(
            "limits_signal",
            "INSERT INTO limits_signal (one, version) VALUES (1, 1)"
            " ON CONFLICT (one) DO UPDATE SET version = limits_signal.version + 1",
            [()],
        )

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
