"""Models' replies, kept so that an interrupted run can replay them."""

from typing import NamedTuple

from soma_server.store.driver import Sql

_COLUMNS = ("envelope", "request", "number", "run", "content_type", "body")
_ONE = "envelope = ? AND request = ? AND number = ?"


class Reply(NamedTuple):
    content_type: str
    body: bytes


class ModelReplies:
    def __init__(self, sql: Sql) -> None:
        self._sql = sql

    def add(self, envelope: int, request: bytes, number: int, run: bytes, reply: Reply) -> None:
        self._sql.insert("model_replies", _COLUMNS, [(envelope, request, number, run, *reply)])

    def take(self, envelope: int, request: bytes, run: bytes) -> Reply | None:
        """Gives a run the earliest reply to this request that it has not had yet."""
        found = self._sql.rows(
            "SELECT number, content_type, body FROM model_replies"
            " WHERE envelope = ? AND request = ? AND run <> ? ORDER BY number LIMIT 1",
            (envelope, request, run),
        )
        if not found:
            return None
        [(number, *reply)] = found
        statement = f"UPDATE model_replies SET run = ? WHERE {_ONE}"
        self._sql.write("model_replies", statement, [(run, envelope, request, number)])
        return Reply(*reply)

    def erase(self, envelope: int) -> None:
        statement = "DELETE FROM model_replies WHERE envelope = ?"
        self._sql.write("model_replies", statement, [(envelope,)])
