"""Runs the envelopes that share a sender, an addressee and an order key one at a time.

Such envelopes form a line. Its head has the key until it closes. The others have a `retry_at` that
never comes, which keeps them out of every index that claims read.
"""

import hashlib
from functools import partial

from soma.refusal import invalid, quoted
from soma.work.lifecycle import Move, State
from soma.work.record import NEVER, Event, Record
from soma_server.service.budgets import parking
from soma_server.service.engine.batch import Batch
from soma_server.service.engine.directory import ancestors
from soma_server.service.work.admission import Admission


def join_line(batch: Batch, admission: Admission) -> None:
    key, parent = admission.draft.members.get("order_key"), admission.parent
    if key is None:
        return
    # Only this hash is stored, so pruning an envelope leaves nothing of its key.
    named = f"{admission.by.agent}\n{admission.recipient}\n{key}"
    line = hashlib.sha256(named.encode()).hexdigest()[:32]
    for above in (parent, *ancestors(batch, parent)) if parent else ():
        if above.line == line:
            raise invalid(
                "order_key",
                f"{above.id} above it has the order_key {quoted(key)}, so each would wait for the"
                " other; give the child another key",
            )
    admission.before_add.append(partial(_join, batch, line))


def _join(batch: Batch, line: str, record: Record) -> None:
    record.line = line
    if batch.tx.order_keys.head(line) is None:
        batch.tx.order_keys.set_head(line, record.id)
    else:
        record.retry_at = NEVER
        # It is about to be given this number, and may be closed in the same step.
        batch.tx.order_keys.join(line, batch.next_key())


def after_moves(batch: Batch, record: Record, events: list[Event]) -> None:
    line, keys = record.line, batch.tx.order_keys
    if not (line and record.closed):
        return
    record.line = ""
    if record.is_behind:
        record.retry_at = None
        keys.leave(line, record.seq)
    else:
        keys.set_head(line, "")
    batch.save(record)
    batch.part(_Turns).pass_on(line)


def postpone_expiry(batch: Batch, record: Record) -> bool:
    """Postpones an expiry as `parking` does, and restarts a line that waited for the expiry."""
    postponed = parking.postpone_expiry(batch, record)
    if postponed and record.is_behind:
        batch.save(record)
        batch.part(_Turns).pass_on(record.line)
    return postponed


class _Turns:
    """Passes keys on in a loop, since reading the next in a line can close it in its turn."""

    def __init__(self, batch: Batch) -> None:
        self._batch = batch
        self._lines: list[str] = []
        self._running = False

    def pass_on(self, line: str) -> None:
        """Gives the key to the first in the line, unless an envelope has it."""
        self._lines.append(line)
        if not self._running:
            self._running = True
            while self._lines:
                self._give_key(self._lines.pop())
            self._running = False

    def _give_key(self, line: str) -> None:
        batch, keys = self._batch, self._batch.tx.order_keys
        if keys.head(line) != "":
            return
        seq = keys.next_in(line)
        if seq is None:
            keys.forget(line)
            return
        batch.flush()
        [record] = batch.tx.queue.by_seqs([seq])
        # An overdue one is left to the sweeps, which end only so many in each batch. Its end brings
        # the line back here.
        if record.deadline <= batch.now:
            return
        record = batch.adopt(record)
        if record.closed:
            return
        keys.leave(line, seq)
        keys.set_head(line, record.id)
        is_early = record.not_before is not None and record.not_before > batch.now
        record.retry_at = record.not_before if is_early else None
        if record.status is State.QUEUED and not is_early:
            record.move(Move.RELEASE, reason="its turn has come")
        batch.save(record)
