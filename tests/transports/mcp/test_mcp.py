"""The MCP tools, at `/mcp`."""

import json
import subprocess
import sys

import bpe_openai
import jsonschema
import pytest
from mcp import MCPError

import soma_client
from soma import Key
from soma_server.settings import Profile, Settings
from soma_server.transports.mcp import arguments
from soma_server.transports.mcp.results import MAX_RESULT_BYTES, size_of
from soma_server.transports.mcp.tools import TOOLS
from tests.support import eventually, job
from tests.support.mcp import HELLO, JOB, lifecycle, over_http, post, rpc

ERAS = pytest.mark.parametrize("mode", ["2026-07-28", "legacy"])


@pytest.fixture
def host(served):
    with over_http(served.url) as host:
        yield host


@pytest.fixture
def client(served):
    with soma_client.connect(served.url) as client:
        yield client


def call(served, tool, members, **headers):
    return post(served, rpc("tools/call", name=f"soma_{tool}", arguments=members), **headers)


def reply_in(response):
    return response.json()["result"]["structuredContent"]


@ERAS
def test_the_official_client_finishes_a_lifecycle(served, mode):
    with over_http(served.url, mode=mode) as host:
        lifecycle(host)


def test_a_result_is_the_http_reply(served, host, client):
    client.register("cheap", Key(), capabilities=["review"])
    id = host.send(**JOB)["id"]
    assert host.inbox(agent="worker") == served.http.get("/v1/inbox?agent=worker").json()
    assert host.wait(id=id, wait_s=0) == served.http.get(f"/v1/envelopes/{id}").json()
    assert host.route(id=id) == served.post("/v1/route", {"id": id}).json()
    assert host.agents() == served.http.get("/v1/agents").json()
    stranger = {"id": id, "agent": "stranger"}
    assert host.claim(**stranger) == served.post("/v1/claim", stranger).json()


def test_a_host_that_wants_flat_typed_schemas_loads_every_tool(host):
    def check(schema):
        assert schema.keys() <= {"type", "description", "enum", "items", "properties", "required"}
        assert schema["type"] in ("string", "integer", "number", "boolean", "array", "object")
        if schema["type"] == "array":
            check(schema["items"])
        for member in schema.get("properties", {}).values():
            check(member)

    tools = host.tools()
    assert [tool.name for tool in tools] == list(TOOLS)
    for tool in tools:
        jsonschema.Draft202012Validator.check_schema(tool.input_schema)
        check(tool.input_schema)


def test_the_arguments_are_the_members_of_the_request(host):
    offered = {tool.name: set(tool.input_schema["properties"]) for tool in host.tools()}
    for name in ("soma_claim", "soma_complete", "soma_spend"):
        members = set(TOOLS[name].rpc.request.DESCRIPTOR.fields_by_name)
        assert offered[name] == members - {"repeat_only"}
    assert {"goal", "mandate", "input", "lease_token"} <= offered["soma_send"]
    assert not {"envelope", "status", "result"} & offered["soma_send"]


def test_the_tool_list_is_under_4000_tokens(served):
    listed = post(served, rpc("tools/list")).text
    assert len(bpe_openai.get_encoding("o200k_base").encode(listed)) < 4000


@pytest.mark.parametrize("spell", [lambda value: value, json.dumps], ids=["plain", "as text"])
def test_an_object_may_come_as_json_text_and_text_stays_text(host, spell):
    text = '{"n":1}'
    typed = {
        "input": {"n": 1},
        "mandate": {"max_calls": 2},
        "capability": ["review"],
        "token_budget": 800,
    }
    spelt = {name: spell(value) for name, value in typed.items()}
    id = host.send(**JOB | {"goal": "123", "task": text}, **spelt)["id"]
    assert host.complete(id=id, result=spell({"n": 1}), usage=spell({"tokens": 1}))["ok"]
    envelope = host.wait(id=id)["envelope"]
    assert envelope.items() >= (typed | {"goal": "123", "task": text, "result": {"n": 1}}).items()
    assert host.verify(envelope_json=spell(envelope))["ok"]
    assert not host.verify(envelope_json=spell(envelope | {"task": "another"}))["ok"]


