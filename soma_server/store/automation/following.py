"""Reads the history in order, for what follows it from a cursor."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from soma.work.lifecycle import Move
from soma_server.store.accounting.model_calls import ModelCall
from soma_server.store.driver import Sql


class Happening(NamedTuple):
    """An event, without any text that a user wrote."""

    seq: int
    envelope: int
    envelope_id: str
    at: float
    move: str
    status: str
    agent: str
    attempt: int


_SELECT = (
    "SELECT events.seq, envelope, id, at, move, status, agent, attempt"
    " FROM events JOIN envelopes ON envelopes.seq = events.envelope"
)
_MOVES = ", ".join(f"'{move}'" for move in Move)
_NOT_PARTIAL = "NOT IN ('progress', 'output')"
_FILTERED = {
    "status": "events.status",
    "recipient": "recipient",
    "sender": "sender",
    "parent": "parent_id",
}
# Far more than a sum of two times is rounded by, and far less than lies between two commits.
_ROUNDING_S = 1e-5


class Following:
    def __init__(self, sql: Sql) -> None:
        self._sql = sql

    def between(self, after: int, last: int, moves: Iterable[str] = ()) -> list[Happening]:
        """Returns a range of events: all of them, or those of some moves."""
        wanted = tuple(moves)
        only = f" AND move IN ({', '.join('?' * len(wanted))})" if wanted else ""
        query = f"{_SELECT} WHERE events.seq > ? AND events.seq <= ?{only} ORDER BY events.seq"
        return [*map(Happening._make, self._sql.rows(query, (after, last, *wanted)))]

    def moves_of(self, envelopes: Iterable[int]) -> list[Happening]:
        """Returns the moves of the lifecycle that some envelopes have made, in order."""
        query = f"{_SELECT} WHERE move IN ({_MOVES}) AND envelope = ?"
        return sorted(map(Happening._make, self._sql.rows_for(query, envelopes)))

    def last_events(
        self, before: int, limit: int, filters: Mapping[str, str]
    ) -> list[tuple[int, str]]:
        """Returns the number of each envelope's last event, with its id, the latest first."""
        wanted = {_FILTERED[name]: value for name, value in filters.items() if value}
        query = (
            "SELECT events.seq, id FROM events CROSS JOIN envelopes"
            " WHERE envelopes.seq = events.envelope AND events.seq < ?"
            f" AND events.move {_NOT_PARTIAL}{''.join(f' AND {each} = ?' for each in wanted)}"
            " AND NOT EXISTS (SELECT 1 FROM events AS later WHERE later.envelope = events.envelope"
            f" AND later.seq > events.seq AND later.move {_NOT_PARTIAL})"
            " ORDER BY events.seq DESC LIMIT ?"
        )
        return [(seq, id) for seq, id in self._sql.rows(query, (before, *wanted.values(), limit))]

    def output_of(self, seq: int) -> str | None:
        output: str | None = self._sql.rows("SELECT output FROM events WHERE seq = ?", (seq,))[0][0]
        return output

    def model_calls_ended(self, envelope: int, first_at: float, last_at: float) -> list[ModelCall]:
        rows = self._sql.rows(
            f"SELECT {', '.join(ModelCall._fields)} FROM model_calls"
            " WHERE envelope = ? AND started_at + duration_s BETWEEN ? AND ?",
            (envelope, first_at - _ROUNDING_S, last_at + _ROUNDING_S),
        )
        return [*map(ModelCall._make, rows)]

    def trace_cursor(self) -> tuple[int, float] | None:
        """Returns the last event that was exported, and the end of any exporter's lease."""
        rows = self._sql.rows("SELECT after_event, leased_to FROM trace_cursor")
        return (rows[0][0], rows[0][1]) if rows else None

    def set_trace_cursor(self, after_event: int, leased_to: float) -> None:
        self._sql.write(
            "trace_cursor",
            "INSERT INTO trace_cursor (one, after_event, leased_to) VALUES (1, ?, ?)"
            " ON CONFLICT (one) DO UPDATE"
            " SET after_event = excluded.after_event, leased_to = excluded.leased_to",
            [(after_event, leased_to)],
        )
