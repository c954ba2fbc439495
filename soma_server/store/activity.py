"""Figures on open work. No query here gets slower as a queue gets longer."""

from collections.abc import Iterator, Mapping

from soma.work.record import rank_of
from soma_server.store.driver import Row, Sql
from soma_server.store.queue import RANK


class Activity:
    def __init__(self, sql: Sql) -> None:
        self._sql = sql

    def waiting(self) -> list[Row]:
        """Returns the status, mailbox and count of what is queued, held or suspended."""
        return self._sql.rows(
            "SELECT status, mailbox, count FROM tallies"
            " WHERE status IN ('queued', 'held', 'waiting') AND count > 0"
        )

    def in_flight(self) -> list[Row]:
        """Returns each holder with its number of leases."""
        return self._sql.rows(
            "SELECT holder, count(*) FROM states WHERE status = 'claimed' GROUP BY holder"
        )

    def has_claimed(self, mailbox: str) -> bool:
        query = "SELECT 1 FROM tallies WHERE status = 'claimed' AND mailbox = ? AND count > 0"
        return bool(self._sql.rows(query, (mailbox,)))

    def held_back(self) -> list[Row]:
        """Returns rows of a mailbox, a `Record.held_back`, and how many envelopes have both."""
        return self._sql.rows("SELECT mailbox, reason, count FROM held_back WHERE count > 0")

    def count_held_back(self, changes: Mapping[tuple[str, str], int]) -> None:
        self._sql.write(
            "held_back",
            "INSERT INTO held_back (mailbox, reason, count) VALUES (?, ?, ?)"
            " ON CONFLICT (mailbox, reason) DO UPDATE SET count = held_back.count + excluded.count",
            [(*kind, change) for kind, change in changes.items() if change],
        )

    def oldest_sent_at(self, mailbox: str) -> float | None:
        """Returns when the oldest claimable envelope of a mailbox was sent."""
        oldest = min(self._first_of_each_priority(mailbox), default=None)
        if oldest is None:
            return None
        query = "SELECT at FROM events WHERE envelope = ? ORDER BY seq LIMIT 1"
        rows = self._sql.rows(query, (oldest,))
        return rows[0][0] if rows else None

    def _first_of_each_priority(self, mailbox: str) -> Iterator[int]:
        for kind in ("owed = 0", "owed > 0"):
            query = (
                "SELECT priority, seq FROM states WHERE mailbox = ? AND status = 'queued'"
                f" AND retry_at IS NULL AND {kind} AND {RANK} > ? ORDER BY {RANK} LIMIT 1"
            )
            after = 0
            while rows := self._sql.rows(query, (mailbox, after)):
                [(priority, seq)] = rows
                yield seq
                after = rank_of(priority - 1, 0)
