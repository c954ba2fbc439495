"""Notices when leases cannot be renewed, and keeps that time from counting against them.

A lease that was renewed through a server depends on the servers, which show by a pulse in the store
that one of them can be reached. Any other lease depends only on the store, which is out when a
process that has it open is frozen or cannot use it.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

from soma import limits
from soma.refusal import Refusal
from soma.work import leases, outages
from soma.work.outages import Outage
from soma.work.record import Record
from soma_server.service.engine.disk_health import DiskHealth
from soma_server.service.engine.node import Node
from soma_server.service.engine.periodic import PeriodicTasks, periodic
from soma_server.store.driver import StoreError

if TYPE_CHECKING:
    from soma_server.service.engine.batch import Batch
    from soma_server.service.engine.core import Engine

WATCH = "outages"
# After so long with no server, a program that claims straight from the store stops waiting for one.
TAKE_OVER_S = leases.DEFAULT_LEASE_S


def _has_real_clock(node: Node) -> bool:
    """A program that supplies a clock decides for itself how much time has passed."""
    return node.clock == node.store.clock


class Uptime:
    """What this process knows of its own ability to renew leases."""

    def __init__(self, node: Node) -> None:
        self._node = node
        # Whether it is a server, and whether that takes calls yet, or still.
        self.is_server = self.listening = False
        # Whether it has been asked for work.
        self.claiming = False
        # When it last had the use of the store, and when it last had that while listening.
        self.working_at = node.clock()
        self.serving_at = 0.0

    @contextmanager
    def serving(self) -> Iterator[None]:
        """The server can be reached while this block runs."""
        self.listening = True
        self._node.part(PeriodicTasks).hurry(WATCH)
        try:
            yield
        finally:
            self.listening = False

    def note_working(self, now: float) -> None:
        self.working_at = now
        if self.listening:
            self.serving_at = now


class LostTime:
    """The outages as one batch sees them. They are read only when a lease is about to lapse."""

    def __init__(self, batch: "Batch") -> None:
        self._batch = batch
        self._uptime = batch.node.part(Uptime)
        self._recorded: dict[bool, list[Outage]] = {}
        served_at = max(batch.tx.outages.pulse(), self._uptime.serving_at)
        # The outage that is not on record yet, if any, for served leases and for the others.
        self.current = {
            True: outages.outage_since(served_at, batch.now),
            False: outages.outage_since(self._uptime.working_at, batch.now),
        }

    def of(self, record: Record) -> list[Outage]:
        batch, known = self._batch, record.lease_served is not None
        served = bool(record.lease_served) if known else self._uptime.is_server
        if served not in self._recorded:
            self._recorded[served] = batch.tx.outages.until(batch.now, served=served)
        current = self.current[served]
        if current is None or (served and self._takes_over(record, current)):
            return self._recorded[served]
        return [*self._recorded[served], current]

    def _takes_over(self, record: Record, outage: Outage) -> bool:
        waited_s = outage.ended_at - max(outage.began_at, record.claimed_at or 0)
        return self._uptime.claiming and not self._uptime.is_server and waited_s > TAKE_OVER_S


def make_up_for_outages(batch: "Batch", record: Record) -> bool:
    """For a lease that is due to lapse. Returns whether it was extended."""
    return _has_real_clock(batch.node) and outages.extend_lease(
        record, batch.part(LostTime).of(record)
    )


@periodic(WATCH, outages.PULSE_S, wanted=_has_real_clock)
def watch_for_outages(engine: "Engine") -> None:
    """Writes nothing unless a lease is held, and then only in a server or after an outage."""
    node = engine.node
    uptime, trouble, now = node.part(Uptime), node.part(DiskHealth), node.clock()
    # A round that fails is part of an outage, which the calls that meet it report.
    with suppress(Refusal, StoreError):
        with node.store.read() as tx:
            is_held = tx.outages.any_lease_is_held()
        if is_held and (uptime.listening or outages.outage_since(uptime.working_at, now)):
            uptime.note_working(engine.transact(_record, shared=True))
            if trouble.problems:
                trouble.end()
        elif not (is_held and trouble.problems):
            uptime.note_working(now)


def _record(batch: "Batch") -> float:
    """Returns the batch's time, since a commit that hangs is the start of the next outage."""
    listening, store = batch.node.part(Uptime).listening, batch.tx.outages
    for served, outage in batch.part(LostTime).current.items():
        if outage and (listening or not served):
            # A lease that an older outage touched has fallen due since, and was extended then.
            store.drop_before(outage.began_at - 2 * limits.MAX_LEASE_S, served=served)
            store.add(outage, served=served)
    if listening:
        store.set_pulse(batch.now)
    return batch.now
