"""One caller's stream of batches, apart from what carries it."""

from collections import deque
from collections.abc import Callable
from typing import Any

from google.protobuf.message import DecodeError

from soma.limits import MAX_BATCH
from soma.refusal import SHUTDOWN, Code, Refusal, invalid
from soma.rpc import RPCS
from soma.v1 import hub_pb2
from soma_server.service import Call, Credential
from soma_server.transports.door import Door

# A stream is not read while this much of it is unanswered, or answered and not yet taken.
MOST_OPEN_CALLS = 10_000
MOST_OPEN_BYTES = 16 << 20
MESSAGE_BYTES = 1 << 20
# A batch of many requests may be this much larger than one request.
BATCH_ALLOWANCE = 4 << 20


def parse(kind: Any, data: bytes) -> Any:
    try:
        return kind.FromString(data)
    except DecodeError:
        raise invalid("type", f"the message is not a {kind.DESCRIPTOR.full_name}") from None


class BatchStream:
    """`stirred` is called, on the loop, when `next_message` has something."""

    def __init__(self, door: Door, credential: Credential, stirred: Callable[[], None]) -> None:
        self._door = door
        self._credential = credential
        self._stirred = stirred
        self._reply = door.on_loop(self._take)
        # Each open call by its tag, with its share of its message's bytes.
        self._open: dict[int, tuple[Call[Any], int]] = {}
        self._open_bytes = 0
        self._answered: deque[Call[Any]] = deque()

    @property
    def idle(self) -> bool:
        return not self._open

    @property
    def full(self) -> bool:
        return len(self._open) > MOST_OPEN_CALLS or self._open_bytes > MOST_OPEN_BYTES

    def accept(self, data: bytes) -> None:
        """Raises a refusal if the message breaks the stream's own rules."""
        message = parse(hub_pb2.BatchRequest, data)
        count = len(message.operations)
        if count > MAX_BATCH:
            detail = f"a batch has {count:,} operations; the most is {MAX_BATCH:,}"
            raise Refusal(Code.TOO_LARGE, "size", detail)
        for tag in message.abandon:
            if call := self._forget(tag):
                self._door.engine.abandon(call)
        credential = self._credential
        if message.token:
            credential = credential._replace(token=message.token)
        calls, unknown = [], []
        share = len(data) // max(count, 1)
        for operation in message.operations:
            tag, name = operation.tag, operation.WhichOneof("request")
            if tag in self._open:
                raise invalid("tag", f"two unanswered operations have the tag {tag}")
            if name:
                call = Call(RPCS[name], getattr(operation, name), self._reply, tag, credential)
                calls.append(call)
            else:
                call = Call(RPCS["health"], None, self._reply, tag)
                call.outcome = invalid("member", "the operation is none that this hub knows")
                unknown.append(call)
            self._open[tag] = (call, share)
        self._open_bytes += share * count
        self._door.submit(calls)
        if unknown:
            self._take(unknown)

    def next_message(self) -> bytes | None:
        if not self._answered:
            return None
        message = hub_pb2.BatchResponse()
        add = message.outcomes.add
        size = 0
        while self._answered and size < MESSAGE_BYTES:
            call = self._answered.popleft()
            if call.abandoned:
                continue
            self._forget(call.tag)
            outcome = call.outcome
            if not isinstance(outcome, Refusal):
                size += getattr(add(tag=call.tag), call.rpc.name).MergeFromString(
                    outcome.SerializeToString()
                )
            elif outcome.rule != SHUTDOWN:  # the stream's own end says that
                add(tag=call.tag, refusal=outcome.to_dict(flat=True))
                size += len(outcome.reason)
        return message.SerializeToString() or None

    def close(self) -> None:
        for call, _ in self._open.values():
            self._door.engine.abandon(call)

    def _forget(self, tag: int) -> Call[Any] | None:
        call, size = self._open.pop(tag, (None, 0))
        self._open_bytes -= size
        return call

    def _take(self, calls: list[Call[Any]]) -> None:
        self._answered += calls
        self._stirred()
