"""Sets money aside in a tree and its standing budgets, and settles it once the cost is known.

Agents reach this through `reserve` and `settle`, and the hub uses it for model calls.
"""

import os
from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple

from soma import mandate
from soma.accounting import budget, money
from soma.accounting.budget import Chain
from soma.accounting.reservation import DEFAULT_TTL_S, Reservation
from soma.accounting.standing import HUB
from soma.refusal import Code, Refusal, each_quoted
from soma.work.record import Event, Record
from soma_server.service.budgets import standing, tree, usage
from soma_server.service.engine.batch import (
    MONEY_ELSEWHERE,
    SWEEP_LIMIT,
    Batch,
    money_in_budget,
    money_in_tree,
)
from soma_server.service.engine.directory import root_of

MODEL_CALL = "model_call"
SETTLE = "settle"


class ExpiryHooks(NamedTuple):
    # Each follows the expiry of a reservation that the hub made, and must not refuse.
    hooks: Sequence[Callable[[Batch, Record, Reservation], None]]


class Room(NamedTuple):
    """How much may be granted for a record, under its tree and every standing budget."""

    now: int
    # With every open reservation returned.
    later: int
    # Whether any limit on money applies.
    capped: bool
    # Whether a standing budget covers the root's sender or the hub.
    sponsored: bool
    root_sender: str


class _Reservations:
    """The reservations that one batch has read or made, and writes at its end."""

    def __init__(self, batch: Batch) -> None:
        self._batch = batch
        self.known: dict[str, Reservation | None] = {}
        self.expected: list[str] = []
        self.new: dict[str, Reservation] = {}
        self.changed: dict[str, Reservation] = {}
        batch.at_end(self._write)

    def find(self, id: str) -> Reservation | None:
        if id not in self.known:
            wanted = {id, *self.expected}.difference(self.known)
            self.expected = []
            self.known.update(dict.fromkeys(wanted))
            for found in self._batch.tx.reservations.by_ids(wanted):
                self.known[found.id] = found
                self._batch.expect(found.envelope)
        return self.known[id]

    def _write(self) -> None:
        stored = [each for id, each in self.changed.items() if id not in self.new]
        self._batch.tx.reservations.save(
            new=[each for each in self.new.values() if self.known[each.id]],
            changed=[each for each in stored if self.known[each.id]],
            dropped=[each.id for each in stored if not self.known[each.id]],
        )


def expect(batch: Batch, id: str, envelope_id: str | None = None) -> None:
    """Announces a reservation, so that the batch reads it together with the others."""
    batch.part(_Reservations).expected.append(id)
    if envelope_id:
        batch.expect(envelope_id)


def find(batch: Batch, id: str) -> Reservation | None:
    """Returns None also for a reservation of the hub's that is settled, since that is deleted."""
    return batch.part(_Reservations).find(id)


def room(batch: Batch, record: Record, agent: str) -> Room:
    ledgers, sender = tree.chain(batch, record), root_of(batch, record).sender
    now, later = budget.grantable(ledgers), budget.grantable_later(ledgers)
    capped, sponsored = any(ledger.limit is not None for ledger in ledgers), False
    for each in standing.covering(batch, record, agent):
        own_price = ledgers[0].held if each.name in ledgers[0].held_in else 0
        now = min(now, each.remaining)
        later = min(later, max(0, each.amount - each.spent - own_price))
        capped, sponsored = True, sponsored or each.name in (HUB, sender)
    return Room(now, later, capped, sponsored, sender)


def money_topics(batch: Batch, record: Record, agent: str) -> tuple[Hashable, ...]:
    """Returns the topics that are touched when the record's `room` may have grown."""
    budgets = (money_in_budget(each.name) for each in standing.covering(batch, record, agent))
    return money_in_tree(root_of(batch, record).id), MONEY_ELSEWHERE, *budgets


def check(
    batch: Batch,
    record: Record,
    agent: str,
    amount: int,
    *,
    payee: str | None,
    calls: int,
    what: str = "this call",
    needs_approval: bool = False,
) -> None:
    """Refuses a grant that a limit forbids, and notes that for the end of the attempt."""
    ledgers = tree.chain(batch, record)
    own = ledgers[0].mandate
    try:
        if own:
            mandate.enforce({"at": batch.now}, own, ("validity_window",))
        budget.check_amount(ledgers, amount, what)
        if needs_approval:
            _check_approved(ledgers, amount)
        if "allowed_payees" in own:
            _check_payee(own, amount, payee, what)
        budget.check_calls(ledgers, calls)
        standing.check(batch, standing.covering(batch, record, agent), amount)
    except Refusal as refusal:
        tree.note_refusal(batch, record, refusal, amount)
        raise


def _check_approved(ledgers: Chain, amount: int) -> None:
    threshold = ledgers[0].mandate.get("approve_over_usd")
    if threshold is None or amount <= money.allowance(threshold) or budget.is_approved(ledgers):
        return
    most = money.dollars(money.allowance(threshold))
    detail = f"a spend over {most} needs approval; send a child with that max_cost_usd"
    raise Refusal(Code.MANDATE, "amount", detail)


