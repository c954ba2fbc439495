"""Checkpoints as text notes on a Nostr relay."""

import asyncio
from collections.abc import Awaitable, Callable
from datetime import timedelta
from hashlib import sha256
from typing import Any

from soma.extras import missing_extra
from soma.signing import Key
from soma_server.plugins.anchors import MOST_READ, TIMEOUT_S, Archive, origin_in
from soma_server.settings import Settings

try:
    import nostr_sdk as nostr
except ImportError as error:
    raise ImportError(missing_extra("it", "nostr")) from error

TEXT_NOTE = 1
_PATIENCE = timedelta(seconds=TIMEOUT_S)


def _unless_failed(output: Any) -> None:
    if not output.success:
        raise OSError("; ".join(output.failed.values()) or "the relay gave no answer")


class NostrAnchor(Archive):
    name = "nostr"

    def __init__(self, url: str, key: Key) -> None:
        self._relay = nostr.RelayUrl.parse(url)
        # Derived, so that a hub with a restored store finds what it published before.
        self._keys = nostr.Keys.parse(sha256(b"soma/1 nostr\n" + key.seed).hexdigest())

    def _with_client(self, use: Callable[[Any], Awaitable[Any]]) -> Any:
        async def run() -> Any:
            client = nostr.Client()
            try:
                await client.add_relay(self._relay)
                _unless_failed(await client.try_connect(_PATIENCE))
                return await use(client)
            finally:
                await client.shutdown()

        return asyncio.run(run())

    def append(self, checkpoint: str) -> str:
        draft = nostr.EventBuilder(nostr.Kind(TEXT_NOTE), checkpoint)
        event = draft.tags([nostr.Tag.parse(["t", origin_in(checkpoint)])]).finalize(self._keys)
        _unless_failed(self._with_client(lambda c: c.send_event(event, ok_timeout=_PATIENCE)))
        return str(event.id().to_hex())

    def newest(self, origin: str) -> list[str]:
        wanted = nostr.Filter().author(self._keys.public_key()).kind(nostr.Kind(TEXT_NOTE))
        target = nostr.ReqTarget.single(self._relay, [wanted.limit(MOST_READ)])
        events = self._with_client(lambda client: client.fetch_events(target, _PATIENCE))
        return [event.content() for event in events]


def connect(url: str, settings: Settings, key: Key) -> NostrAnchor:
    return NostrAnchor(url, key)