def test_facts_are_remembered_and_recalled(served, host):
    facts = [{"text": "The staging database listens on port 5433.", "at": "2026-01-31"}]
    [id] = host.remember(agent="lead", facts=json.dumps(facts))["ids"]
    asked = {"query": "staging database port", "since": "2026-01-01"}
    assert [fact["id"] for fact in host.recall(**asked)["facts"]] == [id]
    assert host.recall(**asked) == served.post("/v1/recall", asked).json()
    assert host.recall(**asked, until="1767225601")["facts"] == []
    assert "did you mean 'text'?" in host.remember(facts=[{"txt": "it is so"}])["reason"]

    host.remember(facts=[{"text": f"The staging log {n}: {'word ' * 900}"} for n in range(100)])
    many = host.recall(query="staging log", limit=100, abstain="false")
    assert size_of(many) <= MAX_RESULT_BYTES
    assert "facts" in many["truncated"]


@pytest.mark.parametrize("spell", [lambda value: value, json.dumps], ids=["plain", "as text"])
def test_a_payment_may_come_as_json_text(host, spell):
    payment = spell({"amount": 0.01, "asset": "USDC"})
    assert host.send(**JOB, cost_usdc=0.01, payment=payment)["payment"]["state"] == "declared"
    id = host.send(**JOB, cost_usdc=0.01)["id"]
    assert host.claim(id=id, agent="worker")["code"] == "payment_required"
    assert host.claim(id=id, agent="worker", payment=payment)["envelope"]["id"] == id


def test_a_plain_result_keeps_its_characters(host):
    for text in ["1.10", "null", "[x] done", "{name} is unset", ' "да" \n', ""]:
        id = host.send(**JOB)["id"]
        host.complete(id=id, result=text)
        assert host.wait(id=id)["envelope"]["result"] == {"text": text}


def test_a_bad_argument_is_refused_by_name_and_changes_nothing(host):
    id = host.send(**JOB)["id"]
    for tool, members, reason in [
        ("send", JOB | {"input": '{"n":'}, "json: input is not valid JSON"),
        ("send", JOB | {"mandate": "{max_calls: 1}"}, "json: mandate is not valid JSON"),
        ("complete", {"id": id, "result": '{"n":'}, "json: result is not valid JSON"),
        ("send", JOB | {"mandat": {}}, "did you mean 'mandate'?"),
        ("send", JOB | {"mandate": {"max_cost": 1}}, "did you mean 'max_cost_usd'?"),
        ("send", JOB | {"token_budget": "plenty"}, "token_budget must be a number"),
        ("send", JOB | {"task": {"n": 1}}, "task must be text"),
        ("send", {"goal": "only"}, "task is missing"),
        ("claim", {"agent": "worker", "wait_s": -1}, "wait_s is -1"),
        ("verify", {"envelope": "{}"}, "did you mean 'envelope_json'?"),
        ("verify", {}, "envelope_json is missing"),
        ("stats", {"agent": "worker"}, "it takes none"),
        ("read", {"id": id, "member": "tsk"}, "did you mean 'task'?"),
        ("read", {"id": id, "member": "task", "offset": -1}, "offset must be"),
    ]:
        refusal = getattr(host, tool)(**members)
        assert (refusal["code"], reason in refusal["reason"]) == ("invalid", True), refusal
    assert host.stats()["envelopes"] == host.stats()["by_status"]["queued"] == 1
    with pytest.raises(MCPError, match="did you mean 'soma_send'"):
        host.sent()


def test_a_member_that_is_given_twice_is_refused(served, client):
    message = json.dumps(rpc("tools/call", name="soma_send", arguments=JOB | {"mandate": None}))
    twice = message.replace('"mandate"', '"mandate": {"max_calls": 0}, "mandate"')
    assert "'mandate' appears more than once" in reply_in(post(served, twice))["reason"]
    assert client.stats().envelopes == 0


