"""Agents, their tokens, and the nonces that proofs have used."""

import json
from collections.abc import Sequence
from dataclasses import asdict

from soma.work.agents import Agent
from soma_server.store.driver import Row, Sql

_SELECT = "SELECT name, last_seen, profile FROM agents"


def _agent(row: Row) -> Agent:
    name, last_seen, profile = row
    return (
        Agent(name, last_seen, True, **json.loads(profile)) if profile else Agent(name, last_seen)
    )


class Agents:
    def __init__(self, sql: Sql) -> None:
        self._sql = sql

    def get(self, name: str) -> Agent:
        rows = self._sql.rows(f"{_SELECT} WHERE name = ?", (name,))
        return _agent(rows[0]) if rows else Agent(name)

    def registered(self, after: str = "", limit: int = 2**31) -> list[Agent]:
        query = f"{_SELECT} WHERE profile IS NOT NULL AND name > ? ORDER BY name LIMIT ?"
        return [_agent(row) for row in self._sql.rows(query, (after, limit))]

    def saw(self, name: str, at: float) -> None:
        self._sql.write(
            "agents",
            "INSERT INTO agents (name, last_seen) VALUES (?, ?)"
            " ON CONFLICT (name) DO UPDATE SET last_seen = excluded.last_seen",
            [(name, at)],
        )

    def register(self, agent: Agent) -> None:
        profile = asdict(agent)
        del profile["name"], profile["last_seen"], profile["registered"]
        self._sql.write(
            "agents",
            "INSERT INTO agents (name, profile) VALUES (?, ?)"
            " ON CONFLICT (name) DO UPDATE SET profile = excluded.profile",
            [(agent.name, json.dumps(profile))],
        )
        self._sql.write("capabilities", "DELETE FROM capabilities WHERE agent = ?", [(agent.name,)])
        self._sql.insert(
            "capabilities",
            ("agent", "capability"),
            [(agent.name, each) for each in agent.capabilities if not agent.revoked],
        )

    def offer_any(self, capabilities: Sequence[str]) -> bool:
        query = "SELECT 1 FROM capabilities WHERE capability = ? LIMIT 1"
        return any(self._sql.rows(query, (each,)) for each in capabilities)

    def standings(self) -> list[Row]:
        """Returns the name, and the counts of receipts and breaches, of each registered agent."""
        return self._sql.rows(
            "SELECT name, receipts, breaches FROM agents WHERE profile IS NOT NULL ORDER BY name"
        )

    def count_evidence(self, counts: Sequence[tuple[int, int, str]]) -> None:
        """Adds to agents' counts. Each row holds new receipts, new breaches and a name."""
        self._sql.write(
            "agents",
            "UPDATE agents SET receipts = receipts + ?, breaches = breaches + ? WHERE name = ?",
            counts,
        )

    def bearer_of(self, digest: bytes, now: float) -> str | None:
        rows = self._sql.rows(
            "SELECT agent FROM tokens WHERE digest = ? AND (expires_at IS NULL OR expires_at > ?)",
            (digest, now),
        )
        return rows[0][0] if rows else None

    def add_token(self, digest: bytes, agent: str, expires_at: float | None, now: float) -> None:
        self._sql.write(
            "tokens", "DELETE FROM tokens WHERE agent = ? AND expires_at <= ?", [(agent, now)]
        )
        self._sql.insert(
            "tokens",
            ("digest", "agent", "expires_at"),
            [(digest, agent, expires_at)],
        )

    def end_tokens(self, agent: str) -> None:
        self._sql.write("tokens", "DELETE FROM tokens WHERE agent = ?", [(agent,)])

    def is_used(self, nonce: str) -> bool:
        return bool(self._sql.rows("SELECT 1 FROM used_nonces WHERE nonce = ?", (nonce,)))

    def use(self, nonce: str, expires_at: float, forget_before: float) -> None:
        self._sql.write(
            "used_nonces", "DELETE FROM used_nonces WHERE expires_at < ?", [(forget_before,)]
        )
        self._sql.insert("used_nonces", ("nonce", "expires_at"), [(nonce, expires_at)])
