"""What a host is told of the tools, and how a model fills their arguments."""

import pytest

from soma import Envelope, Key
from tests.support.mcp import JOB, over_http, over_stdio

pytestmark = pytest.mark.slow


@pytest.fixture(params=["http", "stdio"])
def host(request, served):
    with over_http(served.url) if request.param == "http" else over_stdio(served.home) as host:
        yield host


def filled(schema, blank, given):
    """Every argument, nested ones too, with `blank` wherever none is given."""
    members = {}
    for name, member in schema["properties"].items():
        if "properties" in member:
            members[name] = filled(member, blank, {})
        elif name in given and "properties" in member.get("items", {}):
            members[name] = [filled(member["items"], blank, item) for item in given[name]]
        else:
            members[name] = given.get(name, blank)
    return members


@pytest.mark.parametrize("blank", ["", None])
def test_an_empty_optional_argument_is_absent(host, blank):
    schemas = {tool.name.removeprefix("soma_"): tool.input_schema for tool in host.tools()}

    def call(tool, **given):
        reply = getattr(host, tool)(**filled(schemas.pop(tool), blank, given))
        assert reply["ok"], reply
        return reply

    id = call("send", goal="ship", task="review")["id"]
    plain = host.wait(id=host.send(goal="ship", task="review")["id"], wait_s=0)["envelope"]
    assert host.wait(id=id, wait_s=0)["envelope"].keys() == plain.keys()
    assert len(call("inbox", agent="worker")["items"]) == 2
    assert call("claim", agent="worker")["envelope"]["id"] == id
    call("renew", id=id)
    asked = call("ask", id=id, question="Which?", to="editor", wait_s=0)["question_id"]
    call("answer", question_id=asked, answer="this")
    call("spend", id=id, calls=1)
    call("complete", id=id, result="fine", facts=[{"text": "The diff is sound."}])
    assert call("wait", id=id)["envelope"]["status"] == "done"
    assert call("read", id=id, member="task")["text"] == "review"
    call("remember", facts=[{"text": "The staging port is 5433."}])
    assert call("recall", query="staging port")["facts"]
    for tool in ("fail", "decline", "cancel"):
        host.claim(id=(id := host.send(**JOB)["id"]), agent="worker")
        call(tool, id=id)
    call("agents")


def test_empty_keeps_any_meaning_of_its_own(host):
    id = host.send(**JOB, capability=["", "review"], input={"note": "", "n": None})["id"]
    envelope = host.wait(id=id, wait_s=0)["envelope"]
    assert (envelope["capability"], envelope["input"]) == (["review"], {"note": "", "n": None})
    assert "task" in host.send(**JOB | {"task": ""})["reason"]
    assert "no limit" in host.send(**JOB, mandate={"allowed_payees": []})["reason"]
    assert "max_cost_usd" in host.send(**JOB, mandate={"max_cost": ""})["reason"]
    signed = Envelope("ship", "review", to="worker", sender="lead")
    signed.sign(Key())
    assert host.send(**signed.to_send(), lease_token="", payment="")["id"] == signed.id


def test_every_tool_says_what_it_does_to_the_hub(served):
    with over_http(served.url) as host:
        hints = {tool.name.removeprefix("soma_"): tool.annotations for tool in host.tools()}

    def having(hint):
        assert all(isinstance(getattr(each, hint, None), bool) for each in hints.values())
        return {name for name, each in hints.items() if getattr(each, hint)}

    reads = {"wait", "inbox", "list", "recall", "agents", "read", "verify", "stats"}
    assert having("read_only_hint") == reads
    assert having("destructive_hint") == {"cancel"}
    assert having("idempotent_hint") == reads | {"answer", "complete", "decline", "cancel"}
    assert not having("open_world_hint")


@pytest.mark.parametrize("tool", ["complete", "decline", "cancel"])
def test_a_tool_that_is_called_idempotent_changes_nothing_the_second_time(served, embedded, tool):
    with over_http(served.url) as host:
        host.claim(id=(id := host.send(**JOB)["id"]), agent="worker")
        assert getattr(host, tool)(id=id)["ok"]
        events = embedded.prove(id)["events"]
        getattr(host, tool)(id=id)
        assert embedded.prove(id)["events"] == events
