"""Checkpoints as Arweave transactions, paid for by the operator's wallet."""

import json
from base64 import urlsafe_b64decode, urlsafe_b64encode
from hashlib import sha256, sha384
from pathlib import Path
from typing import Any

from soma.extras import missing_extra
from soma.signing import Key
from soma.urls import joined
from soma.wire import jsontext
from soma_server.plugins.anchors import MAX_READ, Archive, origin_in
from soma_server.plugins.fetching import fetch
from soma_server.settings import Settings

try:
    from cryptography.hazmat.primitives.asymmetric import padding, rsa
    from cryptography.hazmat.primitives.hashes import SHA256
except ImportError as error:
    raise ImportError(missing_extra("it", "arweave")) from error

WINSTON_PER_AR = 10**12
ORIGIN_TAG, NOTE_TAG = "Soma-Origin", "Soma-Checkpoint"
_NEWEST = """query($owner: String!, $tag: String!, $origin: String!, $first: Int!) {
  transactions(
    owners: [$owner], tags: [{name: $tag, values: [$origin]}], first: $first, sort: HEIGHT_DESC
  ) { edges { node { tags { name value } } } }
}"""


def _encoded(data: bytes) -> str:
    return urlsafe_b64encode(data).decode().rstrip("=")


def _decoded(text: str) -> bytes:
    return urlsafe_b64decode(text + "==")


def _deep_hash(value: bytes | list[Any]) -> bytes:
    """Returns Arweave's "deep hash" of nested bytes, which a transaction of format 2 signs."""
    if isinstance(value, bytes):
        return sha384(sha384(b"blob%d" % len(value)).digest() + sha384(value).digest()).digest()
    digest = sha384(b"list%d" % len(value)).digest()
    for item in value:
        digest = sha384(digest + _deep_hash(item)).digest()
    return digest


def _data_root(chunk: bytes) -> bytes:
    """Returns the Merkle root of data that fits one chunk."""
    parts = sha256(chunk).digest(), len(chunk).to_bytes(32)
    return sha256(b"".join(sha256(part).digest() for part in parts)).digest()


class ArweaveAnchor(Archive):
    name = "arweave"

    def __init__(self, url: str, wallet: dict[str, str], max_fee_ar: float) -> None:
        """`url` is an Arweave gateway's address, and `wallet` is an RSA key as a JWK."""
        self._url, self._max_fee_ar = url, max_fee_ar
        self._owner = _decoded(wallet["n"])
        self.address = _encoded(sha256(self._owner).digest())
        e, n, p, q, d, dp, dq, qi = (
            int.from_bytes(_decoded(wallet[part]))
            for part in ("e", "n", "p", "q", "d", "dp", "dq", "qi")
        )
        public = rsa.RSAPublicNumbers(e, n)
        self._key = rsa.RSAPrivateNumbers(p, q, d, dp, dq, qi, public).private_key()

    def append(self, checkpoint: str) -> str:
        data = checkpoint.encode()
        fee = int(fetch(joined(self._url, f"/price/{len(data)}")))
        if fee > self._max_fee_ar * WINSTON_PER_AR:
            raise OSError(f"a fee of {fee / WINSTON_PER_AR:g} AR is over SOMA_ARWEAVE_MAX_FEE")
        recent, root = _decoded(fetch(joined(self._url, "/tx_anchor")).decode()), _data_root(data)
        # The checkpoint is also put in a tag, so that one GraphQL query can read many of them back.
        tags = [
            [b"Content-Type", b"text/plain; charset=utf-8"],
            [ORIGIN_TAG.encode(), origin_in(checkpoint).encode()],
            [NOTE_TAG.encode(), data],
        ]
        signed = [b"2", self._owner, b"", b"0", b"%d" % fee, recent, tags, b"%d" % len(data), root]
        scheme = padding.PSS(padding.MGF1(SHA256()), padding.PSS.DIGEST_LENGTH)
        signature = self._key.sign(_deep_hash(signed), scheme, SHA256())
        id = _encoded(sha256(signature).digest())
        transaction = {
            "format": 2,
            "id": id,
            "last_tx": _encoded(recent),
            "owner": _encoded(self._owner),
            "tags": [{"name": _encoded(name), "value": _encoded(value)} for name, value in tags],
            "target": "",
            "quantity": "0",
            "data": _encoded(data),
            "data_size": str(len(data)),
            "data_root": _encoded(root),
            "reward": str(fee),
            "signature": _encoded(signature),
        }
        fetch(joined(self._url, "/tx"), json.dumps(transaction).encode())
        return id

    def newest(self, origin: str) -> list[str]:
        asked = {"owner": self.address, "tag": ORIGIN_TAG, "origin": origin, "first": MAX_READ}
        query = json.dumps({"query": _NEWEST, "variables": asked}).encode()
        reply = json.loads(fetch(joined(self._url, "/graphql"), query))
        # GraphQL reports errors with status 200, and may return partial data beside them.
        if reply.get("errors"):
            raise OSError(f"the gateway failed the query: {reply['errors']}")
        edges = reply["data"]["transactions"]["edges"]
        return [t["value"] for edge in edges for t in edge["node"]["tags"] if t["name"] == NOTE_TAG]


def connect(url: str, settings: Settings, key: Key) -> ArweaveAnchor:
    try:
        wallet = jsontext.parse_document(Path(settings.arweave_wallet).read_bytes(), "the wallet")
        return ArweaveAnchor(url, wallet, settings.arweave_max_fee)
    except Exception as error:
        # Only the error's type is reported, since its message could quote the private key.
        trouble = f"must name a wallet's JWK file ({type(error).__name__})"
        raise ValueError(f"SOMA_ARWEAVE_WALLET {trouble}") from None
