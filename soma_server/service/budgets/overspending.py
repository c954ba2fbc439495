"""Ends the work that waits in a tree that is over its limit, since an attempt would spend more."""

from soma.accounting import budget
from soma.work import leases
from soma.work.lifecycle import Move, State
from soma.work.record import Event, Record
from soma_server.service.budgets import tree
from soma_server.service.engine.batch import Batch
from soma_server.service.engine.directory import ancestors


def after_moves(batch: Batch, record: Record, events: list[Event]) -> None:
    stop_if_over(batch, record)


def stop_if_over(batch: Batch, record: Record) -> None:
    """If the record is under a limit that was passed, ends all that waits under that limit."""
    if record.ledger is None:
        return
    ledgers = tree.chain(batch, record)
    place = budget.overspent_at(ledgers)
    if place is None:
        return
    reason = f"no further attempt is made: {budget.why_overspent(ledgers[place])}"
    _end_if_waiting(batch, record, reason)
    if not ledgers[place].stopped:
        ledgers[place].stopped = True
        top = [record, *ancestors(batch, record)][place]
        batch.save(top)
        _stop_subtree(batch, top, reason)


def _stop_subtree(batch: Batch, record: Record, reason: str) -> None:
    _end_if_waiting(batch, record, reason)
    if record.ledger and record.ledger.open and record.ledger.calls:
        for child in tree.open_children(batch, record):
            _stop_subtree(batch, child, reason)


def _end_if_waiting(batch: Batch, record: Record, reason: str) -> None:
    if record.status in (State.QUEUED, State.WAITING):
        record.move(Move.GIVE_UP, reason=reason)
    elif record.status is State.HELD:
        leases.cancel(record, "", reason)
    else:
        return
    batch.save(record)
