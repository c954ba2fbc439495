"""What dials out: a courier for each pinned peer, in each process that serves the hub."""

import logging
import threading
from typing import TYPE_CHECKING, Self

from soma_server.service import Engine
from soma_server.service.federation.crossings import WakeUps
from soma_server.store.driver import StoreError

if TYPE_CHECKING:
    from soma_server.federation.courier import Courier

log = logging.getLogger("soma")

# How soon a peer that another process has pinned is noticed.
LOOK_EVERY_S = 1.0
# How long a stopping hub waits for the parcels that are under way.
PARTING_S = 1.0


class Couriers:
    """Runs while its block does. A courier that is cut off is as safe as one that is killed."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._wake_up = engine.node.part(WakeUps).pins
        self._stopped = False
        self._thread = threading.Thread(target=self._run, name="soma-peers", daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *error: object) -> None:
        self._stopped = True
        self._wake_up.set()
        self._thread.join(PARTING_S)

    def _run(self) -> None:
        running: dict[tuple[object, ...], Courier] = {}
        while not self._stopped:
            rung = self._wake_up.is_set()
            self._wake_up.clear()
            try:
                self._keep_up(running)
            except StoreError as error:
                log.debug("the peers could not be read: %s", error)
            # The bell rings before its batch commits, so one more look follows soon.
            self._wake_up.wait(0.05 if rung else LOOK_EVERY_S)
        for courier in running.values():
            courier.stop()
        for courier in running.values():
            courier.thread.join()

    def _keep_up(self, running: dict[tuple[object, ...], "Courier"]) -> None:
        with self._engine.node.store.read() as tx:
            pins = {(*pin[:4], pin.since): pin for pin in tx.peers.all()}
        for gone in running.keys() - pins.keys():
            running.pop(gone).stop()
        for new in pins.keys() - running.keys():
            from soma_server.federation.courier import Courier

            running[new] = Courier(self._engine, pins[new])
