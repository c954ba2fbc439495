"""The A2A bridge, through the official client and as bare JSON."""

import json
import socket
import subprocess
import sys
from contextlib import ExitStack

import pytest

import soma
import soma_client
from soma import Key
from soma_server.settings import Profile, Settings
from soma_server.transports.a2a.cards import SKILLS
from tests.support import ROOT, ServedHub, eventually, job, moves
from tests.support.a2a import VERSIONS, WAYS, a2a, a2a_client, message, post, rpc, state
from tests.support.workers import WorkerProcess

# isort: split
from a2a.client.card_resolver import parse_agent_card
from a2a.compat.v0_3 import types as old
from a2a.helpers import get_message_text, new_data_part
from a2a.server.request_handlers.response_helpers import agent_card_to_dict
from a2a.utils import errors
from a2a.utils.proto_utils import validate_proto_required_fields
from google.protobuf.json_format import MessageToDict, ParseDict, ParseError

CARD = "/.well-known/agent-card.json"
both_versions = pytest.mark.parametrize("version", VERSIONS)
every_way = pytest.mark.parametrize("version", WAYS)


def test_the_official_client_finishes_a_lifecycle_with_a_real_hub_and_worker(hub_process, home):
    with hub_process.connect() as hub:
        hub.register("shouter", soma_client.home.Home(home).key("shouter"))
    with ExitStack() as stack:
        url = f"{hub_process.url}/a2a/shouter"
        clients = [stack.enter_context(a2a_client(url, version)) for version in VERSIONS]
        early = clients[0].send(message("while offline"))
        assert state(early) == "submitted"
        stack.enter_context(WorkerProcess(home, "--exec", "tr a-z A-Z", agent="shouter"))
        for client in clients:
            done = client.send(message("say hello"), wait=True)
            assert state(done) == "completed"
            assert done.artifacts[0].parts[0].text.endswith("TASK: SAY HELLO")
            assert soma.verify(json.loads(done.metadata["soma.envelope"]))[0]
            assert client.get(early.id).artifacts[0].parts[0].text.endswith("WHILE OFFLINE")
    assert "Traceback" not in hub_process.log


@pytest.mark.parametrize("settings", [Settings(token="t"), Settings(Profile.MANAGED, "t")])
@pytest.mark.parametrize("base", ["", "/a2a/a%2Fb%20%C3%A9"])
def test_cards_are_what_the_sdk_would_write_for_both_versions(served, base):
    with soma_client.connect(served.grpc, token="t") as operator:
        operator.register("a/b É", Key(), capabilities=["review", "test"], description="Reviews.")
    card = served.http.get(base + CARD, headers={"Authorization": "Bearer t"}).json()
    old.AgentCard.model_validate(card)
    parsed = parse_agent_card(json.loads(json.dumps(card)))
    validate_proto_required_fields(parsed)
    assert agent_card_to_dict(parsed) == card
    assert card["url"] == served.url + (base or "/a2a")
    assert [s["id"] for s in card["skills"]] == (["review", "test"] if base else ["send", *SKILLS])
    assert ("security" in card) == (served.engine.node.settings.profile is Profile.MANAGED)
    with a2a_client(served.url + base, token="t") as client:
        envelope = json.loads(client.send().metadata["soma.envelope"])
    assert envelope["to"] == ("a/b é" if base else "*")


def test_the_exported_card_is_the_hubs(served):
    card = served.http.get(CARD, headers={"Host": "127.0.0.1:8765"}).json()
    exported = (ROOT / "agents.json").read_text(encoding="utf-8")
    assert card == json.loads(exported.replace("127.0.0.1:8766", served.grpc))


def test_a_client_of_1_0_gets_a_card_with_no_other_member(served):
    with pytest.raises(ParseError, match="url"):
        ParseDict(served.http.get(CARD).json(), a2a.AgentCard())
    reply = served.http.get(CARD, headers={"A2A-Version": "1.0"})
    validate_proto_required_fields(ParseDict(reply.json(), a2a.AgentCard()))
    assert "A2A-Version" in reply.headers["vary"]


