"""Says what a shared batch may do with each table, and refuses it anything else.

A table that is not listed here is written only by batches that run alone. It cannot change under a
shared batch, which may therefore read it freely.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

from soma_server.store.driver import Columns, Parameters, Row
from soma_server.store.parallel import NeedsTurn
from soma_server.store.postgres.pipeline import Pipeline
from soma_server.store.postgres.sql import PostgresSql, words_of

# Each row belongs to a tree, an order key or a limited agent, which the batch has locked.
OWNED = frozenset(
    {
        *("envelopes", "states", "offers", "requests", "reservations"),
        *("journal_entries", "child_links", "model_calls", "model_replies"),
        *("order_keys", "order_queue", "work_limits", "recent_starts", "tree_costs"),
    }
)
# Any batch may change the same rows, or add the next one. So these are written just before the
# commit, under a lock that is never held across a round trip.
COMMON = frozenset(
    {
        *("events", "inbox_counter", "tallies", "held_back", "limits_signal"),
        *("agents", "evidence", "usage_hours", "quota_minutes", "standing_budgets"),
        *("model_hours", "provider_ids", "server_pulse", "history_nodes", "checkpoints"),
    }
)
_CHANGING = OWNED | COMMON
# A read of these is good only once its lock is held, so it is never guessed ahead. An offer is
# only a hint, which is checked against its envelope.
_LOCKED = OWNED - {"offers"} | {"events", "evidence"}
# A batch keeps each agent that it has read, so it need not see its own writes of them.
_NEVER_READ_BACK = frozenset({"agents"})


class SharedSql(PostgresSql):
    """Runs the statements of the methods that are known to be safe in a shared batch."""

    def __init__(self, pipeline: Pipeline) -> None:
        super().__init__(pipeline, writer=True)
        # The writes of common tables, in order, and the checks between them.
        self.postponed: list[Callable[[], None]] = []
        self._postponed_tables: set[str] = set()

    def begin(self) -> None:
        self.postponed, self._postponed_tables = [], set()
        super().begin()

    def confirm(self, condition: str, *parameters: Any) -> None:
        """Lets the batch commit only if the condition holds then, after its writes so far."""
        check = f"SELECT confirm({condition})"
        self.postponed.append(partial(self.pipeline.add, check, parameters))

    def rows(self, query: str, parameters: Parameters = ()) -> list[Row]:
        self._check_read(query)
        return super().rows(query, parameters)

    def rows_for(self, query: str, keys: Iterable[Any]) -> list[Row]:
        self._check_read(query)
        return super().rows_for(query, keys)

    def _check_read(self, query: str) -> None:
        if unwritten := self._postponed_tables & words_of(query) - _NEVER_READ_BACK:
            raise NeedsTurn(f"it reads its own changes of {min(unwritten)}")

    def _may_prefetch(self, query: str) -> bool:
        return super()._may_prefetch(query) and words_of(query).isdisjoint(_LOCKED)

    def write(self, table: str, statement: str, rows: Sequence[Sequence[Any]]) -> None:
        if rows:
            self._route(table, partial(super().write, table, statement, rows))

    def write_returning(self, table: str, statement: str, parameters: Sequence[Any]) -> list[Row]:
        raise NeedsTurn(f"it writes {table}")

    def _write_bulk(
        self, table: str, statement: str, columns: Columns, rows: Sequence[Row]
    ) -> None:
        if rows:
            self._route(table, partial(super()._write_bulk, table, statement, columns, rows))

    def _route(self, table: str, write: Callable[[], None]) -> None:
        if table in OWNED:
            write()
        elif table in COMMON:
            self._postponed_tables.add(table)
            self.postponed.append(write)
        else:
            raise NeedsTurn(f"it writes {table}")


class GuardedSql:
    """Runs every other method's statements, as long as they only read what cannot change."""

    skip_locked = ""

    def __init__(self, sql: PostgresSql, changing: frozenset[str] = _CHANGING) -> None:
        self._sql = sql
        self._changing = changing

    def indexed_by(self, index: str) -> str:
        return ""

    def rows(self, query: str, parameters: Parameters = ()) -> list[Row]:
        self._check_read(query)
        return self._sql.rows(query, parameters)

    def rows_for(self, query: str, keys: Iterable[Any]) -> list[Row]:
        self._check_read(query)
        return self._sql.rows_for(query, keys)

    def _check_read(self, query: str) -> None:
        if tables := self._changing & words_of(query):
            raise NeedsTurn(f"it reads {min(tables)}")

    def insert(
        self, table: str, columns: Columns, rows: Sequence[Row], *, skip_existing: bool = False
    ) -> None:
        self.write(table, "", rows)

    def update(self, table: str, columns: Columns, key: str, rows: Sequence[Row]) -> None:
        self.write(table, "", rows)

    def write(self, table: str, statement: str, rows: Sequence[Sequence[Any]]) -> None:
        if rows:
            raise NeedsTurn(f"it writes {table}")

    def write_returning(self, table: str, statement: str, parameters: Sequence[Any]) -> list[Row]:
        raise NeedsTurn(f"it writes {table}")
