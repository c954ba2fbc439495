"""`kill -9` under load."""

import time

import pytest

from tests.faults.conftest import SEEDS
from tests.faults.traffic import Traffic, check
from tests.faults.victim import Victim


@pytest.mark.timeout(900)
@pytest.mark.parametrize("seed", range(SEEDS or 1))
def test_kill_9(run):
    with Victim(run.home) as victim:
        with Traffic(victim.connects(), run.seed) as traffic:
            for _ in run.rounds(4):
                traffic.let_all_work()
                time.sleep(run.chance.uniform(0, 0.05))
                victim.kill()
                victim.start()
                run.counts["kills"] += 1
            traffic.let_all_work()
        run.counts += check(traffic, victim)
        assert victim.log == ""
