"""Retrying work, and watching and pruning a hub."""

from typing import Any

from soma.refusal import Refusal
from soma.v1 import models
from soma_client.api.payments import PaymentsApi


class OperationsApi(PaymentsApi):
    async def retry(
        self,
        id: str,
        agent: str | None = None,
        *,
        lease_token: str | None = None,
        payment: Any = None,
    ) -> models.RetryResponse:
        """Sends failed or expired work again, as a copy with a new id and what budget is left."""
        agent = agent or self._agent
        if lease_token is None and self._claims:
            original = (await self._call("get", id=id)).envelope
            held = self._held(original.parent_id, original.sender)
            lease_token = held.token if held else None
        members = {"id": id, "agent": agent, "lease_token": lease_token, "payment": payment}
        try:
            response = await self._call("retry", **members)
        except Refusal as refusal:
            response = await self._answer("retry", refusal, members)
        return models.RetryResponse.from_proto(response)

    async def activity(self, *, limit: int | None = None) -> models.ActivityResponse:
        """Returns each agent's open work and the latest refusals, as far as the caller may see."""
        return models.ActivityResponse.from_proto(await self._call("activity", limit=limit))

    async def prune(self, older_than_s: float) -> models.PruneResponse:
        """Permanently erases work that ended over `older_than_s` ago, and unused artifacts.

        Only the work's contents are erased.
        """
        total = await self._call("prune", older_than_s=older_than_s)
        while total.more:
            step = await self._call("prune", older_than_s=older_than_s, cursor=total.cursor)
            for count in ("envelopes", "artifacts", "spared"):
                setattr(step, count, getattr(step, count) + getattr(total, count))
            total = step
        return models.PruneResponse.from_proto(total)
