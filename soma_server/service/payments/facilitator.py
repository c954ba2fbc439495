"""The operator's x402 facilitator, reached through the official client. Every call blocks."""

import re
import threading
from contextlib import suppress
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from soma.accounting import reasons
from soma.accounting.payments import HASH
from soma.host.addresses import is_this_machine
from soma.refusal import Code, Refusal
from soma_server.service.engine.node import Node


class Verdict(NamedTuple):
    ok: bool
    reason: str
    transaction: str = ""


def _reason(code: str | None) -> str:
    """Only a code is passed on, since a facilitator's own words may quote the authorisation."""
    return code if code and reasons.CODE.fullmatch(code) else "unexplained"


def _take_verdict(response: Any) -> None:
    """Rewrites a refusal's status to 200, since the x402 client reads no other reply's body."""
    response.read()
    with suppress(ValueError, AttributeError):
        reply = response.json()
        if reply.get("isValid", reply.get("success")) is False:
            response.status_code = 200


def http_client(url: str, timeout_s: float, **options: Any) -> Any:
    """A client for `url`, which goes through the environment's proxy unless it is on loopback."""
    import httpx

    on_loopback = is_this_machine(urlsplit(url).hostname or "")
    return httpx.Client(timeout=timeout_s, trust_env=not on_loopback, **options)


def _no_verdict(method: str, trouble: str) -> Refusal:
    detail = f"it gave no verdict on a request to {method} ({trouble})"
    return Refusal(Code.UNAVAILABLE, "facilitator", detail, 1)


class Facilitator:
    """Its methods raise a refusal if no verdict came."""

    def __init__(self, node: Node) -> None:
        assert node.settings.x402
        self._settings = node.settings.x402
        self._lock = threading.Lock()
        self._client: Any = None

    def verify(self, payload: dict[str, Any]) -> Verdict:
        reply = self._call("verify", payload)
        return Verdict(reply.is_valid, _reason(reply.invalid_reason))

    def settle(self, payload: dict[str, Any]) -> Verdict:
        reply = self._call("settle", payload)
        transaction = reply.transaction if HASH.fullmatch(reply.transaction) else ""
        return Verdict(reply.success, _reason(reply.error_reason), transaction)

    def _call(self, method: str, members: dict[str, Any]) -> Any:
        # Imported late, as they are optional and slow to load.
        import httpx
        from x402.http import FacilitatorConfig, HTTPFacilitatorClientSync
        from x402.schemas import PaymentPayload

        settings = self._settings
        with self._lock:
            if self._client is None:
                http = http_client(
                    settings.facilitator,
                    settings.timeout_s,
                    # A connection that went stale would put a settlement in doubt for nothing.
                    limits=httpx.Limits(max_keepalive_connections=0),
                    event_hooks={"request": [self._authenticate], "response": [_take_verdict]},
                )
                config = FacilitatorConfig(url=settings.facilitator, http_client=http)
                self._client = HTTPFacilitatorClientSync(config)
        payload = PaymentPayload.model_validate(members)
        try:
            return getattr(self._client, method)(payload, payload.accepted)
        except httpx.HTTPError as error:
            trouble = type(error).__name__
        except ValueError as error:
            status = re.match(r"Facilitator \w+ failed \((\d+)\)", str(error))
            trouble = f"status {status[1]}" if status else "an unreadable reply"
        raise _no_verdict(method, trouble)

    def _authenticate(self, request: Any) -> None:
        settings, method = self._settings, request.url.path.rpartition("/")[2]
        if settings.token:
            request.headers["authorization"] = f"Bearer {settings.token}"
        if settings.create_headers:
            try:
                request.headers.update(settings.create_headers()[method])
            except Exception as error:
                # The error's own words may quote a secret.
                trouble = f"SOMA_X402_HEADERS gave no {method!r} headers: {type(error).__name__}"
                raise _no_verdict(method, trouble) from None
