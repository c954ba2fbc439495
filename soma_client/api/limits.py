"""The operator's limits on agents and on the whole hub."""

from soma.v1 import models
from soma_client.api.session import Session


class LimitsApi(Session):
    async def set_limit(
        self,
        agent: str | None = None,
        *,
        hub: bool = False,
        budget_usd: float | None = None,
        period: str | None = None,
        timezone: str | None = None,
    ) -> models.Limit:
        """Caps what an agent, or the whole `hub`, is granted each `day`, `week` or `month`."""
        response = await self._call(
            "set_limit",
            agent=agent,
            hub=hub,
            budget_usd=budget_usd,
            period=period,
            timezone=timezone,
        )
        return models.SetLimitResponse.from_proto(response).limit

    async def limits(self) -> list[models.Limit]:
        """Returns every limit, with what is used and left."""
        return models.ListLimitsResponse.from_proto(await self._call("list_limits")).limits

    async def remove_limit(self, agent: str | None = None, *, hub: bool = False) -> bool:
        """Returns whether there was such a limit."""
        return bool((await self._call("remove_limit", agent=agent, hub=hub)).removed)
