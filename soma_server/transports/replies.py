"""Responses and refusals as HTTP replies."""

import math
from typing import Any

from starlette.responses import Response

from soma import jsontext
from soma.mapping import to_json
from soma.payments import PaymentState, header_value
from soma.refusal import Code, Refusal


def members_of(outcome: Any) -> dict[str, Any]:
    if isinstance(outcome, Refusal):
        return {"ok": False, **outcome.to_dict()}
    return {"ok": True, **to_json(outcome)}


def json_reply(members: dict[str, Any], status: int = 200) -> Response:
    headers = {"x-content-type-options": "nosniff", "cache-control": "no-store"}
    return Response(jsontext.encode(members) + b"\n", status, headers, "application/json")


def response_reply(response: Any) -> Response:
    members = members_of(response)
    reply, payment = json_reply(members), members.get("payment")
    if payment and payment["state"] in (PaymentState.SETTLED, PaymentState.FAILED):
        settlement = {name: payment[name] for name in ("transaction", "network", "payer")}
        settlement["success"] = payment["state"] == PaymentState.SETTLED
        if payment["reason"]:
            settlement["errorReason"] = payment["reason"]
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
