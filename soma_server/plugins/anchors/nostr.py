"""Checkpoints as text notes on a Nostr relay, in the messages of NIP-01.

nostr-sdk is used only for signing. Its client would report a refused or unanswered query as one
with no events, and would not send a URL's password.
"""

import json
import time
from collections.abc import Generator
from contextlib import closing
from hashlib import sha256
from typing import Any

from soma.extras import missing_extra
from soma.host.addresses import is_this_machine
from soma.signing import Key
from soma.urls import Endpoint
from soma_server.plugins.anchors import MAX_READ, Archive, origin_in
from soma_server.plugins.fetching import TIMEOUT_S
from soma_server.settings import Settings

try:
    import nostr_sdk as nostr
    from websockets.sync.client import connect as open_socket
except ImportError as error:
    raise ImportError(missing_extra("it", "nostr")) from error

TEXT_NOTE = 1
SUBSCRIPTION = "soma"


class NostrAnchor(Archive):
    name = "nostr"

    def __init__(self, url: str, key: Key) -> None:
        self._relay = Endpoint.parse(url)
        # The Nostr key is derived from the hub's, so that a hub restored from a backup still finds
        # the notes that it published.
        self._keys = nostr.Keys.parse(sha256(b"soma/1 nostr\n" + key.seed).hexdigest())

    def _replies(self, *request: Any) -> Generator[Any, None, None]:
        """Sends a request and yields the replies. It raises on a timeout or a lost connection."""
        with open_socket(
            self._relay.url,
            additional_headers=self._relay.headers,
            proxy=None if is_this_machine(self._relay.host) else True,
            open_timeout=TIMEOUT_S,
            close_timeout=1,
        ) as socket:
            socket.send(json.dumps(request))
            deadline = time.monotonic() + TIMEOUT_S
            while (left_s := deadline - time.monotonic()) > 0:
                try:
                    yield json.loads(socket.recv(left_s))
                except TimeoutError:
                    break
        raise TimeoutError(f"the relay gave no whole answer in {TIMEOUT_S} s")

    def append(self, checkpoint: str) -> str:
        draft = nostr.EventBuilder(nostr.Kind(TEXT_NOTE), checkpoint)
        event = draft.tags([nostr.Tag.parse(["t", origin_in(checkpoint)])]).finalize(self._keys)
        id = str(event.id().to_hex())
        with closing(self._replies("EVENT", json.loads(event.as_json()))) as replies:
            _, _, accepted, *why = next(reply for reply in replies if reply[:2] == ["OK", id])
        if accepted is not True:
            raise OSError(f"the relay refused the note: {' '.join(map(str, why))}")
        return id

    def newest(self, origin: str) -> list[str]:
        author, notes = self._keys.public_key().to_hex(), []
        wanted = {"authors": [author], "kinds": [TEXT_NOTE], "limit": MAX_READ}
        with closing(self._replies("REQ", SUBSCRIPTION, wanted)) as replies:
            # The answer is complete only when the relay sends EOSE ("end of stored events").
            while (reply := next(replies))[:2] != ["EOSE", SUBSCRIPTION]:
                if reply[:2] == ["CLOSED", SUBSCRIPTION]:
                    raise OSError(f"the relay refused the query: {' '.join(map(str, reply[2:]))}")
                if reply[:2] == ["EVENT", SUBSCRIPTION] and reply[2]["pubkey"] == author:
                    notes.append(reply[2]["content"])
        return notes


def connect(url: str, settings: Settings, key: Key) -> NostrAnchor:
    return NostrAnchor(url, key)
