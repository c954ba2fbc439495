"""Power loss, and a clock that steps."""

import pytest

from tests.faults.conftest import SEEDS
from tests.faults.disk import Fault, cut_power
from tests.faults.traffic import Traffic, check
from tests.faults.victim import Victim

pytestmark = pytest.mark.timeout(900)
DAY_S = 86_400


def lose_power(run, rounds, *, syncing):
    """The hub dies inside a write or a sync. The first loss drops all that was not synced."""
    with Victim(run.home, faulty_disk=True, syncing=syncing) as victim:
        with Traffic(victim.connects(), run.seed) as traffic:
            for number in rounds:
                traffic.let_all_work()
                fault, most = run.chance.choice([(Fault.DEATH, 1000), (Fault.DEATH_AT_SYNC, 20)])
                victim.order(fault if number else Fault.DEATH, run.chance.randrange(most))
                victim.await_death()
                kept = (0, 0.5, 0.95)[number % 3]
                run.counts["sectors dropped or torn"] += cut_power(victim.store, run.chance, kept)
                run.counts["power losses"] += 1
                victim.start()
            traffic.let_all_work()
        run.counts += check(traffic, victim)


@pytest.mark.parametrize("seed", range(min(SEEDS, 2) or 1))
def test_power_loss(run):
    lose_power(run, run.rounds(3), syncing=True)


def test_power_loss_without_syncs_is_caught(run):
    with pytest.raises(AssertionError, match="sends were lost"):
        lose_power(run, range(1), syncing=False)


def test_clock_steps(run):
    with Victim(run.home) as victim:
        with Traffic(victim.connects(), run.seed) as traffic:
            for number in run.rounds(12):
                traffic.let_all_work()
                step = run.chance.choice([0.1, 1, 60, 3600, 400 * DAY_S])
                victim.orders.clock_offset += step if number % 2 else -step
                run.counts["steps"] += 1
            traffic.let_all_work()
        run.counts += check(traffic, victim)
        assert victim.log == ""
