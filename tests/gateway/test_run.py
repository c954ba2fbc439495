"""`soma run`, `soma work --exec` and `job.llm` put unmodified programs under a budget."""

import json
import os
import pty
import select
import shlex
import signal
import subprocess
import sys

import pytest

from soma import Refusal
from soma.accounting.money import NANO
from soma_client.worker import llm
from soma_server.transports.embedded import Hub
from tests.support.gateway import CHAT, KEY_ENV, Agent, add_providers
from tests.support.helpers import PATIENCE_S, job
from tests.support.process import SOMA, environment, soma
from tests.support.provider import KEY
from tests.support.workers import PYTHON, SOMA_LINE, WorkerProcess, is_gone, working

pytestmark = pytest.mark.slow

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


def start(home, *arguments):
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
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


def test_a_hub_with_no_provider_runs_nothing_unless_asked_to(home):
    ran = soma(home, "run", "--max-cost=1", "echo", "ran")
    assert (ran.returncode, ran.stdout) == (1, "") and "soma providers add" in ran.stderr
    ran = soma(home, "run", "--no-gateway", "sh", "-c", "echo $OPENAI_API_KEY", env=KEYS)
    assert (ran.returncode, ran.stdout.strip()) == (0, KEYS["OPENAI_API_KEY"])


def test_the_key_of_an_api_with_no_provider_is_withheld(own):
    own.remove_provider("openai")
    ran = soma(own.home, "run", "env", env=KEYS)
    assert KEYS["OPENAI_API_KEY"] not in ran.stdout and "ANTHROPIC_BASE_URL=http" in ran.stdout
    assert "does not get OPENAI_API_KEY" in ran.stderr


def test_a_run_inside_a_claim_is_its_child_though_the_worker_has_a_free_slot(
    gateway, provider, home
):
    line = f"{SOMA_LINE} run --max-cost 0.002 -- {PYTHON} -c {shlex.quote(LOOP)}; test $? = 42"
    id = gateway.hub.send(job(mandate={"max_cost_usd": 1})).id
    with WorkerProcess(home, "--exec", line, "--concurrency=2", env=KEYS):
        done = gateway.hub.wait(id, 2 * PATIENCE_S)
    assert done.envelope.status == "done"
    assert not any(key in done.envelope.result["text"] for key in KEYS.values())
    _, child = gateway.hub.tree(id).nodes
    assert 0 < provider.bill == round(child.budget.spent_usd * NANO) <= 0.002 * NANO


def test_only_work_for_the_sender_is_claimed_as_it_is_sent(own):
    own.send(job(id="mine", sender="worker"), claim_token="t")
    assert own.claim(agent="worker") is None
    own.fail("mine", "once", lease_token="t", retry_after_s=0)
    own.send(job(id="mine", sender="worker"), claim_token="t")
    assert own.get("mine").envelope.status == "queued"
    with pytest.raises(Refusal, match="addressed to its sender"):
        own.send(job(sender="lead"), claim_token="t")


def test_a_worker_that_names_no_real_provider_stops_and_uses_no_attempt(gateway, home):
    id = gateway.hub.send(job(max_attempts=1)).id
    with WorkerProcess(home, "--exec=true", "--provider=opnai") as worker:
        assert worker.exit_status() == 1
        worker.says("no provider 'opnai'")
    assert gateway.hub.get(id).envelope.status == "queued"


def test_a_function_gets_the_gateway_as_job_llm(gateway, provider, served):
    def handler(job):
        url, headers = job.llm.base_urls["openai"], {"authorization": f"Bearer {job.llm.key}"}
        return served.http.post(f"{url}/chat/completions", json=CHAT, headers=headers).status_code

    with working(handler, served.url):
        done = gateway.hub.wait(gateway.hub.send(job(mandate={"max_cost_usd": 1})).id, PATIENCE_S)
    assert done.envelope.result == 200
    assert done.model_usage[0].cost_usd == provider.bill / NANO


