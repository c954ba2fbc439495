"""`Refusal`, the error that a hub answers with, and helpers for wording its reasons."""

import json
from collections.abc import Iterable, Sequence
from enum import StrEnum
from typing import Any, Self


class Code(StrEnum):
    """The kinds of refusal, for programs to branch on."""

    INVALID = "invalid"
    UNAUTHENTICATED = "unauthenticated"
    PAYMENT_REQUIRED = "payment_required"
    FORBIDDEN = "forbidden"
    MANDATE = "mandate"
    NOT_FOUND = "not_found"
    WRONG_STATE = "wrong_state"
    LEASE_LOST = "lease_lost"
    DUPLICATE = "duplicate"
    TOO_LARGE = "too_large"
    RATE_LIMITED = "rate_limited"
    INTERNAL = "internal"
    UNAVAILABLE = "unavailable"


# Each code's HTTP status and gRPC status.
STATUSES = {
    Code.INVALID: (400, "INVALID_ARGUMENT"),
    Code.UNAUTHENTICATED: (401, "UNAUTHENTICATED"),
    Code.PAYMENT_REQUIRED: (402, "FAILED_PRECONDITION"),
    Code.FORBIDDEN: (403, "PERMISSION_DENIED"),
    Code.MANDATE: (403, "PERMISSION_DENIED"),
    Code.NOT_FOUND: (404, "NOT_FOUND"),
    Code.WRONG_STATE: (409, "FAILED_PRECONDITION"),
    Code.LEASE_LOST: (409, "FAILED_PRECONDITION"),
    Code.DUPLICATE: (409, "ALREADY_EXISTS"),
    Code.TOO_LARGE: (413, "RESOURCE_EXHAUSTED"),
    Code.RATE_LIMITED: (429, "RESOURCE_EXHAUSTED"),
    Code.INTERNAL: (500, "INTERNAL"),
    Code.UNAVAILABLE: (503, "UNAVAILABLE"),
}

# The rule under which a stopping hub turns calls away. Clients repeat those calls by themselves.
SHUTDOWN = "shutdown"
# The rule under which an overloaded hub turns calls away. Clients repeat those calls after
# `retry_after_s`.
OVERLOAD = "overload"


class Refusal(Exception):
    """An operation was refused. `rule` names a rule of PROTOCOL.md, and `reason` starts with it."""

    def __init__(
        self,
        code: Code,
        rule: str,
        reason: str,
        retry_after_s: float | None = None,
        challenge: dict[str, Any] | None = None,
    ) -> None:
        self.code = code
        self.rule = rule
        self.reason = reason if reason.startswith(f"{rule}: ") else f"{rule}: {reason}"
        self.retry_after_s = retry_after_s
        # What to pay: x402's `PaymentRequired`.
        self.challenge = challenge
        super().__init__(code, rule, self.reason, retry_after_s, challenge)

    def __str__(self) -> str:
        return self.reason

    @property
    def status(self) -> int:
        """The HTTP status."""
        return STATUSES[self.code][0]

    def to_dict(self, *, flat: bool = False) -> dict[str, Any]:
        """Returns the members as a dict. If `flat`, the challenge is JSON text, as in gRPC."""
        members: dict[str, Any] = {"code": str(self.code), "rule": self.rule, "reason": self.reason}
        if self.retry_after_s is not None:
            members["retry_after_s"] = self.retry_after_s
        if self.challenge:
            members["challenge"] = json.dumps(self.challenge) if flat else self.challenge
        return members

    @classmethod
    def from_dict(cls, members: dict[str, Any]) -> Self:
        wait, challenge = members.get("retry_after_s"), members.get("challenge")
        return cls(
            Code(members["code"]),
            members["rule"],
            members["reason"],
            None if wait is None else float(wait),
            json.loads(challenge) if isinstance(challenge, str) else challenge,
        )


def invalid(rule: str, reason: str) -> Refusal:
    return Refusal(Code.INVALID, rule, reason)


def too_large(what: str, limit: int) -> Refusal:
    return Refusal(Code.TOO_LARGE, "size", f"{what} is over the limit of {limit:,} bytes")


def quoted(text: str) -> str:
    """Quotes a caller's text for use in a reason, cut short and with control characters escaped."""
    return repr(text if len(text) <= 140 else text[:140] + "…")


def each_quoted(texts: Sequence[str]) -> str:
    """Quotes the first few texts as a list, for use in a reason."""
    return ", ".join(map(quoted, texts[:8])) + (" and more" if len(texts) > 8 else "")


def nearest(word: str, choices: Iterable[str]) -> str:
    """Returns advice for a misspelt name: the closest choice, or else all the choices."""
    known = list(choices)
    import difflib  # Imported here, so that only a refusal pays for loading it.

    close = difflib.get_close_matches(word[:64].lower(), known, n=1)
    return f"did you mean {close[0]!r}?" if close else f"expected one of: {', '.join(known)}"
