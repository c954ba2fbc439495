"""`soma work --a2a`, against an agent that is built on the official SDK."""

import asyncio
import json
import socket
from contextlib import contextmanager
from hashlib import sha256

import pytest
import uvicorn
from starlette.applications import Starlette

import soma
import soma_client
from soma.memory.artifacts import ref_of
from soma_server.settings import Profile, Settings
from tests.support import ServedHub, eventually, free_port, job, on_loop, refused
from tests.support.a2a import a2a
from tests.support.helpers import PATIENCE_S
from tests.support.workers import WorkerProcess, working

# isort: split
from a2a.helpers import get_data_parts, new_data_part, new_task_from_user_message, new_text_message
from a2a.server.agent_execution import AgentExecutor
from a2a.server.request_handlers import DefaultRequestHandler
from a2a.server.routes import create_agent_card_routes, create_jsonrpc_routes
from a2a.server.tasks import InMemoryTaskStore, TaskUpdater

from soma_server.transports.a2a.forward import Forwarder

pytestmark = pytest.mark.slow


class Agent(AgentExecutor):
    """Does what the last word of a message says."""

    def __init__(self):
        self.heard, self.cancelled = [], []

    async def execute(self, context, event_queue):
        self.heard.append(context)
        order = context.get_user_input().split()[-1]
        if order == "reply":
            return await event_queue.enqueue_event(new_text_message("at once"))
        if order == "hang":
            await asyncio.sleep(0.4)  # so that a cancellation comes before the task's id
        if not context.current_task:
            await event_queue.enqueue_event(new_task_from_user_message(context.message))
        updater = TaskUpdater(event_queue, context.task_id, context.context_id)
        await updater.start_work()
        if order == "chunks":
            for piece in ("in ", "pieces"):
                await updater.add_artifact([a2a.Part(text=piece)], "a", append=piece != "in ")
            await updater.add_artifact([a2a.Part(raw=b"\0", filename="zero")])
        elif order == "echo":
            await updater.add_artifact([new_data_part(get_data_parts(context.message.parts)[0])])
        elif order == "nan":
            await updater.add_artifact([a2a.Part(text="NaN", media_type="application/json")])
        elif order == "hang":
            await asyncio.sleep(PATIENCE_S)
        else:
            return await getattr(updater, order)(updater.new_agent_message([a2a.Part(text="why")]))
        return await updater.complete()

    async def cancel(self, context, event_queue):
        self.cancelled.append(context.task_id)
        await TaskUpdater(event_queue, context.task_id, context.context_id).cancel()


@contextmanager
def remote_agent(version="1.0", streaming=True, host="127.0.0.1"):
    agent, listener = Agent(), socket.create_server(("127.0.0.1", 0))
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    port = listener.getsockname()[1]
    agent.url = f"http://127.0.0.1:{port}"
    card = a2a.AgentCard(name="remote", capabilities={"streaming": streaming})
    card.supported_interfaces.add(
        url=f"http://{host}:{port}/", protocol_binding="JSONRPC", protocol_version=version
    )
    handler = DefaultRequestHandler(agent, InMemoryTaskStore(), card)
    routes = create_jsonrpc_routes(handler, "/", enable_v0_3_compat=True)
    app = Starlette(routes=[*create_agent_card_routes(card), *routes])
    server = uvicorn.Server(uvicorn.Config(app, log_config=None, ws="none", lifespan="off"))

    async def start():
        return asyncio.create_task(server.serve([listener]))

    serving = on_loop(start())
    try:
        yield agent
    finally:
        server.should_exit = server.force_exit = True
        on_loop(serving)


@pytest.fixture
def hub(served):
    with soma_client.connect(served.grpc) as client:
        yield client


def outcome(hub, task, **members):
    return hub.wait(hub.send(job(task=task, **members)).id, PATIENCE_S)


@pytest.mark.parametrize("streaming", [True, False])
@pytest.mark.parametrize("version", ["1.0", "0.3"])
def test_each_way_that_an_agent_answers_becomes_the_envelopes_end(served, hub, version, streaming):
    with remote_agent(version, streaming) as agent, working(Forwarder(agent.url), served.grpc):
        assert outcome(hub, "reply").envelope.result == {"text": "at once"}
        assert soma.verify(json.loads(agent.heard[0].message.metadata["soma.claimed"]))[0]
        assert outcome(hub, "complete").envelope.result == {"text": "why"}
        assert outcome(hub, "chunks").envelope.result == {
            "text": "in pieces",
            "files": [{"name": "zero", "artifact": ref_of(sha256(b"\0")), "base64": "AA=="}],
        }
        assert json.dumps(outcome(hub, "echo", input={"n": 3}).envelope.result) == '{"n": 3}'
        for order, status, named in [
            ("failed", "failed", "failed"),
            ("reject", "declined", "rejected"),
            ("requires_auth", "failed", "auth_required"),
        ]:
            closed = outcome(hub, order, max_attempts=1 if order == "failed" else 3)
            assert (closed.envelope.status, closed.attempts) == (status, 1)
            assert f"is {named}: why" in closed.reason


