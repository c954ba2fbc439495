"""The envelope as Python programs hold it."""

import os
import time
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from operator import attrgetter
from typing import Any, Protocol, Self

from soma import verification
from soma.canonical import DEFAULTS, canonical_bytes
from soma.mandate import Mandate, check_mandate
from soma.memory.context import fitting_budget
from soma.v1 import envelope_pb2
from soma.wire import jsontext
from soma.wire.mapping import from_json, to_arguments

__all__ = ["Envelope", "Mandate", "Signature", "check_mandate", "new_envelope_id", "new_id"]

# The placeholder for a default that `__post_init__` computes.
_UNSET: Any = None


# These subclasses mark a default that the program did not state, and the mark survives copying. An
# unsigned send omits such a member, so that the hub fills it in.
class _UnstatedText(str):
    __slots__ = ()


class _UnstatedCount(int):
    __slots__ = ()


class _UnstatedTime(float):
    __slots__ = ()


_PLAIN: dict[type, Any] = {_UnstatedText: str, _UnstatedCount: int, _UnstatedTime: float}
_MAY_BE_UNSTATED = ("sender", "token_budget", "visibility", "created_at")
_ANONYMOUS, _PRIVATE = _UnstatedText(DEFAULTS["sender"]), _UnstatedText(DEFAULTS["visibility"])
_USUAL_BUDGET = _UnstatedCount(DEFAULTS["token_budget"])


def new_id() -> str:
    return os.urandom(8).hex()


def new_envelope_id() -> str:
    """Returns the time in milliseconds and then 64 random bits, in 27 hex digits.

    The time comes first so that new envelopes share the last page of a store's index.
    """
    return f"{time.time_ns() // 1_000_000:011x}{new_id()}"


class SupportsSign(Protocol):
    """A `Key`, a `soma.eip712.Wallet`, or any other signer."""

    def sign(self, data: bytes) -> Mapping[str, str]: ...


@dataclass(slots=True)
class Signature:
    algorithm: str
    signature: str
    public_key: str
    signer: str

    def to_dict(self) -> dict[str, Any]:
        return {
            "algorithm": self.algorithm,
            "signature": self.signature,
            "public_key": self.public_key,
            "signer": self.signer,
        }


