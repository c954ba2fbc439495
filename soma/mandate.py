"""The limits that a sender sets, and the check of an action against them."""

import time
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, fields
from typing import Any, Self

from soma import limits
from soma.accounting import money
from soma.names import fold, label
from soma.refusal import Code, Refusal, each_quoted, invalid, nearest, quoted
from soma.v1 import envelope_pb2
from soma.wire.mapping import OTHER_MEMBERS, to_arguments
from soma.wording import plural

# A mandate's stated members.
Limits = Mapping[str, Any]
# `amount`, `payee`, `calls`, `at` and `depth`, of which any may be absent or None.
Action = Mapping[str, Any]


@dataclass(slots=True)
class Mandate:
    """The limits that a sender sets on its work. Every limit that is stated applies."""

    max_cost_usd: float | None = None
    max_calls: int | None = None
    allowed_payees: list[str] | None = None
    expires_at: float | None = None
    rules: list[str] | None = None
    max_depth: int | None = None
    approve_over_usd: float | None = None
    # Limits that a later release has added, as a hub gave them.
    other_members: dict[str, Any] | None = None

    def to_dict(self) -> dict[str, Any]:
        stated = {name: value for name in _MEMBERS if (value := getattr(self, name)) is not None}
        return self.other_members | stated if self.other_members else stated

    @classmethod
    def from_proto(cls, message: envelope_pb2.Mandate) -> Self:
        return cls(**to_arguments(message))


_MEMBERS = [member.name for member in fields(Mandate) if member.name != OTHER_MEMBERS]
_MAXIMUMS = {
    "max_cost_usd": limits.MAX_USD,
    "approve_over_usd": limits.MAX_USD,
    "max_calls": limits.MAX_SAFE_INTEGER,
    "max_depth": limits.MAX_SAFE_INTEGER,
    "expires_at": limits.MAX_UNIX_S,
}


def _window(at: float, end: float) -> str | None:
    return None if at <= end else f"the mandate ended {at - end:,.3f} s ago, at {end}"


def _amount(amount: float, maximum: float) -> str | None:
    asked, allowed = money.charge(amount), money.allowance(maximum)
    if asked <= allowed:
        return None
    return f"{money.dollars(asked)} is more than the max_cost_usd of {money.dollars(allowed)}"


def _payee(payee: str, allowed: list[str]) -> str | None:
    if fold(payee) in map(fold, allowed):
        return None
    return f"{quoted(payee)} is not among the allowed_payees, {each_quoted(allowed)}"


def _calls(calls: int, maximum: int) -> str | None:
    if calls <= maximum:
        return None
    return f"this makes {plural(calls, 'call')}, and max_calls is {maximum}"


def _depth(depth: int, maximum: int) -> str | None:
    return None if depth <= maximum else f"this is at depth {depth}, and max_depth is {maximum}"


# The rules, in the order in which they run. Each has the mandate's member, the action's member, and
# a function that returns why the action breaks the limit, or None.
RULES: dict[str, tuple[str, str, Callable[[Any, Any], str | None]]] = {
    "validity_window": ("expires_at", "at", _window),
    "amount": ("max_cost_usd", "amount", _amount),
    "payee": ("allowed_payees", "payee", _payee),
    "calls": ("max_calls", "calls", _calls),
    "depth": ("max_depth", "depth", _depth),
}
_ACTION_MEMBERS = {member for _, member, _ in RULES.values()}
_RULE_OF = {limit: rule for rule, (limit, _, _) in RULES.items()} | {"approve_over_usd": "amount"}


def _check_number(rule: str, member: str, value: Any, highest: float) -> None:
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= value <= highest:
        unit = " seconds (not milliseconds)" if highest == limits.MAX_UNIX_S else ""
        wanted = f"a finite number from 0 to {highest:,}{unit}"
        raise invalid(rule, f"{member} is {repr(value)[:40]}, and must be {wanted}")


