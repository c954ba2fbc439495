"""Commands under `soma work` that suspend, crash and run again."""

import os
import subprocess
import sysconfig

import pytest

import soma_client
from soma_client.worker import Command
from tests.support import ROOT, environment, eventually, job, moves
from tests.support.helpers import PATIENCE_S
from tests.support.workers import SOMA_LINE, working


@pytest.fixture
def hub(served):
    with soma_client.connect(served.grpc) as client:
        yield client


def test_a_suspended_command_finds_its_state_and_children(served, hub, caplog):
    line = f"""
    if grep -q half "$SOMA_RESUME_FILE"; then exec cat "$SOMA_RESUME_FILE"; fi
    child=$({SOMA_LINE} send --to helper --goal g --task t --child-key a)
    {SOMA_LINE} suspend --child "$child" --state '"half"'; exit 9
    """
    id = hub.send(job(max_attempts=1)).id
    with working(Command(line, json=True), served.grpc):
        eventually(lambda: hub.get(id).envelope.status == "waiting")
        [child] = hub.list(parent_id=id)
        hub.complete(child.id, [1], "helper")
        result = hub.wait(id, PATIENCE_S).envelope.result
    ended = {"id": child.id, "to": "helper", "status": "done", "key": "a", "result": [1]}
    assert (result["state"], result["children"]) == ("half", [ended])
    assert "fail" not in moves(hub, id)
    assert not [record for record in caplog.records if record.levelname == "WARNING"]


@pytest.mark.tools
def test_a_killed_command_repeats_no_step_and_runs_its_own_child(served, hub, tmp_path, clock):
    log = tmp_path / "log"
    line = f"""
    set -e
    if grep -q "Task: inner"; then echo inner; exit; fi
    {SOMA_LINE} step outer -- {SOMA_LINE} step pay -- sh -c "echo paid >>{log}"
    {SOMA_LINE} send --to worker --goal g --task "inner $SOMA_ATTEMPT" --child-key a --wait
    if [ "$SOMA_ATTEMPT" = 1 ]; then kill -9 $$; fi
    """
    id = hub.send(job()).id
    with working(Command(line), served.grpc):
        eventually(lambda: "fail" in moves(hub, id))
        clock.advance(20)
        assert hub.wait(id, PATIENCE_S).envelope.result == {"text": "inner"}
    assert (hub.get(id).attempts, len(hub.list(parent_id=id))) == (2, 1)
    assert log.read_text() == "paid\n"
    assert list(hub.steps(id)) == ["outer/pay", "outer"]


@pytest.mark.tools
def test_the_shell_example_does_each_thing_once(home):
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
    env = environment(home, SOMA_URL="unusable", PATH=path)
    script = ROOT / "examples" / "release_notes.sh"
    ran = subprocess.run(["sh", script], env=env, capture_output=True, text=True, check=True)
    assert ran.stdout == "published: Waiting is free now\ntimes that the step ran: 1\n"
    assert not home.exists()
