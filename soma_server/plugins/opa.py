"""An OPA server as the mandate plugin: `SOMA_PLUGINS=soma_server.plugins.opa:components`."""

import json
import os
from collections.abc import Iterable
from typing import Any
from urllib.parse import parse_qsl, urlencode, urlsplit

from soma.mandate import Action, Mandate
from soma.urls import Endpoint
from soma_server.plugins.fetching import fetch

TIMEOUT_S = 10


class OpaEvaluator:
    name = "opa"

    def __init__(self, url: str) -> None:
        """`url` names an OPA decision, whose value is a bool or `{"allow": …, "reason": …}`."""
        parts = urlsplit(Endpoint.parse(url).url if url else "")
        if parts.scheme not in ("http", "https") or not parts.path.startswith("/v1/data/"):
            raise ValueError("set SOMA_OPA_URL to a decision, at the path /v1/data/soma/decision")
        # By default, a built-in function that fails makes its rule undefined, so a `deny` rule
        # would not apply. Strict mode makes the query fail instead.
        stated = urlsplit(url)
        query = dict(parse_qsl(stated.query)) | {"strict-builtin-errors": "true"}
        self._url = stated._replace(query=urlencode(query)).geturl()

    def check(
        self, action: Action, mandate: Mandate, only: Iterable[str] | None = None
    ) -> tuple[bool, str]:
        body = json.dumps({"input": {"action": action, "mandate": mandate.to_dict()}}).encode()
        decision = json.loads(fetch(self._url, body, timeout_s=TIMEOUT_S)).get("result")
        if decision is None:
            return False, "OPA has no decision at that path"
        if not isinstance(decision, dict):
            decision = {"allow": decision}
        if decision.get("allow") is True:
            return True, "ok"
        return False, str(decision.get("reason") or "OPA does not allow it")


def components() -> dict[str, Any]:
    return {"mandate": OpaEvaluator(os.environ.get("SOMA_OPA_URL", ""))}
