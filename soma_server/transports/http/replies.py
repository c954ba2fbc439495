"""Responses and refusals as HTTP replies."""

import math
from collections.abc import Mapping
from typing import Any

from starlette.responses import Response

from soma.accounting.payments import PaymentState, header_value
from soma.refusal import Code, Refusal
from soma.wire import jsontext
from soma.wire.mapping import to_json


def members_of(outcome: Any) -> dict[str, Any]:
    if isinstance(outcome, Refusal):
        return {"ok": False, **outcome.to_dict()}
    return {"ok": True, **to_json(outcome)}


class _JsonResponse(Response):
    def init_headers(self, headers: Mapping[str, str] | None = None) -> None:
        self.raw_headers = [
            (b"x-content-type-options", b"nosniff"),
            (b"cache-control", b"no-store"),
            (b"content-length", b"%d" % len(self.body)),
            (b"content-type", b"application/json"),
        ]


def json_reply(members: dict[str, Any], status: int = 200) -> Response:
    return _JsonResponse(jsontext.encode(members) + b"\n", status)


def settlement_in(members: dict[str, Any]) -> dict[str, Any] | None:
    """Returns x402's `SettlementResponse`, if the reply has a payment that has settled or
    failed.
    """
    payment = members.get("payment")
    if not (payment and payment["state"] in (PaymentState.SETTLED, PaymentState.FAILED)):
        return None
    settlement = {name: payment[name] for name in ("transaction", "network", "payer")}
    settlement["success"] = payment["state"] == PaymentState.SETTLED
    if payment["reason"]:
        settlement["errorReason"] = payment["reason"]
    return settlement


def response_reply(response: Any) -> Response:
    members = members_of(response)
    reply = json_reply(members)
    if settlement := settlement_in(members):
        reply.headers["payment-response"] = header_value(jsontext.dumps(settlement))
    return reply


def refusal_reply(refusal: Refusal) -> Response:
    reply = json_reply(members_of(refusal), refusal.status)
    if refusal.retry_after_s is not None:
        reply.headers["retry-after"] = str(math.ceil(refusal.retry_after_s))
    if refusal.challenge:
        reply.headers["payment-required"] = header_value(jsontext.dumps(refusal.challenge))
    if refusal.code is Code.UNAUTHENTICATED:
        reply.headers["www-authenticate"] = "Bearer"
    return reply
