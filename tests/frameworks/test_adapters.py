"""Each adapter on its real framework, against a stand-in that keeps its own bill."""

import itertools
import re
from functools import partial

import pytest

from soma.accounting.money import NANO
from soma_client.frameworks import current_job, recorded
from soma_client.worker import Fail
from tests.frameworks.agents import with_langgraph, with_openai_agents, with_pydantic_ai
from tests.support import eventually, job, moves
from tests.support.helpers import PATIENCE_S
from tests.support.workers import working

pytestmark = pytest.mark.tools

FRAMEWORKS = [with_pydantic_ai, with_openai_agents, with_langgraph]
each_framework = pytest.mark.parametrize("build", FRAMEWORKS)


def use(tool, **arguments):
    return {"tool": tool, "arguments": arguments, "tool_rounds": None}


@pytest.fixture
def hub(gateway, provider):
    provider.behave(tool_rounds=0)
    return gateway.hub


def ended(hub, id, status="done"):
    found = hub.wait(id, 3 * PATIENCE_S)
    assert found.envelope.status == status, found.reason
    return found


def spent(hub, id):
    return sum(round(usage.cost_usd * NANO) for usage in hub.get(id).model_usage)


def answer(hub, text):
    [question] = eventually(hub.questions)
    hub.answer(question.question_id, text)
    return question.question


@each_framework
def test_its_tools_work_and_a_second_run_pays_for_nothing_again(build, hub, provider, served):
    """With `max_waiting=0`, each wait suspends the job, which then runs again from the top."""
    numbers = itertools.count(7001)

    @recorded
    def search(query: str) -> str:
        """Searches."""
        return f"hit {next(numbers)}"

    provider.script(
        use("search", query="queues"),
        use("search", query="queues"),
        use("soma_recall", query="Which queue is fastest?"),
        use("soma_remember", fact="The fastest queue is Swift."),
        use("soma_recall", query="the fastest queue"),
        use("soma_delegate", to="nobody", task="check it"),
        use("soma_delegate", to="checker", task="check it"),
        use("soma_ask", question="Publish it?"),
    )
    id = hub.send(job(context_query="the fastest queue", input={"topic": "brokers"})).id
    with working(build([search], team=["checker"]), served.url, max_waiting=0):
        eventually(lambda: "suspend" in moves(hub, id))
        hub.complete(hub.claim(agent="checker").envelope.id, {"text": "It holds."})
        eventually(lambda: moves(hub, id).count("suspend") == 2)
        assert answer(hub, "Go ahead.") == "Publish it?"
        assert ended(hub, id).envelope.result["text"].startswith("né né")
    last = provider.calls[-1].body.decode()
    for told in (
        "brokers",
        "hit 7001",
        "hit 7002",
        "Nothing is known.",
        "There is no agent nobody",
    ):
        assert told in last
    assert "It holds." in last and "Go ahead." in last
    assert last.count("The fastest queue is Swift.") == 2  # It was stored, and then recalled.
    assert (len(provider.calls), next(numbers)) == (9, 7003)
    assert sum(call.replayed for call in hub.model_calls(id)) == 7 + 8
    assert (len(hub.tree(id).nodes), spent(hub, id)) == (2, provider.bill)


@pytest.mark.parametrize(
    "build",
    [
        *FRAMEWORKS,
        partial(with_pydantic_ai, model="anthropic:claude-sonnet-4-6"),
        partial(with_langgraph, blocking=True),
    ],
)
def test_jobs_at_once_each_pay_with_their_own_key(build, hub, provider, served, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "a key that must not be used")
    seen = []

    async def search(query: str) -> str:
        """Searches."""
        seen.append(current_job().envelope.task)
        return "Nothing."

    provider.behave(tool="search", tool_rounds=2)
    provider.script(*[{"hang": True}] * 3)
    tasks = [f"task {n} " * 10 * n for n in (1, 2, 3)]
    ids = [hub.send(job(task=task)).id for task in tasks]
    with working(build([search]), served.url, concurrency=3):
        eventually(lambda: provider.open_calls == 3)
        provider.release()
        for id, task in zip(ids, tasks, strict=True):
            ended(hub, id)
            own = [call.cost for call in provider.calls if task.strip().encode() in call.body]
            assert (len(own), spent(hub, id)) == (3, sum(own))
    assert sorted(seen) == sorted(tasks * 2)


