"""An OPA server as the mandate plugin: `SOMA_PLUGINS=soma_server.plugins.opa:components`."""

import json
import os
import urllib.request
from collections.abc import Iterable
from typing import Any
from urllib.parse import urlsplit

from soma.mandate import Action, Mandate
from soma_client.link import is_loopback

TIMEOUT_S = 10


class OpaEvaluator:
    name = "opa"

    def __init__(self, url: str) -> None:
        """`url` is that of a decision: true or false, or `{"allow": …, "reason": …}`."""
        parts = urlsplit(url)
        if parts.scheme not in ("http", "https") or not parts.path.startswith("/v1/data/"):
            raise ValueError(
                "set SOMA_OPA_URL to a decision: http://HOST:PORT/v1/data/soma/decision"
            )
        # Or a built-in that fails would make its rule undefined, and a `deny` would not fire.
        self._url = parts._replace(query="strict-builtin-errors=true").geturl()
        direct = is_loopback(parts.hostname or "")
        self._opener = urllib.request.build_opener(
            urllib.request.ProxyHandler({} if direct else None)
        )

    def check(
        self, action: Action, mandate: Mandate, only: Iterable[str] | None = None
    ) -> tuple[bool, str]:
        body = json.dumps({"input": {"action": action, "mandate": mandate.to_dict()}}).encode()
        request = urllib.request.Request(self._url, body, {"Content-Type": "application/json"})
        with self._opener.open(request, timeout=TIMEOUT_S) as reply:
            decision = json.load(reply).get("result")
        if decision is None:
            return False, "OPA has no decision at that path"
        if not isinstance(decision, dict):
            decision = {"allow": decision}
        if decision.get("allow") is True:
            return True, "ok"
        return False, str(decision.get("reason") or "OPA does not allow it")


def components() -> dict[str, Any]:
    return {"mandate": OpaEvaluator(os.environ.get("SOMA_OPA_URL", ""))}
