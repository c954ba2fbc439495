"""One budget for a whole tree of delegations, in nano-dollars.

Each envelope's ledger sums all below it, so an operation touches only its own `Chain` of
ancestors, however wide the tree is.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from soma.accounting import money
from soma.accounting.model_usage import ByModel
from soma.accounting.reservation import Reservation
from soma.limits import MAX_USD
from soma.mandate import enforce
from soma.refusal import Code, Refusal

# The most that a tree with no limit may be granted. It keeps every sum within 64 bits.
CEILING = money.allowance(MAX_USD)
# The rule under which a standing budget refuses.
STANDING_BUDGET = "standing_budget"


@dataclass(slots=True)
class Ledger:
    """An envelope's limits, and the money of its subtree.

    Stored ledgers leave out defaults, so a change of a field's name or default needs a migration.
    """

    # These are fixed when the envelope is sent.
    depth: int = 0
    limit: int | None = None
    # The envelope's limits other than money, including those that it inherits.
    mandate: dict[str, Any] = field(default_factory=dict)
    capabilities: list[str] = field(default_factory=list)
    # The envelope's `price_usdc` and `cost_usdc`.
    max_price: int | None = None
    fixed_price: int | None = None

    # Totals over the envelope and its descendants. While any of them is open, the envelope's whole
    # limit stays reserved in its parent.
    spent: int = 0
    reserved: int = 0
    calls: int = 0
    open: int = 0
    # How many reservations are open, and how many estimated charges were lowered afterwards.
    unsettled: int = 0
    corrections: int = 0

    # The envelope's own price, which is reserved until the envelope closes.
    price: int = 0
    closed: bool = False
    approved: bool = False
    # The remaining budget that the holder was shown at its claim, less its grants since then.
    shown: int | None = None
    # How many of `calls` were made by this envelope's own holders.
    own_calls: int = 0
    usage: dict[str, float] = field(default_factory=dict)
    usage_cost: int = 0
    # The state of the payment of `fixed_price`, and the latest time to which its authorisation lets
    # a lease run. An envelope that has had an authorisation stays with that payee.
    payment: str = ""
    work_until: float | None = None
    # Set on a root when someone in its tree reported more usage than they were allowed.
    overrun: bool = False
    # Set while a `*` envelope at or below this one waits for money: the least budget that must
    # remain for one such envelope to be claimed, and the lowest key and inbox position among them.
    shortfall: int | None = None
    shortfall_rank: int = 0
    shortfall_position: int = 0
    # The reason why the live attempt's last request for a grant was refused. The amount is kept too
    # if lack of money was the only cause.
    refusal: str = ""
    refused_amount: int | None = None
    # The reason of the latest refusal here or below. It outlasts the attempt, for people to read.
    last_refusal: str = ""
    # For each attempt: the cost of the usage that it has reported, then each resource's amount.
    reports: dict[str, list[float]] = field(default_factory=dict)
    # Set once the envelope is overspent and the work that waited below it has been ended.
    stopped: bool = False
    # The attempts for which the hub reserved or replayed a model call.
    gateway_attempts: list[int] = field(default_factory=list)
    # What a standing budget last refused its holder. No claim succeeds until there is that much.
    refused_by_standing: int = 0
    # What is held in standing budgets for its price, or for its limit at a peer: how much, since
    # when, and the id of each budget by name.
    held: int = 0
    held_at: float = 0.0
    held_in: dict[str, int] = field(default_factory=dict)
    # What the gateway's settled calls used, over the envelope and all below it.
    models: ByModel = field(default_factory=dict)
    # What its unsettled calls have reserved, here and below as far as the next limits.
    in_flight: int = 0
    # The size of the model replies that are kept for replay, the last attempt whose replies were
    # discarded, and how many calls were replayed. Those are not among `calls`.
    reply_bytes: int = 0
    replies_after: int = 0
    replayed: int = 0
    # On a root: what `spent` was when the tree was last ranked among the dearest.
    ranked: int = 0

    @property
    def may_spend_more(self) -> bool:
        return bool(self.open or self.unsettled)

    @property
    def committed(self) -> int:
        return self.spent + self.reserved

    @property
    def claim_on_parent(self) -> int:
        if self.limit is not None and self.open:
            return max(self.limit, self.committed)
        return self.committed


# An envelope's ledger, followed by the ledgers of its ancestors up to the root.
Chain = Sequence[Ledger]


def post(chain: Chain, *, spent: int = 0, reserved: int = 0, calls: int = 0, open: int = 0) -> None:
    """Adds the amounts to the first ledger, and carries their effect up to each ancestor."""
    for ledger in chain:
        before = ledger.claim_on_parent
        ledger.spent += spent
        ledger.reserved += reserved
        ledger.calls += calls
        ledger.open += open
        reserved = ledger.claim_on_parent - before - spent


def remaining(chain: Chain) -> int | None:
    """Returns how much the first ledger may still be granted, or None if nothing limits it."""
    left = [ledger.limit - ledger.committed for ledger in chain if ledger.limit is not None]
    if not left:
        return None
    # The nearest limit is reserved in those above it, unless reported usage has eaten into one.
    return 0 if chain[-1].overrun or min(left) < 0 else left[0]


def grantable(chain: Chain) -> int:
    """Returns `remaining`, or for a tree with no limit, what is left below the ceiling."""
    left = remaining(chain)
    return max(0, CEILING - chain[-1].committed) if left is None else left


def grantable_later(chain: Chain) -> int:
    """Returns what the first ledger could be granted if every other reservation were released."""
    if chain[-1].overrun:
        return 0
    most, prices = CEILING - chain[-1].spent, 0
    for ledger in chain:
        if not ledger.closed:
            prices += ledger.price  # A price stays reserved for as long as this work goes on.
        if ledger.limit is not None:
            most = min(most, ledger.limit - ledger.spent - prices)
    return max(0, most)


def post_in_flight(chain: Chain, amount: int) -> None:
    """Counts a model call's reservation up to the nearest limit, to which any rest will return."""
    for ledger in chain:
        ledger.in_flight += amount
        if ledger.limit is not None:
            break


