"""The official MCP client for Python, for blocking tests."""

import json
from contextlib import asynccontextmanager, contextmanager
from functools import partial

import httpx2
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

from tests.support.process import SOMA, environment


class Host:
    """`host.send(goal=...)` calls `soma_send`, and returns the reply."""

    def __init__(self, portal, client):
        self._portal, self._client = portal, client

    def tools(self):
        return self._portal.call(self._client.list_tools).tools

    def start(self, tool, on_progress=None, **arguments):
        """Returns a future, whose `cancel` is the host's user pressing Escape."""
        call = partial(self._client.call_tool, progress_callback=on_progress)
        return self._portal.start_task_soon(call, f"soma_{tool}", arguments)

    def __getattr__(self, tool):
        def call(**arguments):
            result = self.start(tool, **arguments).result()
            [text] = result.content
            assert json.loads(text.text) == result.structured_content
            assert result.is_error == ("rule" in result.structured_content)
            return result.structured_content

        return call


@contextmanager
def _host(connection):
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(connection) as client:
        yield Host(portal, client)


def over_http(url, token=None, mode="auto"):
    @asynccontextmanager
    async def connection():
        headers = {"authorization": f"Bearer {token}"} if token else {}
        async with (
            httpx2.AsyncClient(headers=headers, trust_env=False, verify=False, timeout=60) as http,
            Client(streamable_http_client(f"{url}/mcp", http_client=http), mode=mode) as client,
        ):
            yield client

    return _host(connection())


def over_stdio(home, *arguments, mode="auto", command=SOMA, cwd=None, **settings):
    program, *words = [*command, "mcp", *arguments]
    env = environment(home, **settings)
    server = StdioServerParameters(command=program, args=words, env=env, cwd=cwd)
    return _host(Client(server, mode=mode))


def rpc(method, id=1, **params):
    return {"jsonrpc": "2.0", "id": id, "method": method, "params": params}


def post(served, message, **headers):
    """One request as a host of the handshake's time makes it."""
    usual = {"accept": "application/json, text/event-stream", "content-type": "application/json"}
    headers = usual | {name.replace("_", "-"): value for name, value in headers.items()}
    body = message if isinstance(message, str) else json.dumps(message)
    return served.http.post("/mcp", content=body, headers=headers)


HELLO = rpc(
    "initialize",
    protocolVersion="2025-06-18",
    capabilities={},
    clientInfo={"name": "test", "version": "1"},
)
JOB = {"goal": "ship 1.4", "task": "review the diff", "to": "worker", "sender": "lead"}


def lifecycle(host):
    id = host.send(**JOB, mandate={"max_cost_usd": 1})["id"]
    [item] = host.inbox(agent="worker")["items"]
    assert host.verify(envelope_json=json.dumps(item["envelope"]))["origin"] == "hub"
    claim = host.claim(agent="worker")
    held = {"id": id, "lease_token": claim["lease"]["token"]}
    assert claim["context"]["text"] == "Goal: ship 1.4\nTask: review the diff"
    assert host.fail(**held, reason="flaky", retry_after_s=0)["status"] == "queued"
    held["lease_token"] = host.claim(id=id, agent="worker")["lease"]["token"]
    assert host.renew(**held, progress="half way")["lease"]["attempt"] == 2
    assert host.spend(**held, amount_usd=0.25)["budget"]["remaining_usd"] == 0.75
    assert host.complete(**held, result="approved")["status"] == "done"
    assert host.wait(id=id)["envelope"]["result"] == {"text": "approved"}
    assert host.stats()["by_status"]["done"] == 1
    unwanted, withdrawn = (host.send(**JOB)["id"] for _ in range(2))
    token = host.claim(id=unwanted, agent="worker")["lease"]["token"]
    assert host.decline(id=unwanted, lease_token=token, reason="not mine")["status"] == "declined"
    assert host.cancel(id=withdrawn, agent="worker")["rule"] == "sender"
    assert host.cancel(id=withdrawn)["status"] == "cancelled"
