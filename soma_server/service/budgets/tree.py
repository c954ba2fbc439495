"""Keeps the ledgers of a tree of delegations in step with its envelopes."""

from collections.abc import Iterator
from typing import Any

from soma import limits, mandate
from soma.accounting import budget, money
from soma.accounting.budget import Ledger
from soma.names import ANYONE, fold
from soma.refusal import Code, Refusal
from soma.v1 import accounts_pb2
from soma.work import leases, router
from soma.work.lifecycle import Move, State
from soma.work.record import Event, Record
from soma_server.service.budgets import standing
from soma_server.service.engine.batch import Batch, money_in_tree
from soma_server.service.engine.directory import Directory, ancestors, root_of

_TERMS = frozenset({"mandate", "price_usdc", "cost_usdc", "parent_id"})


def chain(view: Directory, record: Record) -> list[Ledger]:
    """A record's ledger and its ancestors'. A plain envelope is given an empty one."""
    if record.ledger is None:
        record.ledger = Ledger(open=int(not record.closed), closed=record.closed)
    ledgers = [record.ledger]
    if record.parent_id is not None:
        for above in ancestors(view, record):
            if above.ledger:
                ledgers.append(above.ledger)
    return ledgers


class _Costs:
    """The roots whose trees have spent in one batch."""

    def __init__(self, batch: Batch) -> None:
        self.roots: dict[int, Record] = {}
        self._trees, self._hour = batch.tx.trees, int(batch.now // 3600)
        batch.at_end(self._write)

    def _write(self) -> None:
        # Nothing would erase a pruned root's row again.
        kept = (root for root in self.roots.values() if not root.pruned)
        costs = {root.seq: root.ledger.spent for root in kept if root.ledger}
        self._trees.set_costs(self._hour, costs)


def save(batch: Batch, record: Record) -> None:
    """Saves a record and its ancestors, whose sums have changed with it."""
    batch.save(record)
    root = record
    if record.parent_id is not None:
        for root in ancestors(batch, record):
            batch.save(root)
    if root.ledger and root.ledger.ranked != root.ledger.spent:
        root.ledger.ranked = root.ledger.spent
        batch.part(_Costs).roots[root.seq] = root


def note_refusal(batch: Batch, record: Record, refusal: Refusal, amount: int) -> None:
    """Keeps what a record's holder was refused, which decides what follows if the attempt fails."""
    if refusal.code is Code.MANDATE:
        budget.note_refusal(chain(batch, record), refusal, amount)
        save(batch, record)


def fill_budget(shown: accounts_pb2.Budget, view: Directory, record: Record) -> None:
    shown.SetInParent()
    if record.ledger:
        fill_budget_of(shown, record, chain(view, record))


def approval_amount(record: Record) -> int | None:
    """What an approval would grant: a held record's limit, or else its price."""
    held = record.status is State.HELD
    return record.ledger.claim_on_parent if held and record.ledger else None


def fill_budget_of(shown: accounts_pb2.Budget, record: Record, ledgers: list[Ledger]) -> None:
    ledger, remaining = ledgers[0], budget.remaining(ledgers)
    if (amount := approval_amount(record)) is not None:
        shown.approval_usd = money.usd(amount)
    if ledger.limit is not None:
        shown.limit_usd = money.usd(ledger.limit)
    if remaining is not None:
        shown.remaining_usd = money.usd(remaining)
    shown.spent_usd = money.usd(ledger.spent)
    shown.reserved_usd = money.usd(ledger.reserved)
    shown.calls = ledger.calls


def new_ledger(batch: Batch, members: dict[str, Any], recipient: str) -> Ledger | None:
    """The ledger of an envelope that needs one, with only the limits that it states itself."""
    addressee = None if recipient == ANYONE else batch.agent(recipient)
    if (
        _TERMS.isdisjoint(members)
        and not members["capability"]
        and not (addressee and addressee.cost)
    ):
        return None
    own = members.get("mandate", {})
    most, fixed = members.get("price_usdc"), members.get("cost_usdc")
    return Ledger(
        limit=money.allowance(own["max_cost_usd"]) if "max_cost_usd" in own else None,
        mandate=mandate.inherit({}, own),
        capabilities=sorted({fold(capability) for capability in members["capability"]}),
        max_price=None if most is None else money.allowance(most),
        fixed_price=None if fixed is None else money.charge(fixed),
    )


def known_price(view: Directory, ledger: Ledger, recipient: str) -> int:
    if recipient == ANYONE:
        return ledger.fixed_price or 0
    return router.price_of(view.agent(recipient), ledger)


def check_send(
    view: Directory, now: float, ledger: Ledger, parent: Record | None, recipient: str
) -> None:
    """Puts a new ledger under its parent's limits, and runs the rules in their order."""
    above = chain(view, parent) if parent else []
    if above:
        ledger.mandate = mandate.inherit(above[0].mandate, ledger.mandate)
        ledger.depth = above[0].depth + 1
    price = known_price(view, ledger, recipient)
    action = {"at": now, "payee": None if recipient == ANYONE else recipient}
    mandate.enforce(action, ledger.mandate, ("validity_window",))
    if above:
        budget.check_amount(above, ledger.limit or 0, "the child's max_cost_usd")
    if price:
        budget.check_amount([ledger, *above], price, "the price")
    mandate.enforce(action, ledger.mandate, ("payee",))
    if above:
        budget.check_calls(above, 1)
        mandate.enforce({"depth": ledger.depth}, ledger.mandate, ("depth",))
        if ledger.depth > limits.MAX_DEPTH:
            raise Refusal(Code.MANDATE, "depth", f"no tree may be over {limits.MAX_DEPTH} deep")


def open_ledger(batch: Batch, record: Record, parent: Record | None) -> None:
    """Reserves what a new record, which passed `check_send`, needs. It may then be held."""
    ledgers = chain(batch, record)
    ledger, above = ledgers[0], ledgers[1:]
    budget.post(ledgers, open=1)
    budget.set_price(ledgers, known_price(batch, ledger, record.recipient))
    if parent is None:
        return
    taken = ledger.claim_on_parent
    budget.post(above, calls=1)
    # A price that its sender did not bound is the addressee's doing, and may have just risen.
    bounded = (ledger.limit, ledger.max_price, ledger.fixed_price) != (None, None, None)
    budget.grant(above, taken if bounded else 0, calls=1)
    threshold = above[0].mandate.get("approve_over_usd")
    if threshold is not None and taken > money.allowance(threshold):
        record.status = State.HELD
        why = f"{money.dollars(taken)} is over {money.dollars(money.allowance(threshold))}"
        record.events = [Event(Move.SEND, State.HELD, record.sender, reason=why)]
    save(batch, parent)


def after_moves(batch: Batch, record: Record, events: list[Event]) -> None:
    ledger = record.ledger
    if ledger is None or ledger.closed:
        return
    if record.closed:
        budget.close(chain(batch, record), paid=record.status is State.DONE)
        standing.charge_envelope(batch, record, ledger.price if record.status is State.DONE else 0)
        _save_returned(batch, record)
        if ledger.open and record.status is not State.DONE:
            cancel_below(batch, record, f"{record.id} above it is {record.status}")
        return
    standing.charge_envelope(batch, record, 0)
    if record.status is State.QUEUED and record.addressee == ANYONE:
        price = ledger.fixed_price or 0
        if ledger.price != price:  # it was the last claimer's
            budget.set_price(chain(batch, record), price)
            _save_returned(batch, record)


def _save_returned(batch: Batch, record: Record) -> None:
    """Saves a record whose tree has got money back, and wakes the calls that wait for that."""
    save(batch, record)
    if record.parent_id is not None:
        batch.touched.add(money_in_tree(root_of(batch, record).id))


def open_children(batch: Batch, record: Record) -> Iterator[Record]:
    """The children that are open, or have open work below them."""
    batch.flush()
    for stored, _ in batch.tx.queue.children(record.id):
        if not stored.closed:
            yield batch.adopt(stored)
        elif stored.ledger and stored.ledger.open:
            yield batch.record(stored.id)


def cancel_below(batch: Batch, record: Record, reason: str) -> None:
    for child in open_children(batch, record):
        if not child.closed:
            leases.cancel(child, "", reason)
            batch.save(child)
        elif child.ledger and child.ledger.open:
            cancel_remains(batch, child, "", reason)


def cancel_remains(batch: Batch, record: Record, agent: str, reason: str) -> None:
    """Cancels what is open below a closed record, here or at its peer."""
    if record.dispatched:
        leases.request_cancel(record, agent, reason)
        batch.save(record)
    cancel_below(batch, record, reason)