def test_what_is_no_request_gets_an_error_of_the_protocol(served):
    for body in ["", "{", "[]", "null", '{"method": "notifications/cancelled", "params": 1}']:
        response = post(served, body)
        assert (response.status_code, "error" in response.json()) == (400, True)
    assert served.http.get("/mcp").status_code == 405


def test_a_wait_for_a_long_task_ends_before_the_host_gives_up(host, monkeypatch):
    for members in ({}, {"wait_s": 90}, {"wait_s": "90"}):
        assert arguments.members_for(TOOLS["soma_wait"], members)["wait_s"] < 45
    monkeypatch.setattr(arguments, "LONGEST_WAIT_S", 0.05)
    id = host.send(**JOB)["id"]
    host.claim(agent="worker")
    envelope = host.wait(id=id, wait_s=900)["envelope"]
    assert (envelope["id"], envelope["status"]) == (id, "claimed")
    assert "envelope" not in host.claim(agent="worker", wait_s=900)
    assert host.stats()["envelopes"] == 1


def test_a_waiting_claim_wakes_when_work_arrives(served, host, client):
    waiting = host.start("claim", agent="worker", wait_s=40)
    eventually(served.has_waiters)
    id = client.send(job()).id
    assert waiting.result().structured_content["envelope"]["id"] == id


@ERAS
def test_a_cancelled_claim_takes_no_work(served, client, mode):
    with over_http(served.url, mode=mode) as host:
        waiting = host.start("claim", agent="worker", wait_s=40)
        eventually(served.has_waiters)
        waiting.cancel()
        eventually(lambda: not served.has_waiters())
        assert client.get(client.send(job()).id).envelope.status == "queued"


def test_only_its_own_session_cancels_a_claim(served, client, background):
    mine, theirs = (post(served, HELLO).headers["mcp-session-id"] for _ in range(2))
    cancel = {"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": 1}}
    for canceller, takes_work in ((theirs, True), (mine, False)):
        claim = {"agent": "worker", "wait_s": 40 + takes_work}  # so that it is no repeat
        waiting = background(lambda claim=claim: call(served, "claim", claim, mcp_session_id=mine))
        eventually(served.has_waiters)
        assert post(served, cancel, mcp_session_id=canceller).status_code == 202
        if takes_work:
            client.send(job())
        assert reply_in(waiting.result())["ok"] == takes_work
    assert client.get(client.send(job()).id).envelope.status == "queued"


def test_a_repeated_request_makes_one_envelope(served, host):
    mine, theirs = (post(served, HELLO).headers["mcp-session-id"] for _ in range(2))
    first, again, other = (
        reply_in(call(served, "send", JOB, mcp_session_id=session))["id"]
        for session in (mine, mine, theirs)
    )
    assert first == again != other
    claims = [call(served, "claim", {"agent": "worker"}, mcp_session_id=mine) for _ in range(2)]
    assert reply_in(claims[0]) == reply_in(claims[1])
    assert host.send(**JOB, id="chosen") == host.send(**JOB, id="chosen")
    assert host.send(**JOB)["id"] != host.send(**JOB)["id"]
    assert host.stats()["envelopes"] == 5


@pytest.mark.parametrize(
    "result", [{"text": 'я"\n' * 30_000}, list(range(20_000))], ids=["text", "list"]
)
def test_a_large_result_is_cut_and_can_be_read_whole(host, client, result):
    id = client.send(job()).id
    client.complete(id, result)
    reply = host.wait(id=id)
    assert size_of(reply) <= MAX_RESULT_BYTES
    assert (reply["truncated"], reply["envelope"]["status"]) == (["envelope.result"], "done")
    text, piece = "", {"next_offset": 0}
    while "next_offset" in piece:
        piece = host.read(id=id, member="result", offset=piece["next_offset"])
        assert size_of(piece) <= MAX_RESULT_BYTES
        text += piece["text"]
    assert json.loads(text) == result


