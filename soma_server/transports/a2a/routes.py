"""The A2A routes and gRPC methods of a hub. Cards need no SDK."""

import asyncio
import hashlib
from email.utils import formatdate
from functools import lru_cache, partial
from types import ModuleType
from typing import Any

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from soma.refusal import Code, Refusal, quoted
from soma.v1 import registry_pb2, work_pb2
from soma.wire.rpc import RPCS
from soma_server.service import Credential
from soma_server.settings import Profile
from soma_server.transports import a2a
from soma_server.transports.a2a import cards
from soma_server.transports.a2a.cards import CARD_PATH, PATH
from soma_server.transports.dispatcher import Dispatcher
from soma_server.transports.grpc.requests import Single
from soma_server.transports.http.replies import json_reply
from soma_server.transports.http.requests import credential_of, origin_of, read_body

GRPC_SERVICE = "lf.a2a.v1.A2AService"
GRPC_METHODS = (
    *("SendMessage", "SendStreamingMessage", "SubscribeToTask"),
    *("GetTask", "ListTasks", "CancelTask", "GetExtendedAgentCard"),
    *(f"{verb}TaskPushNotificationConfig" for verb in ("Create", "Get", "Delete")),
    "ListTaskPushNotificationConfigs",
)
CARD_MAX_AGE_S = 300


class _Binding:
    """A module that needs the SDK. It is loaded at the first call, off the event loop."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._module: ModuleType | None = None

    async def answer(self, *arguments: Any) -> Any:
        self._module = self._module or await asyncio.to_thread(a2a.load, self._name)
        return await self._module.answer(*arguments)


def a2a_routes(dispatcher: Dispatcher) -> list[Route]:
    binding = _Binding("endpoint")

    async def call(request: Request) -> Any:
        credential = credential_of(dispatcher, request, None)
        body = await read_body(request, dispatcher.settings.max_body)
        return await binding.answer(dispatcher, request, credential, body)

    # A name may hold a slash.
    agent = PATH + "/{agent:path}"
    return [
        *(Route(base + CARD_PATH, partial(_card, dispatcher)) for base in ("", PATH, agent)),
        Route(PATH, call, methods=["POST"]),
        Route(agent, call, methods=["POST", "GET", "DELETE"]),
    ]


def a2a_methods(dispatcher: Dispatcher) -> dict[str, Single]:
    """Returns the methods of `GRPC_SERVICE`. Each writes its own replies."""
    binding = _Binding("over_grpc")

    async def call(name: str, data: bytes, context: Any, credential: Credential) -> None:
        dispatcher.check_entry(None, credential)
        await binding.answer(dispatcher, name, data, context, credential)

    return {name: partial(call, name) for name in GRPC_METHODS}


def _offer(dispatcher: Dispatcher, request: Request) -> cards.Offer:
    settings, host = dispatcher.settings, request.url.hostname or ""
    # The gRPC port's address is unknown behind a proxy.
    proxied = "x-forwarded-proto" in request.headers or "x-forwarded-for" in request.headers
    grpc = f"{f'[{host}]' if ':' in host else host}:{dispatcher.grpc_port}"
    return cards.Offer(
        origin_of(request),
        grpc=grpc if dispatcher.grpc_port and not proxied else "",
        managed=settings.profile is Profile.MANAGED,
        pushes=bool(settings.push_origins),
        for_0_3=cards.major_minor(request.headers.get("a2a-version", "")) == "0.3",
    )


async def _card(dispatcher: Dispatcher, request: Request) -> Response:
    credential, name = credential_of(dispatcher, request, None), request.path_params.get("agent")
    offer = _offer(dispatcher, request)
    if not name:
        await dispatcher.call(RPCS["health"], work_pb2.HealthRequest(), credential)  # checks access
        return _cacheable(cards.hub_card(offer), request, offer.managed)
    asked = registry_pb2.ListAgentsRequest(agent=name)
    for agent in (await dispatcher.call(RPCS["list_agents"], asked, credential)).agents:
        if not agent.revoked:
            return _cacheable(cards.agent_card(offer, agent), request, offer.managed)
    detail = f"{quoted(name)} has no card, since it is not registered; see `soma agents register`"
    raise Refusal(Code.NOT_FOUND, "agent", detail)


@lru_cache(maxsize=1024)
def _first_served(tag: str) -> str:
    return formatdate(usegmt=True)


def _cacheable(card: cards.Card, request: Request, private: bool) -> Response:
    reply = json_reply(card)
    tag = f'"{hashlib.sha256(reply.body).hexdigest()[:32]}"'
    if tag in request.headers.get("if-none-match", ""):
        reply = Response(status_code=304)
    reply.headers.update(
        {
            "cache-control": f"{'private, ' if private else ''}max-age={CARD_MAX_AGE_S}",
            "etag": tag,
            "last-modified": _first_served(tag),
            "vary": "A2A-Version, X-Forwarded-Proto",
        }
    )
    return reply