def test_a_card_can_be_cached_until_it_changes(served, hub):
    first = served.http.get(f"/a2a/worker{CARD}")
    assert first.headers["cache-control"] == "max-age=300"
    known = {"If-None-Match": first.headers["etag"]}
    assert served.http.get(f"/a2a/worker{CARD}", headers=known).status_code == 304
    hub.update_agent(description="Reviews designs.")
    assert served.http.get(f"/a2a/worker{CARD}", headers=known).status_code == 200


def test_only_a_registered_agent_has_a_card(served, hub):
    hub.revoke("worker")
    for name in ("worker", "nobody"):
        reply = served.http.get(f"/a2a/{name}{CARD}")
        assert (reply.status_code, reply.json()["rule"]) == (404, "agent")


@both_versions
def test_a_stream_gives_each_state_then_the_result_then_the_end(client, hub):
    events = client.stream(message(context_id="talk"))
    task = next(events).task
    assert (state(task), task.context_id) == ("submitted", "talk")
    hub.claim(task.id)
    assert state(next(events).status_update) == "working"
    hub.heartbeat(task.id, progress="halfway")
    assert get_message_text(next(events).status_update.status.message) == "halfway"
    hub.complete(task.id, {"text": "approved"})
    result, end = events
    assert result.artifact_update.artifact.parts[0].text == "approved"
    assert (state(end.status_update), end.status_update.context_id) == ("completed", "talk")


@both_versions
@pytest.mark.parametrize("ending", ["canceled", "failed", "rejected", "expired"])
def test_each_subscriber_gets_the_final_state_before_its_stream_closes(
    served, client, hub, clock, version, ending
):
    with a2a_client(f"{served.url}/a2a/worker", version) as another:
        first = client.stream()
        id = next(first).task.id
        second = another.subscribe(id)
        assert next(second).task.id == id
        if ending == "canceled":
            assert state(another.cancel(id)) == "canceled"
        elif ending == "failed":
            hub.claim(id)
            hub.fail(id, "out of paper", final=True)
        elif ending == "rejected":
            hub.decline(id, "out of paper")
        else:
            clock.advance(3601)
        for stream in (first, second):
            last = list(stream)[-1].status_update
            assert state(last) == ("failed" if ending == "expired" else ending)
            why = {"canceled": "cancelled by", "expired": "time to live"}.get(ending, "of paper")
            assert why in get_message_text(last.status.message)


def test_each_version_is_answered_in_its_own_shape_and_an_unknown_one_is_refused(served, hub):
    said = {"kind": "message", "messageId": "m", "role": "user"}
    said["parts"] = [{"kind": "text", "text": "look"}]
    older = rpc("message/send", message=said, configuration={"blocking": False})
    for version in ("", "0.3", "0.3.0"):
        task = post(served, older, version=version).json()["result"]
        assert (task["kind"], task["status"]["state"]) == ("task", "submitted")
    task = post(served, rpc()).json()["result"]["task"]
    assert task["status"]["state"] == "TASK_STATE_SUBMITTED"
    assert "kind" not in task
    for body in (older, rpc()):
        for version in ("9.9", "1.1", "0.2", "new"):
            answer = post(served, body, version=version).json()
            assert (answer["id"], answer["error"]["code"]) == (7, -32009)
    assert hub.stats().envelopes == 2


@both_versions
def test_parts_and_metadata_become_the_envelope(client, hub):
    limits = {"goal": "ship", "sender": "lead", "mandate": {"max_cost_usd": 0.1}}
    task = client.send(message("one", new_data_part({"n": 3, "x": 0.5}), "two", envelope=limits))
    envelope = hub.claim(task.id).envelope
    assert (envelope.goal, envelope.task, envelope.sender) == ("ship", "one\ntwo", "lead")
    assert (json.dumps(envelope.input), envelope.mandate.max_cost_usd) == (
        '{"n": 3, "x": 0.5}',
        0.1,
    )
    assert hub.get(client.send(message(new_data_part({"n": 3}))).id).envelope.task == '{"n":3}'


