"""The credentials with which a worker's commands act as its agent."""

import asyncio
import math
import time

from soma.refusal import Code, Refusal, quoted
from soma_client import aio
from soma_client.links.base import Address, Link
from soma_client.links.listing import HomeCheck
from soma_client.worker.retries import retry_transient

# A command's token outlasts any likely command, and the commands of a few minutes share one.
TOKEN_S = 7 * 86_400
TOKEN_SHARED_S = 300


class Lender:
    """Provides commands with a token for the agent.

    `hub` is the worker's client. `probe` is a second link to that hub, for testing tokens.
    """

    def __init__(
        self, hub: aio.Client, probe: Link, where: Address, agent: str, own_token: str
    ) -> None:
        # Whether the hub has the managed profile, in which no name is taken on trust.
        self.managed = False
        self._hub = hub
        self._probe = probe
        self._where = where
        self._home_check = HomeCheck(where)
        self._agent = agent
        self._own_token = own_token
        self._token, self._made_at = "", -math.inf
        self._making = asyncio.Lock()

    async def credentials(self) -> dict[str, str]:
        token = self._token
        if not await retry_transient(lambda: self._is_good(token)):
            async with self._making:
                if self._token == token:  # Otherwise another slot has just replaced it.
                    self._token = await retry_transient(self._agents_token)
                    self._made_at = time.monotonic()
        where = self._where
        address = "" if where.may_leave_grpc else f"{where.scheme}://"
        return {
            "SOMA_URL": address + where.authority + where.path,
            "SOMA_CA": where.ca or "",
            "SOMA_AGENT": self._agent,
            "SOMA_TOKEN": self._token,
            **self._home_check.environment(),
        }

    async def _is_good(self, token: str) -> bool:
        """Returns whether a token can be reused.

        The hub is asked, since it may have been revoked.
        """
        if not token or time.monotonic() - self._made_at > TOKEN_SHARED_S:
            return False
        try:
            await aio.Client(self._probe, token=token).agents(self._agent)
        except Refusal as refusal:
            if refusal.code is not Code.UNAUTHENTICATED:
                raise
            return False
        return True

    async def _agents_token(self) -> str:
        """Returns a token that acts only as the agent, or "" if its name is taken on trust."""
        known = await self._hub.agents(self._agent)
        if not (known or self.managed):
            return ""
        # A token from the operator would let the revoked agent in again.
        if known and known[0].revoked:
            raise Refusal(Code.FORBIDDEN, "agent", f"{quoted(self._agent)} is revoked")
        try:
            return (await self._hub.create_token(ttl_s=TOKEN_S)).token
        except Refusal as refusal:
            if refusal.rule != "operator":
                raise
            return self._own_token  # The refusal shows that this token is not the operator's.
