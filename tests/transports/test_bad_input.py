"""Bad input gets a 4xx that names its cause, and stores nothing."""

import json
import logging

import grpc
import pytest

import soma_client
from soma import Key
from soma.v1 import hub_pb2_grpc, work_pb2
from soma.wire.rpc import RPCS
from soma_client.links.streams import refusal_in
from soma_server.settings import Settings
from tests.support import job, moves, refused, run_cli


def envelope(members):
    return f'{{"goal": "g", "task": "t", {members}}}'.encode()


def nested(levels):
    return "[" * levels + "]" * levels


# Each body, and a word that the reason must hold.
BAD_ENVELOPES = {
    "cut_short": (b'{"goal": "g", "task": ', "JSON"),
    "trailing_comma": (b'{"goal": "g", "task": "t",}', "JSON"),
    "single_quotes": (b"{'goal': 'g', 'task': 't'}", "JSON"),
    "two_documents": (envelope('"id": "a"') * 2, "JSON"),
    "a_form": (b"goal=g&task=t", "JSON"),
    "a_list": (b"[]", "object"),
    "a_string": (b'"work"', "object"),
    "latin_1": ('{"goal": "Zürich", "task": "t"}'.encode("latin-1"), "UTF-8"),
    "half_a_surrogate": (envelope('"input": "\\ud83d"'), "surrogate"),
    "duplicate_key": (envelope('"task": "other"'), "task"),
    "duplicate_key_in_input": (envelope('"input": [{"twice": 1, "twice": 2}]'), "twice"),
    "nan": (envelope('"ttl_s": NaN'), "NaN"),
    "infinity_in_input": (envelope('"input": [-Infinity]'), "Infinity"),
    "overflow": (envelope('"ttl_s": 1e999'), "1e999"),
    "huge_integer": (envelope(f'"token_budget": {"9" * 400}'), "token_budget"),
    "endless_integer": (envelope(f'"input": {"9" * 100_000}'), "digits"),
    "no_task": (b'{"goal": "g"}', "task"),
    "blank_goal": (b'{"goal": " ", "task": "t"}', "goal"),
    "number_for_text": (b'{"goal": 5, "task": "t"}', "goal"),
    "text_for_number": (envelope('"token_budget": "2000"'), "token_budget"),
    "true_for_number": (envelope('"ttl_s": true'), "ttl_s"),
    "fraction_for_count": (envelope('"max_attempts": 2.5'), "max_attempts"),
    "text_for_list": (envelope('"capability": "review"'), "capability"),
    "null_in_list": (envelope('"capability": [null]'), "capability"),
    "list_for_name": (envelope('"to": ["a", "b"]'), "to"),
    "text_for_mandate": (envelope('"mandate": "cheap"'), "mandate"),
    "text_for_signature": (envelope('"signature": "abc"'), "signature"),
    "misspelt_member": (envelope('"mandat": {"max_calls": 1}'), "'mandate'"),
    "misspelt_limit": (envelope('"mandate": {"max_cost": 1}'), "'max_cost_usd'"),
    "camel_case": (envelope('"tokenBudget": 5'), "'token_budget'"),
    "misspelt_visibility": (envelope('"visibility": "privat"'), "'private'"),
    "no_payees": (envelope('"mandate": {"allowed_payees": []}'), "allowed_payees"),
    "created_in_milliseconds": (envelope('"created_at": 1800000000000'), "milliseconds"),
    "expiry_in_milliseconds": (
        envelope('"mandate": {"expires_at": 1900000000000}'),
        "milliseconds",
    ),
    "ttl_as_a_date": (envelope('"ttl_s": 1800000000'), "ttl_s"),
    "negative_ttl": (envelope('"ttl_s": -1'), "ttl_s"),
    "no_attempts": (envelope('"max_attempts": 0'), "max_attempts"),
    "empty_id": (envelope('"id": ""'), "id"),
    "long_id": (envelope(f'"id": "{"x" * 129}"'), "128"),
    "empty_addressee": (envelope('"to": " "'), "to"),
    "escape_in_a_name": (envelope('"to": "a\\u001b[2J"'), "to"),
    "sent_by_anyone": (envelope('"sender": "*"'), "sender"),
    "not_an_artifact": (envelope('"cold_refs": ["notes.txt"]'), "cold_refs"),
    "65_levels": (envelope(f'"input": {nested(65)}'), "64"),
    "10000_levels": (envelope(f'"input": {nested(10_000)}'), "64"),
    "10000_levels_unclosed": (b'{"a":' * 10_000, "64"),
    "oversized": (envelope(f'"input": "{"x" * 2**20}"'), "1,048,576"),
}


