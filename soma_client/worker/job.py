"""What a handler is given, and how it says that it has no result."""

import threading
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from soma import limits
from soma.envelope import Envelope
from soma.v1 import models
from soma_client.worker.reservation import Reservation
from soma_client.worker.waiting.methods import WaitingMethods

HubClient = TypeVar("HubClient")


@dataclass
class Job(WaitingMethods, Generic[HubClient]):
    """One attempt at an envelope."""

    claim: models.ClaimResponse
    # A client that acts as the agent, under this attempt's lease. It is blocking for a plain
    # function, and a `soma_client.aio` client for an async one.
    hub: HubClient
    # Returns the environment variables that another process needs to act as the agent.
    credentials: Callable[[], Awaitable[dict[str, str]]] = field(repr=False)
    # The usage to report when the attempt ends, such as `{"cost_usd": 0.02}`.
    usage: dict[str, Any] = field(default_factory=dict)
    # Set when the result is no longer wanted.
    cancelled: threading.Event = field(default_factory=threading.Event)
    # The CPU time that the worker has measured. It is kept apart from `usage`.
    cpu_seconds: float = 0.0
    # The end of what a command printed, which is added to the reason for any failure.
    last_output: str = ""

    @property
    def envelope(self) -> Envelope:
        return self.claim.envelope

    @property
    def id(self) -> str:
        return self.claim.envelope.id

    @property
    def text(self) -> str:
        """The context: goal, task, and whatever else fitted the budget."""
        return self.claim.context.text

    @property
    def llm(self) -> models.Llm | None:
        """The `key` and `base_urls` for a model's SDK, or None if the hub has no provider."""
        return self.claim.llm

    def reserve(
        self,
        amount_usd: float,
        *,
        payee: str | None = None,
        calls: int = 0,
        ttl_s: float | None = None,
    ) -> Reservation[HubClient]:
        """Sets aside the most that a paid call can cost, for a `with` or `async with` block."""
        return Reservation(self.hub, self.id, amount_usd, payee=payee, calls=calls, ttl_s=ttl_s)


Handler = Callable[[Job[Any]], Any]


class Fail(Exception):
    """Ends the attempt as any exception does, and also controls whether and when it is retried."""

    def __init__(
        self,
        reason: str,
        *,
        final: bool = False,
        retry_after_s: float | None = None,
        interrupted: bool = False,
    ) -> None:
        super().__init__(reason)
        if retry_after_s is not None:  # A bad value would make the hub refuse the whole failure.
            limits.seconds("retry_after_s", retry_after_s, limits.MAX_LEASE_S)
        self.final = final
        self.retry_after_s = retry_after_s
        self.interrupted = interrupted


class Signalled(Fail):
    """A signal ended the command. That is an interruption if the worker is being stopped too."""


class Defer(Exception):
    """Puts the work off for `seconds`, without using an attempt. It then runs from the top."""

    def __init__(self, seconds: float) -> None:
        super().__init__(seconds)
        self.seconds = limits.seconds("seconds", seconds, limits.MAX_TTL_S)


class Suspended(Exception):
    """Says that the handler has suspended the envelope itself, so there is no end to record."""


class Decline(Exception):
    """Declines the envelope. An envelope that is addressed to anyone stays open to other agents."""
