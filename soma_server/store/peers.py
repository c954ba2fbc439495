"""Pinned peers, and their outboxes."""

import json
from collections.abc import Iterable, Sequence
from enum import IntEnum
from typing import NamedTuple

from soma.accounting.budget import Ledger
from soma_server.store.documents import read_ledger
from soma_server.store.driver import Row, Sql, insert_statement


class Pin(NamedTuple):
    name: str
    public_key: str
    address: str
    ca: str
    # The agents that the peer may address. Empty means all of them.
    agents: list[str]
    spaces: list[str]
    # The last envelope's key when it was pinned. Those up to it belong to an earlier namesake.
    since: int
    ticket: bytes
    reached_at: float | None = None
    problem: str = ""


class Kind(IntEnum):
    """The kinds of outbox message, in the order in which one envelope's are sent."""

    EVENTS = -1
    HANDOVER = 0
    PAYMENT = 1
    CANCELLATION = 2
    REPORT = 3


class OutboxMessage(NamedTuple):
    """A row of an outbox."""

    envelope: int
    kind: int
    peer: str
    id: str
    body: str
    at: float
    due_at: float | None
    tries: int = 0
    taken: str = ""
    problem: str = ""


class Backlog(NamedTuple):
    depth: int
    oldest_at: float | None
    # The number of messages whose last try failed.
    stuck: int


_PINS = f"SELECT {', '.join(Pin._fields)} FROM peers"
_MESSAGES = f"SELECT {', '.join(OutboxMessage._fields)} FROM outbox"
_POST = (
    f"{insert_statement('outbox', OutboxMessage._fields)} ON CONFLICT (envelope, kind) DO UPDATE"
    " SET body = excluded.body, due_at = excluded.due_at, taken = ''"
)
_THIS_TRY = "WHERE envelope = ? AND kind = ? AND taken = ?"


def _pin(row: Row) -> Pin:
    pin = Pin(*row)
    return pin._replace(agents=json.loads(row[4]), spaces=json.loads(row[5]))


class Peers:
    def __init__(self, sql: Sql) -> None:
        self._sql = sql

    def all(self) -> list[Pin]:
        return [_pin(row) for row in self._sql.rows(f"{_PINS} ORDER BY name")]

    def named(self, name: str) -> Pin | None:
        return next(map(_pin, self._sql.rows(f"{_PINS} WHERE name = ?", (name,))), None)

    def pin(self, pin: Pin) -> None:
        self._sql.write(
            "peers",
            f"{insert_statement('peers', Pin._fields)} ON CONFLICT (name) DO UPDATE"
            " SET ca = excluded.ca, address = excluded.address,"
            " agents = excluded.agents, spaces = excluded.spaces",
            [(*pin[:4], json.dumps(pin.agents), json.dumps(pin.spaces), *pin[6:])],
        )

    def unpin(self, name: str) -> None:
        """Removes a peer. Its agents' artifact rights go too, or a namesake would inherit them."""
        self._sql.write("peers", "DELETE FROM peers WHERE name = ?", [(name,)])
        self._sql.write("outbox", "DELETE FROM outbox WHERE peer = ?", [(name,)])
        self._sql.write("crossings", "DELETE FROM crossings WHERE peer = ?", [(name,)])
        self._sql.write(
            "artifact_readers", "DELETE FROM artifact_readers WHERE agent LIKE ?", [(f"%@{name}",)]
        )

    def set_ticket(self, name: str, ticket: bytes) -> None:
        self._sql.write("peers", "UPDATE peers SET ticket = ? WHERE name = ?", [(ticket, name)])

    def set_contact(self, name: str, reached_at: float | None, problem: str) -> None:
        statement = "UPDATE peers SET reached_at = ?, problem = ? WHERE name = ?"
        self._sql.write("peers", statement, [(reached_at, problem, name)])

    def dealings(self, pin: Pin) -> list[tuple[str, str, Ledger | None]]:
        """Returns the id, status and ledger of each possibly open envelope to or from a peer."""
        rows = self._sql.rows(
            "SELECT id, status, ledger FROM states JOIN envelopes USING (seq)"
            " WHERE seq > ? AND (recipient LIKE ? OR sender LIKE ?)"
            " AND (status IN ('held', 'queued', 'claimed', 'waiting') OR ledger IS NOT NULL)"
            " ORDER BY seq",
            (pin.since, f"%@{pin.name}", f"%@{pin.name}"),
        )
        return [(id, status, ledger and read_ledger(ledger)) for id, status, ledger in rows]

    def crossings(self, peer: str, after: int, limit: int) -> list[Row]:
        """Returns the key and id of each possibly unfinished envelope to or from a peer."""
        return self._sql.rows(
            "SELECT envelope, (SELECT id FROM envelopes WHERE seq = envelope) FROM crossings"
            " WHERE peer = ? AND envelope > ? ORDER BY envelope LIMIT ?",
            (peer, after, limit),
        )

    def add_crossings(self, peer: str, envelopes: Iterable[int]) -> None:
        rows = [(peer, envelope) for envelope in envelopes]
        self._sql.insert("crossings", ("peer", "envelope"), rows, skip_existing=True)

    def drop_crossings(self, peer: str, envelopes: Iterable[int]) -> None:
        statement = "DELETE FROM crossings WHERE peer = ? AND envelope = ?"
        self._sql.write("crossings", statement, [(peer, envelope) for envelope in envelopes])

    def challenge(self, envelope: int) -> str | None:
        query = "SELECT challenge FROM peer_challenges WHERE envelope = ?"
        return next((text for (text,) in self._sql.rows(query, (envelope,))), None)

    def set_challenge(self, envelope: int, challenge: str) -> None:
        self._sql.write(
            "peer_challenges",
            "INSERT INTO peer_challenges (envelope, challenge) VALUES (?, ?)"
            " ON CONFLICT (envelope) DO UPDATE SET challenge = excluded.challenge",
            [(envelope, challenge)],
        )

    def artifacts_of(self, envelope: int, *, returned: bool) -> list[str]:
        """Returns the stored artifacts of an envelope, or of its result if `returned`."""
        rows = self._sql.rows(
            "SELECT ref FROM artifact_links JOIN artifacts USING (ref)"
            " WHERE envelope = ? AND returned = ? ORDER BY place",
            (envelope, int(returned)),
        )
        return [ref for (ref,) in rows]


