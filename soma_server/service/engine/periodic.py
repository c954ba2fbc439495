"""Work that a hub does by itself, each kind on a thread of its own."""

import logging
import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from soma_server.service.engine.node import Node
from soma_server.service.engine.wiring import Catalog

if TYPE_CHECKING:
    from soma_server.service.engine.core import Engine

log = logging.getLogger("soma")

LAST_ROUNDS = 5

# Does one round, and returns true if more is waiting. It writes through `Engine.transact`.
Round = Callable[["Engine"], bool | None]


@dataclass(frozen=True)
class PeriodicTask:
    name: str
    round: Round
    every_s: float
    wanted: Callable[[Node], object]
    at_stop: bool = False


def periodic(
    name: str,
    every_s: float,
    wanted: Callable[[Node], object] = lambda node: True,
    *,
    at_stop: bool = False,
) -> Callable[[Round], PeriodicTask]:
    """Turns a function into a task, for `catalog.PERIODIC_TASKS` to list.

    Every process that opens a hub repeats it, if it is `wanted` there. With `at_stop`, it also
    gets a few last rounds as the hub is closed, which a short program would otherwise never see.
    """
    return lambda round: PeriodicTask(name, round, every_s, wanted, at_stop)


class PeriodicTasks:
    def __init__(self, node: Node) -> None:
        # Why each task's last round failed, if it did.
        self.problems: dict[str, str] = {}
        listed = node.provided(Catalog).periodic_tasks
        self._tasks = [task for task in listed if task.wanted(node)]
        self._wake_ups = {task.name: threading.Event() for task in self._tasks}
        self._stopped = False

    def start(self, engine: "Engine") -> None:
        for task in self._tasks:
            name = f"soma-{task.name}"
            threading.Thread(
                target=self._repeat, args=(task, engine), name=name, daemon=True
            ).start()

    def hurry(self, name: str) -> None:
        """Starts a task's next round now."""
        if wake_up := self._wake_ups.get(name):
            wake_up.set()

    def finish(self, engine: "Engine") -> None:
        for task in (task for task in self._tasks if task.at_stop and not self._stopped):
            try:
                for _ in range(LAST_ROUNDS):
                    if not task.round(engine):
                        break
            except Exception as error:
                log.warning("%s: %s", task.name, error)

    def stop(self) -> None:
        """Does not wait: a round that is cut off is as safe as one that is killed."""
        self._stopped = True
        for wake_up in self._wake_ups.values():
            wake_up.set()

    def _repeat(self, task: PeriodicTask, engine: "Engine") -> None:
        wake_up, more = self._wake_ups[task.name], False
        while True:
            wake_up.wait(0 if more else task.every_s)
            wake_up.clear()
            if self._stopped:
                return
            try:
                more = bool(task.round(engine))
                self.problems.pop(task.name, None)
            except Exception as error:
                more, problem = False, f"{task.name}: {error}"
                if not self._stopped and self.problems.get(task.name) != problem:
                    log.warning("%s: %s", task.name, error)
                self.problems[task.name] = problem
