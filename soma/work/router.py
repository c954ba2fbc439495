"""Which agents may take a `*` envelope, and which of them is the best."""

from collections.abc import Callable, Iterable

from soma.accounting import budget, money
from soma.accounting.budget import Chain, Ledger
from soma.mandate import enforce
from soma.names import ANYONE
from soma.refusal import Code, Refusal, each_quoted, quoted
from soma.work.agents import Agent

_UNPAID = "unpaid:"


def price_of(agent: Agent, ledger: Ledger) -> int:
    """Returns what the envelope costs if this agent does it."""
    if ledger.fixed_price is not None:
        return ledger.fixed_price
    return agent.cost if ledger.max_price is None else min(agent.cost, ledger.max_price)


def check_able(agent: Agent, chain: Chain) -> None:
    """Refuses an agent that lacks the capability, is not an allowed payee, or costs too much."""
    ledger = chain[0]
    if ledger.capabilities and set(ledger.capabilities).isdisjoint(agent.capabilities):
        asked = each_quoted(ledger.capabilities)
        detail = f"{quoted(agent.name)} is registered with none of the capabilities {asked}"
        raise Refusal(Code.FORBIDDEN, "capability", detail)
    enforce({"payee": agent.name}, ledger.mandate)
    if ledger.max_price is not None and agent.cost > ledger.max_price:
        cost, price = money.dollars(agent.cost), money.dollars(ledger.max_price)
        raise Refusal(
            Code.MANDATE, "amount", f"its cost_per_call of {cost} is above the price, {price}"
        )
    check_price(price_of(agent, ledger), chain)


def check_price(price: int, chain: Chain) -> None:
    """Refuses a price that cannot be reserved in place of the price that is reserved already."""
    rise = price - chain[0].price
    if rise <= 0:
        return
    budget.check_amount(chain, rise, "the rise in price" if chain[0].price else "the price")
    threshold = chain[1].mandate.get("approve_over_usd") if len(chain) > 1 else None
    if threshold is not None and not chain[0].approved and price > money.allowance(threshold):
        detail = f"a price of {money.dollars(price)} needs approval; send it to that agent by name"
        raise Refusal(Code.MANDATE, "amount", detail)


def choose(
    agents: Iterable[Agent],
    chain: Chain,
    declined_by: Iterable[str],
    objection: Callable[[Agent], str | None] = lambda agent: None,
) -> tuple[Agent | None, dict[str, str]]:
    """Returns the cheapest able agent, and the reason why each other agent was not chosen.

    Ties go to the first by name. `objection` is called for each able agent, best first, until it
    returns no reason.
    """
    able, rejected = [], dict.fromkeys(declined_by, "addressee: it has declined this envelope")
    for agent in agents:
        if agent.revoked:
            rejected[agent.name] = "revoked: its key was revoked"
        elif agent.name not in rejected:
            try:
                check_able(agent, chain)
                able.append(agent)
            except Refusal as refusal:
                rejected[agent.name] = refusal.reason
    best = None
    for agent in sorted(able, key=lambda agent: (agent.cost, agent.name)):
        if best:
            why = "costs less" if best.cost < agent.cost else "costs the same and is first by name"
            cost = money.dollars(agent.cost)
            rejected[agent.name] = f"cost: it charges {cost}, and {quoted(best.name)} {why}"
        elif reason := objection(agent):
            rejected[agent.name] = reason
        else:
            best = agent
    return best, dict(sorted(rejected.items()))


def audiences_of(ledger: Ledger | None, *, unpaid: bool) -> list[str]:
    """Returns the audiences that a `*` envelope is offered to. Every able agent is in one."""
    if ledger and (payees := ledger.mandate.get("allowed_payees")):
        audiences = [f"agent:{name}" for name in set(payees)]
    elif ledger and ledger.capabilities:
        audiences = [f"capability:{name}" for name in ledger.capabilities]
    else:
        audiences = [ANYONE]
    return [_UNPAID + audience for audience in audiences] if unpaid else audiences


def audiences_with(agent: Agent, *, unpaid: bool) -> list[str]:
    """Returns the audiences that an agent is in. With `unpaid`, adds those for unpaid work."""
    audiences = [ANYONE, f"agent:{agent.name}"]
    audiences += [f"capability:{name}" for name in set(agent.capabilities)]
    return audiences + [_UNPAID + audience for audience in audiences] if unpaid else audiences


def max_price(ledger: Ledger | None) -> int | None:
    """Returns the `cost_per_call` above which `check_able` always refuses, if there is one."""
    if ledger is None:
        return None
    bounds = (ledger.max_price, ledger.limit if ledger.fixed_price is None else None)
    return min((bound for bound in bounds if bound is not None), default=None)
