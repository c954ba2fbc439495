"""What every HTTP route needs of a request."""

from starlette.requests import Request

from soma.refusal import too_large
from soma.rpc import Rpc
from soma_server.service import Credential
from soma_server.transports.door import Door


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


async def hangup(request: Request) -> None:
    """Returns when the client has gone. The body must have been read."""
    while (await request.receive())["type"] != "http.disconnect":
        pass
