"""What a newcomer runs first: the demo, and a few lines of Python."""

import subprocess
import sys

from tests.support import ROOT, environment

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
