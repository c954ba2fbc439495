"""Makes the standard library's HTTP connections, through a proxy where one is named."""

import http.client
import ssl
from base64 import b64encode
from contextlib import suppress
from typing import Any
from urllib.parse import SplitResult, unquote, urlsplit

from soma.refusal import invalid
from soma_client.links.base import Address
from soma_client.links.proxies import proxy_for


class _Forwarded(http.client.HTTPConnection):
    """A plain HTTP connection through a proxy, which needs the whole URL in each request."""

    origin: str
    proxy_headers: dict[str, str]

    def putrequest(self, method: str, url: str, *args: Any, **options: Any) -> None:
        super().putrequest(method, self.origin + url, *args, **options)
        for name, value in self.proxy_headers.items():
            self.putheader(name, value)


def _proxy(address: Address) -> SplitResult | None:
    if not (url := proxy_for(address.scheme, address.authority)):
        return None
    with suppress(ValueError):
        proxy = urlsplit(url)
        if proxy.scheme == "http" and proxy.hostname and proxy.port != 0:
            return proxy
    # The value is not quoted, since it may hold a password.
    wanted = "http://[USER:PASSWORD@]HOST:PORT, or the hub must be in NO_PROXY"
    raise invalid("setting", f"{address.scheme.upper()}_PROXY must be {wanted}")


class Connector:
    def __init__(self, address: Address, timeout: float) -> None:
        self._authority = address.authority
        self._timeout = timeout
        self._tls = ssl.create_default_context(cafile=address.ca) if address.secure else None
        proxy = _proxy(address)
        # The host and port of the proxy, or nothing.
        self.proxy = proxy.netloc.rpartition("@")[2] if proxy else ""
        if proxy and not proxy.port:
            self.proxy += ":80"
        self._proxy_headers = {}
        if proxy and proxy.username:
            login = unquote(f"{proxy.username}:{proxy.password or ''}").encode()
            self._proxy_headers["Proxy-Authorization"] = f"Basic {b64encode(login).decode()}"

    def new(self) -> http.client.HTTPConnection:
        """Returns a new connection, which is not yet connected."""
        if self._tls:
            first = self.proxy or self._authority
            secure = http.client.HTTPSConnection(first, timeout=self._timeout, context=self._tls)
            if self.proxy:
                secure.set_tunnel(self._authority, headers=self._proxy_headers)
            return secure
        if not self.proxy:
            return http.client.HTTPConnection(self._authority, timeout=self._timeout)
        forwarded = _Forwarded(self.proxy, timeout=self._timeout)
        forwarded.origin, forwarded.proxy_headers = f"http://{self._authority}", self._proxy_headers
        return forwarded
