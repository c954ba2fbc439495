"""What finds a hub through its home says nothing to another program on that hub's port."""

import http.server
import json
import select
import signal
import socket
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress

import grpc
import httpx
import pytest

import soma_client
from soma_client import Unreachable
from soma_client.home import Home
from tests.support import SOMA, eventually, job, run_cli
from tests.support.transports import AsyncioTransport

pytestmark = pytest.mark.slow

SEND = ["send", "--to=worker", "--goal=g", "--task=a private task"]


@contextmanager
def http_stranger(port, reply_headers=lambda asked: {}):
    """Yields a list of all that it is sent, as text."""
    heard = []

    class Handler(http.server.BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"

        def do_GET(self):
            body = self.rfile.read(int(self.headers.get("content-length", 0)))
            heard.append(f"{self.path}\n{self.headers}{body.decode()}")
            headers = reply_headers(self.headers) | {"content-length": "2"}
            self.send_response(200)
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(b"{}")

        do_POST = do_GET

        def log_message(self, *arguments):
            pass

    with http.server.ThreadingHTTPServer(("127.0.0.1", port), Handler) as server:
        server.handle_error = lambda *arguments: None  # clients hang up on it
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield heard
        server.shutdown()


@contextmanager
def grpc_stranger(port):
    heard = []

    def batch(messages, context):
        context.send_initial_metadata([("soma-proof", "0" * 64)])
        heard.append(str(context.invocation_metadata()))
        with suppress(grpc.RpcError):
            heard.append(next(messages, b"").decode("latin-1"))
        yield from ()

    server = grpc.server(ThreadPoolExecutor(4))
    methods = {"Batch": grpc.stream_stream_rpc_method_handler(batch)}
    service = grpc.method_handlers_generic_handler("soma.v1.HubService", methods)
    server.add_generic_rpc_handlers([service])
    server.add_insecure_port(f"127.0.0.1:{port}")
    server.start()
    try:
        yield heard
    finally:
        server.stop(0).wait()


def stranger_at(hub, address):
    return http_stranger(hub.port) if address == hub.url else grpc_stranger(hub.grpc_port)


def secrets_in(heard):
    return [text for text in heard if "soma_" in text or "private" in text]


def test_a_program_that_repeats_the_hubs_headers_is_sent_no_token(hub_process):
    said = httpx.get(f"{hub_process.url}/livez", headers={"soma-challenge": "0"}, trust_env=False)
    hub_process.kill()
    repeated = {name: value for name, value in said.headers.items() if name.startswith("soma-")}
    with http_stranger(hub_process.port, lambda asked: repeated) as heard:
        ran = [run_cli(*words) for words in (SEND, ["stats", "--json"])]
    assert heard and not secrets_in(heard)
    assert json.loads(ran[1].stdout)["envelopes"] == 1


def test_nor_is_one_that_passes_the_challenge_to_a_hub_on_another_port(hub_process, home):
    old_url, old_port = hub_process.url, hub_process.port
    hub_process.port = 0
    hub_process.restart()

    def pass_on(asked):
        headers = {"soma-challenge": asked.get("soma-challenge", "")}
        said = httpx.get(f"{hub_process.url}/livez", headers=headers, trust_env=False)
        return {name: value for name, value in said.headers.items() if name.startswith("soma-")}

    with (
        http_stranger(old_port, pass_on) as heard,
        soma_client.connect(old_url, token=Home(home).operator_token(), timeout=1) as client,
        pytest.raises(Unreachable),
    ):
        client.stats()
    assert not secrets_in(heard)


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGTERM])
def test_a_client_checks_every_connection_and_goes_on_when_its_hub_is_back(
    hub_process, home, ending, background
):
    hub, token = hub_process, Home(home).operator_token()
    addresses = [hub.url, hub.grpc, f"grpc://localhost:{hub.grpc_port}"]
    with ExitStack() as stack:
        clients = [soma_client.connect(address, token=token) for address in addresses]
        clients += [AsyncioTransport(address, token=token) for address in addresses[:2]]
        for client in clients:
            stack.enter_context(client).stats()
        hub.stop(ending)
        with http_stranger(hub.port) as over_http, grpc_stranger(hub.grpc_port) as over_grpc:
            sends = [background(client.send, job(task="a private task")) for client in clients]
            if ending == signal.SIGKILL:  # after a clean stop they do not even connect
                eventually(lambda: len(over_http) > 4 and len(over_grpc) > 12)
            with pytest.raises(TimeoutError):
                sends[0].result(timeout=0.5)
        assert not secrets_in(over_http + over_grpc)
        hub.start()
        assert all(send.result().id for send in sends)


@pytest.mark.parametrize("route", ["url", "grpc"])
def test_a_worker_and_its_command_wait_for_their_own_hub(hub_process, home, tmp_path, route):
    hub, address = hub_process, getattr(hub_process, route)
    assert run_cli("agents", "register", "worker").exit_code == 0
    with socket.create_server(("127.0.0.1", 0)) as gate:
        # The command starts, and waits to be let through before it calls the hub.
        wait = f"import socket; socket.create_connection({gate.getsockname()}).recv(1)"
        line = f'{SOMA[0]} -c "{wait}" && {" ".join(SOMA)} spend --amount 1'
        env = hub.env | ({"SOMA_URL": address} if route == "grpc" else {})
        work = [*SOMA, "work", "--agent=worker", f"--exec={line}"]
        with subprocess.Popen(work, env=env, stderr=subprocess.PIPE, bufsize=0) as worker:
            try:
                id = run_cli(*SEND).stdout.strip()
                command, _ = gate.accept()
                hub.stop()
                with stranger_at(hub, address) as heard:
                    command.close()
                    assert not select.select([gate], [], [], 3)[0]
                assert not secrets_in(heard)
                hub.start()
                assert run_cli("wait", id, "--timeout=60").exit_code == 0
            finally:
                worker.terminate()


def test_a_send_waits_for_a_hub_that_is_only_paused(hub_process, background):
    hub_process.process.send_signal(signal.SIGSTOP)
    sending = background(run_cli, *SEND)
    with pytest.raises(TimeoutError):  # to open the store would go round the hub's settings
        sending.result(timeout=2.5)
    hub_process.process.send_signal(signal.SIGCONT)
    with hub_process.connect() as hub:
        assert hub.get(sending.result().stdout.strip()).envelope.status == "queued"


def test_a_hub_that_cannot_prove_itself_is_not_gone_round(hub_process, home):
    for listing in home.glob("listening/*"):
        listing.unlink()
    ran = run_cli(*SEND)
    assert ran.exit_code == 1 and "restart" in ran.stderr
