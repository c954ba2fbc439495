"""What one hub is made of."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Self, TypeVar

from soma.host.home import Home
from soma.signing import Key
from soma_server.plugins import Plugins
from soma_server.service.engine.startup import identity
from soma_server.service.engine.startup.home_store import open_home_store
from soma_server.settings import Profile, Settings
from soma_server.store import Store

Part = TypeVar("Part")


@dataclass
class Node:
    home: Home
    settings: Settings
    store: Store
    key: Key
    clock: Callable[[], float]
    plugins: Plugins
    # Empty where nobody is the operator.
    operator_tokens: tuple[str, ...]
    _parts: dict[Any, Any] = field(default_factory=dict)
    _provided: dict[type, Any] = field(default_factory=dict)

    @classmethod
    def open(
        cls, home: Home, settings: Settings | None = None, clock: Callable[[], float] | None = None
    ) -> Self:
        """An engine needs more than this gives, so a hub that will run uses `open_node`."""
        settings = settings or Settings.from_env()
        store = open_home_store(home, settings.database)
        try:
            key, shared_token = identity.agree(home, store, settings)
        except BaseException:
            store.close()
            raise
        tokens = (
            [settings.token] if settings.token and settings.profile is not Profile.PUBLIC else []
        )
        if settings.profile is Profile.LOCAL:
            tokens += filter(None, {home.operator_token(), shared_token})
        return cls(
            home, settings, store, key, clock or store.clock, Plugins(settings), tuple(tokens)
        )

    def part(self, kind: Callable[["Node"], Part]) -> Part:
        """A capability's own state in this process, made on first use."""
        part: Part | None = self._parts.get(kind)
        if part is None:
            part = self._parts.setdefault(kind, kind(self))
        return part

    def provide(self, *lists: object) -> None:
        """Hands the lower layers what only the catalog, which is above them, can import."""
        self._provided.update((type(each), each) for each in lists)

    def provided(self, kind: type[Part]) -> Part:
        found: Part = self._provided[kind]
        return found

    def close(self) -> None:
        self.plugins.close()
        self.store.close()