@pytest.fixture(autouse=True)
def _no_error_is_logged(caplog):
    yield
    assert not [r for r in caplog.get_records("call") if r.levelno >= logging.ERROR]


def assert_refused(reply, status, cause):
    refusal = reply.json()
    assert (reply.status_code, refusal["ok"]) == (status, False), refusal
    assert refusal["reason"].startswith(f"{refusal['rule']}: ")
    assert cause in refusal["reason"]
    assert len(refusal["reason"]) < 600


@pytest.mark.parametrize("case", BAD_ENVELOPES)
def test_a_bad_envelope_is_refused_by_http_and_by_the_cli(served, case):
    body, cause = BAD_ENVELOPES[case]
    reply = served.http.post("/v1/messages", content=body)
    assert_refused(reply, 413 if case == "oversized" else 400, cause)
    ran = run_cli("send", "-", input=body, env={"SOMA_URL": served.url})
    assert (ran.exit_code, ran.stdout) == (1, "")
    assert cause in ran.stderr
    assert served.http.get("/v1/stats").json()["envelopes"] == 0


@pytest.mark.parametrize("body", [b"", b"null", b"{}"])
def test_no_body_is_refused_for_what_it_lacks(served, body):
    for name in ("send", "claim", "heartbeat", "complete", "fail", "decline", "cancel"):
        assert_refused(served.http.post(RPCS[name].http_path, content=body), 400, "")


def test_no_value_in_any_member_of_any_request_is_a_server_error(served):
    for rpc in (rpc for rpc in RPCS.values() if rpc.http_body == "*"):
        for field in rpc.request.DESCRIPTOR.fields:
            for value in ([[1]], {"a": {}}, -1.5, True, "\x00"):
                reply = served.post(rpc.http_path, {field.name: value})
                assert reply.status_code < 500, (rpc.name, field.name, value)
                assert reply.json()["ok"] or reply.json()["reason"]


@pytest.mark.parametrize(
    ("path", "members", "cause"),
    [
        ("claim", {"lease_s": 900_000}, "milliseconds"),
        ("claim", {"wait_s": 30_000}, "milliseconds"),
        ("claim", {"lease_s": 0}, "lease_s"),
        ("claim", {"wait_s": -1}, "wait_s"),
        ("claim", {"agent": ""}, "agent"),
        ("claim", {"id": 7}, "id"),
        ("heartbeat", {"lease": 5}, "'lease_s'"),
        ("heartbeat", {"progress": "x" * 5000}, "progress"),
        ("complete", {"results": 1}, "'result'"),
        ("complete", {"result": float("nan")}, "NaN"),
        ("complete", {"result": json.loads(nested(65))}, "64"),
        ("fail", {"final": "false"}, "final"),
        ("fail", {"retry_after_s": 300_000}, "milliseconds"),
        ("cancel", {"reason": "x" * 10_000}, "reason"),
    ],
)
def test_a_bad_request_leaves_a_claim_as_it_was(served, path, members, cause):
    holder = {"id": "a", "agent": "worker"}
    served.post("/v1/messages", job(id="a").to_send())
    served.post("/v1/claim", holder)
    before = served.http.get("/v1/envelopes/a").json()
    assert_refused(served.post(f"/v1/{path}", holder | members), 400, cause)
    assert served.http.get("/v1/envelopes/a").json() == before


