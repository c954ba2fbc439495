"""Revoking an agent ends its work, even where that runs with the operator's token."""

import pytest

from soma import Key
from tests.support import eventually, job, refused
from tests.support.workers import WorkerProcess


@pytest.fixture
def operator(embedded):
    embedded.register("worker", Key())
    return embedded


def test_the_operator_cannot_work_as_a_revoked_agent(operator):
    held, queued = (operator.send(job()).id for _ in range(2))
    own = operator.send(job(sender="worker", to="other")).id
    operator.claim(held, "worker")
    operator.revoke("worker")
    for attempt in (
        lambda: operator.claim(agent="worker"),
        lambda: operator.claim(queued, "worker"),
        lambda: operator.complete(queued, "done", "worker"),
        lambda: operator.heartbeat(held),
        lambda: operator.spend(held, 1),
        lambda: operator.complete(held, "done"),
    ):
        with refused(403, "agent", "is revoked"):
            attempt()
    assert operator.cancel(own).status == "cancelled"

    operator.create_token("worker")
    assert operator.claim(queued, "worker").lease.attempt == 1


def test_its_worker_on_the_hubs_home_stops_and_uses_up_no_work(hub_process, home):
    with hub_process.connect() as hub, WorkerProcess(home, "--exec", "true") as worker:
        worker.says("working as")
        token = (home / "operator.token").read_text().strip()
        with hub_process.connect(token=token) as operator:
            operator.create_token("worker")
            operator.revoke("worker")
        id = hub.send(job()).id
        eventually(lambda: worker.process.poll())
        assert "is revoked" in worker.log
        assert hub.get(id).attempts == 0
        assert hub.agents("worker")[0].revoked
