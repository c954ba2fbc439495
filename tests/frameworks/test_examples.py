"""The programs in examples/frameworks, each in a process of its own with no provider's key."""

import json
import os
import shutil
import signal
import subprocess
import sys
import sysconfig
from contextlib import contextmanager, suppress

import pytest

from soma.accounting.money import NANO
from tests.frameworks.test_adapters import ended, spent, use
from tests.project.test_manual_blocks import fences
from tests.support import ROOT, eventually, job
from tests.support.helpers import PATIENCE_S
from tests.support.node import NPM_INSTALL, install_sdk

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


@pytest.mark.timeout(300)
def test_the_team_works_under_one_budget(started, gateway, provider, tmp_path):
    team = shutil.copytree(EXAMPLES, tmp_path / "team", ignore=lambda *_: ["node_modules"])
    wanted = json.loads((team / "writer/package.json").read_text())["dependencies"]["openai"]
    install_sdk(team / "writer")
    install = [*NPM_INSTALL, "--prefer-offline", f"openai@{wanted}"]
    subprocess.run(install, cwd=team / "writer", check=True)
    provider.script(
        use("soma_delegate", to="researcher", task="find the fastest queue"),
        use("search", query="queues"),
        {},
        use("soma_delegate", to="critic", task="check that it is Swift"),
        {},
        use("soma_delegate", to="writer", task="write up Swift"),
    )
    with started("sh", team / "team.sh", "Which queue is the fastest?") as script:
        shown = script.communicate(timeout=9 * PATIENCE_S)[0]
    assert script.returncode == 0 and "né né" in shown
    root = next(word for word in shown.split() if len(word) == 27 and word.isalnum())
    nodes = gateway.hub.tree(root).nodes
    assert [node.agent for node in nodes] == ["lead", "researcher", "critic", "writer"]
    assert all(node.status == "done" and spent(gateway.hub, node.id) for node in nodes)
    assert (len(provider.calls), spent(gateway.hub, root)) == (8, provider.bill)
    assert nodes[0].budget.limit_usd == 1 > nodes[0].budget.spent_usd >= provider.bill / NANO


def test_the_guide_opens_with_an_example_that_runs(started, gateway, provider):
    code = next(fence.content for fence in fences("docs/frameworks.md") if fence.info == "python")
    id = gateway.hub.send(job(to="researcher")).id
    with started(sys.executable, "-c", code):
        assert ended(gateway.hub, id).envelope.result["text"]
    assert spent(gateway.hub, id) == provider.bill > 0
