"""Looks up in a batch's first round trip whether its requests and steps are repeats."""

from collections.abc import Collection

from soma_server.store.accounting.accounts import Accounts
from soma_server.store.driver import Row
from soma_server.store.parallel import Plan
from soma_server.store.postgres.shared.sql import SharedSql
from soma_server.store.waiting.journals import Journals, Kind

_REQUESTS = (
    "SELECT operation || ' ' || seq, asked.request_id, requests.digest, reply"
    " FROM unnest(?, ?, ?) AS asked (id, operation, request_id) JOIN envelopes USING (id)"
    " LEFT JOIN requests"
    " ON scope = operation || ' ' || seq AND requests.request_id = asked.request_id"
)
# Only whether there is one, since a value may be large.
_NEW_ENTRIES = (
    "SELECT states.seq, holder, kind, key FROM unnest(?, ?, ?) AS asked (id, kind, key)"
    " JOIN envelopes USING (id) JOIN states USING (seq) WHERE NOT EXISTS (SELECT FROM"
    " journal_entries entry WHERE (envelope, agent, entry.kind, entry.key)"
    " = (states.seq, holder, asked.kind, asked.key))"
)


def _ask(sql: SharedSql, query: str, keys: Collection[tuple[str, ...]]) -> list[Row]:
    """Returns a list that the next round trip fills. The keys' envelopes are locked before that."""
    rows: list[Row] = []
    if keys:
        sql.pipeline.add(query, [*zip(*keys, strict=True)], rows.extend)
    return rows


class SharedRequests(Accounts):
    def __init__(self, sql: SharedSql, plan: Plan) -> None:
        super().__init__(sql)
        self._rows = _ask(sql, _REQUESTS, plan.requests)
        self._known: dict[Row, Row] = {}

    def _found(self) -> dict[Row, Row]:
        while self._rows:
            row = self._rows.pop()
            self._known[row[:2]] = row[2:]
        return self._known

    def request(self, scope: str, request_id: str) -> Row | None:
        if found := self._found().get((scope, request_id)):
            return found if found[0] else None
        return super().request(scope, request_id)

    def add_request(self, scope: str, request_id: str, digest: bytes, reply: bytes) -> None:
        self._found()[scope, request_id] = digest, reply
        super().add_request(scope, request_id, digest, reply)


class SharedJournals(Journals):
    def __init__(self, sql: SharedSql, plan: Plan) -> None:
        super().__init__(sql)
        self._rows = _ask(sql, _NEW_ENTRIES, plan.entries)
        self._known: set[Row] = set()

    def _absent(self) -> set[Row]:
        self._known.update(self._rows)
        self._rows.clear()
        return self._known

    def get(self, envelope: int, agent: str, kind: Kind, key: str = "") -> str | None:
        is_absent = (envelope, agent, kind, key) in self._absent()
        return None if is_absent else super().get(envelope, agent, kind, key)

    def put(self, envelope: int, agent: str, kind: Kind, key: str, seq: int, value: str) -> None:
        self._absent().discard((envelope, agent, kind, key))
        super().put(envelope, agent, kind, key, seq, value)
