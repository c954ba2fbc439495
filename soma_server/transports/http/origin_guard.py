"""Keeps web pages from driving the hub."""

from functools import lru_cache
from urllib.parse import urlsplit

from starlette.types import ASGIApp, Receive, Scope, Send

from soma.host.addresses import is_loopback
from soma.refusal import Code, Refusal, quoted
from soma_server.settings import Profile, Settings
from soma_server.transports.http.replies import refusal_reply


def _host_of(address: str) -> str:
    try:
        return urlsplit(address if "//" in address else f"//{address}").hostname or ""
    except ValueError:
        return ""


class OriginGuard:
    """Refuses a foreign `Origin` (another site's page) or a foreign `Host` (DNS rebinding)."""

    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self._app = app
        # Only a hub that takes names on trust is at risk from DNS rebinding.
        self._local = settings.profile is Profile.LOCAL
        self._allowed = {_host_of(host) for host in settings.allowed_hosts} - {""}
        self._objection = lru_cache(maxsize=256)(self._judge)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers = dict(scope.get("headers", ()))
        objection = self._objection(headers.get(b"host"), headers.get(b"origin"))
        if objection:
            reason = f"{objection}; if it is your own gateway, add its name to SOMA_ALLOWED_HOSTS"
            await refusal_reply(Refusal(Code.FORBIDDEN, "origin", reason))(scope, receive, send)
        else:
            await self._app(scope, receive, send)

    def _judge(self, host_header: bytes | None, origin_header: bytes | None) -> str:
        host = (host_header or b"localhost").decode("latin-1").lower()
        if self._local and not is_loopback(_host_of(host)) and _host_of(host) not in self._allowed:
            return f"the Host {quoted(host)} is not this hub's"
        if origin_header is not None:
            origin = origin_header.decode("latin-1").lower()
            if origin.partition("://")[2] != host and _host_of(origin) not in self._allowed:
                return f"the Origin {quoted(origin)} is not this hub's"
        return ""