def test_a_large_claim_keeps_its_lease_and_as_much_context_as_fits(host, client):
    for words, cut in ((5_000, {"envelope.task"}), (50_000, {"envelope.task", "context.text"})):
        id = client.send(job(task="word " * words)).id
        claim = host.claim(agent="worker")
        assert MAX_RESULT_BYTES / 2 < size_of(claim) <= MAX_RESULT_BYTES
        assert set(claim["truncated"]) == cut
        assert host.complete(id=id, lease_token=claim["lease"]["token"])["ok"]


def test_long_lists_and_maps_are_cut(host, client):
    names = [f"{n:0>128}" for n in range(256)]
    client.send_many(job(to=name) for name in names)
    id = client.send(job(capability=names, mandate={"allowed_payees": [*names[1:], "worker"]})).id
    for reply, path in (
        (host.stats(), "queued"),
        (host.wait(id=id, wait_s=0), "envelope.capability"),
    ):
        assert size_of(reply) <= MAX_RESULT_BYTES
        assert path in reply["truncated"]


def test_a_large_inbox_comes_in_pages_that_miss_nothing(host, client):
    sent = [client.send(job(task="word " * (20_000 if n == 7 else 500))).id for n in range(20)]
    seen, page = [], {"more": True, "cursor": ""}
    while page["more"]:
        page = host.inbox(agent="worker", limit=1000, cursor=page["cursor"])
        assert size_of(page) <= MAX_RESULT_BYTES
        seen += [item["envelope"]["id"] for item in page["items"]]
    assert seen == sent


def test_the_guards_of_the_hub_hold(served, client):
    assert call(served, "send", JOB, origin="https://site.example").json()["rule"] == "origin"
    assert call(served, "send", JOB, host="site.example").status_code == 403
    too_large = call(served, "send", JOB | {"task": "x" * 2**20})
    assert (too_large.status_code, too_large.json()["rule"]) == (413, "size")
    client.register("lead", Key())
    assert reply_in(call(served, "send", JOB))["rule"] == "identity"
    assert client.stats().envelopes == 0


@pytest.mark.parametrize("settings", [Settings(profile=Profile.MANAGED, token="operator")])
def test_each_caller_of_a_managed_hub_acts_under_its_own_token(served):
    for headers in ({}, {"authorization": "Bearer wrong"}):
        assert post(served, HELLO, **headers).status_code == 401
        assert call(served, "send", JOB, **headers).status_code == 401
    with soma_client.connect(served.url, token="operator") as operator:
        operator.register("worker", Key())
        token = served.http.post(
            "/v1/agents/token",
            json={"agent": "worker"},
            headers={"authorization": "Bearer operator"},
        ).json()["token"]
    with over_http(served.url, "operator") as lead, over_http(served.url, token) as worker:
        mine, theirs = (lead.send(**JOB | {"to": to})["id"] for to in ("worker", "other"))
        assert worker.send(**JOB)["rule"] == "identity"
        assert worker.read(id=theirs, member="task")["rule"] == "privacy"
        assert worker.claim()["envelope"]["id"] == mine


@pytest.mark.parametrize("settings", [Settings(profile=Profile.PUBLIC, public_requests_per_hour=3)])
def test_only_tool_calls_count_against_a_public_nodes_limit(served):
    for message in [HELLO, rpc("tools/list"), rpc("ping")] * 2:
        assert "result" in post(served, message).json()
    with over_http(served.url) as host:
        for _ in range(2):
            assert host.send(**JOB | {"task": "word " * 2000})["ok"]
        assert host.inbox(agent="worker")["more"]  # which took two reads
        refusal = host.stats()
    assert (refusal["rule"], refusal["retry_after_s"]) == ("rate", 3600)


def test_a_hub_does_not_load_the_sdk_until_it_is_asked():
    program = "import sys, soma_server.serve, soma_server.cli; print('mcp' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "False\n"