@dataclass(slots=True)
class Envelope:
    """One piece of work. PROTOCOL.md describes each member."""

    goal: str
    task: str
    to: str = DEFAULTS["to"]
    sender: str = _ANONYMOUS
    capability: list[str] = field(default_factory=list)
    token_budget: int = _USUAL_BUDGET
    context_query: str = ""
    cold_refs: list[str] = field(default_factory=list)
    ttl_s: float = DEFAULTS["ttl_s"]
    visibility: str = _PRIVATE
    id: str = _UNSET
    created_at: float = _UNSET
    mandate: Mandate | None = None
    price_usdc: float | None = None
    cost_usdc: float | None = None
    parent_id: str | None = None
    input: Any = None
    max_attempts: int | None = None
    context_space: str | None = None
    priority: int | None = None
    not_before: float | None = None
    order_key: str | None = None

    signature: Signature | None = None
    status: str | None = None
    routing: Any = None
    result: Any = None
    claimed_by: str | None = None
    claimed_at: float | None = None
    assigned_to: str | None = None
    # Members that a later release has added, as a hub gave them. The signature covers them.
    other_members: dict[str, Any] | None = None

    def __post_init__(self) -> None:
        if self.sender is None:
            self.sender = _ANONYMOUS
        if self.visibility is None:
            self.visibility = _PRIVATE
        if self.token_budget is None:
            self.token_budget = _USUAL_BUDGET
        if self.created_at is None:
            # With an id of the program's own, the time is left unstated, so that running the
            # program again counts as a repeat of the same send.
            self.created_at = time.time() if self.id is None else _UnstatedTime(time.time())
        if self.id is None:
            self.id = new_envelope_id()
        if isinstance(self.mandate, dict):
            self.mandate = Mandate.from_proto(from_json(envelope_pb2.Mandate, self.mandate))
        if isinstance(self.signature, dict):
            self.signature = Signature(**self.signature)

    @property
    def known_as(self) -> str:
        """The sender's name at the hub that returned the envelope: `sender@peer` if remote."""
        peer = self.routing.get("peer") if isinstance(self.routing, dict) else None
        return f"{self.sender}@{peer}" if peer else self.sender

    def leaves_to_hub(self, name: str) -> bool:
        """Returns whether a member is still a default that the program did not state."""
        return type(getattr(self, name)) in _PLAIN

    def copy(self) -> "Envelope":
        """Returns a shallow copy, faster than `copy.copy` would."""
        return Envelope(*_values(self))

    def sign(self, key: SupportsSign) -> Self:
        """Signs the envelope in place, as its sender, and returns it."""
        members = self._plain_members(fit_budget=True)
        self.signature = Signature(**key.sign(canonical_bytes(members)), signer=members["sender"])
        if self.leaves_to_hub("token_budget"):
            self.token_budget = _UnstatedCount(members["token_budget"])
        return self

    def verify(self) -> tuple[bool, str]:
        """Checks the signature offline. Says nothing of whose key it is, expiry or the result."""
        return verification.verify_alone(self.to_dict())

    def canonical_bytes(self) -> bytes:
        """Returns the bytes that a signature covers."""
        return canonical_bytes(self.to_dict())

    def to_dict(self) -> dict[str, Any]:
        """Returns the members as plain JSON values.

        If the envelope is unsigned and states no token budget, the budget is sized to fit its text.
        """
        return self._plain_members(fit_budget=self.signature is None)

    def _plain_members(self, *, fit_budget: bool) -> dict[str, Any]:
        members = self._members()
        for name in _MAY_BE_UNSTATED:
            if plain := _PLAIN.get(type(members.get(name))):
                members[name] = plain(members[name])
        if fit_budget and self.leaves_to_hub("token_budget"):
            members["token_budget"] = fitting_budget(members)
        return members

    def _members(self) -> dict[str, Any]:
        pairs = zip(_MEMBERS, _values(self))  # noqa: B905
        members = {name: value for name, value in pairs if value is not None}
        if self.other_members is not None:
            members = members.pop("other_members") | members
        if isinstance(self.mandate, Mandate):
            members["mandate"] = self.mandate.to_dict()
        if isinstance(self.signature, Signature):
            members["signature"] = self.signature.to_dict()
        return members

    def to_json(self) -> str:
        return jsontext.dumps(self.to_dict(), "the envelope")

    def to_send(self) -> dict[str, Any]:
        """Returns the members to send to a hub.

        An unsigned envelope omits its unstated defaults.
        """
        if self.signature is not None:
            return self.to_dict()
        members = self._members()
        for name in _MAY_BE_UNSTATED:
            if type(members.get(name)) in _PLAIN:
                del members[name]
        return members

    @classmethod
    def from_dict(cls, members: Mapping[str, Any]) -> Self:
        """Builds an envelope from its members, and refuses unknown ones.

        To check JSON that may have unknown members, use `soma.verify`.
        """
        return cls.from_proto(from_json(envelope_pb2.Envelope, members, whole=True))

    @classmethod
    def from_json(cls, text: str | bytes) -> Self:
        return cls.from_dict(jsontext.parse_document(text, "the envelope"))

    @classmethod
    def from_proto(cls, message: envelope_pb2.Envelope) -> Self:
        members = to_arguments(message)
        if "mandate" in members:
            members["mandate"] = Mandate.from_proto(message.mandate)
        signature = members.pop("signature", None)
        if signature and any(signature.values()):
            members["signature"] = Signature(**signature)
            members.setdefault("token_budget", DEFAULTS["token_budget"])
        return cls(**members)


_MEMBERS = [member.name for member in fields(Envelope)]
_values = attrgetter(*_MEMBERS)
