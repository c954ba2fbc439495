"""The gateway's settled calls, and their sums by hour."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from soma.accounting.model_usage import ModelSums
from soma_server.store.driver import Row, Sql, insert_statement

# An hour's number, an agent, a provider and a model.
Hour = tuple[int, str, str, str]


class ModelCall(NamedTuple):
    """Money is in nano-dollars."""

    envelope: int
    number: int
    attempt: int
    agent: str
    provider: str
    model: str
    started_at: float
    duration_s: float
    http_status: int
    input_tokens: int
    output_tokens: int
    cache_read_tokens: int
    cache_write_tokens: int
    reasoning_tokens: int
    cost: int
    reserved: int
    estimated: int
    replayed: int = 0


class Outcomes(NamedTuple):
    """How some calls ended."""

    failed: int = 0
    last_at: float = 0.0
    last_status: int = 0


_HOUR_COLUMNS = ("hour", "agent", "provider", "model", *ModelSums._fields, *Outcomes._fields)
_SUMMED = (*ModelSums._fields, "failed")
_ADD_TO_HOUR = (
    f"{insert_statement('model_hours', _HOUR_COLUMNS)}"
    " ON CONFLICT (hour, agent, provider, model) DO UPDATE SET"
    " last_at = excluded.last_at, last_status = excluded.last_status, "
    + ", ".join(f"{name} = model_hours.{name} + excluded.{name}" for name in _SUMMED)
)


class ModelCalls:
    def __init__(self, sql: Sql) -> None:
        self._sql = sql

    def add(self, calls: Sequence[ModelCall]) -> None:
        self._sql.insert("model_calls", ModelCall._fields, calls)

    def remove(self, keys: Sequence[tuple[int, int]]) -> None:
        statement = "DELETE FROM model_calls WHERE envelope = ? AND number = ?"
        self._sql.write("model_calls", statement, keys)

    def of(self, envelope: int, after_number: int, limit: int) -> list[ModelCall]:
        rows = self._sql.rows(
            f"SELECT {', '.join(ModelCall._fields)} FROM model_calls"
            " WHERE envelope = ? AND number > ? ORDER BY number LIMIT ?",
            (envelope, after_number, limit),
        )
        return [ModelCall(*row) for row in rows]

    def add_to_hours(self, hours: Mapping[Hour, tuple[ModelSums, Outcomes]]) -> None:
        rows = [(*key, *map(float, sums), *outcomes) for key, (sums, outcomes) in hours.items()]
        self._sql.write("model_hours", _ADD_TO_HOUR, rows)

    def outcomes(self, first_hour: int) -> dict[str, tuple[int, Outcomes]]:
        """By provider, how many calls began from that hour on, and how they ended."""
        rows = self._sql.rows(
            "SELECT provider, last_status, sum(calls), sum(failed), max(last_at) FROM model_hours"
            " WHERE hour >= ? GROUP BY 1, 2 ORDER BY 5",
            (first_hour,),
        )
        found: dict[str, tuple[int, Outcomes]] = {}
        for provider, status, calls, failed, last_at in rows:
            counted, before = found.get(provider, (0, Outcomes()))
            outcomes = Outcomes(before.failed + int(failed), last_at, status)
            found[provider] = counted + int(calls), outcomes
        return found

    def usage(self, agent: str, first_hour: int, end_hour: int, hours: int) -> list[Row]:
        """The number of each span of `hours`, an agent, a provider, a model, and their sums."""
        sums = ", ".join(f"sum({name})" for name in ModelSums._fields)
        return self._sql.rows(
            f"SELECT hour / ?, agent, provider, model, {sums} FROM model_hours"
            " WHERE hour >= ? AND hour < ? AND ? IN ('', agent) GROUP BY 1, 2, 3, 4",
            (hours, first_hour, end_hour, agent),
        )
