"""gRPC calls whose message does not come."""

import queue
import socket
from contextlib import ExitStack

import grpc
import pytest

import soma_client
from soma.v1 import hub_pb2, memory_pb2
from soma_server.settings import Profile, Settings
from soma_server.transports import load
from soma_server.transports.grpc import requests
from tests.support import eventually, job
from tests.support.callers import MANAGED, OPERATOR_TOKEN
from tests.support.helpers import PATIENCE_S

BATCH = "/soma.v1.HubService/Batch"
PATHS = [
    BATCH,
    "/soma.v1.HubService/Send",
    "/soma.v1.HubService/Inbox",
    "/soma.v1.MemoryService/PutArtifact",
    "/soma.v1.MemoryService/GetArtifact",
    "/grpc.health.v1.Health/Check",
    "/grpc.health.v1.Health/Watch",
    "/grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo",
]


@pytest.fixture(autouse=True)
def _impatient(monkeypatch):
    monkeypatch.setattr(requests, "PROMPT_S", 0.005)


@pytest.fixture
def start(served):
    """Starts a call, and returns it with the queue of what it is to send."""
    with grpc.insecure_channel(served.grpc) as channel, ExitStack() as endings:

        def start(path, token=""):
            outgoing = queue.Queue()
            endings.callback(outgoing.put, None)
            method = channel.stream_stream(path)
            metadata = [("authorization", f"Bearer {token}")] if token else []
            return method(iter(outgoing.get, None), PATIENCE_S, metadata), outgoing

        yield start


def waiting(served):
    return len(served._grpc_server.requests.stalls._held)


def test_every_kind_of_call_is_ended_in_time(served, start, monkeypatch):
    monkeypatch.setattr(load, "STALLED_S", 0.05)
    calls = [start(path)[0] for path in PATHS]
    assert [call.code() for call in calls] == [grpc.StatusCode.UNAVAILABLE] * len(PATHS)
    assert waiting(served) == 0


def test_of_too_many_the_oldest_is_ended_and_a_late_one_is_answered(served, start, monkeypatch):
    monkeypatch.setattr(load, "STALLED_BYTES", 12 << 20)
    calls = []
    for count in (1, 2, 2):
        calls.append(start("/soma.v1.HubService/Stats"))
        eventually(lambda count=count: waiting(served) == count)
    assert calls[0][0].code() == grpc.StatusCode.UNAVAILABLE
    calls[1][1].put(b"")
    assert next(calls[1][0])


@pytest.mark.parametrize(("settings", "token"), [(Settings(), ""), (MANAGED, OPERATOR_TOKEN)])
def test_slow_uploads_of_a_known_caller_do_not_crowd_each_other_out(served, start, token):
    with soma_client.connect(served.grpc, token=token) as hub:
        hub.stats()
    uploads, stalls = [], served._grpc_server.requests.stalls
    for count in range(1, 31):
        uploads.append(start("/soma.v1.MemoryService/PutArtifact", token))
        uploads[-1][1].put(memory_pb2.PutArtifactRequest(data=b"piece").SerializeToString())
        eventually(lambda count=count: stalls.total == count)
    for call, outgoing in uploads:
        outgoing.put(None)
        assert memory_pb2.PutArtifactResponse.FromString(next(call)).size == len(b"piece")


def test_half_of_a_message_ends_its_call(served, monkeypatch):
    def frame(kind, flags, stream, payload=b""):
        return len(payload).to_bytes(3) + bytes([kind, flags]) + stream.to_bytes(4) + payload

    monkeypatch.setattr(load, "STALLED_S", 0.05)
    headers = {":method": "POST", ":scheme": "http", ":path": BATCH, ":authority": "localhost"}
    headers |= {"content-type": "application/grpc", "te": "trailers"}
    block = "".join(f"\0{chr(len(k))}{k}{chr(len(v))}{v}" for k, v in headers.items()).encode()
    host, port = served.grpc.split(":")
    with socket.create_connection((host, port), PATIENCE_S) as connection:
        connection.sendall(b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n" + frame(4, 0, 0))
        connection.sendall(frame(1, 4, 1, block) + frame(0, 0, 1, b"\0\0\1\0\0half"))
        received = b""
        while b"too slow to arrive" not in received:
            received += (more := connection.recv(4096))
            assert more


@pytest.mark.parametrize(
    ("settings", "token", "kept"),
    [
        (Settings(), "", True),
        (MANAGED, OPERATOR_TOKEN, True),
        (MANAGED, "a guess", False),
        (Settings(Profile.PUBLIC), "", False),
    ],
)
def test_only_a_known_callers_stream_may_rest(served, start, monkeypatch, token, kept):
    message = hub_pb2.BatchRequest(token=token, operations=[{"tag": 1, "stats": {}}])
    call, outgoing = start(BATCH)
    outgoing.put(message.SerializeToString())
    next(call)
    # Each of these ends whichever has waited longer.
    monkeypatch.setattr(load, "STALLED_BYTES", 1)
    silent = start(BATCH)[0]
    for _ in range(20):
        eventually(lambda: waiting(served) == 1)
        earlier, silent = silent, start(BATCH)[0]
        earlier.code()
    if kept:
        outgoing.put(message.SerializeToString())
        assert next(call)
    else:
        assert call.code() == grpc.StatusCode.UNAVAILABLE


@pytest.mark.parametrize("settings", [Settings(Profile.PUBLIC)])
def test_a_client_goes_on_after_its_idle_stream_is_ended(served, monkeypatch):
    monkeypatch.setattr(load, "STALLED_S", 0.3)
    with soma_client.connect(f"grpc://{served.grpc}") as hub:
        id = hub.send(job()).id
        eventually(lambda: waiting(served) == 1)
        eventually(lambda: waiting(served) == 0)
        assert hub.get(id).envelope.status == "queued"
