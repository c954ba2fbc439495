"""JSON-RPC over HTTP, by the SDK's dispatcher for both versions."""

from typing import Any

from a2a.server.context import ServerCallContext
from a2a.server.jsonrpc_models import JSONParseError
from a2a.server.request_handlers.response_helpers import build_error_response
from a2a.server.routes.common import ServerCallContextBuilder
from a2a.server.routes.jsonrpc_dispatcher import JsonRpcDispatcher
from a2a.utils import errors
from a2a.utils.constants import VERSION_HEADER
from starlette.requests import Request
from starlette.responses import Response

from soma.names import agent_name
from soma.refusal import Code, Refusal, quoted
from soma.wire import jsontext
from soma_server.service import Credential
from soma_server.transports.a2a.bridge import EXCHANGE, Bridge, Exchange
from soma_server.transports.a2a.cards import VERSIONS
from soma_server.transports.dispatcher import Dispatcher
from soma_server.transports.http.replies import json_reply, refusal_reply
from soma_server.transports.http.requests import while_connected

# The refusals that JSON-RPC can express by itself. Any other refusal also keeps its HTTP status.
_IN_BAND = (Code.INVALID, Code.DUPLICATE, Code.NOT_FOUND, Code.WRONG_STATE, Code.LEASE_LOST)


class _Parsed(Request):
    """A request whose body the hub has read, under its own limits."""

    document: Any
    context: ServerCallContext

    async def json(self) -> Any:
        return self.document


class _Contexts(ServerCallContextBuilder):
    def build(self, request: Request) -> ServerCallContext:
        assert isinstance(request, _Parsed)
        return request.context


_DISPATCHER = JsonRpcDispatcher(Bridge(), _Contexts(), enable_v0_3_compat=True)


async def answer(
    dispatcher: Dispatcher, request: Request, credential: Credential, body: bytes
) -> Response:
    parsed = _Parsed(request.scope, request.receive)
    try:
        parsed.document = jsontext.parse_document(body, "the request")
    except Refusal as refusal:
        return _error(None, JSONParseError(message=refusal.reason))
    version = request.headers.get(VERSION_HEADER) or request.query_params.get(VERSION_HEADER, "")
    # The SDK compares only major versions, and has no such error for a method of 0.3.
    if version and ".".join(version.split(".")[:2]) not in VERSIONS:
        detail = f"A2A {quoted(version)} is not supported; use {' or '.join(VERSIONS)}"
        return _error(parsed.document, errors.VersionNotSupportedError(detail))

    name = request.path_params.get("agent", "").removesuffix("/")
    exchange = Exchange(dispatcher, credential, request, name and agent_name("agent", name))
    state = {EXCHANGE: exchange, "headers": {VERSION_HEADER: version}}
    parsed.context = ServerCallContext(state=state)
    response = await while_connected(_DISPATCHER.handle_requests(parsed), request)
    if exchange.refusal and exchange.refusal.code not in _IN_BAND:
        plain = refusal_reply(exchange.refusal)
        del plain.headers["content-length"]
        response.status_code = plain.status_code
        response.headers.update(plain.headers)
    return response


def _error(document: Any, error: errors.A2AError | JSONParseError) -> Response:
    id = document.get("id") if isinstance(document, dict) else None
    return json_reply(build_error_response(id if type(id) in (str, int) else None, error))
