"""The batch stream on an abstract Unix socket, which spares clients on this machine gRPC's cost."""

import asyncio
import os
import sys
from collections import deque
from typing import Any

from soma.refusal import Refusal
from soma.wire import framing
from soma_server.service import Credential
from soma_server.transports.dispatcher import Dispatcher
from soma_server.transports.stream.batch_stream import BATCH_ALLOWANCE, BatchStream

_PREFIX_BYTES = len(framing.frame(b""))


class _Connection(asyncio.Protocol):
    def __init__(self, dispatcher: Dispatcher, connections: set["_Connection"]) -> None:
        self._dispatcher = dispatcher
        self._connections = connections
        self._frames = framing.Frames(dispatcher.settings.max_body + BATCH_ALLOWANCE)
        # Complete messages that the stream has had no room for yet.
        self._messages: deque[bytes] = deque()
        self._unaccepted_bytes = 0
        self._accepting = False
        self._holding = False
        self._writable = True
        self._reading = True

    def connection_made(self, transport: Any) -> None:
        self.transport: asyncio.Transport = transport
        self._connections.add(self)
        dispatcher = self._dispatcher
        outsider = dispatcher.users.judge_unix(transport.get_extra_info("socket"))
        credential = Credential(
            address="127.0.0.1", outsider=outsider, hub_url=dispatcher.http_url()
        )
        no_room = dispatcher.files.admit(self, len(self._connections))
        self._stream = BatchStream(dispatcher, credential, self._write, no_room)
        if no_room:
            dispatcher.files.linger(self._cut)

    def connection_lost(self, error: Exception | None) -> None:
        self._connections.discard(self)
        self._dispatcher.files.release(self)
        self._dispatcher.stalls.note(self._cut, 0)
        self._stream.close()

    def data_received(self, data: bytes) -> None:
        self._unaccepted_bytes += len(data)
        try:
            self._messages += self._frames.feed(data)
        except ValueError:
            self._cut()
        self._pace()

    def pause_writing(self) -> None:
        self._writable = False

    def resume_writing(self) -> None:
        self._writable = True
        self._write()

    def _cut(self) -> None:
        self.transport.abort()

    def _write(self) -> None:
        while self._writable and not self.transport.is_closing():
            message = self._stream.next_message()
            if message is None:
                break
            self.transport.write(framing.frame(message))
        self._pace()

    def _pace(self) -> None:
        if self._accepting or self.transport.is_closing():
            return
        stream, transport = self._stream, self.transport
        if self._messages:
            self._accept()
        if self._reading == stream.full and not transport.is_closing():
            self._reading = not self._reading
            (transport.resume_reading if self._reading else transport.pause_reading)()
        stalled = self._unaccepted_bytes if self._reading else 0
        if not self._writable:
            stalled += stream.unread_bytes + transport.get_write_buffer_size()
        if stalled or self._holding:
            self._holding = bool(stalled)
            self._dispatcher.stalls.note(self._cut, stalled)

    def _accept(self) -> None:
        self._accepting = True
        try:
            while self._messages and not self._stream.full:
                message = self._messages.popleft()
                self._unaccepted_bytes -= len(message) + _PREFIX_BYTES
                self._stream.accept(message)
        except Refusal:
            self._cut()
        finally:
            self._accepting = False


class LocalSocket:
    """Serves the socket. Its name is random, and callers learn it only from the gRPC port."""

    def __init__(self, dispatcher: Dispatcher) -> None:
        offered = sys.platform == "linux" and not dispatcher.settings.tls_cert
        self.name = f"soma-{os.urandom(16).hex()}" if offered else ""
        self._dispatcher = dispatcher
        self._connections: set[_Connection] = set()
        self._server: asyncio.AbstractServer | None = None

    async def start(self) -> None:
        if self.name:
            self._server = await self._dispatcher.loop.create_unix_server(
                lambda: _Connection(self._dispatcher, self._connections), f"\0{self.name}"
            )

    async def stop(self) -> None:
        """Hangs up once every call has been answered."""
        if self._server:
            self._server.close()
            await self._dispatcher.stopped.wait()
            for connection in list(self._connections):
                connection.transport.close()
