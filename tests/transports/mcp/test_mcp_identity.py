"""Who a model is when its host runs `soma mcp`."""

from contextlib import ExitStack

import httpx
import pytest

from soma import Hub, Key
from soma_client.home import Home
from tests.support import HubProcess, job
from tests.support.mcp import JOB, over_stdio

pytestmark = pytest.mark.slow


@pytest.fixture
def hub(home):
    with Hub(home) as hub:
        yield hub


@pytest.fixture(params=["the store", "its hub", "gRPC", "no token"])
def start(request, home, tmp_path):
    """Starts `soma mcp` in each of the ways in which it reaches a hub."""
    with ExitStack() as stack:
        own, settings = home, {}
        if request.param != "the store":
            served = stack.enter_context(HubProcess(home))
            if request.param == "gRPC":
                settings = {"SOMA_URL": served.grpc}
            elif request.param == "no token":
                own, settings = tmp_path / "elsewhere", {"SOMA_URL": served.url}
        yield lambda *arguments: stack.enter_context(over_stdio(own, *arguments, **settings))


def test_the_model_acts_and_reads_only_as_its_agent(start, hub):
    queued, held = (hub.send(job(to="alice", task="the secret plan")).id for _ in range(2))
    lease = {"id": held, "lease_token": hub.claim(held, "alice").lease.token}
    hub.remember([{"text": "The vault code is 4711.", "private": True}], "alice")
    history = list(hub.export_history())
    host = start("--agent", "Codex")
    for agent in ({"agent": "alice"}, {"agent": "lead"}, {}):
        for tool, arguments in [
            ("complete", {"id": queued, "result": "forged"}),
            ("claim", {"id": queued}),
            ("decline", {"id": queued}),
            ("cancel", {"id": queued}),
            ("route", {"id": queued}),
            *((tool, lease) for tool in ("complete", "renew", "fail")),
            ("spend", lease | {"calls": 1}),
        ]:
            assert not getattr(host, tool)(**arguments, **agent)["ok"], (tool, agent)
    for reply in (
        host.inbox(agent="alice"),
        host.claim(agent="alice"),
        host.recall(agent="alice", query="vault code"),
        host.remember(agent="alice", facts=[{"text": "It is so."}]),
        host.send(**JOB),
    ):
        assert (reply.get("rule"), "'codex'" in reply["reason"]) == ("identity", True)
    for reply in (
        host.wait(id=queued, wait_s=0),
        host.read(id=queued, member="task"),
        host.send(goal="g", task="t", parent_id=held),
    ):
        assert reply.get("rule") == "privacy"
    assert host.recall(query="vault code")["facts"] == []
    assert list(hub.export_history())[1:] == history[1:]

    own = hub.send(job(to="codex")).id
    assert host.claim(agent="CODEX")["envelope"]["id"] == own
    assert host.complete(id=own, result="done")["status"] == "done"
    sent = host.send(goal="g", task="t", to="alice")["id"]
    assert host.wait(id=sent, wait_s=0)["envelope"]["sender"].lower() == "codex"
    assert host.cancel(id=sent)["status"] == "cancelled"
    assert not any(agent.public_key for agent in hub.agents())


def test_with_no_agent_the_model_is_a_caller_with_no_token(start, hub):
    hub.register("alice", Key())
    hub.register("boss", Key())
    id = hub.send(job(to="alice", sender="boss")).id
    host = start()
    assert host.complete(id=id, agent="alice").get("rule") == "identity"
    assert host.wait(id=id, wait_s=0).get("rule") == "privacy"
    assert host.send(**JOB)["ok"]


def test_the_operators_token_may_be_given_on_purpose(home, hub):
    hub.register("alice", Key())
    token = Home(home).operator_token()
    with over_stdio(home, SOMA_TOKEN=token) as host:
        assert host.inbox(agent="alice")["ok"]
    with over_stdio(home, "--agent=codex", SOMA_TOKEN=token) as host:
        assert host.inbox(agent="alice").get("rule") == "identity"


def test_a_limit_gives_nobody_a_right(served, embedded):
    embedded.register("alice", Key())
    bobs = embedded.register("bob", Key()).token
    operators = Home(served.home).operator_token()

    def status(token):
        headers = {"authorization": f"Bearer soma-as:alice:{token}"}
        url = f"{served.url}/v1/inbox?agent=alice"
        return httpx.get(url, headers=headers, trust_env=False).status_code

    assert [status(token) for token in ("", "wrong", bobs, operators)] == [401, 401, 403, 200]
    embedded.revoke("alice")
    assert status(operators) == 403


def test_in_a_workers_command_the_model_is_the_holder(home, hub):
    id, other = hub.send(job()).id, hub.send(job(to="alice")).id
    claim = {"SOMA_ENVELOPE_ID": id, "SOMA_LEASE": hub.claim(id, "worker").lease.token}
    with over_stdio(home, "--agent=codex", SOMA_AGENT="worker", **claim) as host:
        child = hub.get(host.send(goal="g", task="t")["id"]).envelope
        assert (child.parent_id, child.sender) == (id, "worker")
        assert host.wait(id=other, wait_s=0).get("rule") == "privacy"
