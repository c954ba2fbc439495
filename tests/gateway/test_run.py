"""`soma run`, `soma work --exec` and `job.llm` put unmodified programs under a budget."""

import json
import subprocess
import sys

import pytest

from soma.accounting.money import NANO
from soma_server.transports.embedded import Hub
from tests.support.gateway import KEY_ENV, Agent, add_providers
from tests.support.helpers import job
from tests.support.process import SOMA, environment, soma
from tests.support.provider import KEY

KEYS = {KEY_ENV: KEY, "OPENAI_API_KEY": "sk-a-real-key-of-the-user"}
LOOP = """
import json, os, sys, urllib.error, urllib.request
print(json.dumps(dict(os.environ)))
body = {"model": "gpt-4o", "messages": [{"role": "user", "content": "Hi"}], "max_tokens": 100}
headers = {"authorization": "Bearer " + os.environ["OPENAI_API_KEY"]}
url = os.environ["OPENAI_BASE_URL"] + "/chat/completions"
try:
    while True:
        urllib.request.urlopen(urllib.request.Request(url, json.dumps(body).encode(), headers))
except urllib.error.HTTPError as error:
    sys.exit(42 if error.code == 402 else 1)
"""


@pytest.fixture
def own(tmp_path, provider, monkeypatch):
    """An embedded hub with providers, on a home where no hub is served."""
    monkeypatch.setenv(KEY_ENV, KEY)
    with Hub(tmp_path / "own") as hub:
        add_providers(hub, provider)
        hub.home = tmp_path / "own"
        yield hub


def start(home, *arguments, **streams):
    streams = streams or {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen([*SOMA, *arguments], env=environment(home, **KEYS), **streams)


def test_a_looping_command_stops_at_its_cap_with_no_hub_running(own, provider):
    ran = soma(own.home, "run", "--max-cost=0.005", "--", sys.executable, "-c", LOOP, env=KEYS)
    assert ran.returncode == 42, ran.stderr
    [sent] = own.list()
    found = own.get(sent.id)
    assert 0.003 * NANO < provider.bill == round(found.budget.spent_usd * NANO) <= 0.005 * NANO
    assert found.envelope.status == "failed"
    assert "urllib" not in found.envelope.to_json()
    assert f"of $0.005 in {found.budget.calls} model calls" in ran.stderr
    assert not any(key in ran.stdout for key in KEYS.values())
    env = json.loads(ran.stdout)
    assert env["SOMA_URL"].rpartition("/")[2] not in env["OPENAI_BASE_URL"]


def test_a_command_that_makes_no_call_is_pointed_out(own):
    ran = soma(own.home, "run", "cat", input="typed")
    assert (ran.returncode, ran.stdout) == (0, "typed")
    assert "no model call came through" in ran.stderr
    assert own.list()[0].status == "done"


def test_an_embedded_hub_serves_the_gateway_to_its_claims(own, provider):
    own.send(job(to="worker", mandate={"max_cost_usd": 1}))
    with Agent(own, own.claim(agent="worker")) as agent:
        assert agent.post().status_code == 200
        assert agent.spent == provider.bill > 0
