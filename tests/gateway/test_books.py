"""What the hub keeps of model calls."""

import pytest

from soma_server.settings import Settings
from tests.support import ServedHub, refused, soma
from tests.support.gateway import KEY_ENV, Gateway
from tests.support.provider import KEY


def by_model(listed):
    return [(each.provider, each.model, each.calls) for each in listed]


def test_each_call_is_kept_with_its_tokens_cost_and_time(gateway, provider, clock):
    provider.behave(hang_after=2)
    agent, began = gateway.agent(1), clock()
    system = [{"type": "text", "text": "word " * 2_000, "cache_control": {"type": "ephemeral"}}]
    for _ in range(2):
        reply = agent.stream("messages", system=system)
        clock.advance(2)
        provider.release()
        reply.read()
    for kept, billed in zip(agent.calls, provider.calls, strict=True):
        tokens = billed.tokens
        assert (kept.agent, kept.provider, kept.model) == (
            "worker",
            "anthropic",
            "claude-sonnet-4-6",
        )
        assert (kept.input_tokens, kept.output_tokens) == (tokens.input, tokens.output)
        assert (kept.cache_read_tokens, kept.cache_write_tokens) == (tokens.cached, tokens.written)
        assert (kept.cost_usd, kept.duration_s, kept.estimated) == (billed.cost / 1e9, 2, False)
    assert [call.started_at for call in agent.calls] == [began, began + 2]
    assert agent.calls[1].cache_read_tokens > 0


def test_calls_are_listed_a_page_at_a_time(gateway, served):
    agent = gateway.agent(1)
    for model in ("gpt-4o", "gpt-4o-mini"):
        agent.post(model=model)
    first = served.http.get("/v1/model-calls", params={"id": agent.id, "limit": 1}).json()
    rest = served.http.get("/v1/model-calls", params={"id": agent.id, "cursor": first["cursor"]})
    assert (first["calls"][0]["model"], first["more"]) == ("gpt-4o", True)
    assert [call["model"] for call in rest.json()["calls"]] == ["gpt-4o-mini"]


def test_cost_by_model_is_summed_up_the_tree_and_by_agent(gateway, provider):
    hub, root = gateway.hub, gateway.agent(1)
    child = gateway.agent(to="helper", sender="worker", parent_id=root.id)
    root.post(model="gpt-4o-mini")
    child.post(model="gpt-4o-mini")
    child.post("messages")
    sonnet, mini = ("anthropic", "claude-sonnet-4-6"), ("openai", "gpt-4o-mini")
    top, below = hub.tree(root.id).nodes
    assert by_model(top.usage.model) == [(*sonnet, 1), (*mini, 2)]
    assert by_model(below.usage.model) == [(*sonnet, 1), (*mini, 1)]
    assert top.usage.model_usd == top.budget.spent_usd == provider.bill / 1e9
    assert hub.get(root.id).model_usage == top.usage.model
    helper, worker = hub.usage().rows
    assert (helper.usage.model, by_model(worker.usage.model)) == (below.usage.model, [(*mini, 1)])


def test_a_provider_shows_how_its_calls_of_the_last_day_ended(gateway, provider, clock):
    def recent():
        return {each.name: each.recent for each in gateway.hub.providers()}

    gateway.agent(1).post()
    clock.advance(3600)
    provider.behave(status=401)
    gateway.agent(1).post(model="gpt-4o-mini")
    shown = recent()["openai"]
    assert (shown.calls, shown.failed, shown.last_http_status) == (2, 1, 401)
    assert (shown.last_at, recent()["anthropic"]) == (clock(), None)
    clock.advance(86_400)
    assert recent()["openai"] is None


def test_a_call_is_in_the_history_and_its_proof(gateway):
    agent = gateway.agent(1)
    agent.post()
    event = gateway.hub.get(agent.id).history[-1]
    assert (event.move, event.agent) == ("model_call", "worker")
    assert "to openai for gpt-4o: " in event.reason
    assert event.reason in repr(gateway.hub.prove(agent.id))
    gateway.hub.verify_history()


def test_pruning_erases_calls_and_ids_but_keeps_the_sums(gateway, provider, clock):
    hub, agent = gateway.hub, gateway.agent(1)
    earlier = agent.post("responses").json()["id"]
    hub.complete(agent.id)
    clock.advance(100)
    hub.prune(10)
    assert agent.calls == []
    assert hub.get(agent.id).model_usage[0].cost_usd == provider.bill / 1e9
    assert gateway.agent(1).post("responses", previous_response_id=earlier).status_code == 403
    with refused(404, "id"):
        hub.model_calls("unknown")


@pytest.mark.tools
@pytest.mark.sqlite
def test_it_all_moves_to_postgresql(provider, home, database, monkeypatch):
    def view(hub):
        return hub.providers(), hub.model_calls(agent.id), hub.usage().rows, hub.tree(agent.id)

    monkeypatch.setenv(KEY_ENV, KEY)
    with ServedHub(home) as served, Gateway(served.url, provider) as gateway:
        gateway.hub.set_model_price("openai", "stand-in", input=3, output=15)
        agent = gateway.agent(1)
        earlier = agent.post("responses").json()["id"]
        before = view(gateway.hub)
    assert soma(home, "migrate", "--to", database).returncode == 0
    moved = ServedHub(home, settings=Settings(database=database))
    with moved, Gateway(moved.url, provider) as gateway:
        assert view(gateway.hub) == before
        assert gateway.agent(1).post("responses", previous_response_id=earlier).status_code == 200
