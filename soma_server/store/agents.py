"""The agents that a hub has seen."""

from collections.abc import Sequence

from soma_server.store.driver import Sql


class Agents:
    def __init__(self, sql: Sql) -> None:
        self._sql = sql

    def last_seen(self, name: str) -> float | None:
        rows = self._sql.rows("SELECT last_seen FROM agents WHERE name = ?", (name,))
        return rows[0][0] if rows else None

    def saw(self, sightings: Sequence[tuple[str, float]]) -> None:
        self._sql.write(
            "INSERT INTO agents (name, last_seen) VALUES (?, ?)"
            " ON CONFLICT (name) DO UPDATE SET last_seen = excluded.last_seen",
            sightings,
        )
