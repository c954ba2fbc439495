"""Calls over gRPC. Concurrent calls share messages on one batch stream."""

import asyncio
import concurrent.futures
import functools
import itertools
import os
import sys
import threading
import time
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import grpc
from google.rpc import error_details_pb2, status_pb2

from soma.limits import MAX_BATCH, MAX_BODY
from soma.mapping import to_json
from soma.refusal import SHUTDOWN, Code, Refusal
from soma.rpc import Rpc
from soma.v1 import hub_pb2
from soma_client.link import FIRST_PAUSE_S, LONGEST_PAUSE_S, Address, Deadline, is_loopback

KEEPALIVE_S = 20.0
DEADLINE_CHECK_S = 0.05
# Below this, a second message in flight costs more than the overlap gains.
LEAST_SPLIT = 16

_PASSING = (grpc.StatusCode.UNAVAILABLE, grpc.StatusCode.CANCELLED, grpc.StatusCode.INTERNAL)


def open_channel(address: Address) -> grpc.aio.Channel:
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
        return grpc.aio.secure_channel(address.authority, grpc.ssl_channel_credentials(), options)
    return grpc.aio.insecure_channel(address.authority, options)


def refusal_in(error: Any) -> Refusal | None:
    """The refusal that a failed gRPC call carries, if it does."""
    for key, value in error.trailing_metadata() or ():
        if key == "grpc-status-details-bin":
            for detail in status_pb2.Status.FromString(value).details:
                info = error_details_pb2.ErrorInfo()
                if detail.Unpack(info) and info.domain == "soma":
                    return Refusal.from_dict(dict(info.metadata))
    return None


@dataclass(slots=True)
class Pending:
    tag: int
    rpc: Rpc
    request: Any
    deadline: Deadline
    # An asyncio future, or a concurrent one for a caller on another thread.
    future: Any


