"""What the client's methods need of a connection, and what all connections share."""

import os
import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol, Self

from soma.host.addresses import is_loopback, split_address
from soma.limits import MAX_WAIT_S
from soma.refusal import Refusal
from soma.urls import scrubbed
from soma.wire.rpc import Rpc

DEFAULT_ADDRESS = "127.0.0.1:8766"
DEFAULT_TIMEOUT_S = 30.0
FIRST_PAUSE_S = 0.02
LONGEST_PAUSE_S = 0.5
# The extra time allowed for each fact, which a hub with an embedding model may need.
EMBEDDING_S = 0.1


class Unreachable(TimeoutError, ConnectionError):
    """The hub gave no answer in time. A write may have happened, and is safe to repeat."""

    # Set if something answered at the address but is not a usable hub, so retrying will not help.
    lasting = False


def client_closed() -> ConnectionError:
    return ConnectionError("the client is closed")


class Link(Protocol):
    """A connection to a hub. A blocking link's coroutines finish without ever suspending."""

    # The bearer token that calls carry.
    token: str

    async def call(self, rpc: Rpc, request: Any) -> Any:
        """Returns the response, or returns (not raises) a `Refusal`."""

    async def call_many(self, calls: Sequence[tuple[Rpc, Any]]) -> list[Any]:
        """Makes the calls in order, batched if the link can, and returns their outcomes."""

    async def close(self) -> None: ...


class ForkGuard:
    """Detects use of a link after a fork, whose child shares the sockets but has no threads."""

    def __init__(self) -> None:
        self._process = os.getpid()

    @property
    def is_here(self) -> bool:
        return os.getpid() == self._process

    def check(self) -> None:
        if not self.is_here:
            raise RuntimeError(
                "a client or a Hub does not survive a fork; make one in each process"
            )


class Deadline:
    """The time at which a call gives up: `timeout` after any wait that it asks of the hub."""

    __slots__ = ("at", "wait_until")

    def __init__(self, rpc: Rpc, request: Any, timeout: float) -> None:
        self.wait_until = time.monotonic() + _wait_of(rpc, request)
        self.at = self.wait_until + timeout
        if rpc.name == "remember":
            self.at += EMBEDDING_S * len(request.facts)

    def shorten_wait(self, rpc: Rpc, request: Any) -> None:
        """Reduces the request's `wait_s` to the time that remains, before a retry."""
        if _wait_of(rpc, request):
            request.wait_s = max(0, self.wait_until - time.monotonic())


def _wait_of(rpc: Rpc, request: Any) -> float:
    """Returns a request's wait, or 0 if that is out of range and so will be refused at once."""
    return request.wait_s if rpc.waits and 0 < request.wait_s <= MAX_WAIT_S else 0


def bearer(token: str | None) -> str:
    return os.environ.get("SOMA_TOKEN", "").strip() if token is None else token


def unless_refused(outcome: Any) -> Any:
    if isinstance(outcome, Refusal):
        raise outcome
    return outcome


@dataclass(frozen=True)
class Address:
    """A hub's address: `host:port` or `grpc://host:port` for gRPC, or an `http(s)://` URL."""

    scheme: str
    host: str
    authority: str
    path: str
    # Whether the socket that a hub on this machine offers may stand in for gRPC.
    may_leave_grpc: bool
    # A PEM file of the authorities to trust, in place of the usual ones.
    ca: str | None

    @classmethod
    def parse(cls, text: str | None, ca: str | None = None) -> Self:
        text = (text or os.environ.get("SOMA_URL") or DEFAULT_ADDRESS).strip()
        ca = ca or os.environ.get("SOMA_CA") or None
        url = split_address(text)
        host = url.hostname or ""
        local = "://" not in text and is_loopback(host)
        return cls(url.scheme, host, url.netloc, url.path.rstrip("/"), local, ca)

    @property
    def http(self) -> bool:
        return self.scheme.startswith("http")

    @property
    def secure(self) -> bool:
        return self.scheme.endswith("s")

    def unreachable(
        self, cause: object, *, lasting: bool = False, right: bool = False
    ) -> Unreachable:
        """Returns the error for a failed call.

        `right` means that a hub has answered here before.
        """
        cause = scrubbed(str(cause), f"{self.scheme}://{self.authority}{self.path}")
        if not (self.http or right):
            cause = f"{cause} (this must be its gRPC port; give its HTTP port as a URL)"
        error = Unreachable(f"no answer from the hub at {self.scheme}://{self.authority}: {cause}")
        error.lasting = lasting
        return error
