"""Reads a hub's address, and tells whether a host is this machine."""

import ipaddress
import socket
from contextlib import suppress
from urllib.parse import SplitResult, urlsplit

from soma.refusal import invalid, quoted
from soma.urls import shown


def split_address(text: str) -> SplitResult:
    """Reads `HOST:PORT`, which means gRPC, or a URL of gRPC or HTTP."""
    with suppress(ValueError):
        url = urlsplit(text if "://" in text else f"grpc://{text}")
        schemes = ("http", "https") if url.port is None else ("http", "https", "grpc", "grpcs")
        if url.hostname and url.scheme in schemes and url.username is None:
            return url
    wanted = "neither HOST:PORT for gRPC nor an http(s):// URL"
    if "@" in text:
        wanted += "; a hub takes no password in its address, but a token or a pinned key"
    raise invalid("address", f"{quoted(shown(text))} is {wanted}")


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def is_this_machine(host: str) -> bool:
    """Returns whether a host is loopback in any spelling, or the wildcard, which leads there."""
    name = host.lower().removesuffix(".")
    with suppress(OSError, ValueError):
        name = socket.inet_ntoa(socket.inet_aton(name))  # This accepts short forms, such as 127.1.
    try:
        address = ipaddress.ip_address(name)
    except ValueError:
        return name.rpartition(".")[2] == "localhost"
    address = getattr(address, "ipv4_mapped", None) or address
    return address.is_loopback or address.is_unspecified
