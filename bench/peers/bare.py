"""The floor of each transport: servers on the hub's libraries that do nothing, or sync one row.

`python -m bench.peers.bare FOLDER` prints its addresses. MCP's floor is in `empty_mcp`.
"""

import asyncio
import json
import os
import socket
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from subprocess import PIPE
from typing import Any

import apsw
import grpc
import uvicorn
import uvloop
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from bench import servers

COMMIT = "commit"
EMPTY = "empty"


class Rows:
    def __init__(self, path: Path) -> None:
        self._database = apsw.Connection(str(path))
        self._database.pragma("journal_mode", "wal")
        self._database.pragma("synchronous", "full")
        self._database.execute("CREATE TABLE calls (id INTEGER PRIMARY KEY, task TEXT)")

    def commit(self) -> None:
        self._database.execute("INSERT INTO calls (task) VALUES ('review the diff')")

    def read(self) -> None:
        self._database.execute("SELECT task FROM calls WHERE id = 1").fetchall()

    def answer(self, kind: str) -> None:
        if kind == COMMIT:
            self.commit()


@dataclass
class Addresses:
    url: str
    grpc: str
    socket: str
    mcp: str


@contextmanager
def running(folder: Path) -> Iterator[Addresses]:
    port = servers.free_port()
    with (
        servers.process([sys.executable, "-m", "bench.peers.empty_mcp", str(port), str(folder)]),
        servers.process([sys.executable, "-m", __name__, str(folder)], stdout=PIPE) as started,
    ):
        assert started.stdout is not None
        addresses = json.loads(started.stdout.readline())
        servers.await_port(port)
        yield Addresses(**addresses, mcp=f"http://127.0.0.1:{port}")


def _a2a_routes(rows: Rows) -> list[Route]:
    """The SDK's dispatcher alone, with no task store or queue behind it, as the hub has it."""
    os.environ["OTEL_INSTRUMENTATION_A2A_SDK_ENABLED"] = "false"  # read on import
    from a2a.helpers import new_text_message
    from a2a.server.routes import create_jsonrpc_routes

    class Handler:
        async def on_message_send(self, request: Any, context: Any) -> Any:
            rows.answer(request.message.parts[0].text)
            return new_text_message("ok")

    handler: Any = Handler()
    return create_jsonrpc_routes(handler, "/a2a")


async def _serve(folder: Path) -> None:
    rows = Rows(folder / "bare.db")

    async def over_http(request: Request) -> Response:
        await request.body()
        rows.answer(request.path_params["kind"])
        return JSONResponse({"ok": True})

    async def over_grpc(kind: bytes, context: Any) -> bytes:
        rows.answer(kind.decode())
        return b""

    class OverSocket(asyncio.Protocol):
        def connection_made(self, transport: Any) -> None:
            self._transport = transport

        def data_received(self, kind: bytes) -> None:
            rows.answer(kind.decode())
            self._transport.write(b".")

    server = grpc.aio.server()
    methods: dict[str, Any] = {"Call": grpc.unary_unary_rpc_method_handler(over_grpc)}
    server.add_generic_rpc_handlers([grpc.method_handlers_generic_handler("Bare", methods)])
    grpc_port = server.add_insecure_port("127.0.0.1:0")
    await server.start()
    name = f"\0bare-{os.urandom(8).hex()}"
    local = await asyncio.get_running_loop().create_unix_server(OverSocket, name)
    app = Starlette(routes=[Route("/v1/{kind}", over_http, methods=["POST"]), *_a2a_routes(rows)])
    config = uvicorn.Config(
        app,
        log_level="error",
        access_log=False,
        server_header=False,
        proxy_headers=False,
        ws="none",
        timeout_keep_alive=75,
    )
    with closing(local), socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        print(
            json.dumps({"url": url, "grpc": f"127.0.0.1:{grpc_port}", "socket": name}), flush=True
        )
        await uvicorn.Server(config).serve([listener])


if __name__ == "__main__":
    uvloop.run(_serve(Path(sys.argv[1])))
