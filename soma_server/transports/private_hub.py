"""A transport to the store for one program and its children, where no hub runs."""

import asyncio
import secrets
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager

import uvicorn
from starlette.routing import Mount, Router

from soma_client.home import Home
from soma_server.service import Engine
from soma_server.settings import Settings
from soma_server.transports.dispatcher import Dispatcher
from soma_server.transports.embedded import start_engine
from soma_server.transports.http.app import build_app
from soma_server.transports.http.connection import connection_class, server_config


@contextmanager
def private_hub(home: Home, settings: Settings) -> Iterator[str]:
    """Yields a loopback URL. Its path is a secret, so the machine's other users cannot enter."""
    path = f"/{secrets.token_urlsafe(24)}"
    finished = threading.Event()
    engine = start_engine(home, settings)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        url = f"http://127.0.0.1:{listener.getsockname()[1]}{path}"
        serving = _serve(engine, listener, path, finished)
        thread = threading.Thread(target=asyncio.run, args=[serving], name="soma-hub")
        thread.start()
        try:
            yield url
        finally:
            finished.set()
            thread.join()


async def _serve(
    engine: Engine, listener: socket.socket, path: str, finished: threading.Event
) -> None:
    dispatcher = Dispatcher(engine)
    app = Router([Mount(path, build_app(dispatcher))])
    config = server_config(app, http=connection_class(dispatcher), timeout_graceful_shutdown=1)
    server = uvicorn.Server(config)
    serving = asyncio.create_task(server.serve([listener]))
    await asyncio.to_thread(finished.wait)
    server.should_exit = True
    await asyncio.gather(dispatcher.stop(), serving)