@each_framework
@pytest.mark.parametrize("verdict", ["yes", "no"])
def test_a_tool_that_needs_approval_becomes_a_question(build, verdict, hub, provider, served):
    published = []

    def publish() -> str:
        published.append(True)
        return "Published."

    provider.script(use("publish"))
    id = hub.send(job()).id
    with working(build(held=[publish]), served.url):
        assert answer(hub, verdict).startswith("May it call publish")
        ended(hub, id)
    assert (published, len(provider.calls)) == ([True] * (verdict == "yes"), 2)


@each_framework
def test_a_failed_child_is_news_for_the_model(build, hub, provider, served):
    def refuse(job):
        raise Fail("no sources", final=True)

    provider.script(use("soma_delegate", to="checker", task="check it"))
    id = hub.send(job()).id
    with working(build(team=["checker"]), served.url), working(refuse, served.url, "checker"):
        ended(hub, id)
    assert re.search(rb'The task for checker is failed: [^"]*no sources', provider.calls[-1].body)


@each_framework
def test_an_endless_agent_stops_at_its_budget(build, hub, provider, served):
    provider.behave(tool="soma_recall", tool_rounds=None, output_tokens=1000)
    id = hub.send(job(mandate={"max_cost_usd": 0.05})).id
    with working(build(), served.url):
        assert "of the budget remains" in ended(hub, id, "failed").reason
    assert 0 < spent(hub, id) == provider.bill <= 0.05 * NANO


def reason_for(handler, hub, served):
    id = hub.send(job(max_attempts=1)).id
    with working(handler, served.url):
        return ended(hub, id, "failed").reason


@each_framework
def test_a_missing_provider_is_named(build, hub, served):
    assert "no provider 'locl'" in reason_for(build(provider="locl"), hub, served)
    hub.remove_provider("openai")
    assert "no provider for the openai API" in reason_for(build(), hub, served)


def test_a_pydantic_ai_model_object_is_moved_only_to_its_own_provider(hub, provider, served):
    from pydantic_ai.models.openai import OpenAIChatModel
    from pydantic_ai.providers.openai import OpenAIProvider

    own = OpenAIProvider(base_url=f"{provider.url}/v1", api_key="its own")
    model = OpenAIChatModel("gpt-4o", provider=own, settings={"temperature": 0.25})
    assert "`provider=`" in reason_for(with_pydantic_ai(model=model), hub, served)
    id = hub.send(job()).id
    with working(with_pydantic_ai(model=model, provider="openai"), served.url):
        ended(hub, id)
    [call] = provider.calls
    assert (call.json["temperature"], spent(hub, id)) == (0.25, call.cost)


@pytest.mark.parametrize("link", ["handoff", "tool"])
def test_agents_that_an_openai_agent_reaches_cannot_go_round_the_gateway(
    link, hub, provider, served
):
    from agents import Agent, OpenAIResponsesModel, RunConfig
    from openai import AsyncOpenAI

    from soma_client.frameworks.openai_agents import handler

    def reaching(model):
        expert = Agent(name="expert", model=model)
        if link == "handoff":
            provider.script(use("transfer_to_expert"))
            links = {"handoffs": [expert]}
        else:
            provider.script(use("expert", input="go on"))
            links = {"tools": [expert.as_tool("expert", "Knows.", failure_error_function=None)]}
        agent = Agent(name="first", model="gpt-5.4", **links)
        return handler(agent, run_config=RunConfig(tracing_disabled=True))

    id = hub.send(job()).id
    with working(reaching("gpt-4o"), served.url):
        ended(hub, id)
    assert (provider.calls[1].json["model"], spent(hub, id)) == ("gpt-4o", provider.bill)

    client = AsyncOpenAI(base_url=f"{provider.url}/v1", api_key=provider.key)
    provider.calls.clear()
    reason = reason_for(reaching(OpenAIResponsesModel("gpt-4o", client)), hub, served)
    assert "would go round the gateway" in reason
    assert len(provider.calls) == 1


