"""The five parts of a hub that a plugin can replace.

A hub calls a plugin from several threads at once, never inside a transaction, and with a time
limit. An error or a delay refuses the one operation that asked.
"""

from collections.abc import Iterable, Mapping
from typing import Any, Protocol

from soma.mandate import Action, Mandate
from soma.metering import Usage


class Signer(Protocol):
    """Ed25519 signatures are always checked by the hub itself."""

    name: str

    def sign(self, data: bytes) -> Mapping[str, str] | None:
        """`algorithm`, `signature` and `public_key` for an unsigned envelope's canonical bytes.

        None leaves it to the hub's own key.
        """

    def verify(self, data: bytes, signature: Mapping[str, Any]) -> tuple[bool, str]:
        """Whether a signature of any other algorithm is good, and why."""


class MandateEvaluator(Protocol):
    """It is asked after the signed limits have allowed an action, so it can only refuse more."""

    name: str

    def check(
        self, action: Action, mandate: Mandate, only: Iterable[str] | None = None
    ) -> tuple[bool, str]:
        """Whether the action may go ahead, and why.

        `action` has `kind` (`send`, `claim` or `spend`), `agent`, `payee` (None if there is none),
        `amount`, `calls`, `depth` and `at`. `mandate` is empty if the envelope has none.
        """


class Meter(Protocol):
    name: str

    def quote(self, usage: Usage) -> float:
        """The price of some usage, in USD."""
