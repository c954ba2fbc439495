"""Which proxy, if any, the environment names for a call. Calls to this machine use none."""

import ipaddress
import os
from contextlib import suppress
from urllib.parse import urlsplit

from soma.host.addresses import is_this_machine


def _variable(name: str) -> str:
    return os.environ.get(name, os.environ.get(name.upper(), "")).strip()


def is_direct(authority: str) -> bool:
    """Returns whether `HOST[:PORT]` is this machine, or in `NO_PROXY` by name, domain or
    network.
    """
    host = urlsplit(f"//{authority}").hostname or ""
    if is_this_machine(host):
        return True
    for entry in _variable("no_proxy").lower().replace(",", " ").split():
        domain = entry.lstrip("*.").strip("[]")
        if entry in ("*", authority.lower()) or f".{host}".endswith(f".{domain}"):
            return True
        with suppress(ValueError):
            if ipaddress.ip_address(host) in ipaddress.ip_network(entry, strict=False):
                return True
    return False


def proxy_for(scheme: str, authority: str) -> str:
    """Returns the URL of the proxy for `http` or `https`, or ""."""
    url = _variable(f"{scheme}_proxy")
    if not url or is_direct(authority):
        return ""
    return url if "://" in url else f"http://{url}"


def grpc_options(authority: str) -> list[tuple[str, int | str]]:
    """Returns the channel options that make gRPC choose a proxy as the HTTP link does.

    By itself, gRPC reads only the lower-case variables, and makes no exception for loopback.
    """
    if is_direct(authority):
        return [("grpc.enable_http_proxy", 0)]
    proxy = os.environ.get("grpc_proxy") or proxy_for("https", authority)  # noqa: SIM112
    return [("grpc.http_proxy", proxy)] if proxy else []
