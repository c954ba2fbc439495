"""One MCP call over HTTP, beside an empty tool on the same SDK (target: a ratio of at most 1.3)"""

import asyncio
import http.client
import json
import sys
from contextlib import closing
from functools import partial
from urllib.parse import urlsplit

from mcp import Client

from bench import servers
from bench.measure import Options, Round, Side, compare, print_ratios, tasks, threads

VERSION = "2026-07-28"
JOB = {"goal": "ship 1.4", "task": "review the diff", "to": "worker", "sender": "lead"}
SOMA = "soma_send"
PEERS = {"commit": "an empty tool and a commit", "embedded": "an empty tool and Hub.send"}


def official(url: str, tool: str, seconds: float) -> Round:
    async def measure() -> Round:
        async with Client(url, mode=VERSION) as client:

            async def call() -> None:
                assert not (await client.call_tool(tool, JOB)).is_error

            await call()
            return await tasks([call], seconds)

    return asyncio.run(measure())


def bare(url: str, tool: str, seconds: float) -> Round:
    """A client that costs next to nothing, and so hides none of the server's cost."""
    meta = {
        "io.modelcontextprotocol/protocolVersion": VERSION,
        "io.modelcontextprotocol/clientCapabilities": {},
    }
    params = {"name": tool, "arguments": JOB, "_meta": meta}
    body = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params})
    headers = {
        "content-type": "application/json",
        "accept": "application/json, text/event-stream",
        "mcp-protocol-version": VERSION,
        "mcp-method": "tools/call",
        "mcp-name": tool,
    }
    with closing(http.client.HTTPConnection(urlsplit(url).netloc)) as connection:

        def call() -> None:
            connection.request("POST", "/mcp", body.encode(), headers)
            assert json.load(connection.getresponse())["result"]["structuredContent"]["ok"]

        return threads([call], seconds)


def run(options: Options) -> None:
    port = servers.free_port()
    peer = f"http://127.0.0.1:{port}/mcp"
    clients = {"official client": official, "bare client": bare}
    with (
        servers.scratch() as folder,
        servers.hub(folder / "hub") as hub,
        servers.process([sys.executable, "-m", "bench.peers.empty_mcp", str(port), str(folder)]),
    ):
        servers.await_port(port)
        sides: dict[str, Side] = {}
        for name, client in clients.items():
            sides[f"{name}: {SOMA}"] = partial(client, f"{hub.url}/mcp", "soma_send")
            for tool, row in PEERS.items():
                sides[f"{name}: {row}"] = partial(client, peer, tool)
            sides[f"{name}: an empty tool alone"] = partial(client, peer, "empty")
        figures = compare(sides, options)
    # The peer's rate over Soma's is Soma's cost over the peer's.
    print_ratios(
        figures,
        [(f"{name}: {row}", f"{name}: {SOMA}") for row in PEERS.values() for name in clients],
    )
