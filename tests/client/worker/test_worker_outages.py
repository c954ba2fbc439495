"""Through an outage of its hub, a worker keeps its job, the job's calls, and the result."""

import threading

import pytest

import soma_client
from soma_client.worker import Command, loop
from tests.support import eventually, job
from tests.support.helpers import PATIENCE_S
from tests.support.workers import PYTHON, lines, working

pytestmark = pytest.mark.slow

# The `soma` command, with a call timeout that a test can outlast.
HASTY_SOMA = (
    f"{PYTHON} -c 'from soma_server.cli import connection; connection.TIMEOUT_S = 0.2;"
    ' import runpy; runpy.run_module("soma_server.cli", run_name="__main__")\''
)


@pytest.mark.parametrize(("kind", "address"), [("plain", "grpc"), ("async", "url")])
def test_a_functions_own_call_waits_for_the_hub(hub_process, monkeypatch, caplog, kind, address):
    monkeypatch.setattr(loop, "TIMEOUT_S", 0.5)
    down, runs = threading.Event(), []

    def plain(work):
        runs.append(work.id)
        down.wait(PATIENCE_S)
        work.hub.spend(work.id, 0.25)

    async def awaiting(work):
        runs.append(work.id)
        await loop.calling.on_thread(lambda: down.wait(PATIENCE_S))
        await work.hub.spend(work.id, 0.25)

    handler = plain if kind == "plain" else awaiting
    with hub_process.connect() as hub, working(handler, getattr(hub_process, address)):
        id = hub.send(job(max_attempts=1)).id
        eventually(lambda: runs)
        hub_process.kill()
        caplog.clear()
        down.set()
        eventually(lambda: caplog.text.count("still trying") >= 2)
        hub_process.start()
        done = hub.wait(id, PATIENCE_S)
    assert (done.envelope.status, runs) == ("done", [id]), done.reason
    assert done.budget.spent_usd == pytest.approx(0.25, abs=0.001)


def test_a_commands_own_call_waits_for_the_hub(hub_process, tmp_path):
    said = tmp_path / "said"
    line = (
        f"echo started >> {said}; until [ -e {tmp_path}/down ]; do sleep 0.05; done;"
        f" {HASTY_SOMA} spend --amount 0.25 2>> {said}"
    )
    with hub_process.connect() as hub, working(Command(line), hub_process.url):
        id = hub.send(job(max_attempts=1)).id
        lines(said)
        hub_process.kill()
        (tmp_path / "down").touch()
        assert "no answer from the hub" in lines(said, 2)[1]
        hub_process.start()
        done = hub.wait(id, PATIENCE_S)
    assert done.envelope.status == "done", said.read_text()
    assert done.budget.spent_usd == pytest.approx(0.25, abs=0.001)


def test_an_attempt_that_was_failed_is_not_taken_up_again_as_if_it_had_lapsed(served):
    runs = []

    def handler(work):
        runs.append(work.claim.lease.attempt)
        if len(runs) == 1:
            work.hub.fail(work.id, "start afresh", retry_after_s=0)
            return work.cancelled.wait(5) and "unwanted"
        return "fresh"

    with soma_client.connect(served.grpc) as hub, working(handler, served.grpc, lease_s=0.6):
        done = hub.wait(hub.send(job()).id, PATIENCE_S)
    assert (done.envelope.result, runs) == ("fresh", [1, 2])
