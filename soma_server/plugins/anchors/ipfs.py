"""Stores checkpoints in an IPFS node's mutable file system, which garbage collection spares."""

import json
from hashlib import sha256
from urllib.parse import urlencode

from soma.signing import Key
from soma.urls import joined
from soma_server.plugins.anchors import MAX_READ, Archive, origin_in
from soma_server.plugins.fetching import fetch
from soma_server.settings import Settings


class IpfsAnchor(Archive):
    name = "ipfs"

    def __init__(self, url: str) -> None:
        """`url` is that of a Kubo node's RPC API."""
        self._url = url

    def _address(self, command: str, path: str, **options: str) -> str:
        return joined(self._url, f"/api/v0/files/{command}", urlencode({"arg": path, **options}))

    def append(self, checkpoint: str) -> str:
        digest, size = sha256(checkpoint.encode()).hexdigest(), checkpoint.split("\n")[1]
        # The padded size makes names sort from oldest to newest. The digest keeps a different
        # checkpoint of the same size from overwriting this one.
        path = f"/{origin_in(checkpoint)}/{size:0>16}-{digest[:16]}"
        form = (
            f'--{digest}\r\nContent-Disposition: form-data; name="file"; filename="note"\r\n\r\n'
            f"{checkpoint}\r\n--{digest}--\r\n"
        )
        options = {"create": "true", "parents": "true", "cid-version": "1"}
        address = self._address("write", path, **options)
        fetch(address, form.encode(), f"multipart/form-data; boundary={digest}")
        return str(json.loads(fetch(self._address("stat", path), b""))["Hash"])

    def newest(self, origin: str) -> list[str]:
        try:
            entries = json.loads(fetch(self._address("ls", f"/{origin}"), b""))["Entries"]
        except OSError as error:
            # Kubo reports a missing folder as a 500 with this text. Any other error, such as a
            # proxy's 404, does not show that there are no checkpoints.
            if str(error).startswith("HTTP 500") and "file does not exist" in str(error):
                return []
            raise
        names = sorted((entry["Name"] for entry in entries or ()), reverse=True)[:MAX_READ]
        return [fetch(self._address("read", f"/{origin}/{name}"), b"").decode() for name in names]


def connect(url: str, settings: Settings, key: Key) -> IpfsAnchor:
    return IpfsAnchor(url)
