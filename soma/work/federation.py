"""What hubs sign for each other, and how names read at the other end. See docs/federation.md."""

from collections.abc import Iterable

from soma import canonical
from soma.accounting.receipts import sha256_ref

# What a parcel may weigh beyond a hub's limit on a request, so that the largest result still fits.
WRAPPING = 256 << 10
# What a hub adds to an envelope: the defaults and a signature.
FILLING = 1024
MAX_MESSAGES = 256


def parcel_bytes(sender: str, receiver: str, parcel: bytes) -> bytes:
    """What the hub with the key `sender` signs."""
    return _signed("soma/1 parcel", sender, receiver, parcel=parcel)


def answer_bytes(sender: str, receiver: str, parcel: bytes, answer: bytes) -> bytes:
    """What the hub with the key `receiver` signs."""
    return _signed("soma/1 answer", receiver, sender, parcel=parcel, answer=answer)


def _signed(purpose: str, signer: str, reader: str, **parts: bytes) -> bytes:
    hashes = {name: sha256_ref(data) for name, data in parts.items()}
    return canonical.encode({"purpose": purpose, "from": signer, "to": reader, **hashes})


def payees_there(payees: Iterable[str], peer: str) -> list[str]:
    """Of the folded payees that an envelope's home allows, those at `peer`, as that hub names them.

    The others are left out, or whoever has a home agent's name there would have its rights.
    """
    return [payee.removesuffix(f"@{peer}") for payee in payees if payee.endswith(f"@{peer}")]
