"""Tells a home's clients where its hub listens, and proves to them that this is that hub."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from soma.host.home import replace_file
from soma_client.links.base import Address
from soma_client.links.listing import PROOF_HEADER, listing_path, proof_of
from soma_server.service import Node


class Advertiser:
    """The hub's half of `soma_client.links.listing`."""

    def __init__(self, node: Node) -> None:
        self._home = node.home
        self._secret = b""

    def proof(self, challenge: str | None) -> dict[str, str]:
        """Returns the header that answers a challenge, or no header if there is no challenge."""
        if not (challenge and self._secret):
            return {}
        return {PROOF_HEADER: proof_of(self._secret, challenge)}

    @contextmanager
    def advertising(self, hub: dict[str, str]) -> Iterator[None]:
        """Lists the hub in its home during the block.

        It must listen at `url` and `grpc` throughout.
        """
        addresses = [Address.parse(hub[name]) for name in ("url", "grpc")]
        listings = [listing_path(self._home, each) for each in addresses if not each.secure]
        text = json.dumps(hub | {"folder": self._home.folder_id()}).encode()
        self._secret = os.urandom(32)
        try:
            for listing in listings:
                replace_file(listing, self._secret)
            replace_file(self._home.address, text)
            yield
        finally:
            self._secret = b""
            with suppress(FileNotFoundError):
                if self._home.address.read_bytes() == text:  # Otherwise a later hub wrote it.
                    self._home.address.unlink()
            for listing in listings:
                listing.unlink(missing_ok=True)
