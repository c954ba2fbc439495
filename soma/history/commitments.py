"""How an event becomes a salted commitment, and commitments a chain. See docs/history.md."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from hashlib import sha256, shake_128
from struct import Struct
from typing import Any

from soma import canonical

SALT_SIZE = 16
HASH_SIZE = 32
# What the first event links to.
FIRST_LINK = bytes(HASH_SIZE)

# A hash that is empty is written as zeros.
_pack = Struct(f">{SALT_SIZE}sqdi32s32s32s").pack
_SALTS_AT_ONCE = 256


@lru_cache(64)
def _salts(secret: bytes, block: int) -> list[bytes]:
    stream = shake_128(secret + block.to_bytes(8)).digest(_SALTS_AT_ONCE * SALT_SIZE)
    return [stream[at : at + SALT_SIZE] for at in range(0, len(stream), SALT_SIZE)]


def salt_of(secret: bytes, seq: int) -> bytes:
    """Returns an event's salt, which reveals nothing of the secret or of any other salt."""
    return _salts(secret, seq // _SALTS_AT_ONCE)[seq % _SALTS_AT_ONCE]


def salts_from(secret: bytes, first: int, count: int) -> bytes:
    """Returns the salts of so many events, joined."""
    block, place = divmod(first, _SALTS_AT_ONCE)
    blocks = range(block, (first + count - 1) // _SALTS_AT_ONCE + 1)
    joined = b"".join(b"".join(_salts(secret, each)) for each in blocks)
    return joined[place * SALT_SIZE : (place + count) * SALT_SIZE]


def content_hash(reason: str, output: str | None, result: str | None) -> bytes:
    """Returns the hash of the parts of an event that may be erased, or b"" if it has none."""
    if not (reason or output or result):
        return b""
    # The separator 0xff never occurs in UTF-8, so the parts cannot be confused.
    parts = (reason.encode(), (output or "").encode(), (result or "").encode())
    return sha256(b"\xff".join(parts)).digest()


def receipt_hash(receipt: Mapping[str, Any]) -> bytes:
    return sha256(canonical.encode(receipt)).digest()


def commit(
    salt: bytes,
    seq: int,
    at: float,
    attempt: int,
    envelope: bytes,
    content: bytes,
    receipt: bytes,
    labels: tuple[str, str, str],
) -> bytes:
    """Returns an event's salted commitment.

    `envelope`, `content` and `receipt` are hashes. `labels` are the move, status and agent.
    """
    fixed = _pack(salt, seq, at, attempt, envelope, content, receipt)
    return sha256(fixed + "\n".join(labels).encode()).digest()


def unnumbered(
    salt: bytes,
    seq: int,
    at: float,
    attempt: int,
    envelope: bytes,
    content: bytes,
    receipt: bytes,
    labels: tuple[str, str, str],
) -> bytes:
    """Returns what `commit` hashes after the salt and the number, for a store that adds those."""
    fixed = _pack(salt, seq, at, attempt, envelope, content, receipt)
    return fixed[SALT_SIZE + 8 :] + "\n".join(labels).encode()


def chain(link: bytes, commitments: Iterable[bytes]) -> list[bytes]:
    """Returns the links of the hash chain that follow `link`, one for each commitment.

    Each is the RFC 6962 leaf hash of the last link and a commitment, so that one hash serves both
    the chain and the tree.
    """
    return [link := sha256(b"\0" + link + commitment).digest() for commitment in commitments]
