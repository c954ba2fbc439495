"""Time in which a lease could not be renewed does not count against it."""

from collections.abc import Iterable
from typing import NamedTuple

from soma.work import leases
from soma.work.record import Record

# How often a server records that it is running (its pulse) while any lease is held. The server is
# assumed to have run for this long after its last pulse, so each run of a hub that keeps crashing
# uses up some of a lease.
PULSE_S = 0.5
# A longer gap between two pulses is an outage.
MAX_GAP_S = 2 * PULSE_S
# How long a holder has to come back after an outage, however little was left of its lease.
RECONNECT_S = 5.0


class Outage(NamedTuple):
    began_at: float
    ended_at: float


def outage_since(working_at: float, now: float) -> Outage | None:
    """Returns the outage up to `now` of a hub that last worked at `working_at`, or None."""
    return Outage(working_at + PULSE_S, now) if now - working_at > MAX_GAP_S else None


def extend_lease(record: Record, outages: Iterable[Outage]) -> bool:
    """Extends a lease by the outage time not yet added to it. Returns whether there was any.

    The time to reconnect is given once for each renewal, so that a dead holder's lease ends
    however many outages follow one another.
    """
    assert record.lease_until is not None and record.lease_s is not None
    extended_at, lost_s = record.lease_extended_at, 0.0
    counted_to = extended_at or record.lease_until - record.lease_s
    for began_at, ended_at in sorted(outages):
        # A hub with no lease writes no pulse, so a new lease is the latest sign that it worked.
        is_new = extended_at is None and not lost_s
        if ended_at - counted_to > (MAX_GAP_S if is_new else 0):
            lost_s += ended_at - max(began_at, counted_to)
            counted_to = ended_at
    if not lost_s:
        return False
    until = record.lease_until + lost_s
    if extended_at is None:
        until = max(until, counted_to + RECONNECT_S)
    leases.hold_until(record, until)
    record.lease_extended_at = counted_to
    return True