@pytest.mark.parametrize("streaming", [True, False])
def test_a_cancellation_reaches_the_agent(served, hub, streaming):
    with remote_agent(streaming=streaming) as agent, working(Forwarder(agent.url), served.grpc):
        id = hub.send(job(task="hang")).id
        eventually(lambda: agent.heard)
        hub.cancel(id)
        assert eventually(lambda: agent.cancelled) == [agent.heard[0].task_id]


@pytest.mark.parametrize(("host", "sent"), [("127.0.0.1", "Bearer theirs"), ("localhost", None)])
def test_the_token_goes_only_to_the_origin_that_was_named(served, hub, host, sent):
    with remote_agent(host=host) as agent, working(Forwarder(agent.url, "theirs"), served.grpc):
        outcome(hub, "reply")
    assert agent.heard[0].call_context.state["headers"].get("authorization") == sent


def test_an_agent_that_is_away_fails_the_attempt_and_a_bad_url_is_refused(served, hub):
    url = f"http://127.0.0.1:{free_port()}"
    with working(Forwarder(url), served.grpc):
        assert url in outcome(hub, "reply", max_attempts=1).reason
    for url in ("127.0.0.1:9000", "http://", "http://[", ""):
        with refused(400, "address"):
            Forwarder(url)


def test_the_command_hands_work_to_an_agent_of_another_hub(served, hub, home, tmp_path):
    with (
        ServedHub(tmp_path / "far", settings=Settings(Profile.MANAGED, "secret")) as far,
        soma_client.connect(far.grpc, token="secret") as operator,
    ):
        operator.create_token("expert")
        env = {"SOMA_URL": served.url, "SOMA_A2A_TOKEN": operator.create_token("near").token}
        with (
            working(lambda work: work.envelope.sender, far.grpc, "expert", token="secret"),
            WorkerProcess(home, "--a2a", f"{far.url}/a2a/expert", env=env),
        ):
            assert outcome(hub, "who asks?").envelope.result == {"text": "near"}


def test_a_result_that_cannot_be_stored_is_not_asked_for_again(served, hub):
    with remote_agent() as agent, working(Forwarder(agent.url), served.grpc):
        closed = outcome(hub, "nan")
    assert (closed.envelope.status, len(agent.heard)) == ("failed", 1)
    assert "not a finite number" in closed.reason


def question_of(hub, id):
    return eventually(lambda: hub.questions(id=id))[0]


@pytest.mark.parametrize(("version", "streaming"), [("1.0", True), ("1.0", False), ("0.3", True)])
def test_questions_and_files_are_relayed(served, hub, version, streaming):
    with remote_agent(version, streaming) as agent, working(Forwarder(agent.url), served.grpc):
        ref = hub.put_artifact(b"\xff in", "lead")
        id = hub.send(job(task="requires_input", cold_refs=[ref])).id
        for answer in ("requires_input", "chunks"):
            asked = question_of(hub, id)
            assert (asked.question, asked.to) == ("why", "lead")
            hub.answer(asked.question_id, answer)
        [file] = hub.wait(id, PATIENCE_S).envelope.result["files"]
    assert agent.heard[0].message.parts[1].raw == b"\xff in"
    assert len({context.task_id for context in agent.heard}) == 1
    assert hub.get_artifact(file["artifact"], "lead") == b"\0"


def test_another_worker_carries_on_with_the_task_that_asked(served, hub):
    with remote_agent() as agent:
        with working(Forwarder(agent.url), served.grpc, max_waiting=0):
            id = hub.send(job(task="requires_input")).id
            eventually(lambda: hub.get(id).envelope.status == "waiting")
        hub.answer(question_of(hub, id).question_id, "complete")
        with working(Forwarder(agent.url), served.grpc):
            assert hub.wait(id, PATIENCE_S).envelope.result == {"text": "why"}
    assert [context.get_user_input().split()[-1] for context in agent.heard] == [
        "requires_input",
        "complete",
    ]
    assert not agent.cancelled


def test_a_cancellation_reaches_an_agent_that_waits_for_an_answer(served, hub):
    with remote_agent() as agent, working(Forwarder(agent.url), served.grpc):
        id = hub.send(job(task="requires_input")).id
        question_of(hub, id)
        hub.cancel(id)
        assert eventually(lambda: agent.cancelled) == [agent.heard[0].task_id]