def _check_payee(limits: dict[str, list[str]], amount: int, payee: str | None, what: str) -> None:
    if amount and payee is None:
        allowed = each_quoted(limits["allowed_payees"])
        detail = f"{what} names no payee; give one of the allowed_payees, {allowed}"
        raise Refusal(Code.MANDATE, "payee", detail)
    mandate.enforce({"payee": payee}, limits, ("payee",))


def reserve(
    batch: Batch,
    record: Record,
    agent: str,
    amount: int,
    *,
    payee: str | None,
    calls: int,
    ttl_s: float = DEFAULT_TTL_S,
    by_hub: bool = False,
    detail: str = "",
) -> Reservation:
    """Sets aside an amount that has passed `check`."""
    budget.reserve(tree.chain(batch, record), amount, calls, record.attempt, by_hub=by_hub)
    held_in = standing.hold(batch, standing.covering(batch, record, agent), amount)
    # The time comes first so that new rows share the last pages of the index.
    id = f"{int(batch.now * 1000):011x}{os.urandom(16).hex()}"
    terms = agent, record.attempt, amount, payee, by_hub, detail
    reservation = Reservation(id, record.id, *terms, held_in, batch.now + ttl_s)
    part = batch.part(_Reservations)
    part.known[id] = part.new[id] = reservation
    tree.save(batch, record)
    return reservation


def extend(batch: Batch, reservation: Reservation, ttl_s: float) -> None:
    if reservation.charged is None:
        reservation.expires_at = batch.now + ttl_s
        batch.part(_Reservations).changed[reservation.id] = reservation


def settle(
    batch: Batch,
    reservation: Reservation,
    amount: int,
    *,
    event: str = MODEL_CALL,
    reason: str = "",
    estimated: bool = False,
    by: str = "",
) -> int:
    """Charges the true cost, in whatever state the envelope is. Returns the change in spending.

    `by` is whom the history names, if not the agent that reserved.
    """
    change = _charge(batch, reservation, amount, event, reason, estimated, by)
    reservation.estimated = False
    if reservation.by_hub:
        batch.part(_Reservations).known[reservation.id] = None
    return change


def expire(batch: Batch, reservation: Reservation) -> None:
    """Charges an open reservation in full. A late `settle` can still correct that."""
    event = MODEL_CALL if reservation.by_hub else SETTLE
    _charge(batch, reservation, reservation.amount, event, "", True, "")
    reservation.estimated = True
    if reservation.by_hub:
        for hook in batch.node.provided(ExpiryHooks).hooks:
            hook(batch, batch.record(reservation.envelope), reservation)


def expire_due(batch: Batch) -> None:
    due = batch.tx.reservations.expired(batch.now, SWEEP_LIMIT)
    for reservation in due:
        batch.part(_Reservations).known[reservation.id] = reservation
        batch.expect(reservation.envelope)
    for reservation in due:
        expire(batch, reservation)
    batch.swept &= len(due) < SWEEP_LIMIT


def describe(amount: int, payee: str | None) -> str:
    return money.dollars(amount) + (f" to {payee}" if payee else "")


def _charge(
    batch: Batch,
    reservation: Reservation,
    amount: int,
    event: str,
    reason: str,
    estimated: bool,
    by: str,
) -> int:
    record, agent = batch.record(reservation.envelope), reservation.agent
    ledgers, earlier = tree.chain(batch, record), reservation.charged
    change = budget.settle(ledgers, reservation, amount, record.attempt)
    _charge_standing(batch, reservation, amount)
    if not reservation.by_hub:
        batch.part(usage.Tally).of[agent]["spent"] += change

    reason = reason or describe(amount, reservation.payee)
    if earlier is not None:
        reason += f", in place of the estimate of {money.dollars(earlier)}"
    reason += " (estimated)" if estimated else ""
    record.events.append(Event(event, record.status, by or agent, reservation.attempt, reason))
    if amount > reservation.amount:
        whose = "the hub's reservation" if reservation.by_hub else "its reservation"
        detail = f"{money.dollars(amount)} is beyond {whose} of {money.dollars(reservation.amount)}"
        culprit = "" if reservation.by_hub else agent
        record.events.append(Event("overrun", record.status, culprit, reservation.attempt, detail))
    reservation.charged, reservation.charged_at = amount, batch.now
    batch.part(_Reservations).changed[reservation.id] = reservation
    batch.touched.add(money_in_tree(root_of(batch, record).id))
    tree.save(batch, record)
    return change


def _charge_standing(batch: Batch, reservation: Reservation, amount: int) -> None:
    """Settles in standing budgets. An excess that an agent reports counts only in its own."""
    if not batch.has_limits:
        return
    granted = amount if reservation.by_hub else min(amount, reservation.amount)
    standing.settle(
        batch,
        reservation.budgets,
        released=reservation.amount if reservation.charged is None else 0,
        spent=granted - (reservation.charged or 0),
        charged_at=reservation.charged_at,
    )
    if amount > granted:
        standing.spend(batch, standing.named(batch, reservation.agent), amount - granted)
