"""Requests to model providers, over one pool of connections."""

from collections.abc import Mapping
from functools import lru_cache
from urllib.parse import urlsplit

import aiohttp
from yarl import URL

from soma.refusal import Code, Refusal
from soma_client.links.proxies import proxy_for
from soma_server.gateway.apis import MAX_BODY_BYTES, redact

CONNECT_S = 30.0
# The providers' SDKs give up after ten minutes. A model may think for that long in silence.
SILENCE_S = 900.0
# A request on a connection that the server has just closed has an unknown outcome, and must be
# charged. So the pool drops an idle connection before Uvicorn or Node would, which is after 5 s.
IDLE_S = 4.0

# What a request or the reading of its reply may raise.
FAILURES = (aiohttp.ClientError, OSError)
# After these, the provider has certainly not seen the request.
UNSENT = (
    aiohttp.ClientConnectorError,
    aiohttp.ConnectionTimeoutError,
    aiohttp.ClientHttpProxyError,
    aiohttp.InvalidURL,
)

Response = aiohttp.ClientResponse


@lru_cache(maxsize=256)
def _route_to(url: str) -> tuple[URL, str | None]:
    parts = urlsplit(url)
    return URL(url), proxy_for(parts.scheme, parts.netloc) or None


class Upstream:
    def __init__(self) -> None:
        self._session = aiohttp.ClientSession(
            # The hub's own limits on callers bound the connections.
            connector=aiohttp.TCPConnector(limit=0, keepalive_timeout=IDLE_S),
            # A cookie that one agent's call was given must not go out with another's.
            cookie_jar=aiohttp.DummyCookieJar(),
            timeout=aiohttp.ClientTimeout(total=None, sock_connect=CONNECT_S, sock_read=SILENCE_S),
        )

    async def request(
        self, method: str, url: str, headers: Mapping[str, str], body: bytes | None
    ) -> Response:
        """Returns once the reply's head has come. A redirect would take the key elsewhere."""
        target, proxy = _route_to(url)
        return await self._session.request(
            method, target, headers=headers, data=body, allow_redirects=False, proxy=proxy
        )

    async def close(self) -> None:
        await self._session.close()


async def read_all(response: Response) -> bytes:
    """Reads the reply of a call that is free, and so is not metered."""
    body = bytearray()
    while chunk := await response.content.readany():
        body += chunk
        if len(body) > MAX_BODY_BYTES:
            raise Refusal(Code.UNAVAILABLE, "provider", "the provider's reply is too large")
    return bytes(body)


def failure(provider: str, error: BaseException, key: str | None) -> Refusal:
    """What a caller is told. Only the system's own words are quoted, which hold no secret."""
    cause = getattr(error, "strerror", None) or type(error).__name__
    said = redact(str(cause).encode(), key, error=True).decode()
    trouble = "cannot be reached" if isinstance(error, UNSENT) else "gave no whole reply"
    return Refusal(Code.UNAVAILABLE, "provider", f"{provider} {trouble} ({said})", 1)
