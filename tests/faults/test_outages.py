"""Outages that are longer than a lease, under real workers."""

import os
import signal
import time
from contextlib import closing, contextmanager
from functools import partial

import apsw
import pytest

from soma import Hub
from soma_client.home import Home
from soma_server.store.sqlite import SqliteStore
from tests.faults.disk import Fault
from tests.faults.victim import Victim
from tests.support import eventually, job, moves, refused
from tests.support.outages import SteadyWorker, a_job_whose_worker_lived_ran_once
from tests.support.process import soma

pytestmark = pytest.mark.slow

HELD = ["send", "claim"]
LAPSED = [*HELD, "lapse"]
DAY_S = 86_400


@contextmanager
def stopped(victim):
    victim.process.terminate()
    victim.process.join()
    yield
    victim.start()


@contextmanager
def killed(victim):
    victim.kill()
    yield
    victim.start()


@contextmanager
def frozen(victim):
    os.kill(victim.process.pid, signal.SIGSTOP)
    try:
        yield
    finally:
        os.kill(victim.process.pid, signal.SIGCONT)


@contextmanager
def disk_full(victim):
    victim.order(Fault.FULL)
    yield
    victim.order(Fault.NONE)


def held(hub, lease_s):
    """An envelope whose holder never renews its lease."""
    id = hub.send(job(ttl_s=30 * DAY_S)).id
    hub.claim(id, "worker", lease_s=lease_s)
    return id


def set_clock_ahead(monkeypatch, seconds):
    """For the stores that this process opens from here on."""
    monkeypatch.setattr(SqliteStore, "clock", staticmethod(lambda: time.time() + seconds))


@pytest.mark.timeout(900)
@pytest.mark.parametrize("outage", [stopped, killed, frozen, disk_full])
def test_a_job_whose_worker_lives_through_an_outage_runs_once(run, outage):
    with (
        Victim(run.home, faulty_disk=outage is disk_full) as victim,
        SteadyWorker(run.home, run.folder, {"SOMA_URL": victim.url}) as worker,
    ):
        for _ in run.rounds(1)[:10]:
            with worker.busy(victim.connect) as wait, outage(victim):
                wait()
                if outage in (stopped, killed):  # The command then opens the store itself.
                    assert soma(run.home, "stats").returncode == 0
            run.counts[outage.__name__] += 1
        with victim.connect() as hub:
            eventually(lambda: hub.health().problems == [])
        assert "Traceback" not in victim.log


def test_a_worker_with_no_server_keeps_its_jobs_through_a_sleep(run):
    Hub(run.home).close()
    with SteadyWorker(run.home, run.folder) as worker, worker.busy(partial(Hub, run.home)) as wait:
        with frozen(worker):
            wait()
        time.sleep(1)  # No other process opens the store in the moment of waking.


def test_the_guarantee_fails_on_a_second_run_and_on_a_lapse(embedded, clock):
    id = held(embedded, 1)
    clock.advance(2)
    embedded.complete(id, "late")
    with pytest.raises(AssertionError, match="ran 2 times"):
        a_job_whose_worker_lived_ran_once([id, id], {})
    with pytest.raises(AssertionError, match="lapse"):
        a_job_whose_worker_lived_ran_once([id], {id: embedded.get(id)})


def test_a_hub_that_keeps_crashing_still_ends_a_dead_workers_lease(run):
    with Victim(run.home) as victim, victim.connect() as hub:
        id, restarts = held(hub, 2), 0
        while moves(hub, id) == HELD:
            assert (restarts := restarts + 1) < 30
            with killed(victim):
                victim.orders.clock_offset += 60
        assert restarts > 1


def test_a_lease_outlasts_days_with_no_server_but_a_deadline_does_not(run, monkeypatch):
    with Victim(run.home) as victim, victim.connect() as hub:
        id = hub.send(job(mandate={"expires_at": int(time.time()) + 600})).id
        waiting = hub.send(job(ttl_s=600)).id
        hub.claim(id, "worker", lease_s=30)
        with killed(victim):
            for days in (1, 3):
                set_clock_ahead(monkeypatch, days * DAY_S)
                with Hub(run.home) as command:
                    assert moves(command, id) == HELD
            victim.orders.clock_offset = 4 * DAY_S
        assert moves(hub, waiting) == ["send", "expire"]
        with refused(403, "validity_window"):
            hub.spend(id, 0.01)
        assert hub.heartbeat(id).lease.attempt == 1


def test_a_worker_on_the_store_itself_takes_over_from_a_server_that_stays_away(run, monkeypatch):
    with Victim(run.home) as victim, victim.connect() as hub:
        id = held(hub, 30)
    set_clock_ahead(monkeypatch, 60)
    with Hub(run.home) as direct:
        assert direct.claim(agent="worker") is None
    set_clock_ahead(monkeypatch, 1000)
    with Hub(run.home) as direct:
        assert direct.claim(agent="worker").envelope.id == id


@pytest.mark.parametrize("once_served", [False, True])
def test_a_lease_that_no_server_granted_lapses_with_nobody_running(run, monkeypatch, once_served):
    if once_served:
        with Victim(run.home) as victim, victim.connect() as hub:
            held(hub, 30)
    with Hub(run.home) as direct:
        id = held(direct, 30)
    set_clock_ahead(monkeypatch, 31)
    with Hub(run.home) as direct:
        assert moves(direct, id) == LAPSED


def test_a_hub_that_holds_no_lease_writes_nothing(run):
    with Victim(run.home) as victim, victim.connect() as hub:
        hub.complete(held(hub, 30), "done")
        hub.checkpoint()
        with closing(apsw.Connection(str(Home(run.home).store))) as reader:

            def is_quiet():
                before = reader.pragma("data_version")
                time.sleep(1.2)
                return reader.pragma("data_version") == before

            eventually(is_quiet, 10)
