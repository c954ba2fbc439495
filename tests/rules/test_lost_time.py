"""What a lease is given for the outages that it has met."""

from soma.accounting.budget import Ledger
from soma.work import leases
from soma.work.outages import RECONNECT_S, Outage, extend_lease
from soma.work.record import Record


def leased(lease_s, ledger=None):
    """A record that was claimed at the time 100."""
    record = Record(1, "id", "lead", "worker", 1000, 1, 0, None, b"", "worker", ledger=ledger)
    leases.claim(record, "worker", "token", lease_s, 100)
    return record


def test_each_lost_second_since_the_last_renewal_is_given_once():
    record = leased(30)
    lost = [Outage(120, 150), Outage(10, 90), Outage(95, 104), Outage(110, 140), Outage(111, 112)]
    assert extend_lease(record, lost)
    assert record.lease_until == 130 + 4 + 40
    assert not extend_lease(record, lost)
    assert extend_lease(record, [*lost, Outage(110, 160)])
    assert record.lease_until == 130 + 4 + 50


def test_the_time_to_reconnect_is_given_once_for_each_renewal():
    record = leased(1)
    extend_lease(record, [Outage(100.5, 200)])
    assert record.lease_until == 200 + RECONNECT_S
    extend_lease(record, [Outage(204, 300)])
    assert record.lease_until == 300 + RECONNECT_S - 4
    leases.renew(record, 1, 300.5)
    extend_lease(record, [Outage(301, 400)])
    assert record.lease_until == 400 + RECONNECT_S


def test_a_lease_from_just_before_a_first_pulse_has_lost_nothing():
    assert not extend_lease(leased(30), [Outage(0, 100.4)])


def test_no_lease_is_extended_past_what_its_payment_allows():
    record = leased(30, Ledger(work_until=150))
    extend_lease(record, [Outage(110, 200)])
    leases.apply_timeouts(record, 200)
    assert (record.lease_until, record.status) == (150, "failed")
