"""A hub at the far end of HTTP or gRPC.

These are not Soma's clients, which repeat calls and fill in what a reply leaves out, and so
would hide faults.
"""

import http.client
import json
from contextlib import closing
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlencode

import grpc

from soma.refusal import STATUSES
from soma.wire.mapping import from_json
from soma.wire.rpc import RPCS, Rpc
from soma_client.links.base import Address
from soma_client.links.http_connections import Connector
from soma_client.links.streams import open_channel, refusal_in
from soma_server.conformance.matching import shown
from soma_server.conformance.subject import Caller, Failed, NotOffered, Reply
from soma_server.transports.http.replies import members_of

TIMEOUT_S = 20.0
_NO_ROUTE = (404, 405, 501)


def request_of(rpc: Rpc, members: Reply) -> Any:
    if rpc.http_body in ("", "*"):
        return from_json(rpc.request, members)
    body = {name: value for name, value in members.items() if name not in rpc.http_headers}
    beside = {name: members[name] for name in members.keys() - body.keys()}
    return from_json(rpc.request, {rpc.http_body: body, **beside})


def authorization(token: str) -> dict[str, str]:
    return {"authorization": f"Bearer {token}"} if token else {}


def _check_status(reply: Reply, status: int | str) -> Reply:
    code = reply.get("code")
    if code in STATUSES and status not in STATUSES[code]:
        raise Failed(f"a refusal with the code {shown(code)} came with the status {status}")
    return reply


class OverHttp(Caller):
    def __init__(self, address: Address, token: str) -> None:
        self._address = address
        self._headers = {"content-type": "application/json", **authorization(token)}
        self._connector = Connector(address, TIMEOUT_S)

    def call(self, operation: str, /, **members: Any) -> Reply:
        rpc = RPCS[operation]
        status, body = self._exchange(rpc, members)
        try:
            reply = json.loads(body)
        except ValueError:
            reply = None
        rule = reply.get("rule") if isinstance(reply, dict) else None
        # A plain hub names no rule. Of the operations that it has, 404 means an unknown id.
        unknown_id = isinstance(reply, dict) and operation in ("claim", "complete", "route")
        if status in _NO_ROUTE and (rule == "route" or not (rule or unknown_id)):
            raise NotOffered(f"{rpc.http_method} {rpc.http_path} gives {status}")
        if not isinstance(reply, dict) or status == 500:
            raise Failed(f"{operation} gave {status}: {shown(body.decode(errors='replace'))}")
        return _check_status(reply, status)

    def _exchange(self, rpc: Rpc, members: Reply) -> tuple[int, bytes]:
        named = {name: quote(members.pop(name), safe="") for name in rpc.path_members}
        extra = {h: members.pop(name) for name, h in rpc.http_headers.items() if name in members}
        path = self._address.path + rpc.http_path.format(**named)
        if members and not rpc.http_body:
            path += f"?{urlencode(members)}"
        body = json.dumps(members).encode() if rpc.http_body else None
        connection = self._connector.new()
        try:
            with closing(connection):
                connection.request(rpc.http_method, path, body, self._headers | extra)
                response = connection.getresponse()
                return response.status, response.read()
        except (OSError, http.client.HTTPException) as error:
            raise self._address.unreachable(repr(error)) from None

    def close(self) -> None:
        pass


class OverGrpc(Caller):
    def __init__(self, address: Address, token: str) -> None:
        self._address = address
        self._metadata = tuple(authorization(token).items())
        authorities = Path(address.ca).read_bytes() if address.secure and address.ca else None
        self._channel = open_channel(address, authorities)

    def call(self, operation: str, /, **members: Any) -> Reply:
        rpc = RPCS[operation]
        method = self._channel.unary_unary(
            rpc.grpc_path, rpc.request.SerializeToString, rpc.response.FromString
        )
        try:
            return members_of(method(request_of(rpc, members), TIMEOUT_S, self._metadata))
        except grpc.RpcError as error:
            if refusal := refusal_in(error):
                return _check_status(members_of(refusal), error.code().name)
            if error.code() is grpc.StatusCode.UNIMPLEMENTED:
                raise NotOffered(f"{rpc.grpc_path} is unimplemented") from None
            if error.code() in (grpc.StatusCode.UNAVAILABLE, grpc.StatusCode.DEADLINE_EXCEEDED):
                raise self._address.unreachable(error.details()) from None
            raise Failed(f"{operation} gave {error.code().name} with no ErrorInfo") from None

    def close(self) -> None:
        self._channel.close()
