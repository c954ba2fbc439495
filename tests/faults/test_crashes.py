"""Killed hubs, workers and senders. `--kills 200` makes a longer run."""

import random
import signal
import subprocess
import sys
from dataclasses import replace
from functools import partial

import pytest

import soma_client
from soma import Hub
from tests.support import crashes, environment, job, moves

pytestmark = pytest.mark.slow


def clients_of(process):
    addresses = (process.grpc, f"grpc://{process.grpc}", process.url)
    return [partial(soma_client.connect, address) for address in addresses]


@pytest.mark.timeout(0)  # the run is as long as it is asked to be
def test_kill_9_under_load_breaks_no_guarantee(hub_process, tmp_path, pytestconfig):
    chance = random.Random(9)
    with crashes.Traffic(clients_of(hub_process)) as traffic:
        for _ in range(pytestconfig.getoption("kills")):
            traffic.let_complete(chance.randint(5, 80))
            hub_process.restart()
        traffic.let_complete(20)
    with hub_process.connect() as hub:
        crashes.check(traffic, hub, tmp_path / "acknowledged.json")
    assert hub_process.log == ""


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGINT], ids=lambda how: how.name)
def test_a_signal_drains_the_hub_and_no_client_notices(hub_process, home, background, how):
    with hub_process.connect() as idle, crashes.Traffic(clients_of(hub_process)) as traffic:
        waiting = background(idle.claim, agent="idle", wait_s=600)
        traffic.let_complete(50)
        assert hub_process.stop(how) == 0
        assert not (home / "hub.json").exists()
        hub_process.start()
        id = idle.send(job(to="idle")).id
        assert waiting.result().envelope.id == id
    with hub_process.connect() as hub:
        crashes.check(traffic, hub, home / "acknowledged.json")
    assert hub_process.log == ""


def test_each_check_catches_the_fault_that_it_is_for(embedded, clock):
    embedded.send(job(id="a"))
    embedded.claim("a", "worker", lease_s=5)
    clock.advance(6)
    embedded.claim("a", "worker")
    embedded.complete("a", "kept")
    stored, record = crashes.read_everything(embedded), crashes.Acknowledged
    cut = {"a": replace(stored["a"], history=stored["a"].history[:-1])}
    for guarantee, acknowledged, seen in [
        (crashes.no_acknowledged_write_is_lost, record(sends=["a", "b"]), stored),
        (crashes.no_acknowledged_write_is_lost, record(claims=[("a", 3, "t")]), stored),
        (crashes.no_acknowledged_write_is_lost, record(completions=[("a", "other")]), stored),
        (crashes.no_envelope_has_two_results, record(completions=[("a", 1), ("a", 2)]), stored),
        (crashes.live_leases_never_overlap, record(claims=[("a", 1, "t"), ("a", 1, "u")]), stored),
        (crashes.live_leases_never_overlap, record(leases=[("a", 1, clock.now + 1)]), stored),
        (crashes.every_state_matches_its_history, record(), cut),
    ]:
        guarantee(record(), stored)
        with pytest.raises(AssertionError):
            guarantee(acknowledged, seen)


def killed_after(home, program, *arguments, lines=1):
    """Runs a Python program, kills it when it has printed so many lines, and returns them all."""
    command = [sys.executable, "-uc", program, *arguments]
    with subprocess.Popen(command, env=environment(home), stdout=subprocess.PIPE) as process:
        printed = b"".join(process.stdout.readline() for _ in range(lines))
        process.kill()
        printed += process.stdout.read()
    assert process.returncode == -signal.SIGKILL
    return printed.decode().split()


def test_a_killed_workers_envelope_goes_to_the_next_worker(served, home, clock):
    worker = """
import sys, time, soma_client
print(soma_client.connect(sys.argv[1]).claim(agent="worker", lease_s=30).envelope.id)
time.sleep(600)
"""
    with soma_client.connect(served.grpc) as hub:
        id = hub.send(job()).id
        assert killed_after(home, worker, served.grpc) == [id]
        assert hub.claim(agent="worker") is None
        clock.advance(31)
        assert hub.claim(agent="worker").lease.attempt == 2
        hub.complete(id, "second")
        assert moves(hub, id) == ["send", "claim", "lapse", "claim", "complete"]


def test_a_killed_embedded_sender_loses_nothing_and_can_run_again(home):
    sender = """
import itertools, soma
hub = soma.Hub()
for n in itertools.count():
    print(hub.send(soma.Envelope(goal="g", task="t", to="worker", id=str(n))).id)
"""
    acknowledged = {id for lines in (20, 60) for id in killed_after(home, sender, lines=lines)}
    with Hub(home) as hub:
        stored = [item.envelope.id for item in hub.inbox("worker")]
    assert stored == [str(n) for n in range(len(stored))]
    assert len(acknowledged) >= 60
    assert acknowledged <= set(stored)
