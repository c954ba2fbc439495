"""Outgoing federation: an outbox relay for each pinned peer, in each serving process."""

import logging
import threading
from typing import TYPE_CHECKING, Self

from soma_server.service import Engine
from soma_server.service.federation.crossings import WakeUps
from soma_server.store.driver import StoreError

if TYPE_CHECKING:
    from soma_server.federation.relay import Relay

log = logging.getLogger("soma")

# How soon a peer that another process has pinned is noticed.
POLL_EVERY_S = 1.0
# How long a stopping hub waits for the parcels that are under way.
STOP_GRACE_S = 1.0


class Relays:
    """Keeps a relay running for each peer during a `with` block.

    A relay that has not finished by the end is abandoned, which is as safe as a killed process.
    """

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
        self._thread.join(STOP_GRACE_S)

    def _run(self) -> None:
        running: dict[tuple[object, ...], Relay] = {}
        while not self._stopped:
            woken = self._wake_up.is_set()
            self._wake_up.clear()
            try:
                self._keep_up(running)
            except StoreError as error:
                log.debug("the peers could not be read: %s", error)
            # The wake-up comes before its batch commits, so one more poll follows soon.
            self._wake_up.wait(0.05 if woken else POLL_EVERY_S)
        for relay in running.values():
            relay.stop()
        for relay in running.values():
            relay.thread.join()

    def _keep_up(self, running: dict[tuple[object, ...], "Relay"]) -> None:
        with self._engine.node.store.read() as tx:
            pins = {(*pin[:4], pin.since): pin for pin in tx.peers.all()}
        for gone in running.keys() - pins.keys():
            running.pop(gone).stop()
        for new in pins.keys() - running.keys():
            from soma_server.federation.relay import Relay

            running[new] = Relay(self._engine, pins[new])
