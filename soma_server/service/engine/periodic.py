"""Work that a hub does by itself, each kind on a thread of its own."""

import logging
import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from soma_server.service.engine.node import Node

if TYPE_CHECKING:
    from soma_server.service.engine.core import Engine

log = logging.getLogger("soma")

# Does one round, and returns true if more is waiting. It writes through `Engine.transact`.
Round = Callable[["Engine"], bool | None]


@dataclass(frozen=True)
class PeriodicTask:
    name: str
    round: Round
    every_s: float
    wanted: Callable[[Node], object]


_TASKS: list[PeriodicTask] = []


def periodic(
    name: str, every_s: float, wanted: Callable[[Node], object] = lambda node: True
) -> Callable[[Round], Round]:
    """Has every process that opens a hub, if it is `wanted` there, repeat a function."""

    def register(round: Round) -> Round:
        _TASKS.append(PeriodicTask(name, round, every_s, wanted))
        return round

    return register


class PeriodicTasks:
    def __init__(self, node: Node) -> None:
        # Why each chore's last round failed, if it did.
        self.problems: dict[str, str] = {}
        self._chores = [chore for chore in _TASKS if chore.wanted(node)]
        self._wake_ups = {chore.name: threading.Event() for chore in self._chores}
        self._stopped = False

    def start(self, engine: "Engine") -> None:
        for chore in self._chores:
            name = f"soma-{chore.name}"
            threading.Thread(
                target=self._repeat, args=(chore, engine), name=name, daemon=True
            ).start()

    def hurry(self, name: str) -> None:
        """Starts a chore's next round now."""
        if bell := self._wake_ups.get(name):
            bell.set()

    def stop(self) -> None:
        """Does not wait: a round that is cut off is as safe as one that is killed."""
        self._stopped = True
        for bell in self._wake_ups.values():
            bell.set()

    def _repeat(self, chore: PeriodicTask, engine: "Engine") -> None:
        bell, more = self._wake_ups[chore.name], False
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
