"""Responses and refusals as HTTP replies."""

import math
from typing import Any

from starlette.responses import Response

from soma import jsontext
from soma.mapping import to_json
from soma.refusal import Code, Refusal


def members_of(outcome: Any) -> dict[str, Any]:
    if isinstance(outcome, Refusal):
        return {"ok": False, **outcome.to_dict()}
    return {"ok": True, **to_json(outcome)}


def json_reply(members: dict[str, Any], status: int = 200) -> Response:
    headers = {"x-content-type-options": "nosniff", "cache-control": "no-store"}
    return Response(jsontext.dumps(members) + "\n", status, headers, "application/json")


def refusal_reply(refusal: Refusal) -> Response:
    reply = json_reply(members_of(refusal), refusal.status)
    if refusal.retry_after_s is not None:
        reply.headers["retry-after"] = str(math.ceil(refusal.retry_after_s))
    if refusal.code is Code.UNAUTHENTICATED:
        reply.headers["www-authenticate"] = "Bearer"
    return reply
