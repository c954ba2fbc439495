"""HTTP requests to a service that the operator has named."""

import urllib.error
import urllib.request

from soma.host.addresses import is_this_machine
from soma.urls import Endpoint

TIMEOUT_S = 5
MAX_BYTES = 64 << 20


def fetch(
    url: str,
    body: bytes | None = None,
    content_type: str = "application/json",
    timeout_s: float = TIMEOUT_S,
) -> bytes:
    """Returns the response to a GET, or to a POST if there is a body.

    An HTTP error raises OSError with the server's response, which may quote secrets in the URL.
    """
    endpoint = Endpoint.parse(url)
    proxies = urllib.request.ProxyHandler({} if is_this_machine(endpoint.host) else None)
    request = urllib.request.Request(endpoint.url, body, {"Content-Type": content_type})
    for name, value in endpoint.headers.items():
        # Credentials must not follow a redirect, which may lead to another host.
        request.add_unredirected_header(name, value)
    try:
        with urllib.request.build_opener(proxies).open(request, timeout=timeout_s) as reply:
            return bytes(reply.read(MAX_BYTES))
    except urllib.error.HTTPError as error:
        with error:
            said = error.read(1 << 16).decode(errors="replace").strip()
        raise OSError(f"HTTP {error.code}: {said}") from None
