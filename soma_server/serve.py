"""One process that serves a hub over HTTP and gRPC."""

import asyncio
import gc
import json
import os
import signal
import socket
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

import uvicorn

from soma.refusal import invalid, quoted
from soma_client.home import Home
from soma_client.link import is_loopback
from soma_server.service import Engine, Node
from soma_server.settings import Settings
from soma_server.transports.door import Door
from soma_server.transports.grpc_server import GRACE_S, GrpcServer
from soma_server.transports.http_app import build_app

if sys.platform == "win32":
    from asyncio import run
else:
    from uvloop import run

Ready = Callable[[str, str], None]


class _HttpServer(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        yield  # `_serve` handles them, since gRPC must drain too


def serve(home: Home, host: str, port: int, grpc_port: int, ready: Ready) -> None:
    """Runs until SIGTERM or SIGINT. `ready` is given the HTTP URL and the gRPC address."""
    settings = Settings.from_env()
    if not is_loopback(host):
        raise invalid(
            "host",
            f"{quoted(host)} is not loopback, and this hub takes names on trust; serve it on"
            " 127.0.0.1 behind your own gateway, and name that in SOMA_ALLOWED_HOSTS",
        )
    # One address, or gRPC would settle for whichever of a name's addresses is free.
    host = "127.0.0.1" if host.lower() == "localhost" else host
    with _listen(host, port, "--port") as listener:
        # gRPC reports a port in use with a log of its own and no cause, so it is tried here first.
        _listen(host, grpc_port, "--grpc-port").close()
        engine = Engine(Node.open(home, settings))
        try:
            run(_serve(engine, listener, host, grpc_port, ready))
        finally:
            engine.stop()


def _authority(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def _listen(host: str, port: int, option: str) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else error
        raise OSError(
            f"cannot listen on {_authority(host, port)}: {cause}; choose another with {option}"
        ) from None


async def _serve(
    engine: Engine, listener: socket.socket, host: str, grpc_port: int, ready: Ready
) -> None:
    door = Door(engine)
    stop = asyncio.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: door.loop.call_soon_threadsafe(stop.set))

    grpc_server = GrpcServer(door)
    try:
        grpc_address = _authority(host, await grpc_server.start(_authority(host, grpc_port)))
    except RuntimeError:
        raise OSError(f"cannot listen on {_authority(host, grpc_port)}") from None
    instance = os.urandom(8).hex()
    http_server = _HttpServer(
        uvicorn.Config(
            build_app(door, instance),
            log_config=None,
            access_log=False,
            server_header=False,
            proxy_headers=False,
            ws="none",
            lifespan="off",
            timeout_keep_alive=75,
            timeout_graceful_shutdown=int(GRACE_S),
        )
    )
    serving = asyncio.create_task(http_server.serve([listener]))
    serving.add_done_callback(lambda _: stop.set())
    url = f"http://{_authority(host, listener.getsockname()[1])}"

    gc.freeze()  # what is loaded stays, so collections need not walk it
    with _advertised(engine.node.home, {"url": url, "grpc": grpc_address, "instance": instance}):
        ready(url, grpc_address)
        await stop.wait()
    http_server.should_exit = True
    await asyncio.gather(grpc_server.stop(), door.stop(), serving)


@contextmanager
def _advertised(home: Home, address: dict[str, str]) -> Iterator[None]:
    """Tells commands on this home where its hub listens."""
    text = json.dumps(address)
    home.address.write_text(text)
    try:
        yield
    finally:
        with suppress(FileNotFoundError):
            if home.address.read_text() == text:
                home.address.unlink()
