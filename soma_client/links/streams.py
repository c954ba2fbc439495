"""One batch stream to a hub: over gRPC, or over the socket that a hub on this machine offers."""

import queue
import select
import socket
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

import grpc
from google.protobuf.message import DecodeError
from google.rpc import error_details_pb2, status_pb2

from soma.refusal import Refusal
from soma.wire import framing
from soma_client.links.base import LONGEST_PAUSE_S, Address
from soma_client.links.proxies import grpc_options

KEEPALIVE_S = 20.0
READ_BYTES = 1 << 18
# The errors that are raised on receiving a message that did not come from a hub.
UNREADABLE = (DecodeError, KeyError, ValueError)

# A callback that returns the next message to send, if there is one.
Take = Callable[[], bytes | None]
# A callback that receives each message that arrives.
Receive = Callable[[bytes], None]


class Flag:
    """An event for one waiting thread.

    `threading.Event` is not used, since a Ctrl-C during its `set` can leave it locked for good.
    """

    def __init__(self) -> None:
        self._raised: queue.SimpleQueue[None] = queue.SimpleQueue()

    def set(self) -> None:
        if self._raised.empty():
            self._raised.put(None)

    def wait(self) -> None:
        """Waits until it is set, and clears it."""
        self._raised.get()

    def clear(self) -> None:
        while not self._raised.empty():
            self._raised.get()


class _MessageSource:
    """One stream's source of messages. Once cut off, it takes none that the next stream needs."""

    def __init__(self, take: Take) -> None:
        self._take = take
        # The lock is reentrant, since the garbage collector may close a client on a thread that
        # holds it.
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
        *grpc_options(address.authority),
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
    """Returns the refusal that a failed gRPC call carries, or None."""
    for key, value in error.trailing_metadata() or ():
        if key == "grpc-status-details-bin":
            for detail in status_pb2.Status.FromString(value).details:
                info = error_details_pb2.ErrorInfo()
                if detail.Unpack(info) and info.domain == "soma":
                    return Refusal.from_dict(dict(info.metadata))
    return None


class GrpcStream:
    """A batch stream over gRPC. It sends nothing before its first `flush`."""

    def __init__(
        self, channel: grpc.Channel, take: Take, receive: Receive, headers: dict[str, str]
    ) -> None:
        self._source = _MessageSource(take)
        self._receive = receive
        self._work = Flag()
        open_stream: Any = channel.stream_stream("/soma.v1.HubService/Batch")
        self._call = open_stream(self._requests(), metadata=tuple(headers.items()))

    def headers(self) -> dict[str, str]:
        """Waits until the hub has opened the stream, or it has failed."""
        return dict(self._call.initial_metadata() or ())

    def flush(self) -> None:
        self._work.set()

    def run(self) -> None:
        for message in self._call:
            self._receive(message)

    def close(self) -> None:
        self._source.cut_off()
        self._work.set()
        self._call.cancel()

    def _requests(self) -> Iterator[bytes]:
        while self._source.open:
            self._work.wait()
            while message := self._source.take():
                yield message


