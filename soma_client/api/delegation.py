"""Spending, approval, routing, and the reports on them."""

from soma.v1 import models
from soma_client.api.session import Session, new_token


class DelegationApi(Session):
    async def spend(
        self,
        id: str,
        amount_usd: float,
        *,
        payee: str | None = None,
        calls: int = 0,
        agent: str | None = None,
        request_id: str | None = None,
        lease_token: str | None = None,
    ) -> models.SpendResponse:
        """Asks for money from a claimed envelope's budget, before it is spent."""
        response = await self._call(
            "spend",
            amount_usd=amount_usd,
            payee=payee,
            calls=calls,
            request_id=request_id or new_token(),
            **self._holder(id, agent, lease_token),
        )
        return models.SpendResponse.from_proto(response)

    async def reserve(
        self,
        id: str,
        amount_usd: float,
        *,
        payee: str | None = None,
        calls: int = 0,
        ttl_s: float | None = None,
        agent: str | None = None,
        request_id: str | None = None,
        lease_token: str | None = None,
    ) -> models.ReserveResponse:
        """Sets aside the most that a call can cost. All is charged unless settled in `ttl_s`."""
        response = await self._call(
            "reserve",
            amount_usd=amount_usd,
            payee=payee,
            calls=calls,
            ttl_s=ttl_s,
            request_id=request_id or new_token(),
            **self._holder(id, agent, lease_token),
        )
        return models.ReserveResponse.from_proto(response)

    async def settle(
        self,
        reservation: str,
        amount_usd: float | None = None,
        *,
        estimated: bool = False,
        agent: str | None = None,
    ) -> models.SettleResponse:
        """Charges the true cost and returns the rest. With `estimated`, it charges all at once."""
        response = await self._call(
            "settle",
            reservation=reservation,
            amount_usd=amount_usd,
            estimated=estimated,
            agent=agent or self._agent,
        )
        return models.SettleResponse.from_proto(response)

    async def approve(
        self, id: str, reason: str = "", agent: str | None = None
    ) -> models.ApproveResponse:
        """Lets a held envelope go ahead. `decline` turns it down."""
        response = await self._call("approve", id=id, reason=reason, agent=agent or self._agent)
        return models.ApproveResponse.from_proto(response)

    async def route(self, id: str, agent: str | None = None) -> models.RouteResponse:
        """Assigns a `*` envelope to the cheapest able agent."""
        response = await self._call("route", id=id, agent=agent or self._agent)
        return models.RouteResponse.from_proto(response)

    async def tree(self, id: str, *, limit: int | None = None) -> models.TreeResponse:
        """Returns an envelope and everything delegated below it, with money and usage."""
        return models.TreeResponse.from_proto(await self._call("tree", id=id, limit=limit))

    async def usage(
        self,
        agent: str | None = None,
        *,
        since: float | str | None = None,
        until: float | str | None = None,
        period: str | None = None,
    ) -> models.UsageResponse:
        """Returns usage by agent and by `hour`, `day`, `month` or `total`.

        Times may be ISO 8601.
        """
        response = await self._call("usage", agent=agent, since=since, until=until, period=period)
        return models.UsageResponse.from_proto(response)
