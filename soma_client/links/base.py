"""What the client's methods need of a connection, and what all connections share."""

import ipaddress
import os
import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol, Self
from urllib.parse import urlsplit

from soma.limits import MAX_WAIT_S
from soma.refusal import Refusal, invalid, quoted
from soma.urls import scrubbed, shown
from soma.wire.rpc import Rpc

DEFAULT_ADDRESS = "127.0.0.1:8766"
DEFAULT_TIMEOUT_S = 30.0
FIRST_PAUSE_S = 0.02
LONGEST_PAUSE_S = 0.5
# What a hub with a model may need for each fact.
EMBEDDING_S = 0.1


class Unreachable(TimeoutError, ConnectionError):
    """The hub gave no answer in time. A write may have happened, and is safe to repeat."""

    # What is at the address answered, and is no hub that this client can use.
    lasting = False


def client_closed() -> ConnectionError:
    return ConnectionError("the client is closed")


class Link(Protocol):
    """A blocking link's coroutines finish without ever suspending."""

    # The bearer token that calls carry.
    token: str

    async def call(self, rpc: Rpc, request: Any) -> Any:
        """The response, or a `Refusal` as a value."""

    async def call_many(self, calls: Sequence[tuple[Rpc, Any]]) -> list[Any]:
        """The outcome of each request, made in order, and together where the link can."""

    async def close(self) -> None: ...


class ForkGuard:
    """The process that made a link. A fork's child shares its sockets, and lacks its threads."""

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
    """When a call gives up: `timeout` after any wait that it asks of the hub."""

    __slots__ = ("at", "wait_until")

    def __init__(self, rpc: Rpc, request: Any, timeout: float) -> None:
        self.wait_until = time.monotonic() + _wait_of(rpc, request)
        self.at = self.wait_until + timeout
        if rpc.name == "remember":
            self.at += EMBEDDING_S * len(request.facts)

    def shorten_wait(self, rpc: Rpc, request: Any) -> None:
        """Before a repeat, leaves the request only what remains of its wait."""
        if _wait_of(rpc, request):
            request.wait_s = max(0, self.wait_until - time.monotonic())


def _wait_of(rpc: Rpc, request: Any) -> float:
    """Nothing for a wait that is out of range, since the hub refuses that at once."""
    return request.wait_s if rpc.waits and 0 < request.wait_s <= MAX_WAIT_S else 0


def bearer(token: str | None) -> str:
    return os.environ.get("SOMA_TOKEN", "").strip() if token is None else token


def unless_refused(outcome: Any) -> Any:
    if isinstance(outcome, Refusal):
        raise outcome
    return outcome


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


@dataclass(frozen=True)
class Address:
    """`host:port` or `grpc://host:port` for gRPC, and an `http://` or `https://` URL for HTTP."""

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
        try:
            url = urlsplit(text if "://" in text else f"grpc://{text}")
            schemes = ("http", "https") if url.port is None else ("http", "https", "grpc", "grpcs")
            if url.hostname and url.scheme in schemes and url.username is None:
                local = "://" not in text and is_loopback(url.hostname)
                return cls(url.scheme, url.hostname, url.netloc, url.path.rstrip("/"), local, ca)
        except ValueError:
            pass
        wanted = "neither HOST:PORT for gRPC nor an http(s):// URL"
        if "@" in text:
            wanted += "; a hub takes no password in its address, but a token or a pinned key"
        raise invalid("address", f"{quoted(shown(text))} is {wanted}")

    @property
    def http(self) -> bool:
        return self.scheme.startswith("http")

    @property
    def secure(self) -> bool:
        return self.scheme.endswith("s")

    def unreachable(
        self, cause: object, *, lasting: bool = False, right: bool = False
    ) -> Unreachable:
        """It is known to be `right` once a hub has answered there."""
        cause = scrubbed(str(cause), f"{self.scheme}://{self.authority}{self.path}")
        if not (self.http or right):
            cause = f"{cause} (this must be its gRPC port; give its HTTP port as a URL)"
        error = Unreachable(f"no answer from the hub at {self.scheme}://{self.authority}: {cause}")
        error.lasting = lasting
        return error
