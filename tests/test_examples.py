"""What a newcomer runs first: the demo, a few lines of Python, and an installed wheel."""

import os
import shutil
import subprocess
import sys
import venv

import pytest

from tests.support import ROOT, environment, free_port

EXAMPLE = """
from soma import Envelope, Hub, Refusal
from soma.envelope import Mandate, check_mandate

hub = Hub()
job = Envelope(goal="ship 1.4", task="review the diff", to="reviewer", token_budget=800)
hub.send(job)
waiting = hub.inbox("reviewer")
hub.claim(job.id, "reviewer")
hub.complete(job.id, {"text": "approved"})
print(len(waiting), hub.get(job.id).envelope.result)
"""


def output_of(*command, **options):
    ran = subprocess.run(command, capture_output=True, text=True, **options)
    assert ran.returncode == 0, ran.stdout + ran.stderr
    assert "Traceback" not in ran.stderr
    return ran.stdout


def test_the_demo_shows_a_result_a_tampered_envelope_and_a_refusal(home):
    shown = output_of(sys.executable, ROOT / "examples" / "demo.py", env=environment(home))
    assert "done, with the result {'words': 8}" in shown
    assert "a tampered copy verifies: False" in shown
    assert "refused with 400 (token_budget: " in shown
    assert not home.exists()


def test_a_program_that_never_closes_its_hub_runs_and_ends(home):
    shown = output_of(sys.executable, "-c", EXAMPLE, env=environment(home))
    assert shown == "1 {'text': 'approved'}\n"


@pytest.mark.tools
@pytest.mark.timeout(600)
def test_a_wheel_installed_elsewhere_runs_the_first_four_commands(home, tmp_path):
    # From a copy, since a build leaves files behind, and would pick up an earlier one's.
    litter = shutil.ignore_patterns(".*", "build", "*.egg-info", "node_modules", "target")
    source = shutil.copytree(ROOT, tmp_path / "source", ignore=litter)
    output_of(sys.executable, "-m", "build", "--wheel", "--outdir", tmp_path, source)
    shutil.rmtree(source)
    venv.create(tmp_path / "venv", with_pip=True)
    programs = tmp_path / "venv" / "bin"
    output_of(programs / "pip", "install", "--no-compile", *tmp_path.glob("*.whl"))

    elsewhere = {"cwd": tmp_path, "env": environment(home, PATH=f"{programs}:{os.defpath}")}
    assert "public key" in output_of("soma", "keygen", **elsewhere)
    port = free_port()
    serve = ["soma", "serve", f"--port={port}", "--grpc-port=0"]
    with subprocess.Popen(serve, stdout=subprocess.PIPE, text=True, **elsewhere) as hub:
        try:
            assert f"http://127.0.0.1:{port}" in hub.stdout.readline()
            work = ["--goal", "choose a queue", "--task", "compare three of them"]
            id = output_of("soma", "send", "--to=research", *work, "--budget=2000", **elsewhere)
            inbox = output_of("soma", "inbox", "--agent", "research", **elsewhere)
        finally:
            hub.terminate()
    assert hub.returncode == 0
    assert id.strip() in inbox
    assert "compare three of them" in inbox
    assert "approved" in output_of("python", "-c", EXAMPLE, **elsewhere)