def test_which_provider_a_command_gets_and_what_it_loses(own):
    for name in ("a", "b"):
        own.add_provider(name, api="openai", base_url="http://127.0.0.1:1/v1")
    own.send_many([job(), job()])
    given = own.claim(agent="worker").llm
    before = KEYS | {"COPY": KEYS["OPENAI_API_KEY"], "OPENAI_API_BASE": "x", "HTTP_PROXY": "y"}
    env = llm.through_gateway(before, given)
    assert (env["OPENAI_BASE_URL"], env["NO_PROXY"]) == (given.base_urls["openai"], "127.0.0.1")
    assert env.keys().isdisjoint({"COPY", "OPENAI_API_BASE", KEY_ENV})
    assert llm.chosen(given, ["B"]) == ["anthropic", "b"]
    own.remove_provider("openai")
    with pytest.raises(llm.ProviderChoice, match="a and b speak the same API"):
        llm.chosen(own.claim(agent="worker").llm, [])


@pytest.mark.tools
@pytest.mark.parametrize("how", ["cancel", "terminate", "timeout"])
def test_the_command_ends_with_its_run(own, how):
    limit = ["--timeout=1"] * (how == "timeout")
    with start(own.home, "run", *limit, "sh", "-c", "echo $$; exec sleep 60") as running:
        pid = running.stdout.readline()
        if how == "cancel":
            own.cancel(own.list()[0].id, "enough")
        elif how == "terminate":
            running.terminate()
        assert running.wait(PATIENCE_S) == (143 if how == "terminate" else 1)
        assert {"cancel": "enough", "timeout": "time limit"}.get(how, "") in running.stderr.read()
    assert is_gone(pid)
    assert own.list()[0].status == ("cancelled" if how == "cancel" else "failed")


COUNTS_CTRL_C = """
import select, signal, sys, time
seen = []
signal.signal(signal.SIGINT, lambda *_: seen.append(print("interrupted")))
print("ready")
while not select.select([0], [], [], 0.05)[0]:
    pass
input()
signal.signal(signal.SIGINT, signal.SIG_DFL)
print(f"terminal={sys.stdin.isatty()} signals={len(seen)}.")
time.sleep(60)
"""


@pytest.mark.tools
def test_a_terminals_ctrl_c_reaches_the_command_once_and_ctrl_z_stops_both(own):
    ours, theirs = pty.openpty()
    shell = ["env", "--default-signal", "setsid", "--ctty", "bash", "--norc", "--noediting", "-i"]
    env = environment(own.home, **KEYS, CODE=COUNTS_CTRL_C, HISTFILE=os.devnull)
    unread = bytearray()

    def type_and_expect(keys, words):
        os.write(ours, keys.encode())
        while words.encode() not in unread:
            assert select.select([ours], [], [], PATIENCE_S)[0], unread
            unread.extend(os.read(ours, 4096))
        del unread[: unread.index(words.encode()) + len(words)]

    with subprocess.Popen(shell, env=env, stdin=theirs, stdout=theirs, stderr=theirs) as bash:
        try:
            type_and_expect(f'{SOMA_LINE} run {PYTHON} -c "$CODE"\n', "ready")
            type_and_expect("\x03", "interrupted")
            type_and_expect("\x1a", "Stopped")
            type_and_expect("fg\n", "CODE")
            type_and_expect("\n", "terminal=True signals=1.")
            type_and_expect("\x03", "spent $0")
            type_and_expect("echo status=$?\n", "status=130")
        finally:
            bash.send_signal(signal.SIGHUP)
            os.close(ours)
            os.close(theirs)
    assert "ended by signal 2" in own.get(own.list()[0].id).reason


def test_a_cap_that_follows_the_command_runs_nothing(own):
    ran = soma(own.home, "run", "echo", "ran", "--max-cost", "2")
    assert (ran.returncode, ran.stdout) == (2, "") and "put it first" in ran.stderr


def test_a_key_that_is_not_set_is_named_before_the_command_starts(own):
    ran = soma(own.home, "run", "--max-cost=1", "echo", "--max-cost", env={KEY_ENV: ""})
    assert (ran.returncode, ran.stdout) == (0, "--max-cost\n")
    assert f"will fail, since {KEY_ENV} is not set" in ran.stderr
