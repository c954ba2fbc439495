"""A release's client, worker and peer work with the current hub."""

import subprocess

import pytest

from soma.proofs import verify_proof
from tests.release.homes import fill, operator_token, paid_hub, run
from tests.support import HubProcess, environment, job

pytestmark = [pytest.mark.sqlite, pytest.mark.timeout(300), pytest.mark.slow]


def test_a_released_program_runs_against_the_current_hub(release, home, tmp_path, unreachable):
    with paid_hub(home, {}) as hub, HubProcess(tmp_path / "peer", command=release.soma) as peer:
        kept = fill(release, hub, peer, unreachable)
        assert "Traceback" not in hub.log
    assert "geprüft" in verify_proof(kept["proofs"]["receipted"]).proof.result


def test_released_commands_work_over_http_and_grpc(release, hub_process, tmp_path):
    elsewhere, token = tmp_path / "elsewhere", operator_token(hub_process)
    command = [*release.soma, "work", "--agent=worker", "--exec=tr a-z A-Z"]
    env = environment(elsewhere, SOMA_URL=f"grpc://{hub_process.grpc}", SOMA_TOKEN=token)
    with subprocess.Popen(command, env=env) as worker, hub_process.connect(token=token) as hub:
        try:
            id = hub.send(job()).id
            assert "REVIEW THE DIFF" in hub.wait(id, timeout=60).envelope.result["text"]
            send = [*release.soma, "send", "--to=worker", "--goal=g", "--task=say hello", "--wait"]
            assert "SAY HELLO" in run(send, elsewhere, SOMA_URL=hub_process.url)
        finally:
            worker.terminate()
    assert worker.returncode == 0
