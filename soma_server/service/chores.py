"""Work that a hub does by itself, each kind on a thread of its own."""

import logging
import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from soma_server.service.node import Node

if TYPE_CHECKING:
    from soma_server.service.engine import Engine

log = logging.getLogger("soma")

# Does one round, and returns true if more is waiting. It writes through `Engine.transact`.
Round = Callable[["Engine"], bool | None]


@dataclass(frozen=True)
class Chore:
    name: str
    round: Round
    every_s: float
    wanted: Callable[[Node], object]


_CHORES: list[Chore] = []


def chore(
    name: str, every_s: float, wanted: Callable[[Node], object] = lambda node: True
) -> Callable[[Round], Round]:
    """Has every process that opens a hub, if it is `wanted` there, repeat a function."""

    def register(round: Round) -> Round:
        _CHORES.append(Chore(name, round, every_s, wanted))
        return round

    return register


class Chores:
    def __init__(self, node: Node) -> None:
        # Why each chore's last round failed, if it did.
        self.problems: dict[str, str] = {}
        self._chores = [chore for chore in _CHORES if chore.wanted(node)]
        self._bells = {chore.name: threading.Event() for chore in self._chores}
        self._stopped = False

    def start(self, engine: "Engine") -> None:
        for chore in self._chores:
            name = f"soma-{chore.name}"
            threading.Thread(
                target=self._repeat, args=(chore, engine), name=name, daemon=True
            ).start()

    def hurry(self, name: str) -> None:
        """Starts a chore's next round now."""
        if bell := self._bells.get(name):
            bell.set()

    def stop(self) -> None:
        """Does not wait: a round that is cut off is as safe as one that is killed."""
        self._stopped = True
        for bell in self._bells.values():
            bell.set()

    def _repeat(self, chore: Chore, engine: "Engine") -> None:
        bell, more = self._bells[chore.name], False
        while True:
            bell.wait(0 if more else chore.every_s)
            bell.clear()
            if self._stopped:
                return
            try:
                more = bool(chore.round(engine))
                self.problems.pop(chore.name, None)
            except Exception as error:
                more, problem = False, f"{chore.name}: {error}"
                if not self._stopped and self.problems.get(chore.name) != problem:
                    log.warning("%s: %s", chore.name, error)
                self.problems[chore.name] = problem
