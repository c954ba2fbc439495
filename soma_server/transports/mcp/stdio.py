"""`soma mcp`: MCP on standard input and output, as a client of a hub."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from mcp.server.stdio import stdio_server

from soma.names import agent_name
from soma.refusal import Code, Refusal, quoted
from soma.signing import Key
from soma.wire import bearer
from soma.wire.mapping import from_json
from soma.wire.rpc import Rpc
from soma_client import Unreachable, aio
from soma_client.api import Api
from soma_client.api.session import new_token
from soma_client.home import Home
from soma_client.links.base import Address, Link
from soma_server.service import Credential
from soma_server.transports.dispatcher import Dispatcher
from soma_server.transports.embedded import own_settings, start_engine
from soma_server.transports.mcp.arguments import Members
from soma_server.transports.mcp.repeats import name_write
from soma_server.transports.mcp.server import build_server
from soma_server.transports.mcp.tools import LIST_AGENTS, Tool

UNDER_A_CLAIM = (
    "You already hold the task with the id {}. Spend under that id. What you send is its child."
    " Your final answer is recorded as its result, so do not complete it."
)


class _StoreLink:
    """A link to the home's store, which this process opens itself."""

    def __init__(self, *, stranger: bool) -> None:
        self.token = ""
        self._stranger = stranger
        self._dispatcher = Dispatcher(start_engine(Home(), own_settings()))

    async def call(self, rpc: Rpc, request: Any) -> Any:
        credential = Credential(embedded=not self._stranger).presenting(self.token)
        try:
            return await self._dispatcher.call(rpc, request, credential)
        except Refusal as refusal:
            return refusal

    async def call_many(self, calls: Sequence[tuple[Rpc, Any]]) -> list[Any]:
        return [await self.call(rpc, request) for rpc, request in calls]

    async def close(self) -> None:
        await self._dispatcher.stop()


class _Agent(Api):
    """Adds to a model's calls what any client adds: its name, its leases and its signatures."""

    # The default `parent_id` of a send.
    parent_id = ""
    _admitted = False

    @cached_property
    def open_claims(self) -> set[str]:
        """The ids of the claims that the model has made and not ended, which its waits renew."""
        return set()

    async def relay(self, tool: Tool, members: Members) -> Any:
        name_write(tool, members, new_token())  # the link repeats a call whose reply was lost
        from_json(tool.rpc.request, members)  # what follows relies on the members' types
        try:
            if not self._admitted:
                await self._admit()
            if tool.rpc.name == "send":
                return await self._send(members)
            response = await self._call(tool.rpc.name, **self._as_agent(tool, members))
        except Unreachable as error:
            raise Refusal(Code.UNAVAILABLE, "unreachable", f"{error}; {_advice(members)}") from None
        except Refusal as refusal:
            if refusal.code in (Code.LEASE_LOST, Code.WRONG_STATE) and tool.rpc.name == "heartbeat":
                self.open_claims.discard(members["id"])
            raise
        if tool.rpc.name == "claim" and self._claimed(response):
            self.open_claims.add(response.envelope.id)
        elif tool.rpc.name in ("complete", "fail", "decline"):
            self.open_claims.discard(members["id"])
        return response

    async def _admit(self) -> None:
        """Limits the model to acting as its agent, even if the token would allow more."""
        if self._agent and self._key and not await self._sign_in(self._agent):
            known = await self.agents(self._agent)
            if known and (known[0].public_key or known[0].revoked):
                detail = f"the hub does not accept the home's key as that of {quoted(self._agent)}"
                raise Refusal(Code.UNAUTHENTICATED, "proof", detail)
        if self._agent and not self._proved:
            name, token = agent_name("agent", self._agent), self._link.token
            if not bearer.split(token)[1] and (await self._call("identify")).agent != name:
                self._link.token = bearer.limited(token, name)
        self._admitted = True

    async def _send(self, members: Members) -> Any:
        stated = members["envelope"]
        if "signature" not in stated and not stated.setdefault("parent_id", self.parent_id):
            del stated["parent_id"]
        sending = members | self._sending(stated, members.get("lease_token"))
        try:
            return await self._call("send", **sending)
        except Refusal as refusal:
            signed_here = self._key and "signature" not in stated
            if not (signed_here and refusal.code is Code.DUPLICATE):
                raise
        # Signing gave the envelope a new date. Sent unsigned, it lets the hub tell whether it is a
        # repeat.
        sending["envelope"] = {"sender": sending["envelope"]["sender"], **stated}
        return await self._call("send", **sending)

    def _as_agent(self, tool: Tool, members: Members) -> Members:
        agent = members.get("agent")
        if "lease_token" in tool.members and tool.rpc.name != "claim":
            holder = self._holder(members.get("id", ""), agent, members.get("lease_token") or None)
            if tool.rpc.name == "complete" and "receipt" not in members:
                holder = self._completing(holder, members.get("result"), members.get("usage"))
            return members | holder
        if "agent" in tool.members and tool is not LIST_AGENTS:  # There, `agent` is a filter.
            return members | {"agent": agent or self._agent}
        return members


def _advice(members: Members) -> str:
    """Returns advice on retrying a call that may have taken effect, with the id that makes it
    safe.
    """
    if isinstance(envelope := members.get("envelope"), dict) and "id" in envelope:
        return f"repeat the call with the id {envelope['id']!r}"
    for name in ("request_id", "lease_token"):
        if members.get(name):
            return f"repeat the call with the {name} {members[name]!r}"
    return "repeat the call when it is back"


async def serve(
    url: str | None,
    token: str | None,
    agent: str | None,
    key: Key | None,
    *,
    hub_key: str | None,
    held: Sequence[str] | None,
    timeout: float,
) -> None:
    """Runs until standard input ends. With no `url`, it opens the home's store itself.

    `held` is the id, lease token and agent of a claim that the model works under.
    """
    link: Link = (
        aio.open_link(Address.parse(url), timeout) if url else _StoreLink(stranger=token == "")
    )
    client = _Agent(link, agent=agent, key=key, token=token, hub_key=hub_key if url else None)
    if held:
        client = client.holding(*held)
        client.parent_id = held[0]
    server = build_server(lambda context: client.relay, client.open_claims)
    if held:
        server.instructions = f"{server.instructions} {UNDER_A_CLAIM.format(quoted(held[0]))}"
    try:
        async with stdio_server() as (reading, writing):
            await server.run(reading, writing, server.create_initialization_options())
    finally:
        await client.close()
