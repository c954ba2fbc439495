"""Signs x402 payments for a client, up to a total that its user sets."""

import threading
import time
from typing import Any

from soma import limits
from soma.accounting import money
from soma.accounting.payments import SETTLING_S, Asset
from soma.host.x402_extra import require_x402, usdc_on
from soma.refusal import Code, Refusal, invalid


def _declined(detail: str) -> Refusal:
    return Refusal(Code.PAYMENT_REQUIRED, "payer", detail)


class Payer:
    """Pays from `wallet`, an `eth_account` account or any signer that x402 takes.

    It pays only in USDC on `network`, or in the dollar token at `asset`, which has `decimals`.
    Every authorisation that it signs counts toward `limit_usdc`, since whoever holds one can have
    it settled. Any number of threads and clients may share one.
    """

    def __init__(
        self,
        wallet: Any,
        *,
        limit_usdc: float,
        network: str,
        asset: str | None = None,
        decimals: int = 6,
    ) -> None:
        require_x402()
        from x402.mechanisms.evm.exact import ExactEvmScheme

        limits.within("limit_usdc", limit_usdc, 0, limits.MAX_USD)
        token = Asset(network, asset, "", "", decimals) if asset else usdc_on(network)
        if token is None:
            raise invalid("setting", f"USDC is not known on {network!r}, so name the asset")
        self._asset = token
        self._scheme = ExactEvmScheme(wallet)
        self._limit = money.allowance(limit_usdc)
        self._signed = 0
        self._lock = threading.Lock()
        # Signed payloads by envelope, payee and amount, so that a repeated call reuses its payload.
        self._payloads: dict[tuple[str, str, int], dict[str, Any]] = {}

    @property
    def remaining_usdc(self) -> float:
        return money.usd(self._limit - self._signed)

    def payment_for(self, id: str, cost_usdc: float, challenge: dict[str, Any]) -> dict[str, Any]:
        """Returns the payload that answers a challenge for exactly the cost of the envelope
        `id`.
        """
        from x402.schemas import PaymentPayload

        cost = money.charge(cost_usdc)
        asked = self._choose(challenge, cost)
        key = (id, asked.pay_to.lower(), cost)
        with self._lock:
            payload = self._payloads.get(key)
            if payload is None or not _lasts_long_enough(payload, asked.max_timeout_seconds):
                if cost > (left := self._limit - self._signed):
                    remains = f"{money.dollars(left)} is left of the limit"
                    raise _declined(f"{id} costs {money.dollars(cost)}, and {remains}")
                signed = PaymentPayload(
                    payload=self._scheme.create_payment_payload(asked), accepted=asked
                )
                self._signed += cost
                payload = self._payloads[key] = signed.model_dump(exclude_none=True)
            return payload

    def forget(self, id: str) -> None:
        """Discards an envelope's used authorisations. They still count toward the limit."""
        with self._lock:
            self._payloads = {key: kept for key, kept in self._payloads.items() if key[0] != id}

    def _choose(self, challenge: dict[str, Any], cost: int) -> Any:
        from x402.schemas import PaymentRequired

        asset = self._asset
        wanted = ("exact", asset.network, asset.address.lower(), str(asset.units(cost)))
        for asked in PaymentRequired.model_validate(challenge).accepts:
            plain = asked.extra.keys() == {"name", "version"}
            if plain and (asked.scheme, asked.network, asked.asset.lower(), asked.amount) == wanted:
                return asked
        agreed = f"{money.dollars(cost)} in {asset.address} on {asset.network}"
        raise _declined(f"the hub asks for something other than {agreed}")


def _lasts_long_enough(payload: dict[str, Any], asked_s: int) -> bool:
    """Returns whether a payload is still valid for long enough to be reused.

    A challenge asks for more time than a hub insists on, so a slightly older payload will do.
    """
    left_s = int(payload["payload"]["authorization"]["validBefore"]) - time.time()
    return left_s >= asked_s - SETTLING_S
