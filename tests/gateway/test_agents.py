"""Real SDKs and frameworks, with no metering code, against a stand-in that keeps its own bill."""

import os
import shlex
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from soma.accounting.money import NANO
from tests.support import ROOT, eventually, job, moves
from tests.support.helpers import PATIENCE_S
from tests.support.workers import PYTHON, WorkerProcess, lines

pytestmark = pytest.mark.tools

AGENTS = Path(__file__).with_name("agents")
LIMIT_USD = 0.25


@pytest.fixture(scope="module")
def with_node_packages():
    """A folder for each pytest process, so that two never install into one."""
    folder = ROOT / ".cache" / "agents" / os.environ.get("PYTEST_XDIST_WORKER", "gw0")
    shutil.copytree(AGENTS, folder, dirs_exist_ok=True)
    flags = ["--no-package-lock", "--ignore-scripts", "--no-audit", "--no-fund", "--prefer-offline"]
    subprocess.run(["npm", "install", *flags], cwd=folder, check=True)
    return folder


@pytest.mark.parametrize("name", sorted(path.name for path in AGENTS.glob("with_*")))
def test_an_endless_loop_uses_its_budget_and_no_more(gateway, provider, request, tmp_path, name):
    command = [sys.executable, AGENTS / name]
    if name.endswith(".mjs"):
        command = [shutil.which("node"), request.getfixturevalue("with_node_packages") / name]
    provider.behave(output_tokens=500)
    agent = gateway.agent(LIMIT_USD)
    env = {"HOME": str(tmp_path)}
    for provider_name, api in agent.llm.apis.items():
        env |= {api.base_url_env: agent.llm.base_urls[provider_name], api.key_env: agent.llm.key}
    ran = subprocess.run(command, env=env, capture_output=True, text=True, timeout=3 * PATIENCE_S)
    assert ran.returncode and "of the budget remains" in ran.stderr, ran.stderr
    print(f"{len(provider.calls)} calls used {provider.bill / NANO / LIMIT_USD:.1%}")
    assert 0.9 * LIMIT_USD <= provider.bill / NANO <= LIMIT_USD
    assert (agent.spent, agent.budget.reserved_usd) == (provider.bill, 0)


def test_an_agent_killed_after_its_fifth_call_pays_for_each_once(
    gateway, provider, served, home, clock, tmp_path
):
    provider.behave(tool_rounds=8)
    paused = tmp_path / "paused"
    line = f"{PYTHON} {shlex.join(map(str, [AGENTS / 'with_pydantic_ai.py', paused]))}"
    id = gateway.hub.send(job(mandate={"max_cost_usd": 5})).id
    with WorkerProcess(home, "--exec", line, env={"SOMA_URL": served.url}):
        [pid] = lines(paused)
        assert len(provider.calls) == 5
        os.kill(int(pid), signal.SIGKILL)
        eventually(lambda: "fail" in moves(gateway.hub, id))
        clock.advance(2)  # The back-off ends.
        done = gateway.hub.wait(id, 3 * PATIENCE_S)
    assert done.envelope.status == "done", done.reason
    assert len(provider.calls) == len({call.body for call in provider.calls}) == 9
    replayed = [call.replayed for call in gateway.hub.model_calls(id)]
    assert replayed == [False] * 5 + [True] * 5 + [False] * 4
    [usage] = gateway.hub.get(id).model_usage
    assert (usage.calls, round(usage.cost_usd * NANO)) == (9, provider.bill)