class LocalStream:
    """A batch stream over a Unix socket, where a message costs a tenth of what it does in gRPC.

    `flush` never blocks on the hub. The thread in `run` reads the socket, unless a caller has
    borrowed it to save a switch of threads.
    """

    def __init__(self, connection: socket.socket, take: Take, receive: Receive) -> None:
        connection.setblocking(False)
        self._socket = connection
        self._source = _MessageSource(take)
        self._receive = receive
        self._frames = framing.Frames()
        self._read_buffer = memoryview(bytearray(READ_BYTES))
        self._reading = threading.RLock()
        self._borrower: object = None
        # This lock also guards what `_events` watches, and closing the socket.
        self._sending = self._source.lock
        self._unwritten = memoryview(b"")
        # Set while the socket's buffer is full. The thread in `run` then does the writing.
        self._blocked = False
        # With epoll, another thread can change what is watched without waking the thread that
        # waits.
        self._events = select.epoll()
        self._events.register(connection, select.EPOLLIN)
        self._ending: Exception | None = None

    @classmethod
    def offered(cls, headers: dict[str, str], take: Take, receive: Receive) -> "LocalStream | None":
        name = headers.get(framing.SOCKET_HEADER, "")
        if sys.platform != "linux" or not framing.SOCKET_NAME.fullmatch(name):
            return None
        connection = socket.socket(socket.AF_UNIX)
        if connection.connect_ex(f"\0{name}"):  # the hub is behind a tunnel, or in a container
            connection.close()
            return None
        return cls(connection, take, receive)

    def fileno(self) -> int:
        return self._socket.fileno()

    def flush(self) -> None:
        with self._sending:
            if not self._blocked and not self._write():
                self._blocked = True
                self._watch()

    def _write(self) -> bool:
        """Writes the waiting messages. Returns false if the socket has no room for the rest."""
        try:
            while True:
                if not self._unwritten:
                    message = self._source.take()
                    if message is None:
                        return True
                    self._unwritten = memoryview(framing.frame(message))
                self._unwritten = self._unwritten[self._socket.send(self._unwritten) :]
        except BlockingIOError:
            return False
        except OSError:
            return True  # The reader will see the broken socket too, after the last replies.
        except BaseException:  # after Ctrl-C, nobody knows how much was written
            self.close()
            raise

    def borrow(self, borrower: object) -> bool:
        """Lets `borrower` do the reading until it calls `give_back`. Returns false if it cannot."""
        with self._reading, self._sending:
            if self._borrower is not None or self._events.closed:
                return False
            self._borrower = borrower
            self._watch()
            return True

    def give_back(self, borrower: object) -> None:
        """Ends a `borrow`, and ignores anyone but the borrower. It is safe to repeat."""
        if self._borrower == borrower:
            with self._sending:
                self._watch(returning=True)
                self._borrower = None

    def read(self) -> bool:
        """Receives what has arrived, without waiting. Returns false once the stream has ended."""
        with self._reading:
            if self._ending:
                return False
            try:
                size = self._socket.recv_into(self._read_buffer)
                if not size:
                    raise ConnectionError("the hub closed the connection")
                for message in self._frames.feed(self._read_buffer[:size]):
                    self._receive(message)
            except BlockingIOError:
                pass
            except (OSError, *UNREADABLE) as error:
                self._end(error)
            except BaseException:
                # A Ctrl-C may have lost other callers' replies. Ending the stream makes every
                # pending call repeat.
                self._end(ConnectionError("a caller was interrupted"))
                raise
            return not self._ending

    def run(self) -> None:
        """Reads and writes until the stream ends, and then raises the error that ended it."""
        try:
            while not self._ending:
                for _, events in self._events.poll(maxevents=1):
                    broken = events & (select.EPOLLHUP | select.EPOLLERR)
                    with self._reading:
                        if broken or (events & select.EPOLLIN and self._borrower is None):
                            self.read()
                    if events & select.EPOLLOUT:
                        self._catch_up()
            raise self._ending
        finally:
            with self._reading, self._sending:
                self._events.close()
                self._watch()

    def _catch_up(self) -> None:
        with self._sending:
            self._blocked = not self._write()
            self._watch()

    def _watch(self, *, returning: bool = False) -> None:
        """Tells `run` what to wait for. After it has ended, the last reader closes the socket."""
        reading = select.EPOLLIN if returning or self._borrower is None else 0
        if not self._events.closed:
            self._events.modify(self._socket, reading | (select.EPOLLOUT if self._blocked else 0))
        elif reading:
            self._socket.close()

    def _end(self, error: Exception) -> None:
        self._ending = error
        self.close()

    def close(self) -> None:
        self._source.cut_off()
        with self._sending, suppress(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)
