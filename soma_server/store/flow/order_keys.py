"""Which envelope has each order key, and which wait behind it."""

from soma_server.store.driver import Sql


class OrderKeys:
    def __init__(self, sql: Sql) -> None:
        self._sql = sql

    def head(self, line: str) -> str | None:
        """Returns the id that has the key. It is empty between turns, and None for no line."""
        rows = self._sql.rows("SELECT head FROM order_keys WHERE line = ?", (line,))
        return rows[0][0] if rows else None

    def set_head(self, line: str, id: str) -> None:
        self._sql.write(
            "order_keys",
            "INSERT INTO order_keys (line, head) VALUES (?, ?)"
            " ON CONFLICT (line) DO UPDATE SET head = excluded.head",
            [(line, id)],
        )

    def forget(self, line: str) -> None:
        self._sql.write("order_keys", "DELETE FROM order_keys WHERE line = ?", [(line,)])

    def join(self, line: str, seq: int) -> None:
        self._sql.insert("order_queue", ("line", "seq"), [(line, seq)])

    def leave(self, line: str, seq: int) -> None:
        statement = "DELETE FROM order_queue WHERE line = ? AND seq = ?"
        self._sql.write("order_queue", statement, [(line, seq)])

    def next_in(self, line: str) -> int | None:
        """Returns the number of the first envelope that waits."""
        query = "SELECT seq FROM order_queue WHERE line = ? ORDER BY seq LIMIT 1"
        rows = self._sql.rows(query, (line,))
        return rows[0][0] if rows else None
