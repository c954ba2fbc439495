"""Keeps work queued while a standing budget cannot pay for it, at no cost to other claims.

An agent whose own budget, or the hub's, is used up is offered nothing. Other work that a budget
holds back is parked when a claim first meets it: its `retry_at` is set to the renewal, which takes
it out of every index that claims read. It is released early if the budget is raised or money comes
back. A `*` envelope that another agent could still afford is only skipped (see `offers`).
"""

from soma.accounting.standing import HUB, StandingBudget
from soma.names import ANYONE
from soma.v1 import envelope_pb2
from soma.work.lifecycle import Move, State
from soma.work.record import Record
from soma_server.service.budgets import standing
from soma_server.service.engine.batch import SWEEP_LIMIT, Batch

PARKED = "parked"
# How long past its time to live an envelope can be kept, so that nothing holds money for ever.
MAX_POSTPONED_S = 90 * 86_400


class Parked:
    """How many envelopes one batch has parked, so that a search can stop and go on in the next."""

    def __init__(self, batch: Batch) -> None:
        self.count = 0


def is_paused(batch: Batch, agent: str) -> bool:
    """Returns whether the agent may claim nothing at all."""
    return any(budget.used_up for budget in standing.named(batch, HUB, agent))


def _need(record: Record, price: int) -> int:
    return price + (record.ledger.refused_by_standing if record.ledger else 0)


def _blocker(batch: Batch, record: Record, agent: str, need: int) -> StandingBudget | None:
    """Returns the budget that lacks `need`. Of several, it is the last to renew."""
    short = [each for each in standing.covering(batch, record, agent) if not each.admits(need)]
    return max(short, key=lambda budget: budget.renews_at, default=None)


def check_claim(batch: Batch, record: Record, agent: str, price: int) -> None:
    """Refuses a claim at this price if a budget cannot pay, and notes that the record waits."""
    need = _need(record, price)
    budget = _blocker(batch, record, agent, need)
    if budget is None:
        return
    refusal = standing.refusal(batch, budget, need)
    if record.ready and not batch.frozen:
        _hold_back(batch, record, budget, need)
    raise refusal


def _hold_back(batch: Batch, record: Record, budget: StandingBudget, need: int) -> None:
    stops_everyone = True
    if record.addressee == ANYONE:
        least = _need(record, record.ledger.price if record.ledger else 0)
        shared = _blocker(batch, record, ANYONE, least)
        stops_everyone = shared is not None
        if shared:
            budget, need = shared, least
    budget.awaited = need if budget.awaited is None else min(need, budget.awaited)
    batch.part(standing.Budgets).save(budget)
    if stops_everyone:
        record.retry_at = record.parked_until = budget.renews_at
        record.note(PARKED, "", budget.refusal(need, batch.now).reason)
        batch.part(Parked).count += 1
        batch.tx.standing.park(record.seq, budget.name)
        batch.save(record)


def release_due(batch: Batch) -> None:
    """Makes parked work claimable again after its budget has reopened, a part in each batch."""
    if batch.limits_due_at != 0:
        return
    batch.flush()
    seqs = batch.tx.standing.take_released(SWEEP_LIMIT)
    for record in map(batch.adopt, batch.tx.queue.by_seqs(seqs)):
        if record.status is State.QUEUED and record.retry_at is not None:
            record.retry_at = None
            record.move(Move.RELEASE)
            batch.save(record)
    standing.announce_change(batch)
    batch.swept &= len(seqs) < SWEEP_LIMIT


def postpone_expiry(batch: Batch, record: Record) -> bool:
    """Restarts the time to live of work that a budget held back. Returns whether it did.

    The end of its mandate still holds, and so does the time that its payment was made for.
    """
    ledger = record.ledger
    if record.deadline > batch.now or record.outbound or (ledger and ledger.fixed_price):
        return False
    need = _need(record, ledger.price - ledger.held if ledger else 0)
    free_at = max(
        (
            budget.reopened_at if budget.admits(need) else budget.renews_at
            for budget in standing.covering(batch, record, record.addressee)
        ),
        default=0,
    )
    if not free_at:
        return False
    journal = record.journal if record.resumable else None
    if journal:
        start, ttl_s = max(record.claimed_at or 0, journal.wake_at or 0), journal.queued_s
    else:
        envelope = envelope_pb2.Envelope.FromString(batch.tx.queue.body(record))
        start, ttl_s = max(envelope.created_at, envelope.not_before), envelope.ttl_s
    until = min(free_at, start + MAX_POSTPONED_S) + ttl_s
    if ledger:
        until = min(until, ledger.mandate.get("expires_at", until))
    if until <= batch.now:
        return False
    if journal:
        journal.since = until - ttl_s
    else:
        record.expires_at = until
        batch.tx.queue.set_expiry(record)
    return True
