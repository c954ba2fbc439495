"""A command's place under `max_in_flight`, however its waits end."""

import os
import signal

import psutil
import pytest

import soma_client
from soma_client.worker import Command
from tests.support import eventually, job
from tests.support.helpers import PATIENCE_S
from tests.support.workers import SOMA_LINE, lines, working


@pytest.fixture
def hub(served, embedded):
    with soma_client.connect(served.grpc) as client:
        embedded.set_limit("worker", max_in_flight=1)
        yield client


def in_flight(embedded):
    return embedded.limits()[0].in_flight


def test_a_command_whose_wait_is_killed_is_paused_until_it_has_a_place(
    hub, served, embedded, tmp_path
):
    pids, never = tmp_path / "pids", hub.send(job(to="nobody")).id
    line = f"{SOMA_LINE} wait {never} & echo $$ $! > {pids}; wait; sleep 600"
    hub.send(job())
    with working(Command(line), served.grpc):
        shell, waiter = map(int, lines(pids)[0].split())
        eventually(lambda: in_flight(embedded) == 0)
        other = hub.send(job()).id
        hub.claim(other, agent="worker")
        assert in_flight(embedded) == 1
        os.kill(waiter, signal.SIGKILL)
        eventually(lambda: psutil.Process(shell).status() == psutil.STATUS_STOPPED)
        hub.complete(other, "done")
        eventually(lambda: psutil.Process(shell).status() != psutil.STATUS_STOPPED)
        assert in_flight(embedded) == 1


def test_of_waits_side_by_side_only_the_last_takes_the_place_back(hub, served, embedded, tmp_path):
    first, second = (hub.send(job(to="helper")).id for _ in "ab")
    hub.claim(second, agent="helper")
    hub.ask(second, "Is anyone waiting?")
    seen, ended = tmp_path / "seen", tmp_path / "ended"
    line = (
        f"{SOMA_LINE} wait {second} 2> {seen} & until test -s {seen}; do sleep 0.05; done;"
        f" {SOMA_LINE} wait {first}; echo > {ended}; wait"
    )
    hub.claim(first, agent="helper")
    hub.complete(first, "one")
    id = hub.send(job()).id
    with working(Command(line), served.grpc):
        lines(ended)
        assert in_flight(embedded) == 0
        hub.complete(second, "two")
        assert hub.wait(id, PATIENCE_S).envelope.status == "done"


def test_a_run_inside_a_command_borrows_its_place(hub, served, embedded, tmp_path):
    def stop_at(name):
        return f"echo > {tmp_path}/{name}; until test -e {tmp_path}/{name}.go; do sleep 0.05; done"

    line = f"{SOMA_LINE} run --no-gateway sh -c '{stop_at('in')}' || exit; {stop_at('after')}"
    id = hub.send(job()).id
    with working(Command(line), served.grpc):
        for name in ("in", "after"):
            lines(tmp_path / name)
            assert in_flight(embedded) == 1
            (tmp_path / f"{name}.go").touch()
        assert hub.wait(id, PATIENCE_S).envelope.status == "done"
