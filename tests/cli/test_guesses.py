"""What a newcomer guesses: it works, or the refusal says what would."""

import subprocess
import sys
from datetime import date, datetime, timedelta, timezone

import httpx
import pytest

import soma_client
from soma import Hub
from soma.envelope import Mandate, check_mandate
from soma_server.settings import Profile, Settings
from tests.support import ServedHub, job, refused, run_cli
from tests.support.mcp import post, rpc


@pytest.mark.parametrize("address", ["http://127.0.0.1:8765", "localhost:8766", "grpcs://hub:1"])
def test_an_address_is_not_taken_for_a_home(address, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with refused(400, "setting", "soma_client.connect"):
        Hub(address)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("name", "meant"), [("amount_usd", "amount"), ("Amount", "amount"), ("payees", "payee")]
)
def test_a_misspelt_action_is_not_allowed_unchecked(name, meant):
    ok, reason = check_mandate({name: 2}, Mandate(max_cost_usd=1))
    assert not ok
    assert f"did you mean {meant!r}" in reason


def test_an_action_may_have_other_members():
    action = {"kind": "spend", "id": "a", "agent": "b", "account": "c", "payer": "d"}
    assert check_mandate(action, Mandate(max_cost_usd=1)) == (True, "ok")


@pytest.mark.parametrize(
    ("path", "body", "advice"),
    [
        ("/v1/messages", {"max_cost_usd": 1}, "it belongs inside 'mandate'"),
        ("/v1/messages", {"from": "lead"}, "did you mean 'sender'?"),
        ("/v1/facts", {"text": "a fact"}, "it belongs inside 'facts'"),
        ("/v1/verify", {"goal": "g"}, "it belongs inside 'envelope'"),
        ("/v1/complete", {"text": "fine"}, "did you mean 'result'?"),
        ("/v1/facts", {"facts": ["a fact"]}, 'such as {"text": "…"}, not text'),
        ("/v1/send", {}, "did you mean '/v1/messages'?"),
        ("/v1/remember", {}, "did you mean '/v1/facts'?"),
    ],
)
def test_advice_follows_the_meaning_and_not_only_the_spelling(served, path, body, advice):
    assert httpx.post(served.url + path, json=body).json()["reason"].endswith(advice)


def test_each_port_mistaken_for_the_other_is_explained(served):
    mistakes = {
        f"http://{served.grpc}": "give a gRPC port as HOST:PORT",
        served.url.removeprefix("http://"): "give its HTTP port as a URL",
    }
    for address, advice in mistakes.items():
        with (
            soma_client.connect(address, timeout=0.3) as hub,
            pytest.raises(soma_client.Unreachable, match=advice),
        ):
            hub.stats()


def test_options_go_by_their_members_names_too(embedded):
    members = "--token-budget 800 --ttl_s=60 --max_cost_usd 2 --context_query q --allowed-payees w"
    sent = run_cli("send", "--goal=g", "--task", "ttl_s", *members.split())
    envelope = embedded.get(sent.stdout.strip()).envelope
    assert (envelope.task, envelope.token_budget, envelope.ttl_s) == ("ttl_s", 800, 60)
    assert envelope.context_query == "q"
    assert envelope.mandate == Mandate(max_cost_usd=2, allowed_payees=["w"])


def test_a_spend_that_names_no_amount_is_not_called_granted(embedded):
    id = embedded.send(job()).id
    embedded.claim(id, "worker")
    forgot = run_cli("spend", id, "--payee=search")
    assert (forgot.exit_code, forgot.stdout) == (2, "")
    assert "--amount" in forgot.stderr
    assert run_cli("spend", id, "--calls=1").stdout.startswith("granted")


def test_a_managed_hub_tells_a_command_where_its_token_goes(home, clock):
    with ServedHub(home, clock, Settings(profile=Profile.MANAGED, token="secret")) as served:
        assert "SOMA_TOKEN" in run_cli("stats", env={"SOMA_URL": served.url}).stderr


@pytest.mark.parametrize("reference", ["json", "my_engine.py", "./my_engine.py:components"])
def test_a_plugin_that_is_named_wrongly_is_shown_the_form(home, reference):
    with Hub(home, settings=Settings(plugins=(reference,))) as hub:
        [problem] = hub.health().problems
    assert "MODULE:FUNCTION" in problem


def test_python_may_give_a_time_as_a_date_or_a_datetime(embedded):
    two = datetime(2026, 3, 4, 2, tzinfo=timezone(timedelta(hours=2)))
    embedded.remember("The cat is called Tom", at=two)
    assert embedded.recall("cat", since=date(2026, 3, 4)).facts[0].at == 1772582400
    assert not embedded.recall("cat", since=date(2026, 3, 5)).facts
    with refused(400, "type", "no time zone"):
        embedded.recall("cat", since=two.replace(tzinfo=None))


def test_the_asyncio_client_needs_no_import_of_its_own():
    subprocess.run(
        [sys.executable, "-c", "import soma_client; soma_client.aio.connect"], check=True
    )


@pytest.mark.parametrize(
    ("name", "advice"), [("max_cost_usd", "'mandate'"), ("agent", "'sender'?")]
)
def test_a_model_gets_the_same_advice(served, name, advice):
    reply = post(served, rpc("tools/call", name="soma_send", arguments={name: 1}))
    assert reply.json()["result"]["structuredContent"]["reason"].endswith(advice)


def test_names_may_be_listed_with_commas(embedded):
    run_cli("agents", "register", "coder", "--capability", "python, review")
    lists = ["--capability=go,python", "--payee=coder,search"]
    id = run_cli("send", "--goal=g", "--task=t", *lists).stdout.strip()
    assert embedded.get(id).envelope.mandate.allowed_payees == ["coder", "search"]
    assert embedded.route(id).agent == "coder"


def test_send_takes_the_agent_and_timeout_of_other_commands(embedded):
    send = ["send", "--id=a", "--goal=g", "--task=t", "--agent=lead", "--timeout=0.01"]
    assert "--wait" in run_cli(*send).stderr
    assert run_cli(*send, "--wait").exit_code == 3
    assert embedded.get("a").envelope.sender == "lead"


def test_a_completion_that_read_no_result_says_so(embedded):
    first, second = (embedded.send(job()).id for _ in range(2))
    assert "no result" in run_cli("complete", first, "--agent=worker", input="piped").stderr
    assert not run_cli("complete", second, "--agent=worker", "--text=-", input="piped").stderr
