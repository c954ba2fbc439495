"""Agents' names and envelopes' ids."""

import re
from functools import lru_cache

from soma.limits import MAX_NAME, short
from soma.refusal import invalid, quoted

ANYONE = "*"
ANONYMOUS = "anonymous"
# The operator's name in a history. No agent can take it, since no agent's name starts with `*`.
OPERATOR_NAME = "*operator"
# Controls, line breaks, the marks that reorder text, and halves of surrogate pairs.
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_PEER = re.compile(r"[a-z0-9][a-z0-9.-]{0,62}")


def fold(name: str) -> str:
    """Returns the form in which names are compared."""
    return name.strip().casefold()


def label(member: str, text: str, max_length: int = MAX_NAME) -> str:
    """Refuses text that cannot serve as an id or a name."""
    short(member, text, max_length)
    if not text.strip():
        raise invalid("name", f"{member} is empty; give it a value")
    if _UNPRINTABLE.search(text):
        raise invalid("name", f"{member} {quoted(text)} has characters that cannot be printed")
    return text


@lru_cache(maxsize=4096)
def agent_name(member: str, name: str) -> str:
    """Validates the name of an agent of this hub, and returns it folded."""
    folded = fold(label(member, short(member, name, 2 * MAX_NAME).strip()))
    if folded.startswith(ANYONE) or "@" in folded:
        raise invalid(
            "name",
            f"{member} {quoted(name)} is not one agent's name, which has no '@' and no leading '*'",
        )
    return folded


def peer_name(member: str, name: str) -> str:
    if not _PEER.fullmatch(fold(name)):
        wanted = "1 to 63 letters, digits, '-' and '.'"
        raise invalid("name", f"{member} {quoted(name)} is no peer's name, which has {wanted}")
    return fold(name)


def address(member: str, name: str) -> str:
    """Validates an address (`agent`, `agent@peer` or `*`), and returns it folded."""
    if "@" not in name:
        return ANYONE if name.strip() == ANYONE else agent_name(member, name)
    agent, _, peer = name.partition("@")
    folded = f"{agent_name(member, agent)}@{peer_name(f'after the @ of {member},', peer)}"
    if folded != fold(name):
        raise invalid("name", f"{member} {quoted(name)} has white space beside its '@'")
    return folded
