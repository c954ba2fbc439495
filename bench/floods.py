"""Callers that ask more of a hub than it can give, and heed no refusal. Each is bounded in time."""

import asyncio
import contextlib
import json
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any
from urllib.parse import urlsplit

import grpc

from bench.servers import RunningHub
from bench.workload import GOAL, TASK
from soma.limits import MAX_BATCH
from soma.v1 import hub_pb2, work_pb2
from soma.wire import framing
from soma.wire.mapping import from_json
from soma.wire.rpc import RPCS

LARGE = "large"
MAX_MESSAGES = 1000
ENVELOPE = {"goal": GOAL, "task": TASK, "to": "nobody", "sender": "noisy"}
Flood = Callable[[RunningHub], Awaitable[object]]


def messages(name: str, members: dict[str, Any], count: int = MAX_BATCH) -> Callable[[int], bytes]:
    """Makes the Nth message of a stream."""
    request = from_json(RPCS[name].request, members).SerializeToString()
    operation = hub_pb2.Operation()
    getattr(operation, name).MergeFromString(request)

    def nth(number: int) -> bytes:
        message = hub_pb2.BatchRequest(operations=[operation] * count)
        for tag, each in enumerate(message.operations, number * count + 1):
            each.tag = tag
        return message.SerializeToString()

    return nth


def _channel(hub: RunningHub) -> grpc.aio.Channel:
    return grpc.aio.insecure_channel(hub.grpc, [("grpc.use_local_subchannel_pool", 1)])


async def _drain(reader: asyncio.StreamReader) -> None:
    while await reader.read(1 << 20):
        pass


async def on_socket(nth: Callable[[int], bytes], hub: RunningHub, reads: bool = True) -> None:
    async with _channel(hub) as channel:
        call: Any = channel.stream_stream("/soma.v1.HubService/Batch")()
        name = (await call.initial_metadata())[framing.SOCKET_HEADER]
    reader, writer = await asyncio.open_unix_connection(f"\0{name}")
    reading = asyncio.create_task(_drain(reader) if reads else asyncio.Event().wait())
    for number in range(MAX_MESSAGES):
        writer.write(framing.frame(nth(number)))
        await writer.drain()
    await reading


async def on_grpc(nth: Callable[[int], bytes], hub: RunningHub) -> None:
    """It never reads."""
    async with _channel(hub) as channel:
        call: Any = channel.stream_stream("/soma.v1.HubService/Batch")()
        for number in range(MAX_MESSAGES):
            await call.write(nth(number))


async def unary_gets(hub: RunningHub) -> None:
    request = work_pb2.GetRequest(id=LARGE).SerializeToString()
    async with _channel(hub) as channel:
        streamed: Any = channel.unary_stream(RPCS["get"].grpc_path)  # so that it can go unread
        calls = [streamed(request) for _ in range(100)]
        await asyncio.gather(*(call.code() for call in calls))


async def on_http(request: bytes, hub: RunningHub, repeats: bool = False) -> None:
    url = urlsplit(hub.url)
    reader, writer = await asyncio.open_connection(url.hostname, url.port)
    for _ in range(10_000 if repeats else 0):
        writer.write(request)
        await reader.readuntil(b"}\n")
    writer.write(request)
    await asyncio.Event().wait()


def post(path: str, body: bytes, missing: int = 0) -> bytes:
    head = f"POST {path} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {len(body) + missing}"
    return f"{head}\r\n\r\n".encode() + body


_sends = messages("send", {"envelope": ENVELOPE})
_waits = messages("claim", {"agent": "noisy", "wait_s": 600})
_gets = messages("get", {"id": LARGE})
_pages = messages("list_inbox", {"agent": LARGE})
_get = f"GET /v1/envelopes/{LARGE} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode()
_send = post("/v1/messages", json.dumps(ENVELOPE).encode())

# Each with its number of connections.
FLOODS: dict[str, tuple[Flood, int]] = {
    "none": (partial(on_socket, _sends), 0),
    "sends, 1 stream": (partial(on_socket, _sends), 1),
    "sends, 50 streams": (partial(on_socket, _sends), 50),
    "sends, 50 streams, no token on a managed hub": (partial(on_socket, _sends), 50),
    "sends, 500 HTTP connections": (partial(on_http, _send, repeats=True), 500),
    "waiting claims, 50 streams": (partial(on_socket, _waits), 50),
    "gets of 1 MB, 1 stream": (partial(on_socket, _gets), 1),
    "claims of 1 MB, 1 unread stream": (
        partial(on_socket, messages("claim", {"agent": LARGE}), reads=False),
        1,
    ),
    "inbox pages of 1 MB, 1 stream": (partial(on_socket, _pages), 1),
    "gets of 1 MB, 50 unread streams": (partial(on_socket, _gets, reads=False), 50),
    "gets of 1 MB, 50 unread gRPC streams": (partial(on_grpc, _gets), 50),
    "gets of 1 MB, 1,000 unread gRPC calls": (unary_gets, 10),
    "gets of 1 MB, 200 unread HTTP connections": (partial(on_http, _get * 10), 200),
    "1,000 HTTP bodies of 1 MB, never finished": (
        partial(on_http, post("/v1/messages", b" " * 1_000_000, missing=1)),
        1000,
    ),
}


def flood(name: str, hub: RunningHub, seconds: float) -> None:
    """Runs in a process of its own."""
    one, connections = FLOODS[name]

    async def until_cut() -> None:
        cut = (ConnectionResetError, BrokenPipeError, grpc.RpcError, asyncio.InvalidStateError)
        with contextlib.suppress(*cut):
            await one(hub)

    async def run() -> None:
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await asyncio.gather(*(until_cut() for _ in range(connections)))

    asyncio.run(run())
