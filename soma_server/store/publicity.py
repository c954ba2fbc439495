"""Whether a store belongs to a public node."""

from soma_server.store.driver import Sql

# A public node would reveal something from each of these tables: names, counts, usage or receipts.
_SHOWN = ("envelopes", "agents", "evidence", "usage_hours", "peers")


class Publicity:
    def __init__(self, sql: Sql) -> None:
        self._sql = sql

    def is_public(self) -> bool:
        return bool(self._sql.rows("SELECT 1 FROM publicity"))

    def is_used(self) -> bool:
        return any(self._sql.rows(f"SELECT 1 FROM {table} LIMIT 1") for table in _SHOWN)

    def make_public(self) -> None:
        self._sql.insert("publicity", ("public",), [(1,)], skip_existing=True)
