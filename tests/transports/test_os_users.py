"""In the local profile, a caller with no token must be the hub's own OS user, or root."""

import json
import os
import socket
import struct
import subprocess
import sys
import threading
from contextlib import closing, contextmanager

import pytest

import soma_client
from soma import Hub, signing
from soma.v1 import work_pb2
from soma.wire.rpc import RPCS
from soma_server.federation.connection import PeerConnection
from soma_server.settings import Settings
from soma_server.store.peers import Pin
from tests.support import HubProcess, ServedHub, eventually, job, outsider, refused, soma
from tests.support.helpers import PATIENCE_S
from tests.support.raw import grpc_call, port_of

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="they have only been run on Linux")
IS_ROOT = os.name == "posix" and os.geteuid() == 0
as_root = pytest.mark.skipif(not IS_ROOT, reason="only root can be two users")
OWN_USERS = "soma_server.transports.local_users._own_users"
BODY = json.dumps({"goal": "g", "task": "t", "id": "forged"}).encode()
POST = b"POST /v1/messages HTTP/1.1\r\ncontent-length: %d\r\n\r\n%b" % (len(BODY), BODY)


@pytest.fixture
def foreign(monkeypatch):
    """Without root no other user can call, so the hub is made to belong to another."""
    if not IS_ROOT:
        monkeypatch.setattr(OWN_USERS, lambda: {outsider.UID})


@pytest.fixture(params=["kernel", "processes"])
def lookup(request, monkeypatch):
    """The search of processes is what other systems use."""
    if request.param == "processes":
        monkeypatch.setattr("soma_server.transports.socket_owners.by_kernel", lambda *ends: None)


def answers(hub, token=""):
    command = [sys.executable, outsider.__file__, hub.url, hub.grpc, token]
    return json.loads(subprocess.check_output(command, timeout=PATIENCE_S))


def all_are(verdict, answers):
    assert len(answers) == 15
    assert answers == dict.fromkeys(answers, verdict)


def test_every_transport_refuses_another_user_unless_it_has_a_token(
    foreign, lookup, served, embedded
):
    all_are("refused", answers(served))
    assert embedded.list() == []
    all_are("ok", answers(served, soma_client.home.Home(served.home).operator_token()))


@pytest.mark.parametrize("allowed", [str(outsider.UID) if IS_ROOT else str(os.geteuid()), "*"])
def test_a_setting_admits_it(foreign, home, allowed):
    with ServedHub(home, settings=Settings.from_env({"SOMA_ALLOWED_USERS": allowed})) as served:
        all_are("ok", answers(served))


def test_a_user_that_does_not_exist_is_refused_at_start(home):
    ran = soma(home, "serve", "--port=0", "--grpc-port=0", env={"SOMA_ALLOWED_USERS": "root nemo9"})
    assert ran.returncode and "nemo9" in ran.stderr and "no such user" in ran.stderr


@pytest.mark.parametrize("host", ["127.0.0.1", "::1"])
def test_plain_curl_works_for_the_hubs_own_user_alone(home, host):
    def post(**user):
        command = ["curl", "-q", "-sg", "--noproxy", "*", "-d", BODY, f"{hub.url}/v1/messages"]
        return json.loads(subprocess.check_output(command, **user))

    if host == "::1":
        try:
            socket.create_server((host, 0), family=socket.AF_INET6).close()
        except OSError:
            pytest.skip("this machine has no IPv6")
    with HubProcess(home, arguments=[f"--host={host}"]) as hub:
        if IS_ROOT:
            assert f"the OS user {outsider.UID} is not" in post(user=outsider.UID)["reason"]
            all_are("refused", answers(hub))
        assert post()["ok"]
        for address in (hub.grpc, f"grpc://{hub.grpc}"):
            with soma_client.connect(address) as client:
                assert client.get("forged").envelope.goal == "g"


def test_the_hubs_own_user_is_found_in_either_way(lookup, served):
    for address in (served.url, served.grpc, f"grpc://{served.grpc}"):
        with soma_client.connect(address) as client:
            assert client.send(job()).id


@pytest.mark.transports("http", "grpc", "socket")
def test_a_key_proof_needs_no_token(monkeypatch, request, home, transport):
    monkeypatch.setattr(OWN_USERS, set)
    connect, key = request.getfixturevalue("connect"), signing.Key()
    with Hub(home, agent="ann", key=key) as own:
        own.register()
    with refused(401, "token", "SOMA_ALLOWED_USERS"):
        connect().stats()
    assert connect(agent="ann", key=key).send(job(sender="ann")).id


def test_nor_does_a_pinned_peer(monkeypatch, request, embedded, home):
    monkeypatch.setattr(OWN_USERS, set)
    served, key = request.getfixturevalue("served"), signing.Key()
    embedded.add_peer("other", served.grpc, key.public_key)
    pinned = {"address": served.grpc, "public_key": served.engine.node.key.public_key}
    with closing(PeerConnection(key, Pin(**dict.fromkeys(Pin._fields, "") | pinned))) as line:
        assert line.greet().ticket


@contextmanager
def paused(served):
    """The hub's event loop stands still, as it may under load."""
    standing, resumed = threading.Event(), threading.Event()
    served._dispatcher.loop.call_soon_threadsafe(lambda: (standing.set(), resumed.wait(PATIENCE_S)))
    standing.wait(PATIENCE_S)
    try:
        yield
    finally:
        resumed.set()


def foreign_socket(address):
    """A socket belongs to the user that made it."""
    connection = socket.socket()
    if IS_ROOT:
        os.fchown(connection.fileno(), outsider.UID, -1)
    connection.settimeout(PATIENCE_S)
    connection.bind(("127.0.0.1", 0))  # `connect` alone may choose a port that others share
    connection.connect(("127.0.0.1", port_of(address)))
    return connection


def test_a_caller_that_has_closed_its_socket_is_not_taken_for_root(foreign, served, embedded):
    with paused(served), foreign_socket(served.url) as connection:
        connection.sendall(POST)
        ends = connection.getsockname(), connection.getpeername()
    served.http.get("/livez")
    eventually(lambda: len(served._http_server.server_state.connections) == 1)
    assert embedded.list() == []
    assert "cannot tell" in served._dispatcher.users.judge_endpoints(*ends)


@as_root
@pytest.mark.parametrize("route", ["url", "grpc"])
def test_a_call_does_not_pass_for_the_next_user_of_its_port(served, embedded, route):
    address = getattr(served, route)
    send = work_pb2.SendRequest(envelope=json.loads(BODY)).SerializeToString()
    request = POST if route == "url" else grpc_call(RPCS["send"].grpc_path, send, last=True)
    with socket.socket() as successor, soma_client.connect(address) as own:
        with paused(served):
            with foreign_socket(address) as first:
                port = first.getsockname()
                first.sendall(request)
                if route == "grpc":  # its own threads acknowledge the settings
                    received = b""
                    while b"\0\0\0\4\1" not in received:
                        received += first.recv(4096)
                first.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
            successor.bind(port)
            successor.connect(("127.0.0.1", port_of(address)))
            if route == "grpc":
                successor.recv(4096)
        own.send(job(id="own"))
    assert [envelope.id for envelope in embedded.list()] == ["own"]
