"""The batch stream on an abstract Unix socket, which spares clients on this machine gRPC's cost."""

import asyncio
import os
import sys
from typing import Any

from soma import framing
from soma.refusal import Refusal
from soma_server.service import Credential
from soma_server.transports.batch_stream import BATCH_ALLOWANCE, BatchStream
from soma_server.transports.door import Door


class _Connection(asyncio.Protocol):
    def __init__(self, door: Door, connections: set["_Connection"]) -> None:
        self._connections = connections
        self._frames = framing.Frames(door.settings.max_body + BATCH_ALLOWANCE)
        self._stream = BatchStream(door, Credential(address="127.0.0.1"), self._write)
        self._writable = True
        self._reading = True

    def connection_made(self, transport: Any) -> None:
        self.transport: asyncio.Transport = transport
        self._connections.add(self)

    def connection_lost(self, error: Exception | None) -> None:
        self._connections.discard(self)
        self._stream.close()

    def data_received(self, data: bytes) -> None:
        try:
            for message in self._frames.feed(data):
                self._stream.accept(message)
        except (Refusal, ValueError):
            self.transport.abort()
        self._pace()

    def pause_writing(self) -> None:
        self._writable = False

    def resume_writing(self) -> None:
        self._writable = True
        self._write()

    def _write(self) -> None:
        while self._writable and not self.transport.is_closing():
            message = self._stream.next_message()
            if message is None:
                break
            self.transport.write(framing.frame(message))
        self._pace()

    def _pace(self) -> None:
        if self._reading == self._stream.full and not self.transport.is_closing():
            self._reading = not self._reading
            (self.transport.resume_reading if self._reading else self.transport.pause_reading)()


class LocalSocket:
    """Its name is random, and a caller learns it only from the hub's gRPC port."""

    def __init__(self, door: Door) -> None:
        offered = sys.platform == "linux" and not door.settings.tls_cert
        self.name = f"soma-{os.urandom(16).hex()}" if offered else ""
        self._door = door
        self._connections: set[_Connection] = set()
        self._server: asyncio.AbstractServer | None = None

    async def start(self) -> None:
        if self.name:
            self._server = await self._door.loop.create_unix_server(
                lambda: _Connection(self._door, self._connections), f"\0{self.name}"
            )

    async def stop(self) -> None:
        """Hangs up once every call has been answered."""
        if self._server:
            self._server.close()
            await self._door.stopped.wait()
            for connection in list(self._connections):
                connection.transport.close()
