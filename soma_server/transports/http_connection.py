"""Uvicorn's HTTP connection, with limits on what a slow or silent peer can make it hold."""

from http import HTTPStatus
from typing import Any

import uvicorn
from starlette.types import ASGIApp
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol, RequestResponseCycle

from soma.refusal import Refusal, too_large
from soma_server.transports import load
from soma_server.transports.door import Door
from soma_server.transports.replies import refusal_reply

MOST_HEAD_BYTES = 64 << 10
MOST_PIPELINED = 128


def server_config(app: ASGIApp, **options: Any) -> uvicorn.Config:
    """The hub does its own logging, and decides for itself which proxies to believe."""
    return uvicorn.Config(
        app,
        log_config=None,
        access_log=False,
        proxy_headers=False,
        ws="none",
        lifespan="off",
        **options,
    )


def connection_class(door: Door) -> type[HttpToolsProtocol]:
    return type("Connection", (_Connection,), {"door": door})


class _Connection(HttpToolsProtocol):
    door: Door
    # Whether a request is awaited: its head, or its body.
    _in_head = True
    _in_body = False
    _received = 0
    _holding = False
    _running: RequestResponseCycle | None = None

    def connection_made(self, transport: Any) -> None:
        super().connection_made(transport)
        if len(self.connections) > load.MOST_CONNECTIONS:
            self._refuse(load.overloaded(f"the hub has {load.MOST_CONNECTIONS:,} connections"))
        else:
            self._note()

    def connection_lost(self, exc: Exception | None) -> None:
        self.door.stalls.note(self._cut, 0)
        # Uvicorn tells only the last of several pipelined requests.
        self.pipeline.clear()
        if self._running and not self._running.response_complete:
            self._running.disconnected = True
            self._running.message_event.set()
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        super().data_received(data)
        if self._in_head and self._received > MOST_HEAD_BYTES:
            self._refuse(too_large("the head of the request", MOST_HEAD_BYTES))
        elif len(self.pipeline) > MOST_PIPELINED:
            self.transport.abort()
        elif self._in_head or self._in_body or self._holding:
            self._received += len(data)
            self._note()

    def on_message_begin(self) -> None:
        self._in_head, self._received = True, 0
        super().on_message_begin()

    def on_headers_complete(self) -> None:
        self._in_head, self._in_body = False, True
        super().on_headers_complete()
        if not self.pipeline:
            self._running = self.cycle

    def on_message_complete(self) -> None:
        self._in_body = False
        super().on_message_complete()

    def on_response_complete(self) -> None:
        if self.pipeline:
            self._running, _ = self.pipeline[-1]
        super().on_response_complete()

    def pause_writing(self) -> None:
        super().pause_writing()
        self._note()

    def resume_writing(self) -> None:
        super().resume_writing()
        self._note()

    def _note(self) -> None:
        size = self.transport.get_write_buffer_size() if self.flow.write_paused else 0
        if self._in_head or self._in_body:
            # A longer body is refused, or is an artifact, which is stored as it comes.
            size += load.LONE_CALL_BYTES + min(self._received, self.door.settings.max_body)
        self._holding = bool(size)
        self.door.stalls.note(self._cut, size)

    def _cut(self) -> None:
        self._refuse(load.overloaded("the request did not arrive in time"))

    def _refuse(self, refusal: Refusal) -> None:
        cycle = self._running
        answering = cycle and cycle.response_started and not cycle.response_complete
        if answering or self.transport.is_closing() or self.transport.get_write_buffer_size():
            self.transport.abort()
            return
        reply = refusal_reply(refusal)
        lines = [f"HTTP/1.1 {refusal.status} {HTTPStatus(refusal.status).phrase}".encode()]
        lines += [b": ".join(header) for header in reply.raw_headers]
        self.transport.write(b"\r\n".join([*lines, b"connection: close", b"", reply.body]))
        self.transport.close()
