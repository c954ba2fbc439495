"""A hub at the far end of MCP's streamable HTTP, through the official client."""

import json
import ssl
from collections.abc import AsyncIterator
from contextlib import ExitStack, asynccontextmanager
from typing import Any

import httpx2
from anyio.from_thread import start_blocking_portal
from mcp import Client, types
from mcp.client.streamable_http import streamable_http_client

from soma_client.links.base import Address
from soma_client.links.proxies import proxy_for
from soma_server.conformance.matching import shown
from soma_server.conformance.subject import Caller, Failed, NotOffered, Reply
from soma_server.conformance.wire import TIMEOUT_S, authorization
from soma_server.transports.mcp.tools import READ, TOOLS

_TOOL_NAMES = {tool.rpc.name: tool.name for tool in TOOLS.values() if tool is not READ}


class OverMcp(Caller):
    def __init__(self, address: Address, token: str) -> None:
        self._refusal = ""
        with ExitStack() as stack:
            self._portal = stack.enter_context(start_blocking_portal())
            try:
                connecting = self._portal.wrap_async_context_manager(self._connect(address, token))
                self._client = stack.enter_context(connecting)
                self._offered = {t.name for t in self._portal.call(self._client.list_tools).tools}
            except Exception as error:
                raise address.unreachable(self._refusal or repr(_cause(error))) from None
            self._stack = stack.pop_all()

    @asynccontextmanager
    async def _connect(self, address: Address, token: str) -> AsyncIterator[Client]:
        async def note_refusal(response: httpx2.Response) -> None:
            if response.status_code in (401, 403):  # of which the client keeps no word
                self._refusal = f"status {response.status_code}; is SOMA_TOKEN right?"

        url = f"{address.scheme}://{address.authority}{address.path}"
        http = httpx2.AsyncClient(
            headers=authorization(token),
            verify=ssl.create_default_context(cafile=address.ca) if address.secure else False,
            timeout=TIMEOUT_S,
            trust_env=False,
            proxy=proxy_for(address.scheme, address.authority) or None,
            event_hooks={"response": [note_refusal]},
        )
        async with http, Client(streamable_http_client(url, http_client=http)) as client:
            yield client

    def call(self, operation: str, /, **members: Any) -> Reply:
        name = _TOOL_NAMES.get(operation, f"soma_{operation}")
        if name not in self._offered:
            raise NotOffered(f"there is no tool {name}")
        if operation == "verify":
            members = {"envelope_json": json.dumps(members["envelope"])}
        elif operation in ("get", "ask"):
            members.setdefault("wait_s", 0)
        elif "result" in members:
            members["result"] = json.dumps(members["result"])
        result = self._portal.call(self._client.call_tool, name, members)
        text = "".join(part.text for part in result.content if isinstance(part, types.TextContent))
        try:
            reply: Reply = json.loads(text)
        except ValueError:
            raise Failed(f"{name} gave {shown(text)}, which is not JSON") from None
        return reply

    def close(self) -> None:
        self._stack.close()


def _cause(error: BaseException) -> BaseException:
    return _cause(error.exceptions[0]) if isinstance(error, BaseExceptionGroup) else error
