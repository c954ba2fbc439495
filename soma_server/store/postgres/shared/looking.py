"""The store as a batch of reads sees it: one snapshot, which is not written and locks nothing."""

from collections.abc import Iterable

from soma.work.record import Record
from soma_server.store import Transaction
from soma_server.store.driver import Row
from soma_server.store.history import MOVES, History, SealedRow
from soma_server.store.parallel import Plan
from soma_server.store.postgres.pipeline import Pipeline
from soma_server.store.postgres.shared.sql import GuardedSql
from soma_server.store.postgres.sql import PostgresSql
from soma_server.store.postgres.terms import Postings
from soma_server.store.queue import RECORDS, Queue, records_of

_NAMED = f"{RECORDS} WHERE id = ANY (?)"
_THEIR_MOVES = MOVES.replace(
    "envelope = ?", "envelope = ANY (ARRAY(SELECT seq FROM envelopes WHERE id = ANY (?)))"
)


class LookingTransaction:
    """A connection's. `begin` starts each batch."""

    def __init__(self, pipeline: Pipeline) -> None:
        self.sql = PostgresSql(pipeline, writer=True)
        guarded = GuardedSql(self.sql, changing=frozenset())
        self.tx = Transaction(guarded, Postings(guarded))
        self._queue, self._history = Queue(guarded), History(guarded)
        vars(self.tx.queue)["by_ids"] = self._by_ids
        vars(self.tx.history)["moves_of"] = self._moves_of

    def begin(self, plan: Plan) -> None:
        self._records: dict[str, Record | None] = dict.fromkeys(plan.ids)
        self._moves: dict[int, list[SealedRow]] = {}
        if plan.ids:
            self.sql.pipeline.add(_NAMED, ([*plan.ids],), self._keep_records)
            self.sql.pipeline.add(_THEIR_MOVES, ([*plan.ids],), self._keep_moves)
        self.sql.begin()

    def _keep_records(self, rows: list[Row]) -> None:
        self._records.update((record.id, record) for record in records_of(rows))

    def _keep_moves(self, rows: list[Row]) -> None:
        for event in map(SealedRow._make, rows):
            self._moves.setdefault(event.envelope, []).append(event)

    def _by_ids(self, ids: Iterable[str]) -> list[Record]:
        wanted = set(ids)
        unplanned = self._queue.by_ids(wanted.difference(self._records))
        return [record for id in wanted if (record := self._records.pop(id, None))] + unplanned

    def _moves_of(self, envelope: int) -> list[SealedRow]:
        return self._moves.get(envelope) or self._history.moves_of(envelope)
