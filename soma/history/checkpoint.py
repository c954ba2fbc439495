"""A hub's signed statement of its history's size and root, as a C2SP signed note."""

import re
from base64 import b64decode, b64encode
from collections.abc import Sequence
from functools import lru_cache
from hashlib import sha256
from typing import NamedTuple, Self

from soma import signing
from soma.history import merkle
from soma.limits import MAX_SAFE_INTEGER, short
from soma.refusal import Refusal, invalid

MAX_NOTE = 16_384
_ED25519 = b"\1"
_TEXT = re.compile(r"soma/([0-9a-f]{64})\n(0|[1-9][0-9]{0,15})\n([A-Za-z0-9+/]{43}=)\n")
_SIGNATURE = re.compile(r"— (\S+) ([A-Za-z0-9+/]{91}=)")


def origin_of(public_key: str) -> str:
    """Returns the name of a hub's history and of its key in a note. The name contains the key."""
    return f"soma/{b64decode(public_key).hex()}"


def _key_id(public_key: str) -> bytes:
    named = f"{origin_of(public_key)}\n".encode() + _ED25519 + b64decode(public_key)
    return sha256(named).digest()[:4]


def verifier_key(public_key: str) -> str:
    """Returns a hub's key in the form that other verifiers of signed notes expect."""
    typed = b64encode(_ED25519 + b64decode(public_key)).decode()
    return f"{origin_of(public_key)}+{_key_id(public_key).hex()}+{typed}"


def _text(public_key: str, size: int, root: bytes) -> str:
    return f"{origin_of(public_key)}\n{size}\n{b64encode(root).decode()}\n"


class Checkpoint(NamedTuple):
    """A checkpoint with a valid signature.

    The reader must still decide whether to trust its key.
    """

    public_key: str
    size: int
    root: bytes
    note: str

    @classmethod
    def sign(cls, key: signing.Key, size: int, root: bytes) -> Self:
        text = _text(key.public_key, size, root)
        signature = _key_id(key.public_key) + b64decode(key.sign(text.encode())["signature"])
        line = f"— {origin_of(key.public_key)} {b64encode(signature).decode()}\n"
        return cls(key.public_key, size, root, f"{text}\n{line}")

    @classmethod
    # The cache helps because a hub reads its latest checkpoint for every proof, and an export
    # repeats one checkpoint on every page.
    @lru_cache(16)
    def read(cls, note: str) -> "Checkpoint":
        """Parses and verifies a note, and drops any signatures but its hub's.

        Line endings and surrounding white space may be as an editor saved them.
        """
        tidy = short("checkpoint", note, MAX_NOTE).replace("\r\n", "\n").strip()
        text, _, signatures = tidy.partition("\n\n")
        stated = _TEXT.fullmatch(f"{text}\n")
        if stated is None or int(stated[2]) > MAX_SAFE_INTEGER:
            raise invalid("checkpoint", "it must start with three lines: origin, size and root")
        public_key = b64encode(bytes.fromhex(stated[1])).decode()
        for line in map(_SIGNATURE.fullmatch, signatures.split("\n")):
            if line and line[1] == origin_of(public_key):
                raw = b64decode(line[2])
                if raw[:4] == _key_id(public_key) and signing.signed_by(
                    stated[0].encode(), b64encode(raw[4:]).decode(), public_key
                ):
                    root = b64decode(stated[3])
                    return cls(public_key, int(stated[2]), root, f"{stated[0]}\n{line[0]}\n")
        raise invalid("checkpoint", f"it has no good signature by its hub's key, {public_key}")

    def begins_with(self, size: int, root: bytes, consistency: Sequence[bytes]) -> bool:
        return merkle.is_consistent(size, root, self.size, self.root, consistency)


def broken(seq: int, problem: str) -> Refusal:
    """Returns the refusal for a history that fails to verify at event `seq`."""
    return invalid("history", f"event {seq} {problem}")
