"""The checks that an envelope passes before a hub stores it, in the order of PROTOCOL.md."""

from typing import Any

from soma import limits
from soma.mandate import check_limits
from soma.memory.artifacts import check_ref
from soma.memory.context import hot_text, unstated_budget
from soma.memory.tokens import count_tokens
from soma.names import ANYONE, address, agent_name, fold, label
from soma.refusal import invalid

CLOCK_SKEW_S = 86_400


def check_members(envelope: dict[str, Any], now: float) -> None:
    """Checks the values of members whose types are right and whose defaults are filled in."""
    for member in ("goal", "task"):
        if not envelope[member] or envelope[member].isspace():
            raise invalid("required", f"{member} is missing or empty")
    if label("id", envelope["id"]) in (".", ".."):
        raise invalid("name", "id cannot be '.' or '..', which HTTP clients drop from a URL")
    address("to", envelope["to"])
    agent_name("sender", envelope["sender"])
    if envelope["visibility"] not in ("private", "shared", "public"):
        raise invalid("type", "visibility must be private, shared or public")
    limits.seconds("created_at", envelope["created_at"], limits.MAX_UNIX_S)
    if envelope["created_at"] > now + CLOCK_SKEW_S:
        ahead = envelope["created_at"] - now
        detail = f"created_at is {ahead:,.0f} s ahead of the hub; a day is the most"
        raise invalid("range", f"{detail}, and not_before is what delays work")
    limits.seconds("ttl_s", envelope["ttl_s"], limits.MAX_TTL_S)
    if envelope["token_budget"] > limits.MAX_SAFE_INTEGER:
        limits.within("token_budget", envelope["token_budget"], 0, limits.MAX_SAFE_INTEGER)
    if "max_attempts" in envelope:
        limits.within("max_attempts", envelope["max_attempts"], 1, limits.MAX_ATTEMPTS)
    for member in ("price_usdc", "cost_usdc"):
        if member in envelope:
            limits.within(member, envelope[member], 0, limits.MAX_USD)
    if "mandate" in envelope:
        check_limits(envelope["mandate"])
    if envelope.get("cost_usdc", 0) > envelope.get("price_usdc", limits.MAX_USD):
        cost, price = envelope["cost_usdc"], envelope["price_usdc"]
        raise invalid("amount", f"cost_usdc is {cost}, above the price_usdc of {price}")
    for member in ("capability", "cold_refs"):
        if envelope[member]:
            limits.within(f"the length of {member}", len(envelope[member]), 0, limits.MAX_LIST)
    for capability in envelope["capability"]:
        label("a capability", capability)
    for ref in envelope["cold_refs"]:
        check_ref("cold_refs", ref)
    if "context_space" in envelope:
        label("context_space", envelope["context_space"])
    if "priority" in envelope:
        limits.within("priority", envelope["priority"], -limits.MAX_PRIORITY, limits.MAX_PRIORITY)
    if "not_before" in envelope:
        limits.seconds("not_before", envelope["not_before"], limits.MAX_UNIX_S)
    if "order_key" in envelope:
        label("order_key", envelope["order_key"], limits.MAX_KEY)
        if fold(envelope["to"]) == ANYONE:
            raise invalid("order_key", "an order_key needs an addressee, so `to` cannot be '*'")


def fit_budget(envelope: dict[str, Any], *, may_grow: bool) -> int:
    """Returns the token count of goal and task, and refuses a budget that is too small for them.

    With `may_grow`, the budget is first sized to fit.
    """
    needed = count_tokens(hot_text(envelope["goal"], envelope["task"]))
    if may_grow:
        envelope["token_budget"] = unstated_budget(envelope, needed)
    if envelope["token_budget"] < needed:
        raise invalid(
            "token_budget",
            f"goal and task need {needed} tokens and the budget is {envelope['token_budget']};"
            f" raise it to {needed}, or leave it out",
        )
    return needed
