"""Serves the console. Its files are not API requests, so a public node does not count them."""

from functools import partial
from pathlib import PurePosixPath

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

from soma.v1 import inspection_pb2
from soma.wire.mapping import to_json
from soma.wire.rpc import RPCS
from soma_server.settings import Profile
from soma_server.transports.dispatcher import Dispatcher
from soma_server.transports.http.requests import credential_of
from soma_server.web import pages

PATHS = (
    *("/spending", "/memory", "/schedules", "/limits", "/webhooks", "/providers"),
    *("/", "/sign-in", "/decisions", "/hub", "/hub/demo/recall"),
    *(f"/{kind}{id}" for kind in ("envelopes", "trees", "agents") for id in ("", "/{id:path}")),
)
_HEADERS = {"x-content-type-options": "nosniff", "referrer-policy": "same-origin"}


def console_routes(dispatcher: Dispatcher) -> list[Route]:
    return [
        *(Route(path, partial(_shell, dispatcher)) for path in PATHS),
        Route("/hub/verify", partial(_verifier, dispatcher)),
        Route("/console/{version}/{name:path}", _file),
    ]


def _reply(document: pages.Document) -> Response:
    policy = f"{document.policy}; frame-ancestors 'none'"
    headers = {**_HEADERS, "content-security-policy": policy, "cache-control": "no-store"}
    return HTMLResponse(document.html, headers=headers)


async def _shell(dispatcher: Dispatcher, request: Request) -> Response:
    """Serves the console's page. On a managed hub, that asks for a token until it has one."""
    return _reply(pages.shell(dispatcher.settings.profile))


async def _verifier(dispatcher: Dispatcher, request: Request) -> Response:
    if dispatcher.settings.profile is Profile.MANAGED and "authorization" not in request.headers:
        return await _shell(dispatcher, request)
    credential = credential_of(dispatcher, request, None)._replace(continuing=True)
    store = await dispatcher.call(
        RPCS["storefront"], inspection_pb2.StorefrontRequest(), credential
    )
    agents = [
        {name: agent[name] for name in ("name", "public_key", "old_keys")}
        for agent in (to_json(offer.agent) for offer in store.offers)
    ]
    keys = {"hub": store.public_key, "agents": agents}
    return _reply(pages.verifier(dispatcher.settings.profile, keys))


async def _file(request: Request) -> Response:
    name = request.path_params["name"]
    if request.path_params["version"] != pages.version() or name not in pages.files():
        raise HTTPException(404)
    headers = {**_HEADERS, "cache-control": "max-age=31536000, immutable"}
    media_type = pages.MEDIA_TYPES[PurePosixPath(name).suffix]
    return Response(pages.files()[name], headers=headers, media_type=media_type)
