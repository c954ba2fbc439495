"""The Merkle trees over this hub's events and imported ones, and their checkpoints."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from typing import Literal, NamedTuple

from soma_server.store.driver import Row, Sql, insert_statement

# Stands where another hub's key would, for this hub's own history.
OWN = ""

# A hub's checkpoints: the newest known, the one being imported, and the last fully imported.
Role = Literal["latest", "importing", "imported"]


class SealedRow(NamedTuple):
    seq: int
    envelope: int
    at: float
    move: str
    status: str
    agent: str
    attempt: int
    reason: str
    output: str | None
    content_hash: bytes
    commitment: bytes


class Subject(NamedTuple):
    """The envelope that an event is about."""

    id: str
    digest: bytes
    # Empty once the envelope is pruned.
    body: bytes
    status: str
    result: str | None
    receipt: bytes | None
    # The number of its first event, which is the one that discloses the envelope itself.
    first_event: int


class AnchorState(NamedTuple):
    name: str
    size: int = 0
    reference: str = ""
    due_at: float = 0.0
    failures: int = 0
    problem: str = ""


_EVENTS = f"SELECT {', '.join(SealedRow._fields)} FROM events"
MOVES = (
    _EVENTS.replace("output", "CASE WHEN move = 'late_result' THEN output END")
    + " WHERE envelope = ? AND move NOT IN ('progress', 'output') ORDER BY seq"
)
_IMPORTED = ("hub", "seq", "commitment", "envelope_hash", "envelope_id", "opening")
_CONFLICT = ("hub", "kind", "at", "held", "offered", "consistency")


class History:
    def __init__(self, sql: Sql) -> None:
        self._sql = sql

    def secret(self) -> bytes:
        [(secret,)] = self._sql.rows("SELECT secret FROM history_secret")
        return bytes(secret)

    def size(self, hub: str) -> int:
        if hub == OWN:
            return self._sql.rows("SELECT max(seq) FROM events")[0][0] or 0
        query = "SELECT max(seq) FROM imported_events WHERE hub = ?"
        return self._sql.rows(query, (hub,))[0][0] or 0

    def commitments(self, hub: str, after: int, last: int) -> list[Row]:
        """Returns the number and commitment of each event in a range."""
        table = "events WHERE" if hub == OWN else "imported_events WHERE hub = ? AND"
        query = f"SELECT seq, commitment FROM {table} seq > ? AND seq <= ? ORDER BY seq"
        return self._sql.rows(query, (after, last) if hub == OWN else (hub, after, last))

    def node(self, hub: str, height: int, position: int) -> bytes | None:
        query = "SELECT hash FROM history_nodes WHERE hub = ? AND height = ? AND position = ?"
        rows = self._sql.rows(query, (hub, height, position))
        return rows[0][0] if rows else None

    def count_nodes(self, hub: str, height: int) -> int:
        query = "SELECT max(position) + 1 FROM history_nodes WHERE hub = ? AND height = ?"
        return self._sql.rows(query, (hub, height))[0][0] or 0

    def add_nodes(self, hub: str, nodes: Mapping[tuple[int, int], bytes]) -> None:
        columns = ("hub", "height", "position", "hash")
        rows = [(hub, *place, hash) for place, hash in nodes.items()]
        self._sql.insert("history_nodes", columns, rows, skip_existing=True)

    def next_event(self, after: int) -> SealedRow | None:
        """Returns only the next event, since each may hold a large output."""
        rows = self._sql.rows(f"{_EVENTS} WHERE seq > ? ORDER BY seq LIMIT 1", (after,))
        return SealedRow(*rows[0]) if rows else None

    def envelopes_of(self, after: int, last: int) -> list[Row]:
        """Returns the number and envelope key of each event in a range."""
        query = "SELECT seq, envelope FROM events WHERE seq > ? AND seq <= ? ORDER BY seq"
        return self._sql.rows(query, (after, last))

    def has_few_plain_events(self, envelope: int, limit: int) -> bool:
        """Returns whether an envelope has at most `limit` events, and none with an output."""
        query = "SELECT output IS NULL FROM events WHERE envelope = ? LIMIT ?"
        rows = self._sql.rows(query, (envelope, limit + 1))
        return len(rows) <= limit and all(plain for (plain,) in rows)

    def events_of(self, envelope: int) -> list[SealedRow]:
        rows = self._sql.rows(f"{_EVENTS} WHERE envelope = ? ORDER BY seq", (envelope,))
        return [*map(SealedRow._make, rows)]

    def moves_of(self, envelope: int) -> list[SealedRow]:
        """An envelope's events without the bulky parts: progress, output and whole questions."""
        return [*map(SealedRow._make, self._sql.rows(MOVES, (envelope,)))]

    def events_at(self, seqs: Iterable[int]) -> list[SealedRow]:
        return [*map(SealedRow._make, self._sql.rows_for(f"{_EVENTS} WHERE seq = ?", seqs))]

    def subject(self, envelope: int) -> Subject | None:
        rows = self._sql.rows(
            "SELECT id, digest, body, status, result,"
            " (SELECT receipt FROM evidence WHERE envelope = envelopes.seq),"
            " (SELECT min(events.seq) FROM events WHERE envelope = envelopes.seq)"
            " FROM envelopes JOIN states USING (seq) WHERE seq = ?",
            (envelope,),
        )
        return Subject(*rows[0]) if rows else None

    def checkpoint(self, hub: str, role: Role = "latest") -> str | None:
        query = "SELECT note FROM checkpoints WHERE hub = ? AND role = ?"
        rows = self._sql.rows(query, (hub, role))
        return rows[0][0] if rows else None

    def set_checkpoint(self, hub: str, note: str, role: Role = "latest") -> None:
        statement = insert_statement("checkpoints", ("hub", "role", "note"))
        statement += " ON CONFLICT (hub, role) DO UPDATE SET note = excluded.note"
        self._sql.write("checkpoints", statement, [(hub, role, note)])

    def replace_checkpoint(self, last: str, note: str) -> None:
        """Stores this hub's next checkpoint, unless another process has replaced the `last`."""
        statement = "UPDATE checkpoints SET note = ? WHERE hub = ? AND role = 'latest' AND note = ?"
        self._sql.write("checkpoints", statement, [(note, OWN, last)])

    def other_hubs(self) -> list[str]:
        query = "SELECT hub FROM checkpoints WHERE hub <> '' AND role = 'latest' ORDER BY hub"
        return [hub for (hub,) in self._sql.rows(query)]

    def add_conflict(
        self, hub: str, kind: str, at: float, held: str, offered: str, consistency: bytes
    ) -> None:
        digest = hashlib.sha256(offered.encode()).digest()
        row = (hub, kind, at, held, offered, consistency, digest)
        self._sql.insert("history_conflicts", (*_CONFLICT, "digest"), [row], skip_existing=True)

    def conflicts(self, hub: str) -> list[Row]:
        """Returns each conflict's kind, time, two checkpoints and proof, oldest first."""
        query = f"SELECT {', '.join(_CONFLICT[1:])} FROM history_conflicts WHERE hub = ?"
        return self._sql.rows(f"{query} ORDER BY at, offered", (hub,))

    def add_imported(self, rows: Sequence[Row]) -> None:
        """Stores imported events. A known event keeps its opening, unless a new one is given."""
        self._sql.write(
            "imported_events",
            f"{insert_statement('imported_events', _IMPORTED)}"
            " ON CONFLICT (hub, seq) DO UPDATE SET "
            + ", ".join(f"{name} = excluded.{name}" for name in _IMPORTED[3:])
            + " WHERE excluded.opening IS NOT NULL",
            rows,
        )

    def imported_opening(self, hub: str, seq: int) -> bytes | None:
        query = "SELECT opening FROM imported_events WHERE hub = ? AND seq = ?"
        rows = self._sql.rows(query, (hub, seq))
        return rows[0][0] if rows else None

    def imported_openings(self, hub: str, id: str, last: int) -> list[bytes]:
        """Returns the openings of one imported envelope's events, in order."""
        rows = self._sql.rows(
            "SELECT opening FROM imported_events WHERE hub = ? AND seq <= ? AND envelope_hash ="
            " (SELECT envelope_hash FROM imported_events WHERE hub = ? AND envelope_id = ?"
            " ORDER BY seq LIMIT 1) ORDER BY seq",
            (hub, last, hub, id),
        )
        return [opening for (opening,) in rows]

    def anchor(self, name: str) -> AnchorState:
        query = f"SELECT {', '.join(AnchorState._fields)} FROM anchors WHERE name = ?"
        rows = self._sql.rows(query, (name,))
        return AnchorState(*rows[0]) if rows else AnchorState(name)

    def set_anchor(self, state: AnchorState) -> None:
        changes = ", ".join(f"{name} = excluded.{name}" for name in AnchorState._fields[1:])
        statement = insert_statement("anchors", AnchorState._fields)
        self._sql.write(
            "anchors", f"{statement} ON CONFLICT (name) DO UPDATE SET {changes}", [state]
        )
