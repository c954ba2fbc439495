"""What agents have done: requests, receipts, breaches, quotas and usage."""

from collections.abc import Mapping, Sequence

from soma.accounting.metering import RESOURCES
from soma_server.store.driver import Row, Sql, insert_statement

USAGE_COLUMNS = (
    "completed",
    "spent",
    "prices",
    "reported_cost",
    *RESOURCES,
    "measured_tokens",
    "measured_bytes",
    "measured_writes",
)
_ADD_USAGE = (
    f"{insert_statement('usage_hours', ('hour', 'agent', *USAGE_COLUMNS))}"
    " ON CONFLICT (hour, agent) DO UPDATE SET "
    + ", ".join(f"{name} = usage_hours.{name} + excluded.{name}" for name in USAGE_COLUMNS)
)


class Accounts:
    def __init__(self, sql: Sql) -> None:
        self._sql = sql

    def request(self, scope: str, request_id: str) -> Row | None:
        """Returns the digest and reply of an earlier request with this id, if there was one."""
        rows = self._sql.rows(
            "SELECT digest, reply FROM requests WHERE scope = ? AND request_id = ?",
            (scope, request_id),
        )
        return rows[0] if rows else None

    def add_request(self, scope: str, request_id: str, digest: bytes, reply: bytes) -> None:
        columns = ("scope", "request_id", "digest", "reply")
        self._sql.insert("requests", columns, [(scope, request_id, digest, reply)])

    def add_receipts(self, receipts: Sequence[tuple[str, float, int, bytes]]) -> None:
        self._sql.insert("evidence", ("agent", "at", "envelope", "receipt"), receipts)

    def receipt(self, envelope: int) -> bytes | None:
        rows = self._sql.rows("SELECT receipt FROM evidence WHERE envelope = ?", (envelope,))
        return rows[0][0] if rows else None

    def take_nameless_receipt(self, envelope: int) -> bytes | None:
        """Removes and returns an envelope's receipt, if it is not yet credited to an agent."""
        statement = "DELETE FROM evidence WHERE envelope = ? AND agent = '' RETURNING receipt"
        rows = self._sql.write_returning("evidence", statement, (envelope,))
        return rows[0][0] if rows else None

    def add_breach(self, agent: str, at: float, offence: bytes, rule: str) -> bool:
        """Returns false if this offence is on record already."""
        statement = insert_statement("evidence", ("agent", "at", "offence", "rule"))
        query = f"{statement} ON CONFLICT DO NOTHING RETURNING seq"
        return bool(self._sql.write_returning("evidence", query, (agent, at, offence, rule)))

    def evidence(self, agent: str, after: int, limit: int) -> list[Row]:
        """Returns each entry's number, agent, time, receipt and broken rule, oldest first."""
        return self._sql.rows(
            "SELECT seq, agent, at, receipt, rule FROM evidence"
            f" WHERE agent {'=' if agent else '<>'} ? AND seq > ? ORDER BY seq LIMIT ?",
            (agent, after, limit),
        )

    def sent_since(self, sender: str, minute: int) -> tuple[int, int | None]:
        """Returns how many envelopes the sender sent from `minute` on, and the earliest minute."""
        [(count, first)] = self._sql.rows(
            "SELECT sum(count), min(minute) FROM quota_minutes WHERE sender = ? AND minute >= ?",
            (sender, minute),
        )
        return int(count or 0), first

    def add_sent(self, counts: Mapping[str, int], minute: int, forget_before: int) -> None:
        self._sql.write(
            "quota_minutes",
            "DELETE FROM quota_minutes WHERE sender = ? AND minute < ?",
            [(sender, forget_before) for sender in counts],
        )
        self._sql.write(
            "quota_minutes",
            "INSERT INTO quota_minutes (sender, minute, count) VALUES (?, ?, ?) ON CONFLICT"
            " (sender, minute) DO UPDATE SET count = quota_minutes.count + excluded.count",
            [(sender, minute, count) for sender, count in counts.items()],
        )

    def add_usage(self, hour: int, by_agent: Mapping[str, Mapping[str, float]]) -> None:
        self._sql.write(
            "usage_hours",
            _ADD_USAGE,
            [
                (hour, agent, *(sums.get(name, 0) for name in USAGE_COLUMNS))
                for agent, sums in by_agent.items()
            ],
        )

    def usage(self, agent: str, first_hour: int, end_hour: int, hours: int) -> list[Row]:
        """Returns a row for each span of `hours` and agent: the span, the agent and the sums."""
        sums = ", ".join(f"sum({name})" for name in USAGE_COLUMNS)
        return self._sql.rows(
            f"SELECT hour / ?, agent, {sums} FROM usage_hours"
            " WHERE hour >= ? AND hour < ? AND ? IN ('', agent) GROUP BY 1, 2",
            (hours, first_hour, end_hour, agent),
        )
