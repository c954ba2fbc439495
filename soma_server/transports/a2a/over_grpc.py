"""The gRPC binding, by the SDK's servicer."""

from typing import Any

from a2a.server.context import ServerCallContext
from a2a.server.request_handlers.grpc_handler import GrpcHandler, GrpcServerCallContextBuilder
from a2a.types import a2a_pb2
from a2a.utils import errors
from a2a.utils.constants import VERSION_HEADER
from google.protobuf.message_factory import GetMessageClass
from starlette.requests import Request

from soma.refusal import quoted
from soma_server.service import Credential
from soma_server.transports.a2a.bridge import Bridge
from soma_server.transports.a2a.cards import VERSIONS, major_minor
from soma_server.transports.a2a.exchange import Exchange
from soma_server.transports.dispatcher import Dispatcher
from soma_server.transports.stream.batch_stream import parse

_METHODS = a2a_pb2.DESCRIPTOR.services_by_name["A2AService"].methods_by_name


class _Context(GrpcServerCallContextBuilder):
    def __init__(self, exchange: Exchange) -> None:
        self._exchange = exchange

    def build(self, context: Any) -> ServerCallContext:
        return self._exchange.context()


async def answer(
    dispatcher: Dispatcher, name: str, data: bytes, context: Any, credential: Credential
) -> None:
    metadata = context.invocation_metadata() or ()
    headers = [(key.encode(), value.encode()) for key, value in metadata if isinstance(value, str)]
    carrier = Request({"type": "http", "headers": headers})
    # The service's name is that of version 1.0, so a call need not state it.
    version = carrier.headers.get(VERSION_HEADER) or VERSIONS[0]
    exchange = Exchange(dispatcher, credential, carrier, "", version, over_grpc=True)
    servicer = GrpcHandler(Bridge(), _Context(exchange))
    if major_minor(version) != VERSIONS[0]:
        detail = f"A2A {quoted(version)} is not served over gRPC; use {VERSIONS[0]}"
        await servicer.abort_context(errors.VersionNotSupportedError(detail), context)

    async def write(reply: Any) -> None:
        written = reply.SerializeToString(deterministic=True)
        with dispatcher.stalls.holding(2 * len(written)):
            await context.write(written)

    method = _METHODS[name]
    replies = getattr(servicer, name)(parse(GetMessageClass(method.input_type), data), context)
    if method.server_streaming:
        async for reply in replies:
            await write(reply)
    else:
        await write(await replies)
