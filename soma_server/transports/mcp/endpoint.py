"""`/mcp`: streamable HTTP, under each caller's own credential.

It keeps no sessions, so any process of a hub can answer any request, also after a restart.
"""

import asyncio
import hashlib
import os
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.types import Message

from soma.refusal import Code, Refusal
from soma.wire import jsontext
from soma.wire.mapping import from_json
from soma.wire.rpc import RPCS
from soma_server.service import Credential
from soma_server.service.engine.errors import refusal_for
from soma_server.transports.dispatcher import Dispatcher
from soma_server.transports.grpc.server import GRACE_S
from soma_server.transports.http.requests import (
    add_headers,
    credential_of,
    headers_of,
    read_body,
    while_connected,
)
from soma_server.transports.mcp.arguments import Members
from soma_server.transports.mcp.repeats import name_write
from soma_server.transports.mcp.tools import Tool

if TYPE_CHECKING:
    from mcp.server.streamable_http_manager import StreamableHTTPSessionManager

SESSION = b"mcp-session-id"
_EXCHANGE = "soma.exchange"


@dataclass
class _Exchange:
    """The state of one HTTP request to `/mcp`."""

    dispatcher: Dispatcher
    request: Request
    credential: Credential
    session: str
    body: bytes
    # A fault in the body that the SDK would accept, such as a key that appears twice.
    fault: Refusal | None = None
    bad_token: Refusal | None = None
    cancelled: asyncio.Event = field(default_factory=asyncio.Event)

    async def relay(self, tool: Tool, members: Members) -> Any:
        if self.fault:
            raise self.fault
        if self.session:
            # A session never uses a request's id twice, so the same body again is a repeat.
            seed = f"{self.session}\n{self.credential.token}\n".encode() + self.body
            name_write(tool, members, hashlib.sha256(seed).hexdigest()[:32])
        message = from_json(tool.rpc.request, members)
        add_headers(tool.rpc, message, self.request, only=("traceparent", "tracestate"))
        call = self.dispatcher.call(tool.rpc, message, self.credential)
        # One tool call counts once against a rate limit.
        self.credential = self.credential._replace(continuing=True)
        try:
            if tool.rpc.waits and message.wait_s:
                return await while_connected(call, self.request, self.cancelled.wait)
            return await call
        except ClientDisconnect:
            raise Refusal(Code.UNAVAILABLE, "cancelled", "the caller stopped waiting") from None
        except Refusal as refusal:
            if refusal.rule == "token":
                self.bad_token = refusal
            raise


class McpEndpoint:
    def __init__(self, dispatcher: Dispatcher) -> None:
        self._dispatcher = dispatcher
        self._sdk: asyncio.Future[StreamableHTTPSessionManager] = dispatcher.loop.create_future()
        self._running: asyncio.Task[None] | None = None
        # Before 2026-07-28, a client cancels by a request of its own, which names the first.
        self._cancellable: dict[tuple[str, str, str], asyncio.Event] = {}

    async def answer(self, request: Request) -> Response:
        dispatcher = self._dispatcher
        credential = credential_of(dispatcher, request, None)
        body = await read_body(request, dispatcher.settings.max_body)
        session = headers_of(request).get(SESSION, b"").decode("latin-1")
        exchange = request.scope[_EXCHANGE] = _Exchange(
            dispatcher, request, credential, session, body
        )
        message: Members = {}
        text = jsontext.decode(body, "the request")
        try:
            message = _object(jsontext.parse_document(text, "the request"))
        except Refusal as refusal:
            if refusal.rule == "nesting":
                raise  # The SDK's parser may crash on such nesting.
            exchange.fault = refusal
        method = message.get("method")
        if credential.token and method != "tools/call":
            # This call only refuses a bad token, which a tool call does by itself.
            health = RPCS["health"]
            await dispatcher.call(health, health.request(), credential._replace(continuing=True))

        if method == "notifications/cancelled":
            target = str(_object(message.get("params")).get("requestId"))
            if waiting := self._cancellable.get((session, credential.token, target)):
                waiting.set()
        key = (session, credential.token, str(message.get("id")))
        if session and method == "tools/call":
            exchange.cancelled = self._cancellable.setdefault(key, exchange.cancelled)
        try:
            return await self._by_sdk(exchange, opens_session=method == "initialize")
        finally:
            if self._cancellable.get(key) is exchange.cancelled:
                del self._cancellable[key]

    async def _run_sdk(self) -> None:
        try:
            sdk = await asyncio.to_thread(_load, self._dispatcher.settings.max_body)
        except Exception as error:
            self._sdk.set_exception(refusal_for(error))
            return
        async with sdk.run():
            self._sdk.set_result(sdk)
            await self._dispatcher.stopped.wait()
            await asyncio.sleep(GRACE_S)  # replies are still on their way out

    async def _by_sdk(self, exchange: _Exchange, *, opens_session: bool) -> Response:
        self._running = self._running or asyncio.create_task(self._run_sdk())
        sdk = await asyncio.shield(self._sdk)
        unread: list[Message] = [{"type": "http.request", "body": exchange.body}]
        replies: list[Message] = []

        async def replay() -> Message:
            return unread.pop() if unread else await exchange.request.receive()

        async def keep(reply: Message) -> None:
            replies.append(reply)

        await sdk.handle_request(exchange.request.scope, replay, keep)
        if exchange.bad_token:
            raise exchange.bad_token
        if not replies:
            raise ClientDisconnect
        head, *pieces = replies
        response = Response(b"".join([piece.get("body", b"") for piece in pieces]), head["status"])
        response.raw_headers = list(head["headers"])
        if opens_session:
            # The session id only tells one client's request ids from another's.
            response.raw_headers.append((SESSION, os.urandom(16).hex().encode()))
        return response


def _object(value: Any) -> Members:
    return value if isinstance(value, dict) else {}


def _load(max_body: int) -> "StreamableHTTPSessionManager":
    """Loads the SDK on the first request, since it takes half a second and tens of megabytes."""
    from mcp.server.streamable_http_manager import StreamableHTTPSessionManager

    from soma_server.transports.mcp.server import Context, Relay, build_server

    def relay_for(context: Context) -> Relay:
        assert context.request is not None
        exchange: _Exchange = context.request.scope[_EXCHANGE]
        return exchange.relay

    return StreamableHTTPSessionManager(
        build_server(relay_for), json_response=True, stateless=True, max_request_body_size=max_body
    )
