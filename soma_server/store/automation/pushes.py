"""Where the changes of envelopes are posted."""

from collections.abc import Sequence
from typing import NamedTuple

from soma_server.store.automation.webhooks import Deliveries
from soma_server.store.driver import Sql


class Push(NamedTuple):
    envelope: int
    push_id: str
    envelope_id: str
    url: str
    token: str
    scheme: str
    credentials: str
    version: str
    receiver: str
    told: str
    after_event: int | None


_SELECT = f"SELECT {', '.join(Push._fields)} FROM pushes"
_DELETE = "DELETE FROM pushes WHERE envelope = ? AND push_id = ?"


class Pushes:
    def __init__(self, sql: Sql) -> None:
        self._sql = sql

    def of(self, envelope: int) -> list[Push]:
        query = f"{_SELECT} WHERE envelope = ? ORDER BY push_id"
        return [*map(Push._make, self._sql.rows(query, (envelope,)))]

    def behind(self) -> list[Push]:
        """Returns those whose envelope has a new event, or a new question in its tree."""
        query = (
            f"{_SELECT} WHERE after_event IS NOT NULL AND (EXISTS (SELECT 1 FROM events"
            " WHERE events.envelope = pushes.envelope AND events.seq > after_event)"
            " OR EXISTS (SELECT 1 FROM questions WHERE root = pushes.envelope"
            " AND status = 'open' AND questions.seq > after_event))"
        )
        return [*map(Push._make, self._sql.rows(query))]

    def put(self, push: Push) -> None:
        self._sql.write("pushes", _DELETE, [(push.envelope, push.push_id)])
        self._sql.insert("pushes", Push._fields, [push])

    def remove(self, push: Push) -> None:
        """Removes it with whatever it has yet to deliver."""
        self._sql.write("pushes", _DELETE, [(push.envelope, push.push_id)])
        Deliveries(self._sql).remove_receiver(push.receiver)

    def erase(self, envelopes: Sequence[int]) -> None:
        for row in self._sql.rows_for(f"{_SELECT} WHERE envelope = ?", envelopes):
            self.remove(Push._make(row))