def test_a_bad_query_or_route_is_refused_by_name(served):
    for target, status, cause in [
        ("/v1/inbox", 400, "agent"),
        ("/v1/inbox?agnet=a", 400, "'agent'"),
        ("/v1/inbox?agent=a&limit=ten", 400, "limit"),
        ("/v1/inbox?agent=a&limit=0", 400, "limit"),
        ("/v1/inbox?agent=a&wait_s=nan", 400, "wait_s"),
        ("/v1/inbox?agent=a&cursor=-1&follow=true", 400, "cursor"),
        ("/v1/inbox?agent=%00", 400, "agent"),
        ("/v1/envelopes?status=finished", 400, "status"),
        ("/v1/envelopes/%ff%00", 404, "no envelope"),
        ("/v1/mesages", 404, "/v1/messages"),
        ("/v1/claim", 405, "POST"),
    ]:
        assert_refused(served.http.get(target), status, cause)
    assert_refused(served.http.post("/v1/claim?agent=a"), 400, "body")


def test_an_oversized_body_of_unstated_length_is_refused(served):
    chunks = iter([b'{"goal": "', *[b"x" * 65_536] * 17])
    assert_refused(served.http.post("/v1/messages", content=chunks), 413, "1,048,576")


def test_64_levels_are_carried_by_every_transport(hub):
    value = json.loads(nested(64))
    id = hub.send(job(input=value)).id
    assert hub.inbox("worker")[0].signature_ok
    hub.complete(id, value)
    found = hub.get(id).envelope
    assert found.input == found.result == value
    assert hub.verify(found).ok


def test_an_oversized_call_is_refused_by_every_transport_and_the_client_goes_on(hub):
    id = hub.send(job()).id
    with refused(413, naming="1,048,576"):
        hub.send(job(input="x" * 2**20))
    with refused(413, naming="1,048,576"):
        hub.complete(id, "x" * 2**20)
    assert (moves(hub, id), hub.stats().envelopes) == (["send"], 1)


@pytest.mark.not_transports("stubs")
def test_a_call_far_over_the_limit_is_refused_and_not_retried(hub):
    with refused(413):
        hub.send(job(input="x" * 12_000_000))


@pytest.mark.not_transports("cli", "stubs")
@pytest.mark.parametrize("settings", [Settings(max_body=8 << 20)], ids=["8MiB"])
def test_the_limit_on_a_body_can_be_raised(hub):
    hub.send(job(input="x" * 6_000_000))
    assert len(hub.claim(agent="worker").envelope.input) == 6_000_000


@pytest.mark.transports("embedded", "socket")
def test_a_python_value_that_is_not_json_is_a_refusal(hub):
    id = hub.send(job()).id
    circle, deep = [], []
    circle.append(circle)
    for _ in range(10_000):
        deep = [deep]
    for value in (float("nan"), b"bytes", {1, 2}, object(), circle, deep, "\ud800"):
        with refused(400, naming="result"):
            hub.complete(id, value)
        with refused(400, naming="input"):
            hub.send(job(input=value))
    for wrong in ({"goal": None}, {"ttl_s": "60"}, {"capability": "review"}, {"to": 5}):
        with refused(400, naming=next(iter(wrong))):
            hub.send(job(**wrong))
    assert (moves(hub, id), hub.stats().envelopes) == (["send"], 1)


