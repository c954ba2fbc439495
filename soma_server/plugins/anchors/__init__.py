"""Places outside a hub's store that keep its checkpoints."""

import importlib
import urllib.error
import urllib.request
from abc import ABC, abstractmethod
from collections.abc import Callable
from urllib.parse import urlsplit

from soma.interfaces import Anchor
from soma.signing import Key
from soma_client.link import is_loopback
from soma_server.settings import Settings

TIMEOUT_S = 5
# Each checkpoint vouches for all earlier events, so the newest say the most.
MOST_READ = 100
MOST_BYTES = 64 << 20


class Archive(ABC):
    """An anchor that stores notes, and leaves it to the hub to judge them."""

    name: str

    @abstractmethod
    def append(self, checkpoint: str) -> str: ...

    @abstractmethod
    def newest(self, origin: str) -> list[str]: ...

    def verify_chain(
        self, origin: str, check: Callable[[str], tuple[bool, str]]
    ) -> tuple[bool, str]:
        notes = self.newest(origin)
        for ok, reason in map(check, notes):
            if not ok:
                return False, reason
        return True, f"checkpoints read back: {len(notes)}"


def origin_in(checkpoint: str) -> str:
    return checkpoint.partition("\n")[0]


def fetch(url: str, body: bytes | None = None, content_type: str = "application/json") -> bytes:
    """POSTs if there is a body. An error carries what the server said, and not its address."""
    direct = is_loopback(urlsplit(url).hostname or "")
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({} if direct else None))
    request = urllib.request.Request(url, body, {"Content-Type": content_type})
    try:
        with opener.open(request, timeout=TIMEOUT_S) as reply:
            return bytes(reply.read(MOST_BYTES))
    except urllib.error.HTTPError as error:
        with error:
            said = error.read(200).decode(errors="replace").strip()
        raise OSError(f"HTTP {error.code}: {said}") from None


def open_anchor(kind: str, settings: Settings, key: Key) -> Anchor:
    """Imports late, since a library may be heavy or absent."""
    module = importlib.import_module(f"{__name__}.{kind}")
    anchor: Anchor = module.connect(settings.anchors[kind].rstrip("/"), settings, key)
    return anchor
