"""Takes wallets' signatures: `SOMA_PLUGINS=soma_server.plugins.eip712:components`."""

from collections.abc import Mapping
from typing import Any

from soma import eip712


class WalletSigner:
    name = eip712.ALGORITHM

    def sign(self, data: bytes) -> None:
        """A hub holds no wallet's key, so its own signs what arrives unsigned."""

    def verify(self, data: bytes, signature: Mapping[str, Any]) -> tuple[bool, str]:
        return eip712.check_signature(data, signature)


def components() -> dict[str, Any]:
    eip712.library()  # so that its absence is a problem at start, and its loading delays no call
    return {"signer": WalletSigner()}
