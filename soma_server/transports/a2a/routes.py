"""The A2A routes of a hub. Cards need no SDK."""

import asyncio
from functools import partial
from types import ModuleType

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from soma.refusal import Code, Refusal, quoted
from soma.v1 import registry_pb2, work_pb2
from soma.wire.rpc import RPCS
from soma_server.settings import Profile
from soma_server.transports import a2a
from soma_server.transports.a2a.cards import CARD_PATH, PATH, agent_card, hub_card
from soma_server.transports.dispatcher import Dispatcher
from soma_server.transports.http.replies import json_reply
from soma_server.transports.http.requests import credential_of, origin_of, read_body


def a2a_routes(dispatcher: Dispatcher) -> list[Route]:
    bridge: ModuleType | None = None

    async def call(request: Request) -> Response:
        nonlocal bridge
        credential = credential_of(dispatcher, request, None)
        body = await read_body(request, dispatcher.settings.max_body)
        bridge = bridge or await asyncio.to_thread(a2a.load, "endpoint")
        response: Response = await bridge.answer(dispatcher, request, credential, body)
        return response

    # A name may hold a slash.
    agent = PATH + "/{agent:path}"
    return [
        *(Route(base + CARD_PATH, partial(_card, dispatcher)) for base in ("", PATH, agent)),
        *(Route(path, call, methods=["POST"]) for path in (PATH, agent)),
    ]


async def _card(dispatcher: Dispatcher, request: Request) -> Response:
    credential, name = credential_of(dispatcher, request, None), request.path_params.get("agent")
    origin = origin_of(request)
    managed = dispatcher.settings.profile is Profile.MANAGED
    if not name:
        await dispatcher.call(RPCS["health"], work_pb2.HealthRequest(), credential)  # checks access
        return json_reply(hub_card(origin, managed=managed))
    asked = registry_pb2.ListAgentsRequest(agent=name)
    for agent in (await dispatcher.call(RPCS["list_agents"], asked, credential)).agents:
        if not agent.revoked:
            return json_reply(agent_card(origin, agent, managed=managed))
    detail = f"{quoted(name)} has no card, since it is not registered; see `soma agents register`"
    raise Refusal(Code.NOT_FOUND, "agent", detail)
