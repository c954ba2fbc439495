"""Payments, and the authorisations that they have used."""

from dataclasses import astuple, fields
from typing import Any

from soma.accounting.payments import Payment
from soma_server.store.driver import Sql, insert_statement

_COLUMNS = tuple(field.name for field in fields(Payment))
_SELECT = f"SELECT {', '.join(_COLUMNS)} FROM payments"
_SAVE = f"{insert_statement('payments', _COLUMNS)} ON CONFLICT (seq) DO UPDATE SET " + ", ".join(
    f"{column} = excluded.{column}" for column in _COLUMNS[1:]
)


class Payments:
    def __init__(self, sql: Sql) -> None:
        self._sql = sql

    def get(self, seq: int) -> Payment | None:
        return next(iter(self._payments("seq = ?", seq)), None)

    def newest(self, before_seq: int, limit: int, state: str) -> list[Payment]:
        older = "seq < ? ORDER BY seq DESC LIMIT ?"
        if state:
            return self._payments(f"state = ? AND {older}", state, before_seq, limit)
        return self._payments(older, before_seq, limit)

    def due(self, now: float, limit: int) -> list[Payment]:
        return self._payments("due_at <= ? ORDER BY due_at LIMIT ?", now, limit)

    def save(self, payment: Payment) -> None:
        self._sql.write("payments", _SAVE, [astuple(payment)])

    def envelope_paid_by(self, digest: bytes) -> str | None:
        rows = self._sql.rows("SELECT envelope FROM authorizations WHERE digest = ?", (digest,))
        return rows[0][0] if rows else None

    def use(self, digest: bytes, id: str) -> None:
        self._sql.insert(
            "authorizations", ("digest", "envelope"), [(digest, id)], skip_existing=True
        )

    def _payments(self, where: str, *parameters: Any) -> list[Payment]:
        return [Payment(*row) for row in self._sql.rows(f"{_SELECT} WHERE {where}", parameters)]
