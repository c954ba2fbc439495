"""Standing budgets, and the envelopes that are parked until one has room."""

from collections.abc import Iterable, Sequence
from dataclasses import fields
from operator import attrgetter

from soma.accounting.standing import StandingBudget
from soma_server.store.driver import Sql

_COLUMNS = tuple(field.name for field in fields(StandingBudget))
BY_NAME = f"SELECT {', '.join(_COLUMNS)} FROM standing_budgets WHERE name = ?"
_values = attrgetter(*_COLUMNS)
_values_then_name = attrgetter(*_COLUMNS[1:], "name")


class StandingBudgets:
    def __init__(self, sql: Sql) -> None:
        self._sql = sql

    def named(self, names: Iterable[str]) -> list[StandingBudget]:
        rows = self._sql.rows_for(BY_NAME, names)
        return [StandingBudget(*row) for row in rows]

    def names(self) -> list[str]:
        query = "SELECT name FROM standing_budgets ORDER BY name"
        return [name for (name,) in self._sql.rows(query)]

    def due(self, now: float) -> list[str]:
        """Returns the names of the budgets whose period has ended."""
        query = "SELECT name FROM standing_budgets WHERE renews_at <= ?"
        return [name for (name,) in self._sql.rows(query, (now,))]

    def add(self, budget: StandingBudget) -> None:
        self._sql.insert("standing_budgets", _COLUMNS, [_values(budget)])

    def save(self, budgets: Iterable[StandingBudget]) -> None:
        rows = [*map(_values_then_name, budgets)]
        self._sql.update("standing_budgets", _COLUMNS[1:], "name", rows)

    def remove(self, name: str) -> None:
        statement = "DELETE FROM standing_budgets WHERE name = ?"
        self._sql.write("standing_budgets", statement, [(name,)])

    def park(self, seq: int, name: str) -> None:
        self._sql.write(
            "parked",
            "INSERT INTO parked (seq, budget) VALUES (?, ?)"
            " ON CONFLICT (seq) DO UPDATE SET budget = excluded.budget",
            [(seq, name)],
        )

    def mark_for_release(self, name: str) -> None:
        self._sql.write("parked", "UPDATE parked SET budget = NULL WHERE budget = ?", [(name,)])

    def take_released(self, limit: int) -> Sequence[int]:
        """Removes the oldest envelopes that are marked for release, and returns their numbers."""
        query = "SELECT seq FROM parked WHERE budget IS NULL ORDER BY seq LIMIT ?"
        rows = self._sql.rows(query, (limit,))
        self._sql.write("parked", "DELETE FROM parked WHERE seq = ?", rows)
        return [seq for (seq,) in rows]

    def set_signal(self, version: int) -> float | None:
        """Stores the version, and when the budgets next need attention. Returns that time."""
        [(releasing, renews_at)] = self._sql.rows(
            "SELECT (SELECT min(seq) FROM parked WHERE budget IS NULL),"
            " (SELECT min(renews_at) FROM standing_budgets)"
        )
        due_at: float | None = 0.0 if releasing else renews_at
        self._sql.write(
            "limits_signal",
            "INSERT INTO limits_signal (one, version, due_at) VALUES (1, ?, ?)"
            " ON CONFLICT (one) DO UPDATE SET version = excluded.version, due_at = excluded.due_at",
            [(version, due_at)],
        )
        return due_at
