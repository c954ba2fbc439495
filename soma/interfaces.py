"""The five parts of a hub that a plugin can replace.

A hub calls a plugin from several threads at once, never inside a transaction, and with a time
limit. An error or a delay refuses the one operation that asked.
"""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, Protocol

from soma.accounting.metering import Usage
from soma.envelope import Envelope
from soma.mandate import Action, Mandate
from soma.memory.packing import Passage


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


class MemoryTier(Protocol):
    """It has the last word on what is recalled and packed, but the hub still holds the budget."""

    name: str

    def recall(
        self, query: str, space: str, agent: str | None, found: list[dict[str, Any]]
    ) -> Iterable[dict[str, Any]]:
        """The facts to answer with, given those that the hub found. A plugin may leave this out.

        Each has the members of a `soma.v1.Fact`. `agent` is whose private facts may be among them.
        """

    def pack(self, envelope: Envelope, receiver: str, offered: list[Passage]) -> Iterable[Passage]:
        """What should follow goal and task, most wanted first, given the facts and artifacts.

        It is asked for envelopes that have a `context_query` or `cold_refs`.
        """


class Meter(Protocol):
    name: str

    def quote(self, usage: Usage) -> float:
        """The price of some usage, in USD."""


class Anchor(Protocol):
    """Keeps a hub's checkpoints outside its store. It is never given an event."""

    name: str

    def append(self, checkpoint: str) -> str:
        """Publishes a signed note, and says where. After an error it is given a later one."""

    def verify_chain(
        self, origin: str, check: Callable[[str], tuple[bool, str]]
    ) -> tuple[bool, str]:
        """Reads back the notes whose first line is `origin`, and says whether all is well, and why.

        It gives the newest of them, or all, to `check`, which holds the hub's history to each.
        """
