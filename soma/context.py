"""The text that a receiver is handed, and what it costs."""

from soma.canonical import DEFAULTS
from soma.tokens import count_tokens


def hot_text(goal: str, task: str) -> str:
    """The part of a context that is never dropped."""
    return f"Goal: {goal}\nTask: {task}"


def fitting_budget(goal: str, task: str) -> int:
    """The budget of an envelope that states none: the default, or more if goal and task need it."""
    default: int = DEFAULTS["token_budget"]
    text = hot_text(goal, task)
    # A count never exceeds the UTF-8 length, so short text needs no counting.
    if 4 * len(text) <= default:
        return default
    return max(default, count_tokens(text.encode(errors="replace").decode()))