def in_flight(chain: Chain) -> int:
    """Returns the most that model calls in flight can return to the first ledger's budget."""
    return next((ledger for ledger in chain if ledger.limit is not None), chain[-1]).in_flight


def overspent_at(chain: Chain) -> int | None:
    """Returns the index in the chain of the highest ledger that is over its limit, or None."""
    for place in reversed(range(len(chain))):
        ledger = chain[place]
        if ledger.overrun or (ledger.limit is not None and ledger.spent > ledger.limit):
            return place
    return None


def why_overspent(ledger: Ledger) -> str:
    if ledger.limit is None or ledger.spent <= ledger.limit:
        return "usage beyond its budget was reported in this tree, which gets no more"
    spent, limit = money.dollars(ledger.spent), money.dollars(ledger.limit)
    return f"this tree has spent {spent} of a budget of {limit}, and gets no more"


def check_amount(chain: Chain, amount: int, what: str) -> None:
    if (place := overspent_at(chain)) is not None:
        raise Refusal(Code.MANDATE, "amount", why_overspent(chain[place]))
    left = grantable(chain)
    if amount > left:
        detail = (
            f"{what} is {money.dollars(amount)}, and {money.dollars(left)} of the budget remains"
        )
        raise Refusal(Code.MANDATE, "amount", detail)


def note_shortfall(chain: Chain, amount: int, rank: int, position: int) -> bool:
    """Marks each ledger that has too little left to give an envelope its `amount`.

    `rank` and `position` are the envelope's. Returns whether any mark changed.
    """
    changed, needed = False, max(amount, 0)
    for ledger in chain:
        if ledger.limit is None:
            continue
        if ledger.limit - ledger.committed < needed:
            before = (ledger.shortfall, ledger.shortfall_rank, ledger.shortfall_position)
            after = (needed, rank, position)
            if ledger.shortfall is not None:
                after = (
                    min(needed, ledger.shortfall),
                    min(rank, ledger.shortfall_rank),
                    min(position, ledger.shortfall_position),
                )
            ledger.shortfall, ledger.shortfall_rank, ledger.shortfall_position = after
            changed |= after != before
        # The nearest limit is reserved in those above it, which need only not be overdrawn.
        needed = 0
    return changed


def end_shortfall(ledger: Ledger) -> bool:
    """Clears the mark of `note_shortfall` if enough money is back, and returns whether it did."""
    if ledger.shortfall is None or (ledger.limit or 0) - ledger.committed < ledger.shortfall:
        return False
    ledger.shortfall = None
    return True


def check_calls(chain: Chain, calls: int) -> None:
    # Each ledger is checked against its own copy of the limit. That is safe for an inherited limit,
    # because a subtree never has more calls than the tree that holds it.
    for ledger in chain:
        enforce({"calls": ledger.calls + calls}, ledger.mandate, ("calls",))


