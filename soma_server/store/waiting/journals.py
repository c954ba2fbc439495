"""The steps, state and output keys that agents record, and the links from parents to children."""

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from soma_server.store.driver import Row, Sql, insert_statement

Kind = Literal["step", "state", "output"]

_ENTRY = ("envelope", "agent", "kind", "key", "seq", "value")
_PUT = (
    f"{insert_statement('journal_entries', _ENTRY)} ON CONFLICT (envelope, agent, kind, key)"
    " DO UPDATE SET seq = excluded.seq, value = excluded.value"
)
_STEPS = "FROM journal_entries WHERE envelope = ? AND agent = ? AND kind = 'step' AND seq > ?"


class Journals:
    def __init__(self, sql: Sql) -> None:
        self._sql = sql

    def get(self, envelope: int, agent: str, kind: Kind, key: str = "") -> str | None:
        rows = self._sql.rows(
            "SELECT value FROM journal_entries"
            " WHERE envelope = ? AND agent = ? AND kind = ? AND key = ?",
            (envelope, agent, kind, key),
        )
        return rows[0][0] if rows else None

    def put(self, envelope: int, agent: str, kind: Kind, key: str, seq: int, value: str) -> None:
        self._sql.write("journal_entries", _PUT, [(envelope, agent, kind, key, seq, value)])

    def step_sizes(self, envelope: int, agent: str, after: int, limit: int) -> list[int]:
        query = f"SELECT octet_length(value) + octet_length(key) {_STEPS} ORDER BY seq LIMIT ?"
        return [size for (size,) in self._sql.rows(query, (envelope, agent, after, limit))]

    def steps(self, envelope: int, agent: str, after: int, limit: int) -> list[Row]:
        """The event number, key and value of each step after an event."""
        query = f"SELECT seq, key, value {_STEPS} ORDER BY seq LIMIT ?"
        return self._sql.rows(query, (envelope, agent, after, limit))

    def erase(self, envelopes: Sequence[int]) -> None:
        statement = "DELETE FROM journal_entries WHERE envelope = ?"
        self._sql.write("journal_entries", statement, [(seq,) for seq in envelopes])


class Link(NamedTuple):
    child: int
    parent: int
    name: str | None = None
    failures: int = 0
    awaited: int = 0
    position: int | None = None

    @property
    def key(self) -> str | None:
        return self.name and self.name.partition("\n")[2]


def link_name(parent_id: str, key: str) -> str:
    """One value for both, so that a batch can look many up at once. No id has a line break."""
    return f"{parent_id}\n{key}"


_LINK = ", ".join(f"child_links.{name}" for name in Link._fields)
_AWAIT = (
    f"{insert_statement('child_links', Link._fields)} ON CONFLICT (child) DO UPDATE SET"
    " awaited = excluded.awaited, position = coalesce(child_links.position, excluded.position)"
)


class ChildLinks:
    def __init__(self, sql: Sql) -> None:
        self._sql = sql

    def named(self, names: Iterable[str]) -> list[tuple[str, Link]]:
        """The id and the link of each child that has one of these names."""
        child_id = "(SELECT id FROM envelopes WHERE seq = child)"
        query = f"SELECT {child_id}, {_LINK} FROM child_links WHERE name = ?"
        return [(row[0], Link(*row[1:])) for row in self._sql.rows_for(query, names)]

    def of(self, children: Iterable[int]) -> list[Link]:
        query = f"SELECT {_LINK} FROM child_links WHERE child = ?"
        return [Link(*row) for row in self._sql.rows_for(query, children)]

    def ended(self, parent: int, after: int, limit: int) -> list[tuple[int, Link]]:
        """The size of the result and the link of each child that ended after a position."""
        size = "(SELECT coalesce(octet_length(result), 0) FROM states WHERE seq = child)"
        rows = self._sql.rows(
            f"SELECT {size}, {_LINK} FROM child_links"
            " WHERE parent = ? AND position > ? ORDER BY position LIMIT ?",
            (parent, after, limit),
        )
        return [(row[0], Link(*row[1:])) for row in rows]

    def add(self, link: Link) -> None:
        self._sql.insert("child_links", Link._fields, [link])

    def set_key(self, link: Link) -> None:
        row = (link.name, link.failures, link.child)
        self._sql.update("child_links", ("name", "failures"), "child", [row])

    def set_awaited(self, links: Sequence[Link]) -> None:
        """A child that has a link already keeps its key and its position."""
        self._sql.write("child_links", _AWAIT, links)

    def set_ended(self, child: int, position: int) -> None:
        statement = "UPDATE child_links SET position = ? WHERE child = ? AND position IS NULL"
        self._sql.write("child_links", statement, [(position, child)])

    def erase(self, children: Sequence[int]) -> None:
        statement = "DELETE FROM child_links WHERE child = ?"
        self._sql.write("child_links", statement, [(seq,) for seq in children])
