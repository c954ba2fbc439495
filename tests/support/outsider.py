"""A program that calls a hub as an unprivileged OS user, and prints what each transport answered.

Its arguments are the hub's URL, its gRPC address and a token, which may be empty.
"""

import http.client
import json
import os
import socket
import sys

import grpc

from soma.v1 import hub_pb2
from soma.wire import framing
from soma.wire.rpc import RPCS

UID = 54321
MCP = {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}
A2A = {"jsonrpc": "2.0", "id": 1, "method": "ListTasks", "params": {}}
ROUTES = {
    "/v1/stats": None,
    "/v1/messages": {"goal": "g", "task": "t"},
    "/v1/inbox?agent=worker": None,
    "/v1/artifacts": "bytes",
    "/v1/activity": None,
    "/metrics": None,
    "/hub/verify": None,
    "/mcp": MCP,
    "/a2a": A2A,
    "/.well-known/agent-card.json": None,
}


def over_http(url, token):
    headers = {"accept": "application/json", "content-type": "application/json"}
    headers |= {"a2a-version": "1.0", "authorization": f"Bearer {token}"}
    connection = http.client.HTTPConnection(url.removeprefix("http://"))
    for path, body in ROUTES.items():
        connection.request("POST" if body else "GET", path, body and json.dumps(body), headers)
        with connection.getresponse() as reply:
            reply.read()
            yield path, {200: "ok", 401: "refused"}.get(reply.status, reply.status)


def judged(reply):
    [outcome] = hub_pb2.BatchResponse.FromString(reply).outcomes
    return {"": "ok", "token": "refused"}[outcome.refusal.rule]


def over_grpc(address, token):
    metadata = [("authorization", f"Bearer {token}")]
    batch = hub_pb2.BatchRequest(token=token, operations=[{"tag": 1, "stats": {}}])
    requests = {
        RPCS["stats"].grpc_path: b"",
        "/soma.v1.MemoryService/PutArtifact": b"",
        "/grpc.health.v1.Health/Check": b"",
    }
    with grpc.insecure_channel(address, [("grpc.enable_http_proxy", 0)]) as channel:
        for path, request in requests.items():
            code = channel.unary_unary(path).future(request, metadata=metadata).code()
            yield path, {"OK": "ok", "UNAUTHENTICATED": "refused"}.get(code.name, code.name)
        call = channel.stream_stream("/soma.v1.HubService/Batch")(iter([batch.SerializeToString()]))
        yield "batch", judged(next(call))
        name = dict(call.initial_metadata()).get(framing.SOCKET_HEADER)
    if name:
        with socket.socket(socket.AF_UNIX) as local:
            local.connect(f"\0{name}")
            local.sendall(framing.frame(batch.SerializeToString()))
            [reply] = framing.Frames().feed(local.recv(1 << 16))
            yield "socket", judged(reply)


if __name__ == "__main__":
    url, address, token = sys.argv[1:]
    "loaded while it can be read".encode("idna")
    if os.geteuid() == 0:
        os.setuid(UID)
    json.dump(dict([*over_http(url, token), *over_grpc(address, token)]), sys.stdout)
