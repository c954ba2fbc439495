"""Webhooks, and the outbox of HTTP messages."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass, fields
from typing import NamedTuple

from soma_server.store.driver import Sql


class Webhook(NamedTuple):
    id: str
    url: str
    secret: str
    events: str
    request_id: str
    after_event: int


@dataclass(slots=True)
class Receiver:
    """The store's columns are named and ordered as these fields are."""

    id: str
    last_number: int = 0
    backlog: int = 0
    dropped: int = 0
    failures: int = 0
    resting_to: float = 0.0
    leased_to: float = 0.0
    delivered_at: float | None = None
    problem: str = ""


class Delivery(NamedTuple):
    # The same in every attempt, so that the receiver can recognise a repeat.
    id: str
    url: str
    # A JSON object.
    headers: str
    body: bytes
    # A Standard Webhooks secret, or empty for a message that is not signed.
    secret: str
    created_at: float
    # The outbox fills these in.
    number: int = 0
    rejections: int = 0
    due_at: float = 0.0


_RECEIVER = tuple(field.name for field in fields(Receiver))
_RECEIVERS = f"SELECT {', '.join(_RECEIVER)} FROM receivers"
_DELIVERIES = f"SELECT {', '.join(Delivery._fields)} FROM deliveries WHERE receiver = ?"
# A time further ahead than any wait was set by a clock that has since stepped back.
_IS_DUE = "(due_at <= ? OR due_at > ?)"


class Webhooks:
    def __init__(self, sql: Sql) -> None:
        self._sql = sql

    def all(self) -> list[Webhook]:
        query = f"SELECT {', '.join(Webhook._fields)} FROM webhooks ORDER BY id"
        return [*map(Webhook._make, self._sql.rows(query))]

    def put(self, webhook: Webhook) -> None:
        self.remove(webhook.id)
        self._sql.insert("webhooks", Webhook._fields, [webhook])

    def remove(self, id: str) -> None:
        self._sql.write("webhooks", "DELETE FROM webhooks WHERE id = ?", [(id,)])


class Deliveries:
    def __init__(self, sql: Sql) -> None:
        self._sql = sql

    def receiver(self, id: str) -> Receiver | None:
        rows = self._sql.rows(f"{_RECEIVERS} WHERE id = ?", (id,))
        return Receiver(*rows[0]) if rows else None

    def with_backlog(self) -> list[Receiver]:
        return [Receiver(*row) for row in self._sql.rows(f"{_RECEIVERS} WHERE backlog > 0")]

    def put_receiver(self, receiver: Receiver) -> None:
        self._sql.write("receivers", "DELETE FROM receivers WHERE id = ?", [(receiver.id,)])
        self._sql.insert("receivers", _RECEIVER, [astuple(receiver)])

    def remove_receiver(self, id: str) -> None:
        self._sql.write("receivers", "DELETE FROM receivers WHERE id = ?", [(id,)])
        self._sql.write("deliveries", "DELETE FROM deliveries WHERE receiver = ?", [(id,)])

    def add(self, receiver: str, deliveries: Sequence[Delivery]) -> None:
        rows = [(receiver, *delivery) for delivery in deliveries]
        self._sql.insert("deliveries", ("receiver", *Delivery._fields), rows)

    def oldest_at(self, receiver: str) -> float | None:
        query = "SELECT created_at FROM deliveries WHERE receiver = ? ORDER BY number LIMIT 1"
        rows = self._sql.rows(query, (receiver,))
        return rows[0][0] if rows else None

    def due(self, receiver: str, now: float, horizon: float, limit: int) -> list[Delivery]:
        query = f"{_DELIVERIES} AND {_IS_DUE} ORDER BY number LIMIT ?"
        return [*map(Delivery._make, self._sql.rows(query, (receiver, now, horizon, limit)))]

    def remove(self, receiver: str, numbers: Sequence[int]) -> None:
        statement = "DELETE FROM deliveries WHERE receiver = ? AND number = ?"
        self._sql.write("deliveries", statement, [(receiver, number) for number in numbers])

    def remove_older(self, receiver: str, before: float) -> int:
        """Returns how many were removed."""
        statement = "DELETE FROM deliveries WHERE receiver = ? AND created_at < ? RETURNING number"
        return len(self._sql.write_returning("deliveries", statement, (receiver, before)))

    def put_off(self, receiver: str, number: int, due_at: float) -> None:
        self._sql.write(
            "deliveries",
            "UPDATE deliveries SET rejections = rejections + 1, due_at = ?"
            " WHERE receiver = ? AND number = ?",
            [(due_at, receiver, number)],
        )

    def make_due(self, receiver: str) -> None:
        statement = "UPDATE deliveries SET due_at = 0 WHERE receiver = ? AND rejections > 0"
        self._sql.write("deliveries", statement, [(receiver,)])
