"""A transport to the store for one program and its children, where no hub runs."""

import asyncio
import secrets
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

import uvicorn
from starlette.routing import Mount, Router

from soma_client.home import Home
from soma_client.worker.calling import on_thread
from soma_server.service import Engine
from soma_server.settings import Settings
from soma_server.transports.dispatcher import Dispatcher
from soma_server.transports.embedded import start_engine
from soma_server.transports.gateway import GatewayRoutes
from soma_server.transports.http.app import build_app
from soma_server.transports.http.connection import connection_class, server_config


class LoopbackServer:
    """Serves an engine on a thread: the gateway, which has keys of its own, and any `api_path`."""

    def __init__(self, listener: socket.socket, engine: Engine, api_path: str = "") -> None:
        self._finished = threading.Event()
        serving = self._serve(listener, engine, api_path)
        # It is a daemon, so that a program can end without closing its `Hub`.
        self._thread = threading.Thread(
            target=asyncio.run, args=[serving], name="soma-hub", daemon=True
        )
        self._thread.start()

    def stop(self, *, wait: bool = True) -> None:
        """Settles the model calls in flight, and stops the engine too."""
        self._finished.set()
        if wait:
            self._thread.join()

    async def _serve(self, listener: socket.socket, engine: Engine, api_path: str) -> None:
        dispatcher = Dispatcher(engine)
        routes = [Mount(api_path, build_app(dispatcher))] if api_path else []
        app = GatewayRoutes(dispatcher, Router(routes))
        config = server_config(app, http=connection_class(dispatcher), timeout_graceful_shutdown=1)
        server = uvicorn.Server(config)
        with listener:
            serving = asyncio.create_task(server.serve([listener]))
            await on_thread(self._finished.wait)
            server.should_exit = True
            await asyncio.gather(dispatcher.stop(), serving)


def listen() -> tuple[socket.socket, str]:
    """Returns a socket on a free loopback port, and its URL."""
    listener = socket.create_server(("127.0.0.1", 0))
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener, f"http://127.0.0.1:{listener.getsockname()[1]}"


@contextmanager
def private_hub(home: Home, settings: Settings) -> Iterator[str]:
    """Yields a loopback URL. Its path is a secret, so the machine's other users cannot enter."""
    path = f"/{secrets.token_urlsafe(24)}"
    listener, origin = listen()
    with listener:
        # The gateway's URLs leave the secret out, since SDKs print them in their errors.
        engine = start_engine(home, replace(settings, gateway_url=origin))
        server = LoopbackServer(listener, engine, path)
        try:
            yield origin + path
        finally:
            server.stop()
