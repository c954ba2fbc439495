"""Calls over HTTP, on the standard library, which loads fast enough for a command line."""

import http.client
import json
import socket
import ssl
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote, urlencode

from soma.accounting.payments import header_value
from soma.names import label
from soma.refusal import OVERLOAD, SHUTDOWN, Refusal
from soma.wire import jsontext
from soma.wire.mapping import from_json, to_json
from soma.wire.rpc import Rpc
from soma_client.links.base import (
    FIRST_PAUSE_S,
    LONGEST_PAUSE_S,
    Address,
    Deadline,
    ForkGuard,
    Unreachable,
    client_closed,
)
from soma_client.links.http_connections import Connector
from soma_client.links.listing import PROOF_HEADER, Challenge, HomeCheck

# What a gateway answers while the hub behind it restarts.
_GATEWAY_DOWN = (502, 503, 504)
MAX_HEADER = 16_384


@dataclass(eq=False)
class Exchange:
    """Lets another thread break off a call."""

    connection: http.client.HTTPConnection | None = None
    abandoned: bool = False

    def abandon(self) -> None:
        self.abandoned = True
        if self.connection and self.connection.sock:
            with suppress(OSError):
                self.connection.sock.shutdown(socket.SHUT_RDWR)


class HttpLink:
    """A blocking link over HTTP, which any number of threads may share."""

    def __init__(self, address: Address, timeout: float) -> None:
        self.token = ""
        self._address = address
        self._connector = Connector(address, timeout)
        self._home_check = HomeCheck(address)
        self._timeout = timeout
        self._idle: list[http.client.HTTPConnection] = []
        self._in_flight: set[Exchange] = set()
        self._closed = False
        self._fork_guard = ForkGuard()

    async def call(self, rpc: Rpc, request: Any) -> Any:
        return self.exchange(rpc, request, Exchange())

    async def call_many(self, calls: Sequence[tuple[Rpc, Any]]) -> list[Any]:
        return [await self.call(rpc, request) for rpc, request in calls]

    async def close(self) -> None:
        if not self._fork_guard.is_here:
            return  # the connections are the parent's
        self._closed = True
        for exchange in self._in_flight.copy():
            exchange.abandon()
        while self._idle:
            self._idle.pop().close()

    def exchange(self, rpc: Rpc, request: Any, exchange: Exchange) -> Any:
        """Makes a call, and repeats it until the hub answers or the deadline passes."""
        self._in_flight.add(exchange)
        try:
            self._check_open()
            return self._repeat(rpc, request, exchange)
        finally:
            self._in_flight.remove(exchange)

    def _check_open(self) -> None:
        self._fork_guard.check()
        if self._closed:
            raise client_closed()

    def _repeat(self, rpc: Rpc, request: Any, exchange: Exchange) -> Any:
        deadline = Deadline(rpc, request, self._timeout)
        pause = FIRST_PAUSE_S
        while True:
            cause: object
            try:
                status, body = self._send(rpc, request, deadline, exchange)
            except ssl.SSLCertVerificationError as error:
                cause = f"{error}; name its authority in SOMA_CA"
                raise self._unreachable(cause, lasting=True) from None
            except (OSError, http.client.HTTPException) as error:
                if type(error) is http.client.BadStatusLine:
                    cause = "that port does not speak HTTP; give a gRPC port as HOST:PORT"
                    raise self._unreachable(cause, lasting=True) from None
                cause = error
            else:
                outcome = _outcome(rpc, status, body)
                rule = getattr(outcome, "rule", None)
                if rule == OVERLOAD:
                    pause = outcome.retry_after_s or pause
                    if time.monotonic() + 2 * pause >= deadline.at:
                        return outcome
                elif outcome is not None and rule != SHUTDOWN:
                    return outcome
                cause = outcome or f"what answered with status {status} is not a Soma hub"
                if status not in _GATEWAY_DOWN and rule != OVERLOAD:
                    raise self._unreachable(cause, lasting=True)
            self._check_open()
            if exchange.abandoned or time.monotonic() + pause >= deadline.at:
                raise self._unreachable(cause)
            time.sleep(pause)
            pause = min(2 * pause, LONGEST_PAUSE_S)
            deadline.shorten_wait(rpc, request)

    def _send(
        self, rpc: Rpc, request: Any, deadline: Deadline, exchange: Exchange
    ) -> tuple[int, bytes]:
        path, body = _encode(rpc, request)
        headers = {"Content-Type": b"application/json"}
        extra = {header: getattr(request, name) for name, header in rpc.http_headers.items()}
        if payment := extra.get("PAYMENT-SIGNATURE"):
            extra["PAYMENT-SIGNATURE"] = header_value(payment)
        for header, value in (
            extra | {"Authorization": self.token and f"Bearer {self.token}"}
        ).items():
            if value:
                headers[header] = label(header, value, max_length=MAX_HEADER).encode()
        connection, challenge = self._connection()
        exchange.connection = connection
        try:
            if connection.sock is None:
                connection.connect()
            if challenge and not exchange.abandoned:
                prove(connection, challenge)
            if exchange.abandoned:
                raise ConnectionAbortedError("the call was cancelled")
            connection.sock.settimeout(max(deadline.at - time.monotonic(), FIRST_PAUSE_S))
            connection.request(rpc.http_method, self._address.path + path, body, headers)
            # The reply is closed explicitly, since a finalizer would swallow a Ctrl-C.
            with connection.getresponse() as reply:
                answer = reply.status, reply.read()
        except BaseException:
            connection.close()
            raise
        exchange.connection = None
        self._idle.append(connection)
        return answer

    def _connection(self) -> tuple[http.client.HTTPConnection, Challenge | None]:
        """Returns an idle open connection, or else a new one with any challenge that it must
        pass.
        """
        with suppress(IndexError):
            while connection := self._idle.pop():
                if connection.sock:
                    return connection, None
        if challenge := self._home_check.challenge():
            return http.client.HTTPConnection(challenge.authority, timeout=self._timeout), challenge
        return self._connector.new(), None

    def _unreachable(self, cause: object, *, lasting: bool = False) -> Unreachable:
        if proxy := self._connector.proxy:
            cause = f"{cause} (through the proxy {proxy}; see NO_PROXY)"
        return self._address.unreachable(cause, lasting=lasting)


