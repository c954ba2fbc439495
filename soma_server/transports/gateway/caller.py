"""The agent's side of a model call: its request, and the reply that it is sent."""

import math
from collections.abc import Mapping

from starlette.requests import Request
from starlette.types import Receive, Scope, Send

from soma.refusal import Refusal
from soma_server.gateway.apis import MAX_BODY_BYTES, Api
from soma_server.transports.http.requests import CONNECTION, Connection, read_body


class Caller:
    def __init__(self, scope: Scope, receive: Receive, send: Send) -> None:
        self._scope, self._receive, self._send = scope, receive, send
        self.method: str = scope["method"]
        self.query: str = scope["query_string"].decode("latin-1")
        self.connection: Connection = scope["state"][CONNECTION]
        # Whether the head of a streamed reply has been sent.
        self.streaming = False
        self.headers: dict[str, str] = {}
        for raw_name, raw_value in scope["headers"]:
            name, value = raw_name.decode("latin-1"), raw_value.decode("latin-1")
            self.headers[name] = f"{self.headers[name]},{value}" if name in self.headers else value

    @property
    def body_size(self) -> int:
        """The most that `read_body` will hold."""
        if "transfer-encoding" in self.headers:
            return MAX_BODY_BYTES
        return min(int(self.headers.get("content-length", 0)), MAX_BODY_BYTES)

    async def read_body(self) -> bytes:
        return await read_body(Request(self._scope, self._receive), MAX_BODY_BYTES)

    async def reply(self, status: int, headers: Mapping[str, str], body: bytes) -> None:
        self.connection.join_writes()
        await self._send_head(status, {**headers, "content-length": str(len(body))})
        await self.end(body)

    async def start_stream(self, status: int, headers: Mapping[str, str]) -> None:
        self.streaming = True
        # The last header keeps nginx from holding the stream back.
        await self._send_head(status, {**headers, "x-accel-buffering": "no"})

    async def write(self, data: bytes) -> None:
        await self._send({"type": "http.response.body", "body": data, "more_body": True})

    async def end(self, data: bytes) -> None:
        await self._send({"type": "http.response.body", "body": data})

    async def break_off(self, data: bytes) -> None:
        """Closes the connection in mid-reply, so that a cut stream cannot pass for a whole one."""
        await self.write(data)
        self.connection.close()
        while (await self._receive())["type"] != "http.disconnect":
            pass

    async def refuse(self, refusal: Refusal, api: Api) -> None:
        body = api.error_body(refusal)
        if self.streaming:
            await self.break_off(b"event: error\ndata: %b\n\n" % body)
            return
        headers = {"content-type": "application/json"}
        if refusal.retry_after_s is None:
            headers["x-should-retry"] = "false"  # Both makers' SDKs obey it.
        else:
            headers["retry-after"] = str(math.ceil(refusal.retry_after_s))
        await self.reply(refusal.status, headers, body)

    async def _send_head(self, status: int, headers: Mapping[str, str]) -> None:
        raw = [(name.encode(), value.encode()) for name, value in headers.items()]
        raw.append((b"x-content-type-options", b"nosniff"))
        await self._send({"type": "http.response.start", "status": status, "headers": raw})
