"""Agents, their tokens and their reputation."""

from collections.abc import AsyncIterator, Iterable, Mapping, Sequence
from dataclasses import asdict
from typing import Any

from soma.names import fold
from soma.refusal import invalid
from soma.signing import Key
from soma.v1 import models
from soma.wire import jsontext
from soma.wire.mapping import to_json
from soma_client.api.session import PAGE, Session, unauthenticated
from soma_client.links.base import unless_refused

IMPORT_BATCH_SIZE = 200


def read_agents(data: bytes | str) -> list[Any]:
    """Returns the agents in a file that `soma agents export` wrote."""
    document = jsontext.parse_document(data, "the agents file")
    agents = document.get("agents") if isinstance(document, dict) else document
    if not isinstance(agents, list):
        raise invalid(
            "type", 'an agents file holds {"agents": [...]}, as `soma agents export` writes'
        )
    return agents


class RegistryApi(Session):
    async def register(
        self,
        agent: str | None = None,
        key: Key | None = None,
        *,
        capabilities: Sequence[str] | None = None,
        cost_per_call: float | None = None,
        description: str | None = None,
        wallet: str | None = None,
        rotate: bool = False,
    ) -> models.RegisterResponse:
        """Binds a name to a key.

        If the key is the client's own, the client then acts as that agent.

        With `rotate`, `key` replaces the one that the name has.
        """
        name, new_key = agent or self._agent, key or self._key
        if not (name and new_key):
            raise invalid("required", "register needs an agent and its key, here or in `connect`")
        own = new_key is self._key or (rotate and fold(name) == fold(self._agent or self._proved))
        if rotate and own and self._key is not new_key:
            await self._sign_in(name)
        offer = {
            "capabilities": capabilities,
            "cost_per_call": cost_per_call,
            "description": description,
            "wallet": wallet,
        }
        members = {"public_key": new_key.public_key, "rotate": rotate, **offer}
        outcome = await self._prove("register", "register", name, new_key, **members)
        # The name may have this key already, from an earlier run or a call whose reply was lost.
        if own and unauthenticated(outcome) and await self._sign_in(name, new_key):
            outcome = await self._prove("register", "register", name, new_key, **members)
        response = models.RegisterResponse.from_proto(unless_refused(outcome))
        if own:
            self._key, self._proved, self._proof_due = new_key, fold(name), False
            self._link.token = response.token
        return response

    async def create_token(
        self, agent: str | None = None, *, ttl_s: float | None = None
    ) -> models.CreateTokenResponse:
        """Creates a bearer token for an agent, by proving the client's key or as the operator."""
        name = agent or self._agent
        if self._key and name and fold(name) == fold(self._agent or name):
            outcome = await self._prove("create_token", "token", name, self._key, ttl_s=ttl_s)
            if getattr(outcome, "rule", None) != "proof":
                return models.CreateTokenResponse.from_proto(unless_refused(outcome))
        response = await self._call("create_token", agent=name, ttl_s=ttl_s)
        return models.CreateTokenResponse.from_proto(response)

    async def update_agent(
        self,
        agent: str | None = None,
        *,
        capabilities: Sequence[str] | None = None,
        cost_per_call: float | None = None,
        description: str | None = None,
        wallet: str | None = None,
    ) -> models.Agent:
        """Changes what an agent offers. An argument that is left out keeps its value."""
        response = await self._call(
            "update_agent",
            agent=agent or self._agent,
            capabilities=capabilities,
            no_capabilities=capabilities is not None and not capabilities,
            cost_per_call=cost_per_call,
            description=description,
            wallet=wallet,
        )
        return models.Agent.from_proto(response.agent)

    async def revoke(self, agent: str, *, tokens_only: bool = False) -> models.Agent:
        """Revokes an agent's tokens and, unless `tokens_only`, its key."""
        response = await self._call("revoke", agent=agent, tokens_only=tokens_only)
        return models.Agent.from_proto(response.agent)

    async def agents(
        self, agent: str | None = None, *, capability: str | None = None
    ) -> list[models.Agent]:
        """Returns the registered agents, by name."""
        found = await self._pages("list_agents", "agents", None, agent=agent, capability=capability)
        return [models.Agent.from_proto(each) for each in found]

    async def import_agents(
        self, agents: Iterable[models.Agent | Mapping[str, Any]], *, only_new: bool = False
    ) -> models.ImportAgentsResponse:
        """Adds agents, in the form that `agents()` returns, as the operator. No key is changed."""
        listed = [asdict(each) if isinstance(each, models.Agent) else each for each in agents]
        total = models.ImportAgentsResponse([], [])
        for start in range(0, len(listed) or 1, IMPORT_BATCH_SIZE):
            some = listed[start : start + IMPORT_BATCH_SIZE]
            response = await self._call("import_agents", agents=some, only_new=only_new)
            total.imported += response.imported
            total.conflicts += response.conflicts
        return total

    async def reputation(self, agent: str | None = None) -> list[models.Standing]:
        response = await self._call("reputation", agent=agent)
        return [models.Standing.from_proto(each) for each in response.agents]

    async def evidence(self, agent: str | None = None) -> AsyncIterator[dict[str, Any]]:
        """Yields the signed pages from which anyone can count reputation offline."""
        cursor, more = "", True
        while more:
            page = await self._call("list_evidence", agent=agent, limit=PAGE, cursor=cursor)
            cursor, more = page.cursor, page.more
            yield to_json(page)
