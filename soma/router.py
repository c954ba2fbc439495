"""Which agents may take a `*` envelope, and which of them is the best."""

import json
from collections.abc import Callable, Iterable
from functools import lru_cache

from soma import budget, money
from soma.agents import Agent
from soma.budget import Chain, Ledger
from soma.mandate import enforce
from soma.names import ANYONE
from soma.refusal import Code, Refusal, each_quoted, quoted


def price_of(agent: Agent, ledger: Ledger) -> int:
    """What the envelope costs if this agent does it."""
    if ledger.fixed_price is not None:
        return ledger.fixed_price
    return agent.cost if ledger.most_price is None else min(agent.cost, ledger.most_price)


def check_able(agent: Agent, chain: Chain) -> None:
    """The router's filters, in order."""
    ledger = chain[0]
    if ledger.capabilities and set(ledger.capabilities).isdisjoint(agent.capabilities):
        asked = each_quoted(ledger.capabilities)
        detail = f"{quoted(agent.name)} is registered with none of the capabilities {asked}"
        raise Refusal(Code.FORBIDDEN, "capability", detail)
    enforce({"payee": agent.name}, ledger.mandate)
    if ledger.most_price is not None and agent.cost > ledger.most_price:
        cost, most = money.dollars(agent.cost), money.dollars(ledger.most_price)
        raise Refusal(
            Code.MANDATE, "amount", f"its cost_per_call of {cost} is above the price, {most}"
        )
    check_price(price_of(agent, ledger), chain)


def check_price(price: int, chain: Chain) -> None:
    """Refuses a price that cannot be reserved in place of the one that is."""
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
    """The cheapest able agent, the first by name among equals, and why each other is not chosen.

    `objection` is asked about the able, best first, until it has none.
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


def lane(ledger: Ledger | None) -> str:
    """The mailbox of a `*` envelope. Those that ask the same of an agent share one.

    An agent reads only the lanes that it may enter, so work that it cannot take costs it nothing.
    """
    if ledger is None:
        return ANYONE
    prices = [ledger.most_price, ledger.limit if ledger.fixed_price is None else None]
    bits = min((price.bit_length() for price in prices if price is not None), default=None)
    demands = [ledger.capabilities, ledger.mandate.get("allowed_payees", []), bits]
    return ANYONE if demands == [[], [], None] else ANYONE + json.dumps(demands)


@lru_cache(maxsize=4096)
def _demands(mailbox: str) -> tuple[frozenset[str], frozenset[str], int | None]:
    capabilities, payees, bits = json.loads(mailbox[1:] or "[[], [], null]")
    return frozenset(capabilities), frozenset(payees), bits


def may_enter(agent: Agent, mailbox: str) -> bool:
    """False only if `check_able` would refuse the agent every envelope in the lane."""
    capabilities, payees, bits = _demands(mailbox)
    return (
        (not capabilities or not capabilities.isdisjoint(agent.capabilities))
        and (not payees or agent.name in payees)
        and (bits is None or agent.cost.bit_length() <= bits)
    )
