"""`HTTP_PROXY`, `HTTPS_PROXY` and `NO_PROXY`, with a small proxy that the test runs."""

import os
import select
import socket
import socketserver
import threading
from base64 import b64encode
from contextlib import suppress
from urllib.parse import urlsplit

import pytest
import trustme

import soma_client
from soma import signing
from soma_server.federation.connection import PeerConnection
from soma_server.settings import Settings
from soma_server.store.peers import Pin
from tests.support import HubProcess, job, refused
from tests.support.raw import port_of

NAME = "hub.test"
LOGIN = b"Basic " + b64encode(b"ann:p@ss")


class Relay(socketserver.BaseRequestHandler):
    """Takes every host for this machine, and keeps all that its callers send."""

    def handle(self):
        caller, first = self.request, b""
        while b"\r\n\r\n" not in first and (more := caller.recv(1 << 16)):
            first += more
        self.server.seen += first
        method, target, _ = first.decode("latin-1").split(" ", 2)
        port = port_of(target) if method == "CONNECT" else urlsplit(target).port
        with suppress(OSError), socket.create_connection(("127.0.0.1", port)) as hub:
            if method == "CONNECT":
                caller.sendall(b"HTTP/1.1 200 OK\r\n\r\n")
            else:
                hub.sendall(first)
            while data := (ready := select.select([caller, hub], [], [])[0][0]).recv(1 << 16):
                if ready is caller:
                    self.server.seen += data
                (hub if ready is caller else caller).sendall(data)


@pytest.fixture
def settings():
    return Settings(allowed_hosts=(NAME, "0.0.0.0", "127.1"))


@pytest.fixture
def proxy(monkeypatch):
    resolve = socket.getaddrinfo
    monkeypatch.setattr(
        socket,
        "getaddrinfo",
        lambda host, *rest: resolve("127.0.0.1" if host == NAME else host, *rest),
    )
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Relay) as server:
        server.daemon_threads, server.seen = True, b""
        server.url = f"http://ann:p%40ss@127.0.0.1:{server.server_address[1]}"
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def send_to(address, **options):
    with soma_client.connect(address, timeout=10, **options) as hub:
        assert hub.get(hub.send(job()).id).envelope.goal == "ship 1.4"


def test_plain_http_goes_through_its_proxy(served, proxy, monkeypatch):
    monkeypatch.setenv("HTTP_PROXY", proxy.url)
    send_to(url := f"http://{NAME}:{port_of(served.url)}")
    assert proxy.seen.startswith(f"POST {url}/v1/messages HTTP/1.1".encode())
    assert proxy.seen.count(LOGIN) == 2


def test_tls_is_tunnelled_by_clients_and_peers(home, tmp_path, proxy, monkeypatch):
    authority, ca, pair = trustme.CA(), str(tmp_path / "ca.pem"), str(tmp_path / "hub.pem")
    authority.cert_pem.write_to_path(ca)
    authority.issue_cert(NAME).private_key_and_cert_chain_pem.write_to_path(pair)
    env = {"SOMA_TLS_CERT": pair, "SOMA_TLS_KEY": pair, "SOMA_MANAGED": "1", "SOMA_TOKEN": "secret"}
    with HubProcess(home, env) as hub:
        monkeypatch.setenv("HTTPS_PROXY", proxy.url)
        send_to(f"https://{NAME}:{hub.port}", ca=ca, token="secret")
        send_to(grpcs := f"grpcs://{NAME}:{hub.grpc_port}", ca=ca, token="secret")
        pinned = {"address": grpcs, "ca": authority.cert_pem.bytes().decode()}
        pinned["public_key"] = soma_client.home.Home(home).key().public_key
        line = PeerConnection(signing.Key(), Pin(**dict.fromkeys(Pin._fields, "") | pinned))
        with refused(401, "peer", "has not pinned"):
            line.greet()
        line.close()
    assert proxy.seen.count(f"CONNECT {NAME}:".encode()) == proxy.seen.count(LOGIN) == 3
    assert b"secret" not in proxy.seen


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "0.0.0.0"])
def test_nothing_for_this_machine_goes_to_a_proxy(served, proxy, monkeypatch, host):
    for name in ("http_proxy", "https_proxy", "grpc_proxy", "HTTP_PROXY", "HTTPS_PROXY"):
        monkeypatch.setenv(name, proxy.url)
    token = soma_client.home.Home(served.home).operator_token()
    send_to(f"http://{host}:{port_of(served.url)}", token=token)
    send_to(f"grpc://{host}:{port_of(served.grpc)}", token=token)
    assert proxy.seen == b""


@pytest.mark.parametrize(
    ("no_proxy", "direct", "proxied"),
    [
        ("", "[::1]:1 [::]:1 127.1 LOCALHOST. a.localhost [::ffff:127.0.0.1]", "localhost.test"),
        ("a.test, .b.test", "a.test x.a.test:1 b.test x.B.test", "xa.test test"),
        ("a.test:1,10.0.0.0/8,fd00::1", "a.test:1 10.2.3.4:5 [fd00::1]:1", "a.test:2 11.0.0.1"),
        ("*", "a.test", ""),
    ],
)
def test_which_hosts_are_reached_directly(proxy, monkeypatch, no_proxy, direct, proxied):
    from soma_client.links.proxies import proxy_for

    monkeypatch.setenv("HTTPS_PROXY", proxy.url)
    monkeypatch.setenv("NO_PROXY", no_proxy)
    hosts = [*direct.split(), *proxied.split()]
    assert [host for host in hosts if proxy_for("https", host)] == proxied.split()


def test_a_proxy_of_another_kind_is_refused_without_its_password(proxy, monkeypatch):
    monkeypatch.setenv("HTTP_PROXY", proxy.url.replace("http", "socks5"))
    with refused(400, "setting", "HTTP_PROXY must be") as caught:
        send_to(f"http://{NAME}:{proxy.server_address[1]}")
    assert "p%40ss" not in caught.value.reason
