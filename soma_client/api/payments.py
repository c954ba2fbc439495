"""Paying for work, and reading what was paid."""

from typing import Any

from soma.refusal import Refusal
from soma.v1 import models
from soma_client.api.session import Members, Session


class PaymentsApi(Session):
    async def _answer(self, name: str, refusal: Refusal, members: Members) -> Any:
        """Repeats a refused call with the payer's payment, if it was refused for want of one."""
        payer = self._payer
        if not (payer and refusal.challenge and members.get("payment") is None):
            raise refusal
        if name == "send":
            id, cost = members["envelope"]["id"], members["envelope"].get("cost_usdc", 0)
        else:
            id, cost = members["id"], await self._signed_cost(members["id"])
        if name == "retry":
            id = f"the copy of {id}"  # The original's authorisation cannot pay for the copy.
        payment = payer.payment_for(id, cost, refusal.challenge)
        try:
            return await self._call(name, **members | {"payment": payment})
        except Refusal as again:
            if again.challenge and "nonce" in again.reason:
                payer.forget(id)
            raise

    async def _signed_cost(self, id: str) -> float:
        found = models.GetResponse.from_proto(await self._call("get", id=id))
        return found.envelope.cost_usdc or 0

    async def pay(self, id: str, payment: Any = None, agent: str | None = None) -> models.Payment:
        """Pays for an envelope that is unpaid or whose settlement failed, by default as `payer`."""
        members = {"id": id, "payment": payment, "agent": agent or self._agent}
        try:
            response = await self._call("pay", **members)
        except Refusal as refusal:
            response = await self._answer("pay", refusal, members)
        return models.Payment.from_proto(response.payment)

    async def payments(
        self, *, state: str | None = None, limit: int | None = 100
    ) -> list[models.Payment]:
        """Returns payments, newest first. A `limit` of None gives all."""
        found = await self._pages("list_payments", "payments", limit, state=state)
        return [models.Payment.from_proto(each) for each in found]

    async def resolve_payment(
        self, id: str, *, transaction: str | None = None, unpaid: bool = False
    ) -> models.Payment:
        """Records, as the operator, what the chain shows of a settlement that is in doubt."""
        response = await self._call(
            "resolve_payment", id=id, transaction=transaction, unpaid=unpaid
        )
        return models.Payment.from_proto(response.payment)
