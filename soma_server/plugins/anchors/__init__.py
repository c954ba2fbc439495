"""Anchors: services outside a hub's store that keep copies of its checkpoints."""

import importlib
from abc import ABC, abstractmethod
from collections.abc import Callable

from soma.interfaces import Anchor
from soma.signing import Key
from soma_server.settings import Settings

# Only this many of the newest checkpoints are read back, since each covers all earlier events.
MAX_READ = 100


class Archive(ABC):
    """An anchor that only stores and returns checkpoints, which the hub then verifies."""

    name: str

    @abstractmethod
    def append(self, checkpoint: str) -> str: ...

    @abstractmethod
    def newest(self, origin: str) -> list[str]:
        """Returns the newest checkpoints of the hub that `origin` names.

        It must raise if the answer may be incomplete, since a missing one could hide a rollback.
        """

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
    """Imports the anchor's module on demand, since its library may be slow to load or missing."""
    module = importlib.import_module(f"{__name__}.{kind}")
    anchor: Anchor = module.connect(settings.anchors[kind], settings, key)
    return anchor