@pytest.mark.parametrize(
    ("members", "cause"),
    [
        ({"input": "{"}, "input"),
        ({"input": ""}, "input"),
        ({"input": "NaN"}, "NaN"),
        ({"input": '{"twice": 1, "twice": 2}'}, "twice"),
        ({"input": nested(10_000)}, "64"),
        ({"ttl_s": float("nan")}, "ttl_s"),
        ({"created_at": float("inf")}, "created_at"),
        ({"created_at": 1.8e12}, "milliseconds"),
        ({"token_budget": 2**62}, "token_budget"),
        ({"visibility": 0}, "visibility"),
        ({"visibility": 9}, "visibility"),
        ({"task": ""}, "task"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_bad_message_is_refused_by_grpc(served, members, cause):
    request = work_pb2.SendRequest(envelope={"goal": "g", "task": "t"} | members)
    with grpc.insecure_channel(served.grpc) as channel:
        stub = hub_pb2_grpc.HubServiceStub(channel)
        with pytest.raises(grpc.RpcError) as caught:
            stub.Send(request)
        assert stub.Stats(work_pb2.StatsRequest()).envelopes == 0
    assert caught.value.code() is grpc.StatusCode.INVALID_ARGUMENT
    assert cause in caught.value.details() == refusal_in(caught.value).reason


def test_grpc_refuses_bytes_that_are_no_message_and_fields_that_it_does_not_know(served):
    known = work_pb2.SendRequest(envelope={"goal": "g", "task": "t"})
    known.envelope.MergeFromString(b"\xf8\x7f\x01")
    with grpc.insecure_channel(served.grpc) as channel:
        send = channel.unary_unary(RPCS["send"].grpc_path)
        for data in (b"\xff\xff", b"", b"\x0a\x03\x0a\x01\xff", known.SerializeToString()):
            with pytest.raises(grpc.RpcError) as caught:
                send(data)
            assert refusal_in(caught.value).status == 400


def test_grpc_refuses_a_state_that_does_not_exist_as_a_filter(served):
    with grpc.insecure_channel(served.grpc) as channel, pytest.raises(grpc.RpcError) as caught:
        hub_pb2_grpc.HubServiceStub(channel).List(work_pb2.ListRequest(status=99))
    assert "status" in refusal_in(caught.value).reason


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
def test_json_saved_on_windows_reads_like_any_other(served, tmp_path, encoding):
    signed = job(task="Zürich 🚀\nsecond line").sign(Key())
    text = json.dumps(signed.to_dict(), indent=2, ensure_ascii=False) + "\n"
    path = tmp_path / "envelope.json"
    path.write_text(text, encoding, newline="\r\n")
    assert run_cli("verify", path).exit_code == 0
    assert run_cli("send", path, env={"SOMA_URL": served.url}).stdout == f"{signed.id}\n"
    assert served.http.post("/v1/messages", content=path.read_bytes()).json()["id"] == signed.id
    with soma_client.connect(served.grpc) as hub:
        assert hub.verify(path.read_bytes()).ok
        assert [item.envelope.task for item in hub.inbox("worker")] == [signed.task]


def test_a_foreign_origin_or_host_cannot_drive_the_hub(served):
    for header, value in [
        ("Origin", "https://evil.example"),
        ("Origin", "null"),
        ("Origin", "http://127.0.0.1:1"),
        ("Origin", f"{served.url}.evil.example"),
        ("Host", "evil.example"),
        ("Host", "localhost.evil.example"),
        ("Host", "127.0.0.1.evil.example:8765"),
        ("Host", "[::1"),
    ]:
        sent = served.http.post("/v1/messages", json=job().to_send(), headers={header: value})
        assert_refused(sent, 403, header)
        assert_refused(served.http.get("/v1/inbox?agent=a", headers={header: value}), 403, header)
    assert served.http.get("/v1/stats").json()["envelopes"] == 0


@pytest.mark.parametrize("settings", [Settings(allowed_hosts=("Hub.Example",))], ids=["gateway"])
def test_the_hubs_own_names_and_its_gateways_are_admitted(served):
    for headers in [
        {"Origin": served.url},
        {"Host": "localhost:8765"},
        {"Host": "[::1]:8765"},
        {"Host": "hub.example", "Origin": "https://hub.example"},
    ]:
        assert served.http.get("/v1/stats", headers=headers).status_code == 200
    assert_refused(served.http.get("/v1/stats", headers={"Host": "x.hub.example"}), 403, "Host")
