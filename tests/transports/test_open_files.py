"""A hub with a low limit of open files, and more waiting claims than fit in it."""

import json
import select
import socket
import sys
from contextlib import ExitStack

import grpc
import psutil
import pytest

import soma_client
from soma.v1 import hub_pb2, work_pb2
from soma.wire import framing
from soma.wire.rpc import RPCS
from tests.support import SOMA, HubProcess, eventually, job
from tests.support.helpers import PATIENCE_S
from tests.support.raw import connected

pytestmark = [
    pytest.mark.skipif(sys.platform != "linux", reason="they read Linux's limits"),
    pytest.mark.slow,
]
CLAIM = {"agent": "worker", "wait_s": 600}
BODY = json.dumps(CLAIM).encode()
POST = b"POST /v1/claim HTTP/1.1\r\ncontent-length: %d\r\n\r\n%b" % (len(BODY), BODY)
OWN_CONNECTION = [("grpc.use_local_subchannel_pool", 1), ("grpc.enable_http_proxy", 0)]


def limited(home, option):
    return HubProcess(home, command=["sh", "-c", f'ulimit {option} 256 && exec "$@"', "-", *SOMA])


def http_claims(hub, stack):
    connections = [stack.enter_context(connected(hub.url)) for _ in range(300)]
    for connection in connections:
        connection.sendall(POST)
    return connections


def answered(connections):
    return [each for each in connections if select.select([each], [], [], 0)[0]]


def test_the_hub_raises_its_limit(home):
    with limited(home, "-Sn") as hub, ExitStack() as stack:
        claims = http_claims(hub, stack)
        with soma_client.connect(hub.url) as client:
            client.send_many([job() for _ in claims])
        assert {claim.recv(12) for claim in claims} == {b"HTTP/1.1 200"}


def test_past_it_every_transport_refuses_and_the_store_still_works(home):
    with limited(home, "-n") as hub, ExitStack() as stack:
        early = stack.enter_context(soma_client.connect(hub.grpc))
        early.stats()
        opened = stack.enter_context(grpc.insecure_channel(hub.grpc, OWN_CONNECTION))
        headers = opened.stream_stream("/soma.v1.HubService/Batch")(iter([])).initial_metadata()

        claims = http_claims(hub, stack)
        eventually(lambda: len(answered(claims)) >= 200)
        for claim in answered(claims):
            assert claim.recv(12) == b"HTTP/1.1 503"
        assert "256 open files allow, so it refuses new ones" in hub.log

        with socket.socket(socket.AF_UNIX) as local:
            local.connect(f"\0{dict(headers)[framing.SOCKET_HEADER]}")
            batch = hub_pb2.BatchRequest(operations=[{"tag": 1, "claim": CLAIM}])
            local.sendall(framing.frame(batch.SerializeToString()))
            [reply] = framing.Frames().feed(local.recv(4096))
            assert hub_pb2.BatchResponse.FromString(reply).outcomes[0].refusal.code == "unavailable"
        with soma_client.connect(hub.grpc) as late:  # it stays on gRPC
            late.stats()

        calls = grpc_claims(hub, stack)
        eventually(lambda: sum(call.done() for call in calls) >= 200)
        assert {call.code() for call in calls if call.done()} == {grpc.StatusCode.UNAVAILABLE}

        eventually(lambda: psutil.Process(hub.process.pid).num_fds() < 200)
        early.remember("the store opens a reader for this", "ann")
        assert early.recall("store reader", "ann").facts
        id = early.send(job()).id
        assert early.get(id).envelope.status == "claimed"


def grpc_claims(hub, stack):
    request = work_pb2.ClaimRequest(**CLAIM).SerializeToString()
    channels = [
        stack.enter_context(grpc.insecure_channel(hub.grpc, OWN_CONNECTION)) for _ in range(300)
    ]
    path = RPCS["claim"].grpc_path
    return [channel.unary_unary(path).future(request, 2 * PATIENCE_S) for channel in channels]


def test_grpc_alone_is_logged_too_and_room_comes_back(home):
    with limited(home, "-n") as hub:
        with ExitStack() as stack:
            calls = grpc_claims(hub, stack)
            eventually(lambda: "gRPC connections, which is its most" in hub.log)
            assert not all(call.done() for call in calls)
        with hub.connect() as client:
            assert client.send(job()).id
