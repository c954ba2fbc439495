"""A hub with real ports inside the test's process, so that the test can move its clock."""

import asyncio
import functools
import json
import socket
import threading
import time

import httpx
import uvicorn

from soma_client.home import Home
from soma_server.service import Engine, open_node
from soma_server.settings import Settings
from soma_server.transports.dispatcher import Dispatcher
from soma_server.transports.grpc.server import GrpcServer
from soma_server.transports.http.app import build_app
from soma_server.transports.http.connection import connection_class, server_config


@functools.cache
def _loop():
    """One for all tests, since gRPC goes on waking every loop that has ever used it."""
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="tests", daemon=True).start()
    return loop


def on_loop(awaitable):
    """Runs asyncio code on the tests' background loop, and returns its result."""

    async def run():
        return await awaitable

    return asyncio.run_coroutine_threadsafe(run(), _loop()).result()


class ServedHub:
    """Has `url`, `grpc`, `engine`, and `http`, a raw HTTP client."""

    def __init__(self, home, clock=time.time, settings=None):
        self.home = home
        self.engine = Engine(open_node(Home(home), settings or Settings(), clock))
        on_loop(self._start())

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.stop()

    async def _start(self):
        self._dispatcher = Dispatcher(self.engine)
        self._grpc_server = GrpcServer(self._dispatcher)
        self.grpc = f"127.0.0.1:{await self._grpc_server.start('127.0.0.1:0')}"

        listener = socket.create_server(("127.0.0.1", 0))
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        self._dispatcher.listens_on(*listener.getsockname())
        app = build_app(self._dispatcher)
        config = server_config(app, http=connection_class(self._dispatcher))
        config.load()
        # Not `serve` and `shutdown`, whose pauses would add 0.2 s to every test.
        self._http_server = uvicorn.Server(config)
        self._http_server.lifespan = config.lifespan_class(config)
        await self._http_server.startup([listener])

    def stop(self):
        if "http" in vars(self):
            self.http.close()
        on_loop(self._stop())

    async def _stop(self):
        for server in self._http_server.servers:
            server.close()
        await asyncio.gather(self._grpc_server.stop(), self._dispatcher.stop())
        for connection in list(self._http_server.server_state.connections):
            connection.transport.abort()

    @functools.cached_property
    def http(self):
        # There is no TLS here, and loading the certificates takes longer than most tests.
        return httpx.Client(base_url=self.url, trust_env=False, verify=False, timeout=30)

    def post(self, path, members):
        """Posts JSON as Python writes it, NaN and all."""
        return self.http.post(path, content=json.dumps(members))

    def has_waiters(self):
        """Whether a call is parked in the hub, waiting for something to happen."""
        return bool(self.engine._waiters)
