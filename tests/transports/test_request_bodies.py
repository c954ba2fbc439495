"""A request's body arrives whole, or the request does nothing."""

import gzip
import hashlib
import http.client
import json
import queue
import random
import subprocess

import grpc
import httpx
import pytest

from soma import Refusal
from soma.memory.artifacts import ref_of
from soma.v1 import memory_pb2
from soma_client.home import Home
from soma_server.settings import Settings
from soma_server.transports.private_hub import private_hub
from tests.support import eventually, refused
from tests.support.helpers import PATIENCE_S
from tests.support.raw import connected, grpc_call

OFFER = b"Connection: Upgrade, HTTP2-Settings\r\nUpgrade: h2c\r\nHTTP2-Settings: AAMAAABk\r\n"
UPLOAD = b"POST /v1/artifacts HTTP/1.1\r\n"
PUT_ARTIFACT = "/soma.v1.MemoryService/PutArtifact"
LARGE = random.Random(1).randbytes(3_000_000)
JAVA = """
import java.net.URI;
import java.net.http.*;
import java.nio.file.*;

class Upload {
    public static void main(String[] arguments) throws Exception {
        var whole = HttpRequest.BodyPublishers.ofFile(Path.of(arguments[1]));
        var chunked = HttpRequest.BodyPublishers.fromPublisher(whole);
        for (var body : java.util.List.of(whole, chunked)) {
            var request = HttpRequest.newBuilder(URI.create(arguments[0])).POST(body).build();
            var client = HttpClient.newHttpClient();
            var reply = client.send(request, HttpResponse.BodyHandlers.ofString());
            System.out.print(reply.body());
        }
    }
}
"""


def ref(data):
    return ref_of(hashlib.sha256(data))


def reply_on(connection):
    reply = http.client.HTTPResponse(connection)
    reply.begin()
    return reply.status, reply.read()


def curl(url, *options, data):
    command = [
        "curl",
        "-q",
        "-s",
        "--noproxy",
        "*",
        "--http2",
        *options,
        "--data-binary",
        "@-",
        url,
    ]
    return json.loads(subprocess.check_output(command, input=data, timeout=PATIENCE_S))


@pytest.mark.parametrize("options", [[], ["-H", "Transfer-Encoding: chunked"], ["-H", "Expect:"]])
def test_curls_offer_of_http2_is_ignored(served, options):
    assert curl(f"{served.url}/v1/messages", *options, data=b'{"goal":"g","task":"t"}')["ok"]
    assert curl(f"{served.url}/v1/artifacts", *options, data=LARGE)["ref"] == ref(LARGE)


def test_the_hub_that_a_worker_lends_its_command_ignores_it_too(home):
    with private_hub(Home(home), Settings()) as url:
        assert curl(f"{url}/v1/artifacts", data=b"whole")["ref"] == ref(b"whole")


@pytest.mark.tools
def test_javas_client_uploads_whole(served, tmp_path):
    (tmp_path / "Upload.java").write_text(JAVA)
    (tmp_path / "data").write_bytes(LARGE)
    command = ["java", "Upload.java", f"{served.url}/v1/artifacts", "data"]
    replies = subprocess.check_output(command, cwd=tmp_path).splitlines()
    assert [json.loads(reply)["ref"] for reply in replies] == [ref(LARGE)] * 2


def test_a_body_after_an_offer_is_never_read_as_a_request(served):
    body = b"GET /livez HTTP/1.1\r\n\r\n"
    rest = b"Content-Length: %d\r\n\r\n%b" % (len(body), body)
    with connected(served.url) as connection:
        for headers in (OFFER, b"", OFFER.replace(b"Upgrade,", b"close, Upgrade,")):
            connection.sendall(UPLOAD + headers + rest)
            assert json.loads(reply_on(connection)[1])["ref"] == ref(body)


@pytest.mark.parametrize("target", [b"localhost:1", b"/livez"])
def test_connect_is_refused(served, target):
    with connected(served.url) as connection:
        connection.sendall(b"CONNECT %b HTTP/1.1\r\n\r\n" % target)
        assert reply_on(connection)[0] == 400


def assert_nothing_stored(served, embedded):
    served.post("/v1/messages", {"goal": "g", "task": "t"})
    eventually(lambda: served._dispatcher.load.total == 0)
    for data in (b"", b"half"):
        with refused(404, "artifact"):
            embedded.get_artifact(ref(data))


@pytest.mark.parametrize("offer", [OFFER, b""], ids=["offer", "plain"])
@pytest.mark.parametrize(
    "rest", [b"Content-Length: 8\r\n\r\nhalf", b"Transfer-Encoding: chunked\r\n\r\n4\r\nhalf\r\n"]
)
def test_an_upload_that_is_cut_short_is_not_stored(served, embedded, offer, rest):
    with connected(served.url) as connection:
        connection.sendall(UPLOAD + offer + rest)
        served.http.get("/livez")
    eventually(lambda: len(served._http_server.server_state.connections) == 1)
    assert_nothing_stored(served, embedded)


@pytest.mark.parametrize("ending", ["cancel", "hangup"])
def test_nor_is_one_over_grpc(served, embedded, monkeypatch, ending):
    monkeypatch.setattr("soma_server.transports.grpc.requests.PROMPT_S", 0.005)
    stalls = served._grpc_server.requests.stalls
    piece = memory_pb2.PutArtifactRequest(data=b"half").SerializeToString()
    for _ in range(10):
        if ending == "hangup":
            with connected(served.grpc) as connection:
                connection.sendall(grpc_call(PUT_ARTIFACT, piece, last=False))
                eventually(lambda: stalls.total == 1)
        else:
            with grpc.insecure_channel(served.grpc, [("grpc.enable_http_proxy", 0)]) as channel:
                pieces = queue.Queue()
                pieces.put(piece)
                call = channel.stream_unary(PUT_ARTIFACT).future(iter(pieces.get, None))
                eventually(lambda: stalls.total == 1)
                call.cancel()
                pieces.put(None)
        eventually(lambda: stalls.total == 0)
    assert_nothing_stored(served, embedded)


def test_a_compressed_upload_is_refused_and_not_stored_as_it_came(served, embedded):
    packed, headers = gzip.compress(b"report"), {"content-encoding": "gzip"}
    url = f"{served.url}/v1/artifacts"
    reply = httpx.post(url, content=packed, headers=headers, trust_env=False)
    assert (reply.status_code, "Content-Encoding" in reply.text) == (400, True)
    with pytest.raises(Refusal):
        embedded.get_artifact(ref_of(hashlib.sha256(packed)))
