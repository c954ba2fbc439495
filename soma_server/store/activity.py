"""Figures on open work. No query here gets slower as a queue gets longer."""

from soma_server.store.driver import Row, Sql


class Activity:
    def __init__(self, sql: Sql) -> None:
        self._sql = sql

    def waiting(self) -> list[Row]:
        """Returns the status, mailbox and count of what is queued or held."""
        return self._sql.rows(
            "SELECT status, mailbox, count FROM tallies"
            " WHERE status IN ('queued', 'held') AND count > 0"
        )

    def in_flight(self) -> list[Row]:
        """Returns each holder with its number of leases."""
        return self._sql.rows(
            "SELECT holder, count(*) FROM states WHERE status = 'claimed' GROUP BY holder"
        )

    def oldest_sent_at(self, mailbox: str) -> float | None:
        """Returns when the oldest claimable envelope of a mailbox was sent."""
        rows = self._sql.rows(
            "SELECT at FROM events WHERE envelope = (SELECT seq FROM states"
            " WHERE mailbox = ? AND status = 'queued' AND retry_at IS NULL ORDER BY seq LIMIT 1)"
            " ORDER BY seq LIMIT 1",
            (mailbox,),
        )
        return rows[0][0] if rows else None
