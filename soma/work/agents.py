"""An agent as a hub knows it, and the proof that it holds its key."""

from dataclasses import dataclass, field
from typing import Any, Literal

from soma import canonical
from soma.names import ANONYMOUS, agent_name
from soma.refusal import invalid, quoted

RESERVED = (ANONYMOUS, "hub")


@dataclass(slots=True)
class Agent:
    """An agent that a hub has seen. One that is not registered has only `name` and `last_seen`."""

    name: str
    last_seen: float | None = None
    registered: bool = False
    revoked: bool = False
    public_key: str = ""
    capabilities: list[str] = field(default_factory=list)
    # In nano-dollars.
    cost: int = 0
    description: str = ""
    wallet: str = ""
    # The members of each `soma.v1.OldKey`.
    old_keys: list[dict[str, Any]] = field(default_factory=list)


def registrable(name: str) -> str:
    folded = agent_name("agent", name)
    if folded in RESERVED:
        raise invalid("name", f"{quoted(name)} is reserved, and cannot be registered")
    return folded


def proof_bytes(
    purpose: Literal["register", "token"], hub_key: str, agent: str, nonce: str
) -> bytes:
    """Returns the bytes that an agent signs to prove that it holds its key.

    They include the purpose and the hub's key, so the signature cannot be used for anything else.
    """
    return canonical.encode(
        {"purpose": f"soma/1 {purpose}", "hub": hub_key, "agent": agent, "nonce": nonce}
    )
