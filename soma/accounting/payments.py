"""What pays for an envelope: a declaration, or an x402 authorisation of one ERC-3009 transfer."""

import base64
import hashlib
import re
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, NamedTuple

from soma import limits
from soma.accounting import money
from soma.refusal import Code, Refusal, invalid, quoted
from soma.wire import jsontext

X402_VERSION = 2
DECLARED_ASSET = "USDC"
# The last seconds of an authorisation's validity are kept for settlement. No lease may use them.
SETTLING_S = 600
_SHAPE = "it must be an object: {amount, asset}, or an x402 payload"
MAX_PAYMENT = 16_384

ADDRESS = re.compile(r"0x[0-9a-fA-F]{40}")
HASH = re.compile(r"0x[0-9a-fA-F]{64}")
_UINT = re.compile(r"[0-9]{1,78}")
_DECIMAL = re.compile(r"[0-9]{1,12}(\.[0-9]{1,30})?")
_SIGNATURE = re.compile(r"0x([0-9a-fA-F]{2})+")
_TRANSFER = {
    "from": ADDRESS,
    "to": ADDRESS,
    "value": _UINT,
    "validAfter": _UINT,
    "validBefore": _UINT,
    "nonce": HASH,
}


class PaymentState(StrEnum):
    UNPAID = "unpaid"
    # Somebody said that it is paid. The hub has checked nothing.
    DECLARED = "declared"
    AUTHORIZED = "authorized"
    # The work is done, and the hub does not yet know how the settlement ends.
    PENDING = "pending"
    SETTLED = "settled"
    FAILED = "failed"
    # The work ended without a result, so nothing is owed.
    VOID = "void"


class OfferState(StrEnum):
    """The state of the sender's latest payment for work that a peer executes, at the home hub."""

    # No payment was offered, or the peer has reported since the last offer.
    NONE = ""
    SENT = "sent"
    REFUSED = "refused"


# The states in which the sender owes nothing more.
COVERED = frozenset(
    {PaymentState.DECLARED, PaymentState.AUTHORIZED, PaymentState.PENDING, PaymentState.SETTLED}
)


@dataclass(slots=True)
class Payment:
    # The `seq` and `id` of the envelope that is paid for.
    seq: int
    id: str
    # In nano-dollars.
    amount: int
    updated_at: float
    state: str = PaymentState.UNPAID
    asset: str = ""
    network: str = ""
    payer: str = ""
    pay_to: str = ""
    transaction_hash: str = ""
    reason: str = ""
    # The x402 payload as JSON, for as long as it may be settled.
    payload: str | None = None
    valid_before: float = 0
    # When to try next, how many tries have begun, and how many requests to settle may have paid.
    due_at: float | None = None
    tries: int = 0
    doubts: int = 0
    offer_state: str = OfferState.NONE


class Asset(NamedTuple):
    """A dollar token on one chain. `name` and `version` are those of its EIP-712 domain."""

    network: str
    address: str
    name: str
    version: str
    decimals: int

    def units(self, nanos: int) -> int:
        units, rest = divmod(nanos * 10**self.decimals, money.NANO)
        if rest:
            raise self.inexact(money.dollars(nanos))
        return int(units)

    def inexact(self, cost: object) -> Refusal:
        detail = f"cost_usdc is {cost}, and the asset has only {self.decimals} decimals; round it"
        return invalid("amount", detail)

    def requirements(self, nanos: int, pay_to: str, valid_s: int) -> dict[str, Any]:
        return {
            "scheme": "exact",
            "network": self.network,
            "asset": self.address,
            "amount": str(self.units(nanos)),
            "payTo": pay_to,
            "maxTimeoutSeconds": valid_s,
            "extra": {"name": self.name, "version": self.version},
        }


class Declaration(NamedTuple):
    # In nano-dollars.
    amount: int