@both_versions
def test_a_signed_envelope_passes_unchanged(client, hub):
    signed = job(input={"n": 2**53 - 1, "x": 1e-3, "city": "Zürich"}).sign(Key())
    task = client.send(message(envelope=signed.to_dict()))
    back = json.loads(task.metadata["soma.envelope"])
    assert (task.id, back["signature"]) == (signed.id, signed.signature.to_dict())
    assert soma.verify(back)[0]
    with pytest.raises(errors.InvalidParamsError, match="signature"):
        client.send(message(envelope=signed.to_dict() | {"task": "another"}))


@both_versions
def test_a_result_keeps_its_value(client, hub):
    deep = json.loads("[" * 60 + "]" * 60)
    for result in [{"n": [1, None]}, [1.5], False, {"text": 5}, {"n": 2**70}, deep]:
        id = client.send().id
        hub.complete(id, result)
        [part] = client.get(id).artifacts[0].parts
        assert (json.loads(part.text) if part.text else MessageToDict(part.data)) == result


def test_a_repeated_message_is_one_task(client, hub):
    first = client.send(message(message_id="1"))
    assert client.send(message(message_id="1")).id == first.id
    assert client.send(message("something else", message_id="1")).id != first.id
    hub.complete(first.id, "done")
    *_, end = client.stream(message(message_id="1"))
    assert state(end.status_update) == "completed"
    assert moves(hub, first.id).count("send") == 1


def test_tasks_are_listed_by_page_state_context_and_time(client, hub, clock):
    hub.send(job(to="another", sender="worker"))
    ids = [client.send(message(context_id="odd" if n % 2 else "")).id for n in range(5)]
    clock.advance(10)
    hub.complete(ids[0], "done")

    def listed(**members):
        page = client.list(**members)
        rest = (
            listed(**members | {"page_token": page.next_page_token}) if page.next_page_token else []
        )
        return [task.id for task in page.tasks] + rest

    assert listed(page_size=2) == [ids[0], *ids[:0:-1]]
    assert listed(page_size=1, context_id="odd") == [ids[3], ids[1]]
    assert listed(status="TASK_STATE_SUBMITTED") == ids[:0:-1]
    assert listed(status="TASK_STATE_INPUT_REQUIRED") == []
    assert listed(status_timestamp_after={"seconds": int(clock.now)}) == ids[:1]
    assert client.list(status="TASK_STATE_COMPLETED", include_artifacts=True).tasks[0].artifacts


@both_versions
def test_the_hubs_skills_let_an_a2a_client_be_the_worker(served, version):
    with a2a_client(served.url, version) as client:

        def use(skill, part):
            request = message(part)
            request.message.metadata["soma.skill"] = skill
            return MessageToDict(client.send(request).parts[0].data)

        task = client.send(message(envelope={"to": "newcomer"}))
        assert "never seen" in task.metadata["soma.warnings"][0]
        claimed = use("claim", new_data_part({"agent": "newcomer", "lease_s": 60}))
        assert claimed["envelope"]["id"] == task.id
        assert use("verify", json.dumps({"envelope": task.metadata["soma.envelope"]}))["ok"]
        assert use("complete", json.dumps({"id": task.id, "result": "yes"}))["status"] == "done"
        assert client.get(task.id).artifacts[0].parts[0].text == "yes"
        assert use("remember", '{"facts": [{"text": "We deploy on Monday."}]}')["ids"]
        assert use("recall", '{"query": "deploy"}')["facts"][0]["text"] == "We deploy on Monday."
        with pytest.raises(errors.InvalidParamsError, match="did you mean 'claim'"):
            use("clam", "{}")


