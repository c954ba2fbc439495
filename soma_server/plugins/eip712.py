"""Verifies wallets' signatures: `SOMA_PLUGINS=soma_server.plugins.eip712:components`."""

from collections.abc import Mapping
from typing import Any

from soma import eip712


class WalletSigner:
    name = eip712.ALGORITHM

    def sign(self, data: bytes) -> None:
        """Returns None, so the hub signs with its own key. It holds no wallet's key."""

    def verify(self, data: bytes, signature: Mapping[str, Any]) -> tuple[bool, str]:
        return eip712.check_signature(data, signature)


def components() -> dict[str, Any]:
    # Import the library now, so that a missing one is reported at start and no call waits for it.
    eip712.library()
    return {"signer": WalletSigner()}
