"""Artifacts as streams, over gRPC and HTTP. Each holds a chunk or two at a time."""

import hashlib
import os
from collections.abc import AsyncGenerator, AsyncIterator, Awaitable, Callable
from contextlib import suppress
from typing import Any

from starlette.requests import Request
from starlette.responses import Response, StreamingResponse
from starlette.routing import Route

from soma.memory.artifacts import CHUNK_BYTES, damaged, ref_of
from soma.refusal import Refusal, invalid
from soma.v1 import memory_pb2 as pb
from soma.wire.mapping import from_json
from soma.wire.rpc import RPCS
from soma_server.service import Credential
from soma_server.service.memory.artifacts import check_size
from soma_server.transports.dispatcher import Dispatcher
from soma_server.transports.http.replies import json_reply, members_of
from soma_server.transports.http.requests import members_in_url
from soma_server.transports.stream.batch_stream import parse

_BYTES = "application/octet-stream"
# An artifact is whatever an agent wrote, so a browser must never run it as this hub's page.
_INERT = {
    "content-disposition": "attachment",
    "content-security-policy": "sandbox",
    "x-content-type-options": "nosniff",
    "cache-control": "no-store",
}


class Upload:
    def __init__(self, dispatcher: Dispatcher, credential: Credential, agent: str) -> None:
        self._dispatcher = dispatcher
        self._credential = credential
        self._named: dict[str, Any] = {"upload_id": os.urandom(16).hex(), "agent": agent}
        self._chunk_bytes = max(1, min(CHUNK_BYTES, dispatcher.settings.max_body // 2))
        self._offset = 0
        self._unwritten = bytearray()

    async def add(self, data: bytes) -> None:
        self._unwritten += data
        while len(self._unwritten) > self._chunk_bytes:
            await self._write()

    async def finish(self, ref: str) -> pb.PutArtifactResponse:
        written = await self._write(last=True, ref=ref)
        return pb.PutArtifactResponse(ref=written.ref, size=written.size)

    async def _write(self, **members: Any) -> Any:
        data = bytes(self._unwritten[: self._chunk_bytes])
        del self._unwritten[: self._chunk_bytes]
        request = pb.WriteChunkRequest(offset=self._offset, data=data, **self._named | members)
        written = await self._dispatcher.call(RPCS["write_chunk"], request, self._credential)
        self._credential = self._credential._replace(continuing=True)
        self._offset = written.size
        return written


async def download(
    dispatcher: Dispatcher, asked: pb.GetArtifactRequest, credential: Credential
) -> AsyncGenerator[pb.GetArtifactResponse, None]:
    """Yields an artifact in one or more pieces, the last only if the whole matches its hash."""
    digest, offset = hashlib.sha256(), 0
    while True:
        request = pb.ReadChunkRequest(ref=asked.ref, agent=asked.agent, offset=offset)
        chunk = await dispatcher.call(RPCS["read_chunk"], request, credential)
        credential, data = credential._replace(continuing=True), chunk.data
        digest.update(data)
        offset += len(data)
        if offset == chunk.size and ref_of(digest) != asked.ref:
            raise damaged(asked.ref)
        yield pb.GetArtifactResponse(data=data, size=chunk.size)
        if offset == chunk.size:
            return


def grpc_methods(
    dispatcher: Dispatcher,
    credential_of: Callable[[Any], Credential],
    messages_of: Callable[[Any, Credential], AsyncIterator[bytes]],
) -> tuple[Callable[..., Awaitable[Any]], ...]:
    async def put(requests: Any, context: Any) -> bytes:
        credential, upload, ref = credential_of(context), None, ""
        dispatcher.check_entry(None, credential)
        async for data in messages_of(context, credential):
            piece = parse(pb.PutArtifactRequest, data)
            upload, ref = upload or Upload(dispatcher, credential, piece.agent), piece.ref or ref
            await upload.add(piece.data)
        if upload is None:
            raise invalid("required", "the stream ended before its first message")
        # A stream that was cut off ends just as a complete one does. Writing to it fails, which
        # keeps a partial upload from being stored.
        await context.send_initial_metadata(())
        return (await upload.finish(ref)).SerializeToString()

    async def get(data: bytes, context: Any, credential: Credential) -> None:
        asked = parse(pb.GetArtifactRequest, data)
        async for piece in download(dispatcher, asked, credential):
            with dispatcher.stalls.holding(2 * len(piece.data)):
                await context.write(piece.SerializeToString())

    return put, get


def http_routes(
    dispatcher: Dispatcher, credential_of: Callable[[Dispatcher, Request, None], Credential]
) -> list[Route]:
    def named(request: Request) -> pb.GetArtifactRequest:
        return from_json(pb.GetArtifactRequest, members_in_url(request))

    async def put(request: Request) -> Response:
        credential, asked = credential_of(dispatcher, request, None), named(request)
        if request.headers.get("content-type", "").startswith("multipart/form-data"):
            raise invalid("type", "send the bytes themselves, not a form: curl --data-binary @FILE")
        if request.headers.get("content-encoding", "identity").lower() != "identity":
            raise invalid("type", "send the bytes themselves, with no Content-Encoding")
        check_size(dispatcher.settings, int(request.headers.get("content-length", 0)))
        upload = Upload(dispatcher, credential, asked.agent)
        async for data in request.stream():
            await upload.add(data)
        return json_reply(members_of(await upload.finish(asked.ref)))

    async def get(request: Request) -> Response:
        pieces = download(dispatcher, named(request), credential_of(dispatcher, request, None))
        # This is read before the headers are sent, so that a refusal gets its HTTP status.
        first = await anext(pieces)
        headers = _INERT | {"content-length": str(first.size)}
        if request.method == "HEAD" or len(first.data) == first.size:
            await pieces.aclose()
            return Response(first.data, headers=headers, media_type=_BYTES)
        return StreamingResponse(_bytes_of(first, pieces), headers=headers, media_type=_BYTES)

    return [
        Route("/v1/artifacts", put, methods=["POST", "PUT"]),
        Route("/v1/artifacts/{ref}", get, methods=["GET"]),
    ]


async def _bytes_of(
    first: pb.GetArtifactResponse, rest: AsyncIterator[pb.GetArtifactResponse]
) -> AsyncIterator[bytes]:
    """Yields the bytes. A refusal ends the reply short of its length, which clients notice."""
    yield first.data
    with suppress(Refusal):
        async for piece in rest:
            yield piece.data