class GrpcLink:
    """Belongs to the event loop of its first call. After a break it repeats what is unanswered."""

    def __init__(self, address: Address, timeout: float) -> None:
        self._address = address
        self._timeout = timeout
        self._tags = itertools.count(1)
        self._pending: dict[int, Pending] = {}
        self._unsent: deque[Pending] = deque()
        self._abandoned: list[int] = []
        self._work = asyncio.Event()
        self._runner: asyncio.Task[None] | None = None
        self._timer: asyncio.TimerHandle | None = None
        self._trouble = ""
        self._closed = False

    async def call(self, rpc: Rpc, request: Any) -> Any:
        call = self.prepare(rpc, request, asyncio.get_running_loop().create_future())
        self.enqueue(call)
        try:
            return await call.future
        except asyncio.CancelledError:
            self.abandon(call)
            raise

    async def call_many(self, rpc: Rpc, requests: Sequence[Any]) -> list[Any]:
        outcomes: list[Any] = []
        loop = asyncio.get_running_loop()
        # In slices, so that the deadline is for an answer and not for the whole of a long list.
        for start in range(0, len(requests), MAX_BATCH):
            chunk = requests[start : start + MAX_BATCH]
            calls = [self.prepare(rpc, request, loop.create_future()) for request in chunk]
            for call in calls:
                self.enqueue(call)
            try:
                outcomes += [await call.future for call in calls]
            except BaseException:
                for call in calls:
                    self.abandon(call)
                raise
        return outcomes

    async def close(self) -> None:
        self._closed = True
        self._fail_all(ConnectionError("the client is closed"))
        if self._timer:
            self._timer.cancel()
        if self._runner:
            self._runner.cancel()
            await asyncio.wait([self._runner])

    def prepare(self, rpc: Rpc, request: Any, future: Any) -> Pending:
        return Pending(
            next(self._tags), rpc, request, Deadline(rpc, request, self._timeout), future
        )

    def enqueue(self, call: Pending) -> None:
        if self._closed:
            call.future.set_exception(ConnectionError("the client is closed"))
            return
        self._pending[call.tag] = call
        self._unsent.append(call)
        self._work.set()
        if self._timer is None:
            loop = asyncio.get_running_loop()
            self._timer = loop.call_later(DEADLINE_CHECK_S, self._check_deadlines)
            self._runner = self._runner or loop.create_task(self._run())

    def abandon(self, call: Pending) -> None:
        if self._pending.pop(call.tag, None) and call.rpc.waits:
            self._abandoned.append(call.tag)
            self._work.set()
        if not call.future.cancel() and not call.future.cancelled():
            call.future.exception()  # marks any error as seen

    def _check_deadlines(self) -> None:
        now = time.monotonic()
        for call in [call for call in self._pending.values() if call.deadline.at <= now]:
            cause = self._trouble or f"it was silent for {self._timeout:g} s"
            _settle(call, self._address.unreachable(cause))
            self.abandon(call)
        later = asyncio.get_running_loop().call_later
        self._timer = later(DEADLINE_CHECK_S, self._check_deadlines) if self._pending else None

    def _fail_all(self, error: Exception) -> None:
        while self._pending:
            _settle(self._pending.popitem()[1], error)

    async def _run(self) -> None:
        async with open_channel(self._address) as channel:
            open_stream: Any = channel.stream_stream(
                "/soma.v1.HubService/Batch",
                hub_pb2.BatchRequest.SerializeToString,
                hub_pb2.BatchResponse.FromString,
            )
            pause = FIRST_PAUSE_S
            while True:
                await self._work.wait()
                await self._converse(open_stream())
                await asyncio.sleep(pause)
                pause = min(2 * pause, LONGEST_PAUSE_S) if self._trouble else FIRST_PAUSE_S
                self._repeat_unanswered()

    def _repeat_unanswered(self) -> None:
        self._unsent = deque(self._pending.values())
        self._abandoned.clear()
        for call in self._unsent:
            call.deadline.shorten_wait(call.rpc, call.request)
        if self._unsent:
            self._work.set()
        else:
            self._work.clear()

    async def _converse(self, stream: Any) -> None:
        """Uses one stream until it ends."""
        writer = asyncio.create_task(self._write(stream))
        try:
            while (response := await stream.read()) is not grpc.aio.EOF:
                self._trouble = ""
                self._deliver(response)
        except grpc.aio.AioRpcError as error:
            self._judge(error)
        finally:
            writer.cancel()
            stream.cancel()

    def _judge(self, error: grpc.aio.AioRpcError) -> None:
        """Fails the calls that a repeat would not help."""
        self._trouble = error.details() or error.code().name
        refusal = refusal_in(error)
        if refusal:
            if refusal.rule != SHUTDOWN:
                self._fail_all(refusal)
        elif error.code() is grpc.StatusCode.RESOURCE_EXHAUSTED and self._pending:
            # gRPC turned a message away unread. Only a lone, huge call makes one so large.
            call = max(self._pending.values(), key=lambda call: call.request.ByteSize())
            if call.request.ByteSize() > MAX_BODY:
                detail = f"the request has {call.request.ByteSize():,} bytes, over the hub's limit"
                _settle(self._pending.pop(call.tag), Refusal(Code.TOO_LARGE, "size", detail))
        elif error.code() not in _PASSING:
            self._fail_all(self._address.unreachable(self._trouble))

    def _deliver(self, response: hub_pb2.BatchResponse) -> None:
        for outcome in response.outcomes:
            if call := self._pending.pop(outcome.tag, None):
                if outcome.HasField("refusal"):
                    _settle(call, Refusal.from_dict(to_json(outcome.refusal)))
                elif not call.future.done():
                    call.future.set_result(getattr(outcome, call.rpc.name))

    async def _write(self, stream: Any) -> None:
        # The reader learns of a broken stream too, and it decides what to do.
        with suppress(grpc.aio.AioRpcError, asyncio.InvalidStateError, grpc.aio.InternalError):
            while True:
                await self._work.wait()
                self._work.clear()
                while self._unsent or self._abandoned:
                    await stream.write(self._next_message())

    def _next_message(self) -> hub_pb2.BatchRequest:
        message = hub_pb2.BatchRequest(abandon=self._abandoned)
        self._abandoned.clear()
        # Half of the calls at a time, so that the hub works on one half while we read the other.
        room = min(MAX_BATCH, max(LEAST_SPLIT, (len(self._pending) + 1) // 2))
        size = 0
        while self._unsent and room and size < MAX_BODY:
            call = self._unsent.popleft()
            if call.tag in self._pending:
                message.operations.add(tag=call.tag, **{call.rpc.name: call.request})
                size += call.request.ByteSize()
                room -= 1
        return message


def _settle(call: Pending, error: Exception) -> None:
    if not call.future.done():
        settle = call.future.set_result if isinstance(error, Refusal) else call.future.set_exception
        settle(error)


@functools.cache
def _shared_loop(process: int) -> asyncio.AbstractEventLoop:
    """One for each process: gRPC wakes every loop that uses it, for every event."""
    if sys.platform == "win32":
        loop = asyncio.new_event_loop()
    else:
        import uvloop

        loop = uvloop.new_event_loop()
    threading.Thread(target=loop.run_forever, name="soma-client", daemon=True).start()
    return loop


class BlockingGrpcLink:
    """For any number of threads, whose calls are coalesced as coroutines' are."""

    def __init__(self, address: Address, timeout: float) -> None:
        self._loop = _shared_loop(os.getpid())
        self._link = GrpcLink(address, timeout)

    async def call(self, rpc: Rpc, request: Any) -> Any:
        call = self._link.prepare(rpc, request, concurrent.futures.Future())
        self._loop.call_soon_threadsafe(self._link.enqueue, call)
        try:
            return call.future.result()
        except BaseException:
            self._loop.call_soon_threadsafe(self._link.abandon, call)
            raise

    async def call_many(self, rpc: Rpc, requests: Sequence[Any]) -> list[Any]:
        work = self._link.call_many(rpc, requests)
        future = asyncio.run_coroutine_threadsafe(work, self._loop)
        try:
            return future.result()
        finally:
            future.cancel()

    async def close(self) -> None:
        asyncio.run_coroutine_threadsafe(self._link.close(), self._loop).result()