class Outbox:
    def __init__(self, sql: Sql) -> None:
        self._sql = sql

    def post(self, message: OutboxMessage) -> None:
        """Queues a message. One already queued is due again, and outlives any try in progress."""
        self._sql.write("outbox", _POST, [message])

    def due(self, peer: str, now: float, limit: int) -> list[OutboxMessage]:
        query = (
            f"{_MESSAGES} WHERE peer = ? AND due_at <= ? ORDER BY due_at, envelope, kind LIMIT ?"
        )
        return [OutboxMessage(*row) for row in self._sql.rows(query, (peer, now, limit))]

    def take(self, messages: Sequence[OutboxMessage]) -> None:
        self._sql.write(
            "outbox",
            "UPDATE outbox SET due_at = ?, tries = ?, taken = ? WHERE envelope = ? AND kind = ?",
            [(each.due_at, each.tries, each.taken, *each[:2]) for each in messages],
        )

    def has(self, envelope: int, kind: Kind) -> bool:
        query = "SELECT 1 FROM outbox WHERE envelope = ? AND kind = ?"
        return bool(self._sql.rows(query, (envelope, int(kind))))

    def is_current(self, message: OutboxMessage) -> bool:
        """Returns whether nobody has taken or posted the message since this try began."""
        return bool(
            self._sql.rows(f"SELECT 1 FROM outbox {_THIS_TRY}", (*message[:2], message.taken))
        )

    def postpone(self, messages: Iterable[OutboxMessage], due_at: float, problem: str) -> None:
        self._sql.write(
            "outbox",
            f"UPDATE outbox SET due_at = ?, problem = ? {_THIS_TRY}",
            [(due_at, problem, *each[:2], each.taken) for each in messages],
        )

    def finish(self, messages: Iterable[OutboxMessage]) -> None:
        rows = [(*each[:2], each.taken) for each in messages]
        self._sql.write("outbox", f"DELETE FROM outbox {_THIS_TRY}", rows)

    def hasten(self, envelope: int, now: float) -> None:
        """Makes all of an envelope's messages due."""
        self._sql.write(
            "outbox", "UPDATE outbox SET due_at = ? WHERE envelope = ?", [(now, envelope)]
        )

    def drop(self, envelope: int) -> None:
        self._sql.write("outbox", "DELETE FROM outbox WHERE envelope = ?", [(envelope,)])

    def add_event(self, envelope: int, number: int, body: bytes) -> None:
        self._sql.insert(
            "forwarded_events", ("envelope", "number", "body"), [(envelope, number, body)]
        )

    def events(self, envelope: int, limit: int) -> list[bytes]:
        """The oldest events of an envelope that its other hub has yet to be told."""
        query = "SELECT body FROM forwarded_events WHERE envelope = ? ORDER BY number LIMIT ?"
        return [body for (body,) in self._sql.rows(query, (envelope, limit))]

    def drop_events(self, envelope: int, last: int) -> None:
        statement = "DELETE FROM forwarded_events WHERE envelope = ? AND number <= ?"
        self._sql.write("forwarded_events", statement, [(envelope, last)])

    def backlog(self, peer: str) -> Backlog:
        query = "SELECT count(*), min(at), count(nullif(problem, '')) FROM outbox WHERE peer = ?"
        return Backlog(*self._sql.rows(query, (peer,))[0])

    def reports(self, peer: str) -> int:
        query = "SELECT count(*) FROM outbox WHERE peer = ? AND kind = ?"
        return int(self._sql.rows(query, (peer, int(Kind.REPORT)))[0][0])

    def oldest_stuck(self, peer: str) -> OutboxMessage:
        query = f"{_MESSAGES} WHERE peer = ? AND problem <> '' ORDER BY envelope LIMIT 1"
        return OutboxMessage(*self._sql.rows(query, (peer,))[0])
