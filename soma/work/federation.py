"""What hubs sign for each other, and how names read at the other end. See docs/federation.md."""

from collections.abc import Iterable

from soma import canonical
from soma.accounting.receipts import sha256_ref

# The bytes by which a parcel may exceed a hub's limit on a request, so that the largest result
# still fits.
WRAPPING = 256 << 10
# The bytes that a hub may add to an envelope, for the defaults and a signature.
FILLING = 1024
MAX_MESSAGES = 256


def parcel_bytes(sender: str, receiver: str, parcel: bytes) -> bytes:
    """Returns the bytes that the hub with the key `sender` signs for a parcel."""
    return _signed("soma/1 parcel", sender, receiver, parcel=parcel)


def answer_bytes(sender: str, receiver: str, parcel: bytes, answer: bytes) -> bytes:
    """Returns the bytes that the hub with the key `receiver` signs for its answer."""
    return _signed("soma/1 answer", receiver, sender, parcel=parcel, answer=answer)


def _signed(purpose: str, signer: str, reader: str, **parts: bytes) -> bytes:
    hashes = {name: sha256_ref(data) for name, data in parts.items()}
    return canonical.encode({"purpose": purpose, "from": signer, "to": reader, **hashes})


def payees_there(payees: Iterable[str], peer: str) -> list[str]:
    """Returns those of an envelope's folded payees that are at `peer`, as that hub names them.

    The others are left out. Otherwise an agent at the peer with the same name as a payee at home
    would get that payee's rights.
    """
    return [payee.removesuffix(f"@{peer}") for payee in payees if payee.endswith(f"@{peer}")]
