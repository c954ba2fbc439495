"""An envelope signed by an Ethereum wallet, as EIP-712 typed data. See docs/signers.md."""

import json
import re
from collections.abc import Callable, Mapping
from hashlib import sha256
from typing import Any, Self

from soma.extras import missing_extra

ALGORITHM = "eip712"
# A wallet shows these to its user. The digest covers them and every other member.
_SHOWN = ("id", "sender", "to", "goal", "task")
_ORDER = 0xFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFEBAAEDCE6AF48A03BBFD25E8CD0364141

TypedData = dict[str, Any]


def typed_data(data: bytes) -> TypedData:
    """Returns the argument of `eth_signTypedData_v4` for an envelope's canonical bytes."""
    members = json.loads(data)
    return {
        "types": {
            "EIP712Domain": [{"name": name, "type": "string"} for name in ("name", "version")],
            "Envelope": [
                *({"name": name, "type": "string"} for name in _SHOWN),
                {"name": "digest", "type": "bytes32"},
            ],
        },
        "primaryType": "Envelope",
        "domain": {"name": "Soma", "version": "1"},
        "message": {
            **{name: str(members.get(name, "")) for name in _SHOWN},
            "digest": f"0x{sha256(data).hexdigest()}",
        },
    }


def library() -> Any:
    """Imports `eth_account` on first use, since it is optional and slow to load."""
    try:
        import eth_account.messages
    except ImportError as error:
        raise ImportError(missing_extra("EIP-712", "eip712")) from error
    return eth_account


def check_signature(data: bytes, signature: Mapping[str, Any]) -> tuple[bool, str]:
    """Returns whether `signature` was made over `data` by the address that it names."""
    if signature.get("algorithm") != ALGORITHM:
        return False, f"signature: the algorithm is neither 'ed25519' nor {ALGORITHM!r}"
    made, address = str(signature.get("signature")), str(signature.get("public_key"))
    if not (
        re.fullmatch("0x[0-9a-fA-F]{130}", made) and re.fullmatch("0x[0-9a-fA-F]{40}", address)
    ):
        return False, "signature: it needs a 65-byte signature and an address, each in hex after 0x"
    if int(made[66:130], 16) > _ORDER // 2:
        return False, "signature: its s is in the upper half, so it is an altered copy (EIP-2)"
    eth = library()
    message = eth.messages.encode_typed_data(full_message=typed_data(data))
    try:
        signer = eth.Account.recover_message(message, signature=made)
    except Exception:  # The library raises a different error for each kind of bad signature.
        signer = ""
    if signer.lower() != address.lower():
        return False, "signature: it does not match the content and the address"
    return True, f"signature: valid, by the wallet {signer}"


class Wallet:
    """An Ethereum wallet, which can be passed to `Envelope.sign` in place of a `Key`."""

    def __init__(self, address: str, sign_typed_data: Callable[[TypedData], str]) -> None:
        """`sign_typed_data` asks a wallet to sign typed data, and returns the signature in hex."""
        self.address = address
        self._sign_typed_data = sign_typed_data

    @classmethod
    def from_key(cls, private_key: str | bytes) -> Self:
        account = library().Account.from_key(private_key)
        return cls(
            account.address,
            lambda typed: account.sign_typed_data(full_message=typed).signature.hex(),
        )

    def sign(self, data: bytes) -> dict[str, str]:
        signature = self._sign_typed_data(typed_data(data)).removeprefix("0x")
        return {"algorithm": ALGORITHM, "signature": f"0x{signature}", "public_key": self.address}
