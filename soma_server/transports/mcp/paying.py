"""x402's MCP transport: where a challenge, a payment and a settlement travel in a tool call."""

from collections.abc import Awaitable, Mapping
from typing import Any

from soma.accounting.payments import PaymentState
from soma.refusal import Refusal
from soma.wire.rpc import RPCS
from soma_server.transports.http.replies import members_of, settlement_in
from soma_server.transports.mcp.arguments import Members
from soma_server.transports.mcp.tools import Tool

PAYMENT = "x402/payment"
SETTLEMENT = "x402/payment-response"
PAY = Tool("soma_send", RPCS["pay"], "A model pays by repeating its send, so this is not listed.")


def with_payment(tool: Tool, arguments: Members, meta: Mapping[str, Any] | None) -> Members:
    payment = meta and "payment" in tool.members and meta.get(PAYMENT)
    return arguments | {"payment": payment} if payment else arguments


async def collect(reply: Members, paying: Awaitable[Any]) -> Members:
    """Awaits `paying`, and returns the send's reply with its payment, or else the challenge."""
    try:
        paid = await paying
    except Refusal as refusal:
        if not refusal.challenge:
            return reply
        settlement = settlement_in(reply)
        return members_of(refusal) | ({SETTLEMENT: settlement} if settlement else {})
    return reply | {"payment": members_of(paid)["payment"]}


def needs_paying(reply: Members) -> bool:
    return reply.get("payment", {}).get("state") in (PaymentState.UNPAID, PaymentState.FAILED)


def with_challenge(tool: Tool, reply: Members) -> Members:
    """Copies a challenge to the top of the reply, where x402 clients expect `PaymentRequired`."""
    challenge = reply.get("challenge")
    if not challenge:
        return reply
    resource = {"url": f"mcp://tool/{tool.name}"}
    # A peer may have written the challenge, so only these known members are copied into the reply.
    known = {name: challenge[name] for name in ("x402Version", "accepts") if name in challenge}
    return reply | known | {"error": reply["reason"], "resource": resource}


def meta_of(reply: Members) -> Members | None:
    settlement = settlement_in(reply)
    return {SETTLEMENT: settlement} if settlement else None
