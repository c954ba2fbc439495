"""One batch stream to a hub: over gRPC, or over the socket that a hub on this machine offers."""

import select
import socket
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

import grpc
from google.rpc import error_details_pb2, status_pb2

from soma import framing
from soma.refusal import Refusal
from soma_client.link import LONGEST_PAUSE_S, Address, is_loopback

KEEPALIVE_S = 20.0

# Gives the next message to send, if there is one.
Take = Callable[[], bytes | None]


class _Supply:
    """A stream's messages. Once it is cut off, late threads take none from the next stream."""

    def __init__(self, take: Take) -> None:
        self._take = take
        # Reentrant, since the collector may close a client on a thread that holds it.
        self.lock = threading.RLock()
        self.open = True

    def take(self) -> bytes | None:
        with self.lock:
            return self._take() if self.open else None

    def cut_off(self) -> None:
        with self.lock:
            self.open = False


def open_channel(address: Address, authorities: bytes | None = None) -> grpc.Channel:
    options = [
        ("grpc.enable_http_proxy", int(not is_loopback(address.host))),
        ("grpc.use_local_subchannel_pool", 1),
        ("grpc.initial_reconnect_backoff_ms", 100),
        ("grpc.max_reconnect_backoff_ms", int(LONGEST_PAUSE_S * 1000)),
        ("grpc.keepalive_time_ms", int(KEEPALIVE_S * 1000)),
        ("grpc.http2.max_pings_without_data", 0),
        ("grpc.max_receive_message_length", -1),
        ("grpc.enable_retries", 0),
    ]
    if address.secure:
        credentials = grpc.ssl_channel_credentials(authorities)
        return grpc.secure_channel(address.authority, credentials, options)
    return grpc.insecure_channel(address.authority, options)


def refusal_in(error: Any) -> Refusal | None:
    """The refusal that a failed gRPC call carries, if it does."""
    for key, value in error.trailing_metadata() or ():
        if key == "grpc-status-details-bin":
            for detail in status_pb2.Status.FromString(value).details:
                info = error_details_pb2.ErrorInfo()
                if detail.Unpack(info) and info.domain == "soma":
                    return Refusal.from_dict(dict(info.metadata))
    return None


class GrpcStream:
    """Sends nothing before its first `flush`."""

    def __init__(self, channel: grpc.Channel, take: Take) -> None:
        self._supply = _Supply(take)
        self._work = threading.Event()
        open_stream: Any = channel.stream_stream("/soma.v1.HubService/Batch")
        self._call = open_stream(self._requests())

    def headers(self) -> dict[str, str]:
        """Waits until the hub has opened the stream, or it has failed."""
        return dict(self._call.initial_metadata() or ())

    def flush(self) -> None:
        self._work.set()

    def messages(self) -> Iterator[bytes]:
        yield from self._call

    def close(self) -> None:
        self._supply.cut_off()
        self._work.set()
        self._call.cancel()

    def _requests(self) -> Iterator[bytes]:
        while self._supply.open:
            self._work.wait()
            self._work.clear()
            while message := self._supply.take():
                yield message


class LocalStream:
    """A message costs a tenth of what it does through gRPC. `flush` never blocks on the hub."""

    def __init__(self, connection: socket.socket, take: Take) -> None:
        connection.setblocking(False)
        self._socket = connection
        self._supply = _Supply(take)
        self._sending = self._supply.lock
        self._unwritten = memoryview(b"")
        # Tells the reading thread that there is something left for it to write.
        self._bell, self._rope = socket.socketpair()

    @classmethod
    def offered(cls, headers: dict[str, str], take: Take) -> "LocalStream | None":
        name = headers.get(framing.SOCKET_HEADER, "")
        if sys.platform != "linux" or not framing.SOCKET_NAME.fullmatch(name):
            return None
        connection = socket.socket(socket.AF_UNIX)
        if connection.connect_ex(f"\0{name}"):  # the hub is behind a tunnel, or in a container
            connection.close()
            return None
        return cls(connection, take)

    def flush(self) -> None:
        # The reading thread meets a broken socket too, and deals with it.
        with self._sending, suppress(OSError):
            if not self._unwritten and not self._write():
                self._rope.send(b"!")

    def _write(self) -> bool:
        """Returns whether all was written."""
        while True:
            if not self._unwritten:
                message = self._supply.take()
                if message is None:
                    return True
                self._unwritten = memoryview(framing.frame(message))
            try:
                self._unwritten = self._unwritten[self._socket.send(self._unwritten) :]
            except BlockingIOError:
                return False

    def messages(self) -> Iterator[bytes]:
        frames = framing.Frames()
        poll = select.poll()
        poll.register(self._bell, select.POLLIN)
        poll.register(self._socket, select.POLLIN)
        try:
            while True:
                for descriptor, event in poll.poll():
                    if descriptor == self._bell.fileno():
                        self._bell.recv(1)
                    elif event != select.POLLOUT:
                        data = self._socket.recv(1 << 16)
                        if not data:
                            raise ConnectionError("the hub closed the connection")
                        yield from frames.feed(data)
                        continue
                    with self._sending:
                        wanted = select.POLLIN | (0 if self._write() else select.POLLOUT)
                    poll.modify(self._socket, wanted)
        finally:
            with self._sending:
                for end in (self._socket, self._bell, self._rope):
                    end.close()

    def close(self) -> None:
        self._supply.cut_off()
        with self._sending, suppress(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)
