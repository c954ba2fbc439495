"""The keys that agents bring to the gateway. Each names one lease of one envelope.

A key is signed and not stored. So issuing one writes nothing, every hub on a store accepts it, and
a forged one is refused before its request is read.
"""

import hmac
from base64 import urlsafe_b64decode, urlsafe_b64encode
from contextlib import suppress
from hashlib import blake2b
from typing import NamedTuple

from soma.refusal import Code, Refusal
from soma.work.record import Record

PREFIX = "soma-llm-"
_SIZE = 18


class Lease(NamedTuple):
    envelope_id: str
    # Stands for the holder and its lease token, and reveals neither.
    tag: bytes


class Keys:
    def __init__(self, hub_secret: bytes) -> None:
        self._secret = blake2b(hub_secret, digest_size=32, person=b"soma gateway").digest()

    def _sign(self, purpose: bytes, data: bytes) -> bytes:
        return blake2b(data, digest_size=_SIZE, key=self._secret, person=purpose).digest()

    def tag(self, record: Record) -> bytes:
        """The tag of a record's latest lease. Names and ids hold no line break."""
        return self._sign(b"lease", f"{record.id}\n{record.holder}\n{record.lease_token}".encode())

    def issue(self, record: Record) -> str:
        data = self.tag(record) + record.id.encode()
        return PREFIX + urlsafe_b64encode(self._sign(b"key", data) + data).decode().rstrip("=")

    def read(self, key: str | None) -> Lease:
        """Refuses a key that this hub did not issue. Whether the lease is live is not checked."""
        if key and key.startswith(PREFIX):
            with suppress(ValueError):
                raw = urlsafe_b64decode(key[len(PREFIX) :] + "==")
                if hmac.compare_digest(raw[:_SIZE], self._sign(b"key", raw[_SIZE:])):
                    return Lease(raw[2 * _SIZE :].decode(), raw[_SIZE : 2 * _SIZE])
        raise bad_key("the API key must be the llm.key of a claim, which `soma run` sets")


def bad_key(reason: str) -> Refusal:
    """It is a 401 even for a lost lease, since SDKs would repeat a 409."""
    return Refusal(Code.UNAUTHENTICATED, "model_key", reason)