def prove(connection: http.client.HTTPConnection, challenge: Challenge) -> None:
    """Raises `Unproved` unless the home's hub is at the other end of an open connection."""
    connection.auto_open = 0  # Otherwise a closed connection would be reopened with no proof.
    connection.request("GET", "/livez", headers=challenge.ask())
    with connection.getresponse() as reply:
        if reply.status == http.client.SERVICE_UNAVAILABLE:
            raise TimeoutError("it has no room for another connection")
        challenge.check(reply.getheader(PROOF_HEADER))
        reply.read()


def _encode(rpc: Rpc, request: Any) -> tuple[str, bytes | None]:
    """Returns the path and the body of a request."""
    members = to_json(request)
    path = rpc.http_path
    for name in rpc.path_members:
        path = path.replace(f"{{{name}}}", quote(members.pop(name), safe=""))
    if rpc.http_body:
        return path, jsontext.dumps(members.get(rpc.http_body, members)).encode()
    query = {k: v for k, v in members.items() if v != "" and k not in rpc.http_headers}
    return f"{path}?{urlencode(query)}", None


def _outcome(rpc: Rpc, status: int, body: bytes) -> Any:
    """Returns the response or the refusal, or None if the reply did not come from a hub."""
    with suppress(ValueError, KeyError, TypeError):
        members = json.loads(body)
        if status != 200:
            return Refusal.from_dict(members)
        if isinstance(members["ok"], bool):
            return from_json(rpc.response, members, reply=True)
    return None