def is_approved(chain: Chain) -> bool:
    """Returns whether an approved limit covers the first ledger's spends, whatever their size.

    A child with no limit was held for its price, and the price uses up that approval. An approval
    does not lift a lower threshold that was set below the approved child.
    """
    threshold = chain[0].mandate.get("approve_over_usd")
    return any(
        ledger.approved
        and ledger.limit is not None
        and ledger.mandate.get("approve_over_usd") == threshold
        for ledger in chain
    )


def grant(chain: Chain, amount: int, calls: int) -> None:
    """Records that the holder was granted `amount` and `calls`, on the first ledger."""
    chain[0].own_calls += calls
    clear_refusal(chain[0])
    _use_shown(chain[0], amount)


def clear_refusal(ledger: Ledger) -> None:
    ledger.refusal, ledger.refused_by_standing = "", 0


def _use_shown(ledger: Ledger, amount: int) -> None:
    if ledger.shown is not None:
        ledger.shown = max(0, ledger.shown - amount)


def note_refusal(chain: Chain, refusal: Refusal, amount: int) -> None:
    """Notes that the first ledger's holder was refused a spend or a child that costs `amount`."""
    left = remaining(chain)
    lacks_money = refusal.rule == "amount" and left is not None and amount > left
    standing = refusal.rule == STANDING_BUDGET
    for ledger in chain:
        ledger.last_refusal = refusal.reason
    chain[0].refusal = refusal.reason
    chain[0].refused_amount = amount if lacks_money or standing else None
    chain[0].refused_by_standing = amount if standing else 0


def could_grant_later(chain: Chain) -> bool:
    """Returns whether the tree could pay the refused amount, with all reservations released."""
    amount = chain[0].refused_amount
    return amount is not None and amount <= grantable_later(chain)


def set_price(chain: Chain, price: int) -> None:
    post(chain, reserved=price - chain[0].price)
    chain[0].price = price


def close(chain: Chain, *, paid: bool) -> None:
    """Closes the first ledger, and either spends or releases its reserved price."""
    price = chain[0].price
    post(chain, spent=price if paid else 0, reserved=-price, open=-1)
    chain[0].closed = True


def report(chain: Chain, cost: int, *, latest: bool = True) -> bool:
    """Records usage that has happened, whatever remains. Returns whether it was an overrun.

    Only the `latest` attempt can overrun, since what an earlier one was shown is not kept.
    """
    ledger, left = chain[0], remaining(chain)
    overrun = latest and left is not None and cost > max(left, ledger.shown or 0)
    if latest:
        _use_shown(ledger, cost)
    cost = _recordable(chain, cost)
    post(chain, spent=cost)
    ledger.usage_cost += cost
    chain[-1].overrun |= overrun
    return overrun


def _recordable(chain: Chain, cost: int) -> int:
    """Returns as much of a cost as keeps the tree's sums within 64 bits."""
    return min(cost, max(0, 2 * CEILING - chain[-1].committed))


def reserve(chain: Chain, amount: int, calls: int, attempt: int, *, by_hub: bool) -> None:
    """Opens a reservation. One that is `by_hub` is not held against what the holder was shown."""
    post(chain, reserved=amount, calls=calls)
    for ledger in chain:
        ledger.unsettled += 1
    own = chain[0]
    if not by_hub:
        grant(chain, amount, calls)
        return
    note_gateway_use(own, attempt)
    # An agent makes small calls beside its main one, and their success says nothing of that one.
    if own.refusal and amount >= (own.refused_amount or 0):
        clear_refusal(own)


def note_gateway_use(ledger: Ledger, attempt: int) -> None:
    if attempt not in ledger.gateway_attempts:
        ledger.gateway_attempts.append(attempt)


def is_beyond_budget(chain: Chain, reservation: Reservation, amount: int, attempt: int) -> bool:
    """Returns whether an agent's cost passes its reservation by more than it could have had."""
    if amount <= reservation.amount or reservation.by_hub or reservation.attempt != attempt:
        return False
    left = remaining(chain)
    return left is not None and amount - reservation.amount > max(left, chain[0].shown or 0)


def settle(chain: Chain, reservation: Reservation, amount: int, attempt: int) -> int:
    """Charges `amount` in place of a reservation or its estimate. Returns the change in spending.

    `attempt` is the envelope's latest.
    """
    chain[-1].overrun |= is_beyond_budget(chain, reservation, amount, attempt)
    is_open = reservation.charged is None
    change = _recordable(chain, amount - (reservation.charged or 0))
    post(chain, spent=change, reserved=-reservation.amount if is_open else 0)
    for ledger in chain:
        ledger.unsettled -= is_open
        ledger.corrections += change < 0
    if reservation.attempt == attempt and not reservation.by_hub:
        _use_shown(chain[0], amount - reservation.amount)
    return change
