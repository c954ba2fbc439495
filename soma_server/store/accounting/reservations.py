"""Reservations that are open, and those that are kept for a repeated or late settlement."""

from collections.abc import Iterable, Sequence
from dataclasses import fields
from operator import attrgetter

import orjson

from soma.accounting.reservation import Reservation
from soma_server.store.driver import Row, Sql

_COLUMNS = tuple(field.name for field in fields(Reservation))
_SELECT = f"SELECT {', '.join(_COLUMNS)} FROM reservations"
_CHANGING = _COLUMNS[_COLUMNS.index("expires_at") :]
_plain_values = attrgetter(*_COLUMNS[: _COLUMNS.index("by_hub")])


def _changing_values(each: Reservation) -> Row:
    return each.expires_at, each.charged, each.charged_at, int(each.estimated)


def _row(each: Reservation) -> Row:
    budgets = orjson.dumps(each.budgets).decode()
    return *_plain_values(each), int(each.by_hub), each.detail, budgets, *_changing_values(each)


def _reservation(row: Row) -> Reservation:
    found = Reservation(*row)
    found.budgets = orjson.loads(row[_COLUMNS.index("budgets")])
    found.by_hub, found.estimated = bool(found.by_hub), bool(found.estimated)
    return found


class Reservations:
    def __init__(self, sql: Sql) -> None:
        self._sql = sql

    def by_ids(self, ids: Iterable[str]) -> list[Reservation]:
        return [*map(_reservation, self._sql.rows_for(f"{_SELECT} WHERE id = ?", ids))]

    def expired(self, now: float, limit: int) -> list[Reservation]:
        query = f"{_SELECT} WHERE charged IS NULL AND expires_at <= ? ORDER BY expires_at LIMIT ?"
        return [*map(_reservation, self._sql.rows(query, (now, limit)))]

    def save(
        self, new: Sequence[Reservation], changed: Sequence[Reservation], dropped: Sequence[str]
    ) -> None:
        sql = self._sql
        sql.insert("reservations", _COLUMNS, [*map(_row, new)])
        sql.update("reservations", _CHANGING, "id", [(*_changing_values(r), r.id) for r in changed])
        sql.write("reservations", "DELETE FROM reservations WHERE id = ?", [*zip(dropped)])

    def erase(self, envelope_ids: Sequence[str]) -> None:
        """Deletes the reservations of envelopes that have no open one."""
        statement = "DELETE FROM reservations WHERE envelope = ? AND charged IS NOT NULL"
        self._sql.write("reservations", statement, [*zip(envelope_ids)])
