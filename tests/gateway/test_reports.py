"""Model calls show in the commands that report money, in the metrics and in the doctor."""

import re

import pytest

from soma_server.transports.http import money_metrics
from tests.support import run_cli
from tests.support.gateway import KEY_ENV
from tests.transports.test_observing import scrape


def test_tree_show_and_usage_give_the_cost_by_model(gateway, provider):
    root = gateway.agent(1)
    child = gateway.agent(sender="worker", parent_id=root.id)
    assert [child.post().status_code, root.post("messages").status_code] == [200, 200]
    cheap, dear = (f"${call.cost / 1e9:.9f}".rstrip("0") for call in provider.calls)
    for command in (["tree", root.id], ["show", root.id], ["usage"]):
        shown = run_cli(*command).stdout
        assert re.search(rf"openai/gpt-4o +1 .* {re.escape(cheap)}$", shown, re.M), shown
        assert re.search(rf"anthropic/claude-sonnet-4-6 +1 .* {re.escape(dear)}$", shown, re.M)
    spent = [line.split()[3] for line in shown.partition("\n\n")[0].splitlines()[1:]]
    assert sum(float(each[1:]) for each in spent) == pytest.approx(provider.bill / 1e9)
    _, only = run_cli("model-calls", child.id).stdout.splitlines()
    assert "openai/gpt-4o  200" in only and only.endswith(cheap)


def test_show_lists_only_the_latest_calls(gateway):
    agent = gateway.agent(1)
    for _ in range(12):
        agent.post()
    shown = run_cli("show", agent.id).stdout
    assert shown.count("model_call") == 10 and "2 earlier model calls" in shown


def test_metrics_have_the_money(gateway, provider, served, monkeypatch):
    gateway.hub.set_limit(hub=True, budget_usd=5, period="month")
    agent = gateway.agent(1)
    agent.post()
    gateway.hub.spend(agent.id, 0.25)
    bill, token = provider.bill / 1e9, served.engine.node.home.operator_token()
    wanted = {
        ("soma_month_spent_usd", "worker", "model"): bill,
        ("soma_month_spent_usd", "worker", "spend"): 0.25,
        ("soma_month_model_cost_usd", "gpt-4o", "openai"): bill,
        ("soma_month_model_calls", "gpt-4o", "openai"): 1,
        ("soma_standing_budget_remaining_usd", "@hub"): 4.75 - bill,
    }
    found = scrape(served, token)
    assert {key: found.get(key) for key in wanted} == pytest.approx(wanted)
    assert not any("standing" in key[0] for key in scrape(served))

    monkeypatch.setattr(money_metrics, "MAX_LABELS", 1)
    gateway.agent(1, to="other").post(model="gpt-4o-mini")
    found, rest = scrape(served, token), provider.calls[-1].cost / 1e9
    assert found["soma_month_spent_usd", "@others", "model"] == rest
    assert found["soma_month_model_cost_usd", "@others", "@others"] == rest


def test_the_doctor_checks_each_providers_key(gateway, monkeypatch):
    assert f"openai has its key, {KEY_ENV}" in run_cli("doctor").stdout
    monkeypatch.delenv(KEY_ENV)
    told = run_cli("doctor").stdout
    assert all(f"the key of {name}, is not set" in told for name in ("openai", "anthropic"))


def test_an_attempt_that_fails_while_its_money_is_only_reserved_is_put_off(gateway):
    agent = gateway.agent(1, max_attempts=1)
    gateway.agent(1, sender="worker", parent_id=agent.id)
    assert agent.post().status_code == 402
    assert gateway.hub.fail(agent.id, "402").status == "queued"
