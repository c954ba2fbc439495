"""Places outside a hub's store that keep its checkpoints."""

import importlib
from abc import ABC, abstractmethod
from collections.abc import Callable

from soma.interfaces import Anchor
from soma.signing import Key
from soma_server.settings import Settings

# Each checkpoint vouches for all earlier events, so the newest say the most.
MAX_READ = 100


class Archive(ABC):
    """An anchor that stores notes, and leaves it to the hub to judge them."""

    name: str

    @abstractmethod
    def append(self, checkpoint: str) -> str: ...

    @abstractmethod
    def newest(self, origin: str) -> list[str]:
        """Raises unless the service has said that these are all, as a gap could hide a rollback."""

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


def open_anchor(kind: str, settings: Settings, key: Key) -> Anchor:
    """Imports late, since a library may be heavy or absent."""
    module = importlib.import_module(f"{__name__}.{kind}")
    anchor: Anchor = module.connect(settings.anchors[kind], settings, key)
    return anchor
