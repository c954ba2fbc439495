"""Lists child envelopes and evidence from partial indexes, without scanning other rows."""

from collections.abc import Sequence

from soma_server.store.driver import Row, Sql


class Search:
    def __init__(self, sql: Sql) -> None:
        self._sql = sql

    def children(self, before_seq: int, limit: int) -> list[Row]:
        """Returns the key and id of each envelope that has a parent, newest first."""
        return self._sql.rows(
            "SELECT seq, id FROM envelopes"
            " WHERE parent_id IS NOT NULL AND seq < ? ORDER BY seq DESC LIMIT ?",
            (before_seq, limit),
        )

    def last_key(self) -> int:
        return int(self._sql.rows("SELECT max(seq) FROM envelopes")[0][0] or 0)

    def sent_at(self, key: int) -> float:
        """Returns when the envelope with this key was sent, or else the next one."""
        query = "SELECT at FROM events WHERE envelope >= ? ORDER BY envelope, seq LIMIT 1"
        rows = self._sql.rows(query, (key,))
        return float(rows[0][0] if rows else "inf")

    def changes(
        self, envelope: int, moves: Sequence[str], limit: int, *, last: bool = False
    ) -> list[Row]:
        """Returns the number, time, move and status of an envelope's first or last such events."""
        return self._sql.rows(
            "SELECT seq, at, move, status FROM events WHERE envelope = ?"
            f" AND move IN ({', '.join('?' * len(moves))})"
            f" ORDER BY seq {'DESC' if last else 'ASC'} LIMIT ?",
            (envelope, *map(str, moves), limit),
        )

    def evidence(self, agent: str, breaches: bool, before_seq: int, limit: int) -> list[Row]:
        """Returns each entry's number, time, receipt, rule and envelope id, newest first."""
        return self._sql.rows(
            "SELECT seq, at, receipt, rule,"
            " (SELECT id FROM envelopes WHERE envelopes.seq = evidence.envelope) FROM evidence"
            f" WHERE agent = ? AND rule IS {'NOT NULL' if breaches else 'NULL'} AND seq < ?"
            " ORDER BY seq DESC LIMIT ?",
            (agent, before_seq, limit),
        )