def test_a_mistyped_tool_or_team_is_refused_at_once():
    with pytest.raises(ValueError, match="no tool 'recal'"):
        with_pydantic_ai(tools=["recal"])
    with pytest.raises(TypeError, match="lists of names"):
        with_pydantic_ai(team="checker")


def test_a_pydantic_ai_agent_keeps_its_fallback_dependencies_and_output_type(hub, provider, served):
    from pydantic import BaseModel
    from pydantic_ai import Agent, RunContext
    from pydantic_ai.capabilities import ModelFallback

    from soma_client.frameworks.pydantic_ai import handler

    class Verdict(BaseModel):
        fastest: str

    fallback = ModelFallback("anthropic:claude-sonnet-4-6")
    agent = Agent(
        "openai:gpt-5.4", output_type=Verdict, capabilities=[fallback], defer_model_check=True
    )
    searched = []

    @agent.tool
    @recorded
    def search(context: RunContext[str], query: str) -> str:
        searched.append((context.deps, query))
        return "Swift."

    provider.script(
        use("search", query="queues"),
        use("soma_ask", question="Go on?"),
        {"status": 400},
        use("final_result", fastest="Swift"),
    )
    id = hub.send(job()).id
    with working(handler(agent, deps="notes"), served.url, max_waiting=0):
        eventually(lambda: "suspend" in moves(hub, id))
        answer(hub, "Yes.")
        assert ended(hub, id).envelope.result == {"fastest": "Swift"}
    assert searched == [("notes", "queues")]
    assert (provider.calls[-1].path, spent(hub, id)) == ("messages", provider.bill)


def test_a_graph_may_have_a_state_of_its_own(hub, served):
    from typing import TypedDict

    from langgraph.graph import START, StateGraph

    from soma_client.frameworks.langgraph import handler

    graph = StateGraph(TypedDict("State", {"topic": str, "lines": list[str]}))
    graph.add_node("split", lambda state: {"lines": state["topic"].splitlines()})
    graph.add_edge(START, "split")
    handle = handler(
        graph.compile(), input=lambda prompt: {"topic": prompt}, output=lambda state: state["lines"]
    )
    id = hub.send(job(goal="g", task="t", input=[1])).id
    with working(handle, served.url):
        assert ended(hub, id).envelope.result == ["Goal: g", "Task: t", "Input: [1]"]


@pytest.mark.parametrize("is_on_gateway", [True, False])
def test_a_model_that_is_left_off_the_gateway_is_noticed(
    is_on_gateway, hub, provider, served, caplog, monkeypatch
):
    from langchain_openai import ChatOpenAI
    from langgraph.graph import START, MessagesState, StateGraph

    from soma_client.frameworks import gateway
    from soma_client.frameworks.langgraph import handler, on_gateway

    gateway._warn_of_key.cache_clear()
    monkeypatch.setenv("OPENAI_API_KEY", provider.key)
    reach = on_gateway() if is_on_gateway else {"base_url": f"{provider.url}/v1"}
    model, graph = ChatOpenAI(model="gpt-4o", **reach), StateGraph(MessagesState)
    graph.add_node("think", lambda state: {"messages": [model.invoke(state["messages"])]})
    graph.add_edge(START, "think")
    with working(handler(graph.compile()), served.url):
        for _ in range(2):
            ended(hub, hub.send(job()).id)
    assert caplog.text.count("no model call came through") == (0 if is_on_gateway else 2)
    assert caplog.text.count("this worker has OPENAI_API_KEY") == 1
