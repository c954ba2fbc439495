"""What a newcomer runs first: the demo, the examples, and a few lines of Python."""

import subprocess
import sys

import pytest

from tests.support import ROOT, environment

pytestmark = pytest.mark.slow

EXAMPLES = ROOT / "examples"
# The module that runs each example that is not run here.
RUN_BY = {
    "operations": "project/test_deployment.py",
    "runaway.py": "cli/test_trust_commands.py",
    "small_hub.py": "project/test_conformance_suite.py",
    "release_notes.sh": "client/worker/test_command_waiting.py",
    "frameworks": "frameworks/test_examples.py",
    "policies": "plugins/test_plugins.py",
    **dict.fromkeys(["go", "java", "rust", "ts"], "project/test_languages.py"),
}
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


def run_example(name, home):
    """What it prints. It must leave the user's own home and hub alone."""
    env = environment(home, SOMA_URL="unusable", SOMA_TOKEN="unknown")
    shown = output_of(sys.executable, EXAMPLES / name, env=env)
    assert not home.exists()
    return shown


def test_the_demo_shows_a_result_a_tampered_envelope_and_a_refusal(home):
    shown = run_example("demo.py", home)
    assert "done, with the result {'words': 8}" in shown
    assert "a tampered copy verifies: False" in shown
    assert "refused with 400 (token_budget: " in shown


@pytest.mark.tools
def test_the_reviewer_wakes_for_each_commit(home):
    assert run_example("commit_reviewer.py", home).splitlines() == [
        "Add a total: approved",
        "Debug the total: left in: breakpoint()",
    ]


def test_the_lead_splits_its_budget_and_then_answers_from_memory(home):
    *first, answer, cost = run_example("research_lead.py", home).splitlines()
    assert first[1:] == [
        "  lead spent $0.60 of $1.00",
        "    speed spent $0.10 of $0.33",
        "    safety spent $0.20 of $0.33",
        "    price spent $0.30 of $0.33",
    ]
    assert answer.endswith("The cheapest queue is Thrift.")
    assert cost == "  lead spent $0.00 of $1.00"


def test_paid_work_crosses_two_hubs_and_is_proved_offline(home):
    *shown, forged = run_example("paid_work.py", home).splitlines()
    assert shown == [
        "translator: claimed 'good morning' from owner@shop",
        "owner: got 'bonjour', and $0.25 is declared",
        'proof: the result is "bonjour"',
        "proof: the history is signed by the shop",
        "proof: the envelope is signed by the shop",
        "proof: the receipt is signed by the translator",
        "proof: the file is signed by the shop",
    ]
    assert forged.startswith("proof: with another result it fails (history: ")


def test_every_example_is_listed_and_has_a_test():
    listing = (EXAMPLES / "README.md").read_text()
    for name in {path.name for path in EXAMPLES.glob("[!._]*")} - {"Makefile", "README.md"}:
        assert f"]({name})" in listing
        module = (ROOT / "tests" / RUN_BY.get(name, "project/test_examples.py")).read_text()
        assert f'"{name}"' in module or f"examples.{name.removesuffix('.py')} " in module


def test_a_program_that_never_closes_its_hub_runs_and_ends(home):
    shown = output_of(sys.executable, "-c", EXAMPLE, env=environment(home))
    assert shown == "1 {'text': 'approved'}\n"
