"""The text that a receiver is handed, and what it costs."""

from collections.abc import Mapping
from typing import Any

from soma.canonical import DEFAULTS
from soma.memory.tokens import count_tokens

_DEFAULT_BUDGET: int = DEFAULTS["token_budget"]
# A goal and task of up to so many tokens leave enough of the default budget for the rest.
SHORT_TASK_TOKENS = 200


def hot_text(goal: str, task: str) -> str:
    """Returns the part of a context that is never dropped."""
    return f"Goal: {goal}\nTask: {task}"


def unstated_budget(members: Mapping[str, Any], hot_tokens: int) -> int:
    """Returns the budget for an envelope that states none, if goal and task take `hot_tokens`.

    A long task does not crowd out the facts and artifacts that the envelope asks for.
    """
    asks = members.get("context_query") or members.get("cold_refs")
    if asks and hot_tokens > SHORT_TASK_TOKENS:
        return hot_tokens + _DEFAULT_BUDGET
    return max(hot_tokens, _DEFAULT_BUDGET)


def fitting_budget(members: Mapping[str, Any]) -> int:
    """Returns `unstated_budget` for members that have not yet been checked or counted."""
    text = hot_text(str(members.get("goal")), str(members.get("task")))
    encoded = text.encode(errors="replace")
    # A count never exceeds the UTF-8 length, so text that fits by its length needs no counting.
    if unstated_budget(members, len(encoded)) == _DEFAULT_BUDGET:
        return _DEFAULT_BUDGET
    return unstated_budget(members, count_tokens(encoded.decode()))
