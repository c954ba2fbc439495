"""One caller's bidirectional stream of batches."""

import asyncio
from collections import deque
from typing import Any

import grpc
from google.protobuf.message import DecodeError

from soma.limits import MAX_BATCH
from soma.refusal import SHUTDOWN, Code, Refusal, invalid
from soma.rpc import RPCS
from soma.v1 import hub_pb2
from soma_server.service import Call
from soma_server.service.engine import stopping
from soma_server.transports.door import Door

# A stream is not read while this much of it is unanswered, or answered and not yet taken.
MOST_OPEN_CALLS = 10_000
MOST_OPEN_BYTES = 16 << 20
MESSAGE_BYTES = 1 << 20


def parse(kind: Any, data: bytes) -> Any:
    try:
        return kind.FromString(data)
    except DecodeError:
        raise invalid("type", f"the message is not a {kind.DESCRIPTOR.full_name}") from None


class BatchStream:
    def __init__(self, door: Door, context: Any) -> None:
        self._door = door
        self._context = context
        # Each open call by its tag, with its share of its message's bytes.
        self._open: dict[int, tuple[Call[Any], int]] = {}
        self._open_bytes = 0
        self._answered: deque[Call[Any]] = deque()
        self._stirred = asyncio.Event()
        self._room = asyncio.Event()

    async def run(self) -> None:
        """Serves until the caller has ended and been answered, or raises why it cannot."""
        reader = asyncio.create_task(self._read())
        stopped = asyncio.create_task(self._door.stopped.wait())
        for task in (reader, stopped):
            task.add_done_callback(lambda _: self._stirred.set())
        try:
            while self._open or not reader.done():
                await self._stirred.wait()
                self._stirred.clear()
                while self._answered:
                    await self._context.write(self._next_message())
                if stopped.done():
                    raise stopping()
            reader.result()
        finally:
            reader.cancel()
            stopped.cancel()
            for call, _ in self._open.values():
                self._door.engine.abandon(call)

    async def _read(self) -> None:
        while (data := await self._context.read()) is not grpc.aio.EOF:
            self._accept(parse(hub_pb2.BatchRequest, data), len(data))
            while len(self._open) > MOST_OPEN_CALLS or self._open_bytes > MOST_OPEN_BYTES:
                self._room.clear()
                await self._room.wait()

    def _accept(self, message: hub_pb2.BatchRequest, size: int) -> None:
        count = len(message.operations)
        if count > MAX_BATCH:
            detail = f"a batch has {count:,} operations; the most is {MAX_BATCH:,}"
            raise Refusal(Code.TOO_LARGE, "size", detail)
        for tag in message.abandon:
            if call := self._forget(tag):
                self._door.engine.abandon(call)
        calls, reply = [], self._reply
        try:
            for operation in message.operations:
                tag, name = operation.tag, operation.WhichOneof("request")
                if tag in self._open:
                    raise invalid("tag", f"two unanswered operations have the tag {tag}")
                if name:
                    call = Call(RPCS[name], getattr(operation, name), reply, tag)
                    calls.append(call)
                else:
                    call = Call(RPCS["health"], None, reply, tag)
                    call.outcome = invalid("member", "the operation is none that this hub knows")
                    self._take([call])
                self._open[tag] = (call, size // count)
                self._open_bytes += size // count
        finally:
            self._door.engine.submit(calls)

    def _forget(self, tag: int) -> Call[Any] | None:
        call, size = self._open.pop(tag, (None, 0))
        self._open_bytes -= size
        return call

    def _reply(self, calls: list[Call[Any]]) -> None:
        self._door.loop.call_soon_threadsafe(self._take, calls)

    def _take(self, calls: list[Call[Any]]) -> None:
        self._answered += calls
        self._stirred.set()

    def _next_message(self) -> bytes:
        message = hub_pb2.BatchResponse()
        size = 0
        while self._answered and size < MESSAGE_BYTES:
            call = self._answered.popleft()
            if call.abandoned:
                continue
            self._forget(call.tag)
            outcome = call.outcome
            if not isinstance(outcome, Refusal):
                message.outcomes.add(tag=call.tag, **{call.rpc.name: outcome})
                size += outcome.ByteSize()
            elif outcome.rule != SHUTDOWN:  # the stream's own end says that
                message.outcomes.add(tag=call.tag, refusal=outcome.to_dict())
                size += len(outcome.reason)
        self._room.set()
        return message.SerializeToString()
