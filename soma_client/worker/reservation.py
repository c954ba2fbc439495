"""Money that a handler sets aside around a paid call."""

import logging
from collections.abc import Awaitable
from typing import Any, Generic, Self, TypeVar, overload

from soma.refusal import Refusal
from soma.v1 import models
from soma_client import aio, blocking
from soma_client.links.base import Unreachable

log = logging.getLogger("soma")

HubClient = TypeVar("HubClient")


class Reservation(Generic[HubClient]):
    """Reserves on entry: use `with` in a plain function, and `async with` in an async one.

    A block that ends without `settle` is charged in full, since the call may have been billed.
    """

    def __init__(self, hub: HubClient, envelope_id: str, amount_usd: float, **terms: Any) -> None:
        self._hub: Any = hub
        self._request = {"id": envelope_id, "amount_usd": amount_usd, **terms}
        self._secret = ""
        self._settled = False

    def __enter__(self) -> Self:
        if isinstance(self._hub, aio.Client):
            raise TypeError("in an async function, write `async with job.reserve(...)`")
        self._secret, self._settled = self._hub.reserve(**self._request).reservation, False
        return self

    async def __aenter__(self) -> Self:
        if not isinstance(self._hub, aio.Client):
            raise TypeError("in a plain function, write `with job.reserve(...)`")
        self._secret, self._settled = (await self._hub.reserve(**self._request)).reservation, False
        return self

    @overload
    def settle(
        self: "Reservation[blocking.Client]", amount_usd: float
    ) -> models.SettleResponse: ...

    @overload
    def settle(
        self: "Reservation[aio.Client]", amount_usd: float
    ) -> Awaitable[models.SettleResponse]: ...

    def settle(self, amount_usd: float) -> Any:
        """Charges the true cost and returns the rest. An async function awaits it."""
        if isinstance(self._hub, aio.Client):
            return self._settle_async(amount_usd)
        response = self._hub.settle(self._secret, amount_usd)
        self._settled = True
        return response

    async def _settle_async(self, amount_usd: float) -> Any:
        response = await self._hub.settle(self._secret, amount_usd)
        self._settled = True
        return response

    def __exit__(self, *error: object) -> None:
        if not self._settled:
            try:
                self._hub.settle(self._secret, estimated=True)
            except (Refusal, Unreachable) as problem:
                self._leave_to_expire(problem)

    async def __aexit__(self, *error: object) -> None:
        if not self._settled:
            try:
                await self._hub.settle(self._secret, estimated=True)
            except (Refusal, Unreachable) as problem:
                self._leave_to_expire(problem)

    def _leave_to_expire(self, problem: Exception) -> None:
        """Expiry charges the same amount, so this problem must not hide the block's own error."""
        log.warning("%s: a reservation is left to expire: %s", self._request["id"], problem)
