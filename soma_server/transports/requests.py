"""What every HTTP route needs of a request."""

import asyncio
from collections.abc import Coroutine, Mapping
from typing import Any, TypeVar

from starlette.requests import ClientDisconnect, Request

from soma import jsontext
from soma.refusal import too_large
from soma.rpc import Rpc
from soma_server.service import Credential
from soma_server.transports.door import Door

T = TypeVar("T")


def credential_of(door: Door, request: Request, rpc: Rpc | None) -> Credential:
    """Who is calling. Refuses one who may not even enter."""
    credential = door.credential(
        request.headers.get("authorization", ""),
        request.client.host if request.client else "",
        ",".join(request.headers.getlist("x-forwarded-for")),
    )
    door.check_entry(rpc, credential)
    return credential


async def read_body(request: Request, limit: int) -> bytes:
    if int(request.headers.get("content-length", 0)) > limit:
        raise too_large("the body", limit)
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > limit:
            raise too_large("the body", limit)
    return bytes(body)


async def _hangup(request: Request) -> None:
    """Returns when the client has gone. The body must have been read."""
    while (await request.receive())["type"] != "http.disconnect":
        pass


async def while_connected(
    work: Coroutine[Any, Any, T], request: Request, *other_ends: Coroutine[Any, Any, Any]
) -> T:
    """Awaits `work`, and gives it up if the client goes or another end comes first.

    The body must have been read.
    """
    answer = asyncio.create_task(work)
    tasks = [answer, *map(asyncio.create_task, (_hangup(request), *other_ends))]
    try:
        await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        if not answer.done():
            raise ClientDisconnect
        return answer.result()
    finally:
        for task in tasks:
            task.cancel()


def add_headers(rpc: Rpc, message: Any, headers: Mapping[str, str]) -> None:
    """Sets the members of a request that travel as headers."""
    for name, header in rpc.http_headers.items():
        if header in headers:
            value = headers[header].encode("latin-1").decode(errors="replace")
            setattr(message, name, jsontext.dumps(value) if name == "payment" else value)
