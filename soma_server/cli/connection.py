"""Finds the hub that a command should talk to."""

import http.client
import json
import os

import click

import soma_client
from soma.signing import Key
from soma_client.home import Home
from soma_client.link import Address

TIMEOUT_S = 10.0
PROBE_S = 2.0


def running_url(home: Home) -> str | None:
    """The URL of the hub that runs on this home. A killed hub leaves its address behind."""
    try:
        advertised = json.loads(home.address.read_bytes())
        url: str = advertised["url"]
        probe = http.client.HTTPConnection(Address.parse(url).authority, timeout=PROBE_S)
        probe.request("GET", "/livez", headers={"Connection": "close"})
        with probe.getresponse() as reply:
            return url if reply.getheader("soma-instance") == advertised["instance"] else None
    except (OSError, ValueError, http.client.HTTPException):
        return None


def open_hub(key: Key | None = None) -> soma_client.Client:
    """A client that closes with the command."""
    if url := os.environ.get("SOMA_URL") or running_url(Home()):
        client = soma_client.connect(url, timeout=TIMEOUT_S, key=key)
    else:
        from soma_server.transports.embedded import Hub

        client = Hub(key=key)
    return click.get_current_context().with_resource(client)
