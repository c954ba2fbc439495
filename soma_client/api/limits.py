"""The operator's limits on agents and on the whole hub."""

from collections.abc import Sequence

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
        max_in_flight: int | None = None,
        rate: int | None = None,
        rate_period_s: float | None = None,
    ) -> models.Limit:
        """Caps what an agent, or the whole `hub`, is granted each `day`, `week` or `month`.

        `max_in_flight` caps what an agent works on at once, and `rate` the attempts that it starts
        in any `rate_period_s`, which is a minute by default. What is left out stays as it was.
        """
        response = await self._call(
            "set_limit",
            agent=agent,
            hub=hub,
            budget_usd=budget_usd,
            period=period,
            timezone=timezone,
            max_in_flight=max_in_flight,
            rate=rate,
            rate_period_s=rate_period_s,
        )
        return models.SetLimitResponse.from_proto(response).limit

    async def limits(self) -> list[models.Limit]:
        """Returns every limit, with what is used and left."""
        return models.ListLimitsResponse.from_proto(await self._call("list_limits")).limits

    async def remove_limit(
        self, agent: str | None = None, *, hub: bool = False, only: Sequence[str] | None = None
    ) -> bool:
        """Removes a limit, or `only` its `budget`, `max_in_flight` or `rate`.

        Returns whether there was one.
        """
        return bool((await self._call("remove_limit", agent=agent, hub=hub, only=only)).removed)
