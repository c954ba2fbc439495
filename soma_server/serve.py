"""One process that serves a hub over HTTP and gRPC."""

import asyncio
import gc
import logging
import os
import signal
import socket
import ssl
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import uvicorn

from soma.host.addresses import is_loopback
from soma.host.home import Home
from soma.refusal import invalid, quoted
from soma_server.federation import Relays
from soma_server.service import Engine
from soma_server.service.engine.outages import Uptime
from soma_server.service.engine.startup import publicity
from soma_server.service.queries.inspection import Ports
from soma_server.settings import Profile, Settings
from soma_server.transports import open_files
from soma_server.transports.advertising import Advertiser
from soma_server.transports.dispatcher import Dispatcher
from soma_server.transports.embedded import start_engine
from soma_server.transports.grpc.server import GRACE_S, GrpcServer
from soma_server.transports.http.app import build_app
from soma_server.transports.http.connection import connection_class, server_config

if sys.platform == "win32":
    from asyncio import run
else:
    from uvloop import run

log = logging.getLogger("soma")

Ready = Callable[[str, str], None]


class _HttpServer(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        yield  # `_serve` handles signals, since gRPC must drain too.


def serve(home: Home, host: str, port: int, grpc_port: int, ready: Ready) -> None:
    """Runs until SIGTERM or SIGINT. `ready` is given the HTTP URL and the gRPC address."""
    settings = Settings.from_env()
    if settings.profile is Profile.LOCAL and not is_loopback(host):
        raise invalid(
            "host",
            f"{quoted(host)} is not loopback, and the local profile takes names on trust; to serve"
            " other machines set SOMA_MANAGED=1 and SOMA_TOKEN, or SOMA_PUBLIC=1 for a demo node",
        )
    if settings.profile is Profile.MANAGED and not settings.token:
        log.warning("SOMA_MANAGED is set and SOMA_TOKEN is not, so every request is refused")
    if settings.tls_cert:
        check_certificate(settings)
    elif settings.profile is Profile.MANAGED and not is_loopback(host):
        log.warning("without SOMA_TLS_CERT, or a proxy for TLS, tokens cross the network in clear")
    open_files.raise_limit()
    # The name is pinned to one address. Otherwise gRPC would bind whichever of its addresses is
    # free.
    host = "127.0.0.1" if host.lower() == "localhost" else host
    with _listen(host, port, "--port") as listener:
        # gRPC reports a port in use with a log of its own and no cause, so it is tried here first.
        _listen(host, grpc_port, "--grpc-port").close()
        engine = start_engine(home, settings, is_server=True)
        try:
            publicity.check_serving(engine.node)
            run(_serve(engine, listener, host, grpc_port, ready))
        finally:
            engine.stop()


def check_certificate(settings: Settings) -> None:
    try:
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(
            settings.tls_cert, settings.tls_key, ""
        )
    except OSError as error:
        files = f"{settings.tls_cert} and {settings.tls_key}"
        raise invalid("setting", f"{files} are no PEM certificate and its key: {error}") from None


def _authority(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def _listen(host: str, port: int, option: str) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else error
        raise OSError(
            f"cannot listen on {_authority(host, port)}: {cause}; choose another with {option}"
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


async def _serve(
    engine: Engine, listener: socket.socket, host: str, grpc_port: int, ready: Ready
) -> None:
    dispatcher = Dispatcher(engine)
    dispatcher.listens_on(*listener.getsockname()[:2])
    stop = asyncio.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: dispatcher.loop.call_soon_threadsafe(stop.set))

    grpc_server = GrpcServer(dispatcher)
    try:
        grpc_address = _authority(host, await grpc_server.start(_authority(host, grpc_port)))
    except RuntimeError:
        raise OSError(f"cannot listen on {_authority(host, grpc_port)}") from None
    engine.node.part(Ports).grpc = int(grpc_address.rpartition(":")[2])
    http_server = _HttpServer(
        server_config(
            build_app(dispatcher),
            http=connection_class(dispatcher),
            ssl_certfile=dispatcher.settings.tls_cert or None,
            ssl_keyfile=dispatcher.settings.tls_key or None,
            server_header=False,
            timeout_keep_alive=75,
            timeout_graceful_shutdown=int(GRACE_S),
        )
    )
    serving = asyncio.create_task(http_server.serve([listener]))
    serving.add_done_callback(lambda _: stop.set())
    url = f"http://{_authority(host, listener.getsockname()[1])}"
    if dispatcher.settings.tls_cert:
        url, grpc_address = url.replace("http", "https", 1), f"grpcs://{grpc_address}"

    gc.freeze()  # What is loaded by now stays, so the garbage collector need not scan it.
    # Calls in flight are no garbage. At the default of 700, scanning them took a tenth of the CPU.
    gc.set_threshold(20_000)
    address = {"url": url, "grpc": grpc_address, "profile": dispatcher.settings.profile}
    with engine.node.part(Advertiser).advertising(address), Relays(engine):
        log.info("serving", extra={"fields": address})
        with engine.node.part(Uptime).serving():
            ready(url, grpc_address)
            await stop.wait()
    log.info("stopping")
    http_server.should_exit = True
    await asyncio.gather(grpc_server.stop(), dispatcher.stop(), serving)