@every_way
def test_what_cannot_be_done_gets_a2as_own_error_and_sends_nothing(client, hub):
    done, elsewhere = client.send().id, hub.send(job(to="another", sender="worker")).id
    hub.complete(done)
    push = message()
    push.configuration.task_push_notification_config.url = "http://127.0.0.1:1/"
    for error, naming, request in [
        (errors.InvalidParamsError, "did you mean 'mandate'", message(envelope={"mandat": {}})),
        (errors.InvalidParamsError, "JSON object", message(envelope=[])),
        (errors.InvalidParamsError, "endpoint of 'worker'", message(envelope={"to": "another"})),
        (errors.InvalidParamsError, "another task", message(envelope={"task": "other"})),
        (errors.InvalidParamsError, "rounds", message(new_data_part({"n": 2**60}))),
        (errors.InvalidParamsError, "contextId", message(context_id="c" * 200)),
        (errors.InvalidParamsError, "contextId", message(context_id="c", envelope={"id": "own"})),
        (errors.InvalidParamsError, "task", message("")),
        (errors.UnsupportedOperationError, "has ended", message(task_id=done)),
        (errors.InvalidParamsError, "in the context", message(task_id=done, context_id="other")),
        (errors.TaskNotFoundError, "missing", message(task_id="missing")),
        (errors.PushNotificationNotSupportedError, "", push),
    ]:
        with pytest.raises(error) as caught:
            client.send(request)
        assert naming in str(caught.value)
    with pytest.raises(errors.TaskNotCancelableError):
        client.cancel(done)
    with pytest.raises(errors.UnsupportedOperationError):
        list(client.subscribe(done))
    for call in (client.get, client.cancel):
        with pytest.raises(errors.TaskNotFoundError):
            call(elsewhere)
    assert hub.stats().envelopes == 2


@both_versions
def test_a_completed_task_is_not_cancelled_and_nor_is_its_child(client, hub):
    id = client.send().id
    hub.claim(id, "worker")
    child = hub.send(job(sender="worker", to="helper", parent_id=id)).id
    hub.complete(id)
    with pytest.raises(errors.TaskNotCancelableError):
        client.cancel(id)
    assert moves(hub, child) == ["send"]


def test_a_body_that_is_no_request_gets_a_json_rpc_error(served, caplog):
    for body, code in [
        (b"", -32700),
        (b"\xff\xff{", -32700),
        ('{"id": 1, "id": 2}', -32700),
        ("[" * 5000, -32700),
        ("[]", -32600),
        ("5", -32600),
        (rpc("Nothing"), -32601),
        (rpc(message=5), -32602),
        (rpc(message={}), -32602),
        (rpc("GetTask", id=""), -32602),
        (rpc("ListTasks", pageToken="x"), -32602),
        (rpc("ListTasks", pageSize=101), -32602),
        (rpc("GetExtendedAgentCard", tenant=""), -32004),
    ]:
        reply = post(served, body)
        assert reply.status_code == 200, body
        assert reply.json()["error"]["code"] == code, body
    assert not [record for record in caplog.records if record.exc_info]


def test_a_caller_that_hangs_up_stops_waiting_and_its_task_stays(served, hub):
    for method in ("SendMessage", "SendStreamingMessage"):
        body = json.dumps(rpc(method, message=rpc()["params"]["message"]))
        head = f"Host: localhost\r\nA2A-Version: 1.0\r\nContent-Length: {len(body)}"
        with socket.create_connection(("127.0.0.1", int(served.url.rpartition(":")[2]))) as caller:
            caller.sendall(f"POST /a2a HTTP/1.1\r\n{head}\r\n\r\n{body}".encode())
            eventually(served.has_waiters)
        eventually(lambda: not served.has_waiters())
    assert hub.stats().by_status["queued"] == 2


