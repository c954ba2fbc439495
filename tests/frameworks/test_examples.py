"""The programs in examples/frameworks, each in a process of its own with no provider's key."""

import os
import signal
import subprocess
import sys
import sysconfig
from contextlib import contextmanager, suppress

import pytest

from tests.frameworks.test_adapters import ended, spent, use
from tests.project.test_manual_blocks import fences
from tests.support import ROOT, eventually, job
from tests.support.helpers import PATIENCE_S

pytestmark = pytest.mark.tools

EXAMPLES = ROOT / "examples" / "frameworks"
RECALL = use("soma_recall", query="queues")


@pytest.fixture
def started(served, home, tmp_path, provider):
    provider.behave(tool_rounds=0)
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
    env = {"PATH": path, "HOME": str(tmp_path), "SOMA_HOME": str(home), "SOMA_URL": served.url}

    @contextmanager
    def start(*command):
        options = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "text": True}
        with subprocess.Popen(command, env=env, start_new_session=True, **options) as process:
            try:
                yield process
            finally:
                with suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)

    return start


@pytest.mark.parametrize(
    ("program", "agent"),
    [
        ("pydantic_ai_worker.py", "researcher"),
        ("openai_agents_worker.py", "critic"),
        ("langgraph_worker.py", "lead"),
    ],
)
def test_a_killed_worker_pays_for_no_call_twice(program, agent, started, gateway, provider, clock):
    hub = gateway.hub
    remember = use("soma_remember", fact="Of the queues, Swift is the fastest.")
    provider.script(RECALL, remember, use("soma_ask", question="Go on?"))
    id = hub.send(job(to=agent, context_query="queues", mandate={"max_cost_usd": 5})).id
    with started(sys.executable, EXAMPLES / program):
        [question] = eventually(hub.questions, 6 * PATIENCE_S)
    hub.answer(question.question_id, "Yes.")
    while hub.get(id).envelope.status == "claimed":
        clock.advance(1)  # The dead worker's lease runs out.
    clock.advance(5)  # So does the back-off.
    with started(sys.executable, EXAMPLES / program):
        ended(hub, id)
    assert [call.replayed for call in hub.model_calls(id)] == [False] * 3 + [True] * 3 + [False]
    assert (len(provider.calls), spent(hub, id)) == (4, provider.bill)


def test_the_guide_opens_with_an_example_that_runs(started, gateway, provider):
    code = next(fence.content for fence in fences("docs/frameworks.md") if fence.info == "python")
    id = gateway.hub.send(job(to="researcher")).id
    with started(sys.executable, "-c", code):
        assert ended(gateway.hub, id).envelope.result["text"]
    assert spent(gateway.hub, id) == provider.bill > 0
