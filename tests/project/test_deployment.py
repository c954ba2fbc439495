"""The files in examples/operations, with real nginx and systemd's own checker."""

import hashlib
import json
import os
import shutil
import socket
import ssl
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import grpc
import httpx
import pytest
import trustme

import soma_client
from soma.v1 import hub_pb2_grpc, work_pb2
from tests.support import ROOT, HubProcess, eventually, free_port, job

pytestmark = pytest.mark.tools

EXAMPLES = ROOT / "examples" / "operations"
TOKEN = "the-operators-token"
MAIN = """
daemon off;
user {1} {2};
master_process off;
pid {0}/nginx.pid;
events {{}}
http {{
    access_log off;
    client_body_temp_path {0}/body;
    proxy_temp_path {0}/proxy;
    fastcgi_temp_path {0}/fastcgi;
    scgi_temp_path {0}/scgi;
    uwsgi_temp_path {0}/uwsgi;
    include {0}/soma.conf;
}}
"""


def filled_in(name, changes):
    text = (EXAMPLES / name).read_text()
    for old, new in changes.items():
        assert old in text
        text = text.replace(old, str(new))
    return text


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.fixture
def profile():
    return {"SOMA_MANAGED": "1", "SOMA_TOKEN": TOKEN}


@pytest.fixture
def proxy(home, tmp_path, profile):
    authority, port = trustme.CA(), free_port()
    ca, pem = tmp_path / "ca.pem", tmp_path / "server.pem"
    authority.cert_pem.write_to_path(ca)
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(pem)
    with HubProcess(home, profile | {"SOMA_TRUSTED_PROXIES": "127.0.0.1"}) as hub:
        changes = {
            "127.0.0.1:8765": f"127.0.0.1:{hub.port}",
            "127.0.0.1:8766": hub.grpc,
            "listen 443": f"listen 127.0.0.1:{port}",
            "/etc/soma/fullchain.pem": pem,
            "/etc/soma/privkey.pem": pem,
        }
        (tmp_path / "soma.conf").write_text(filled_in("nginx.conf", changes))
        (tmp_path / "nginx.conf").write_text(
            MAIN.format(tmp_path, tmp_path.owner(), tmp_path.group())
        )

        def http(source="127.0.0.1", **headers):
            tls = ssl.create_default_context(cafile=ca)
            transport = httpx.HTTPTransport(verify=tls, local_address=source)
            return httpx.Client(
                base_url=f"https://127.0.0.1:{port}", transport=transport, headers=headers
            )

        def connect(scheme, token=TOKEN):
            return soma_client.connect(f"{scheme}://127.0.0.1:{port}", token=token, ca=str(ca))

        def channel():
            tls = grpc.ssl_channel_credentials(ca.read_bytes())
            return grpc.secure_channel(f"127.0.0.1:{port}", tls, [("grpc.enable_http_proxy", 0)])

        command = ["nginx", "-e", "stderr", "-c", tmp_path / "nginx.conf"]
        with subprocess.Popen(command) as nginx:
            try:
                eventually(lambda: nginx.poll() is not None or is_listening(port))
                assert nginx.poll() is None
                yield SimpleNamespace(hub=hub, http=http, connect=connect, channel=channel)
            finally:
                nginx.terminate()


def test_calls_and_large_streams_pass_over_tls_and_outlast_a_restart(proxy):
    data = os.urandom(5 << 20)
    with proxy.connect("https") as https, proxy.connect("grpcs") as batch:
        for hub in (https, batch):
            id = hub.send(job(id=f"a/b c{hub is batch}")).id
            hub.complete(hub.claim(id, "worker").envelope.id, "done")
            assert hub.wait(id).envelope.result == "done"
            assert hub.get_artifact(hub.put_artifact(data)) == data
        proxy.hub.restart()
        assert https.stats().envelopes == batch.stats().envelopes == 2
    with proxy.http(authorization=f"Bearer {TOKEN}") as http:
        stored = http.post("/v1/artifacts", content=iter([data])).json()
        assert stored["ref"] == f"sha256:{hashlib.sha256(data).hexdigest()}"
        own_page = {"origin": str(http.base_url).rstrip("/")}
        assert "soma_envelopes" in http.get("/metrics", headers=own_page).text
        assert http.get("/metrics", headers={"authorization": ""}).status_code == 401


def test_subscribers_hear_of_each_envelope_as_it_comes(proxy):
    bearer = f"Bearer {TOKEN}"
    with (
        proxy.connect("grpcs") as hub,
        proxy.channel() as channel,
        proxy.http(authorization=bearer) as http,
        http.stream("GET", "/v1/inbox?agent=worker&follow=true") as reply,
    ):
        events = (json.loads(line[5:]) for line in reply.iter_lines() if line.startswith("data:"))
        pages = hub_pb2_grpc.HubServiceStub(channel).Inbox(
            work_pb2.InboxRequest(agent="worker"), metadata=[("authorization", bearer)], timeout=30
        )
        for _ in range(3):
            id = hub.send(job()).id
            assert next(events)["envelope"]["id"] == next(pages).items[0].envelope.id == id


@pytest.mark.parametrize("profile", [{"SOMA_PUBLIC": "1", "SOMA_PUBLIC_REQUESTS_PER_HOUR": "2"}])
def test_each_client_counts_under_its_own_address_whatever_it_claims(proxy):
    def statuses(source):
        with proxy.http(source) as http:
            claims = ({"x-forwarded-for": f"127.0.1.{n}"} for n in range(3))
            return [http.get("/v1/stats", headers=claim).status_code for claim in claims]

    assert statuses("127.0.0.2") == statuses("127.0.0.3") == [200, 200, 429]
    with proxy.channel() as channel:
        stats, claims = hub_pb2_grpc.HubServiceStub(channel).Stats, []
        for n in range(3):
            claim = [("x-forwarded-for", f"127.0.1.{n}")]
            claims.append(stats.future(work_pb2.StatsRequest(), metadata=claim).code().name)
    assert claims == ["OK", "OK", "RESOURCE_EXHAUSTED"]


# It comes only with the system, so it cannot be installed as the other programs are.
if shutil.which("systemd-analyze"):

    def test_systemd_finds_no_fault_in_the_unit(tmp_path):
        unit = tmp_path / "soma.service"
        unit.write_text(filled_in("soma.service", {"/opt/soma/bin": Path(sys.executable).parent}))
        ran = subprocess.run(["systemd-analyze", "verify", unit], capture_output=True, text=True)
        assert (ran.returncode, ran.stderr) == (0, "")