class Authorization(NamedTuple):
    """An x402 transfer authorisation that is well formed but not yet verified."""

    transfer: dict[str, str]
    signature: str

    @property
    def digest(self) -> bytes:
        """A hash of payer and nonce, which identify a transfer however it is spelt or signed."""
        return hashlib.sha256(
            f"{self.transfer['from']} {self.transfer['nonce']}".lower().encode()
        ).digest()

    @property
    def valid_before(self) -> int:
        return min(int(self.transfer["validBefore"]), limits.MAX_UNIX_S)

    def shortfall(self, asked: dict[str, Any], until: float) -> str:
        """Returns why this cannot pay for work that starts as late as `until`, or "" if it can."""
        if self.transfer["to"].lower() != asked["payTo"].lower():
            return f"the authorisation pays {self.transfer['to']}, not {asked['payTo']}"
        if int(self.transfer["value"]) != int(asked["amount"]):
            return f"the authorisation is for {self.transfer['value']} units, not {asked['amount']}"
        if self.valid_before < until + SETTLING_S:
            short = until + SETTLING_S - self.valid_before
            return f"the authorisation ends {short:,.0f} s too soon; sign for maxTimeoutSeconds"
        return ""

    def payload(self, asked: dict[str, Any]) -> dict[str, Any]:
        """Returns the x402 payload for a facilitator, with only the parts that the hub has read."""
        signed = {"authorization": self.transfer, "signature": self.signature}
        return {"x402Version": X402_VERSION, "accepted": asked, "payload": signed}


Offer = Declaration | Authorization


def payment_required(detail: str, challenge: dict[str, Any] | None = None) -> Refusal:
    return Refusal(Code.PAYMENT_REQUIRED, "payment", detail, challenge=challenge)


def demand(detail: str, id: str, asked: dict[str, Any]) -> Refusal:
    """Returns a refusal that carries x402's `PaymentRequired`."""
    resource = {"url": "/v1/messages", "description": f"the envelope {id}"}
    challenge = {"x402Version": X402_VERSION, "error": detail, "resource": resource}
    return payment_required(detail, challenge | {"accepts": [asked]})


def header_value(text: str) -> str:
    """Encodes JSON text in base64, as x402's headers carry it."""
    return base64.b64encode(text.encode()).decode()


def wallet(text: str) -> str:
    address = text.strip()
    if address and not (ADDRESS.fullmatch(address) and int(address, 16)):
        raise invalid("wallet", "a wallet is an address, '0x' and 40 hex digits, and never a key")
    return address


def reused_authorization() -> Refusal:
    detail = "this authorisation was given for another envelope; sign a new one"
    return Refusal(Code.DUPLICATE, "payment", detail)


def read_offer(request: Any) -> Offer | None:
    """Parses a request's `payment`, if it has one. No refusal quotes an authorisation."""
    if not request.payment:
        return None
    members = jsontext.parse(limits.short("payment", request.payment, MAX_PAYMENT), "payment")
    for _ in range(2):  # a header's base64 may itself hold JSON text
        if isinstance(members, str):
            members = jsontext.parse_document(_unwrapped(members), "payment")
    if not isinstance(members, dict):
        raise invalid("payment", _SHAPE)
    return _authorization(members) if "x402Version" in members else _declaration(members)


def _unwrapped(text: str) -> str | bytes:
    try:
        return text if text.lstrip().startswith("{") else base64.b64decode(text, validate=True)
    except ValueError:
        raise invalid("payment", f"{_SHAPE}, as JSON or as JSON in base64") from None


def _declaration(members: dict[str, Any]) -> Declaration:
    amount, asset = members.get("amount"), members.get("asset")
    if isinstance(amount, str) and _DECIMAL.fullmatch(amount.strip()):
        amount = float(amount)
    if type(amount) not in (int, float) or not isinstance(asset, str):
        raise invalid("payment", 'a declared one reads {"amount": 0.25, "asset": "USDC"}')
    assert isinstance(amount, int | float)
    limits.within("payment.amount", amount, 0, limits.MAX_USD)
    if asset.strip().upper() != DECLARED_ASSET:
        raise payment_required(f"the cost is in {DECLARED_ASSET}, not in {quoted(asset)}")
    return Declaration(money.charge(amount))


def _authorization(members: dict[str, Any]) -> Authorization:
    if members["x402Version"] != X402_VERSION:
        raise invalid("payment", f"this hub speaks only version {X402_VERSION} of x402")
    transfer = {
        name: _part(members, f"payload.authorization.{name}", form)
        for name, form in _TRANSFER.items()
    }
    return Authorization(transfer, _part(members, "payload.signature", _SIGNATURE))


def _part(value: Any, path: str, form: re.Pattern[str]) -> str:
    for name in path.split("."):
        value = value.get(name) if isinstance(value, dict) else None
    if not (isinstance(value, str) and form.fullmatch(value)):
        raise invalid("payment", f"{path} is missing, or is not as the exact scheme spells it")
    return value