def check_limits(mandate: Limits) -> None:
    """Refuses a mandate that could be misread as allowing more than its sender meant."""
    for member, value in mandate.items():
        if member in _MAXIMUMS:
            _check_number(_RULE_OF[member], member, value, _MAXIMUMS[member])
        elif member not in _MEMBERS:
            unknown = f"{quoted(str(member))} is not a member of a mandate"
            raise invalid("member", f"{unknown}; {nearest(str(member), _MEMBERS)}")
        elif not isinstance(value, list | tuple) or not all(isinstance(v, str) for v in value):
            raise invalid("type", f"{member} must be a list of text")
    if (payees := mandate.get("allowed_payees")) is not None:
        limits.within("the length of allowed_payees", len(payees), 1, limits.MAX_LIST)
        for payee in payees:
            label("a payee", payee)
    for rule in mandate.get("rules", ()):
        _check_rule_name(rule)
        if RULES[rule][0] not in mandate:
            raise invalid(rule, f"rules lists {rule!r}, but {RULES[rule][0]} is not stated")


def _check_rule_name(rule: str) -> None:
    if rule not in RULES:
        raise invalid("rules", f"{quoted(rule)} is not a rule; {nearest(rule, RULES)}")


def _check_spelling(action: Action) -> None:
    """Refuses a likely misspelling, such as `amount_usd` with no `amount`.

    An action may have members of the caller's own, so a misspelt one would otherwise go unchecked.
    """
    absent = _ACTION_MEMBERS - action.keys()
    for name in action.keys() - _ACTION_MEMBERS:
        if meant := [member for member in absent if member in str(name).lower()]:
            unknown = f"{quoted(str(name))} is not a member of an action"
            raise invalid("member", f"{unknown}; did you mean {meant[0]!r}?")


def enforce(action: Action, mandate: Limits, only: Iterable[str] = RULES) -> None:
    """Refuses an action at the first rule that it breaks. Both arguments must be well formed."""
    for rule in only:
        limit, member, objection = RULES[rule]
        if limit in mandate and (value := action.get(member)) is not None:
            reason = objection(value, mandate[limit])
            if reason:
                raise Refusal(Code.MANDATE, rule, reason)


def check_mandate(
    action: Action, mandate: Mandate | Limits | None, only: Iterable[str] | None = None
) -> tuple[bool, str]:
    """Returns whether a mandate allows an action, and why. `only` names the rules to run.

    `amount` and `calls` are totals, the action included. `at` is now unless given.
    """
    stated = mandate.to_dict() if isinstance(mandate, Mandate) else mandate or {}
    stated = {name: value for name, value in stated.items() if value is not None}
    action = {"at": time.time()} | {k: v for k, v in action.items() if v is not None}
    chosen = set(RULES if only is None else [only] if isinstance(only, str) else only)
    try:
        check_limits(stated)
        _check_spelling(action)
        for rule in chosen:
            _check_rule_name(rule)
        for rule, (limit, member, _) in RULES.items():
            if member in action and limit in _MAXIMUMS:
                _check_number(rule, member, action[member], _MAXIMUMS[limit])
        if not isinstance(action.get("payee", ""), str):
            raise invalid("payee", "payee must be text")
        enforce(action, stated, [rule for rule in RULES if rule in chosen])
    except Refusal as refusal:
        return False, refusal.reason
    return True, "ok"


def inherit(above: Limits, own: Limits) -> dict[str, Any]:
    """Returns a child's limits, which may narrow its parent's and never widen them.

    Money is left out: it is reserved, not compared.
    """
    merged = dict(above)
    for member, value in own.items():
        if member in ("rules", "max_cost_usd"):
            continue
        if member == "allowed_payees":
            value = sorted({fold(payee) for payee in value})
            wider = member in above and not set(value) <= set(above[member])
        else:
            wider = member in above and value > above[member]
        if wider:
            stated = f"a child's {member} is {quoted(str(value))}"
            detail = (
                f"{stated}, beyond its parent's {quoted(str(above[member]))}; narrow or omit it"
            )
            raise Refusal(Code.MANDATE, _RULE_OF[member], detail)
        merged[member] = value
    return merged