def test_a_stopping_hub_tells_a_waiting_caller_its_tasks_id(hub_process, background):
    with a2a_client(hub_process.url) as client, hub_process.connect() as hub:
        stream = client.stream()
        streamed = next(stream).task.id
        waiting = background(lambda: client.send(wait=True))
        eventually(lambda: hub.stats().envelopes == 2)
        waited = hub.list()[0].id
        assert hub_process.stop() == 0
        for id, end in ((waited, waiting.result), (streamed, lambda: next(stream))):
            with pytest.raises(errors.InternalError, match="stopping") as caught:
                end()
            assert caught.value.data["id"] == id
    assert "Traceback" not in hub_process.log


@pytest.mark.parametrize("settings", [Settings(Profile.MANAGED, "secret")])
def test_a_managed_hub_takes_a_token_and_shows_it_only_its_own_tasks(served):
    with soma_client.connect(served.grpc, token="secret") as operator:
        tokens = {name: operator.create_token(name).token for name in ("lead", "spy", "worker")}
        for headers in ({}, {"Authorization": "Bearer wrong"}):
            for path in (CARD, f"/a2a/worker{CARD}"):
                assert served.http.get(path, headers=headers).status_code == 401
            reply = post(served, rpc(), **headers)
            assert (reply.status_code, reply.headers["www-authenticate"]) == (401, "Bearer")
        with ExitStack() as stack:
            lead, spy, worker = (
                stack.enter_context(a2a_client(f"{served.url}/a2a/worker", token=token))
                for token in tokens.values()
            )
            id = lead.send(message(message_id="1")).id
            assert operator.get(id).envelope.sender == "lead"
            assert list(spy.list().tasks) == []
            for call in (spy.get, spy.cancel, lambda id: list(spy.subscribe(id))):
                with pytest.raises(errors.TaskNotFoundError):
                    call(id)
            with pytest.raises(errors.InvalidRequestError, match="acts only as 'spy'"):
                spy.send(message(envelope={"sender": "lead"}))
            with pytest.raises(errors.InvalidRequestError, match="only its sender"):
                worker.cancel(id)
            assert spy.send(message(message_id="1")).id != id
        assert operator.stats().by_status["queued"] == 2


@pytest.mark.parametrize("settings", [Settings(max_body=2000)])
def test_the_origin_guard_and_the_body_limit_hold(served, hub):
    assert post(served, rpc(), Origin="https://elsewhere.example").status_code == 403
    assert served.http.get(CARD, headers={"Host": "elsewhere.example"}).status_code == 403
    assert post(served, json.dumps(rpc()) + " " * 2000).status_code == 413
    assert hub.stats().envelopes == 0


@pytest.mark.parametrize("settings", [Settings(Profile.PUBLIC, public_requests_per_hour=3)])
def test_a_public_node_counts_each_request_once(served):
    assert served.http.get(CARD).status_code == 200
    for _ in range(2):
        task = post(served, rpc()).json()["result"]["task"]
        assert json.loads(task["metadata"]["soma.envelope"])["visibility"] == "public"
    reply = post(served, rpc())
    assert (reply.status_code, reply.headers["retry-after"]) == (429, "3600")
    assert reply.json()["error"]["data"][0]["metadata"]["rule"] == "rate"


def test_without_the_sdk_the_card_is_served_and_a_call_says_what_to_install(home, monkeypatch):
    monkeypatch.setitem(sys.modules, "a2a", None)
    with ServedHub(home) as served:
        assert served.http.get(CARD).json()["name"] == "Soma"
        reply = post(served, rpc())
    assert reply.status_code == 503
    assert 'soma-protocol[a2a]: pip install "a2a-sdk' in reply.json()["reason"]


def test_a_hub_starts_without_loading_the_sdk():
    check = "import sys, soma_server.cli, soma_server.serve; sys.exit('a2a' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0
