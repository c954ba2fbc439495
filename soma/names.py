"""Agents' names and envelopes' ids."""

from functools import lru_cache

from soma.limits import MAX_NAME, short
from soma.refusal import invalid, quoted

ANYONE = "*"
ANONYMOUS = "anonymous"


def fold(name: str) -> str:
    """The form in which names are compared."""
    return name.strip().casefold()


def label(member: str, text: str) -> str:
    """Refuses text that cannot serve as an id or a name."""
    short(member, text, MAX_NAME)
    if not text.strip():
        raise invalid("name", f"{member} is empty; give it a value")
    if not text.isprintable():
        raise invalid("name", f"{member} {quoted(text)} has characters that cannot be printed")
    return text


@lru_cache(maxsize=4096)
def agent_name(member: str, name: str) -> str:
    """The folded name of one agent of this hub."""
    folded = fold(label(member, short(member, name, 2 * MAX_NAME).strip()))
    if folded.startswith(ANYONE) or "@" in folded:
        raise invalid(
            "name",
            f"{member} {quoted(name)} is not one agent's name, which has no '@' and no leading '*'",
        )
    return folded


def address(member: str, name: str) -> str:
    """The folded name of an agent, or `*`."""
    return ANYONE if name.strip() == ANYONE else agent_name(member, name)
