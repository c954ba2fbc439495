"""HTTP as `curl` and browsers meet it, and its replies held to the exported schemas."""

import json
import socket
import subprocess

import pytest
from jsonschema import Draft202012Validator

from soma import Key, Mandate
from tests.support import ROOT, eventually, job

OPENAPI = json.loads((ROOT / "schemas" / "openapi.json").read_bytes())
ENVELOPE = json.loads((ROOT / "schemas" / "envelope.schema.json").read_bytes())


def send(served, **members):
    reply = served.post("/v1/messages", job(**members).to_send()).json()
    assert reply["ok"], reply
    return reply["id"]


def events(lines):
    """The id and the data of each server-sent event."""
    fields = {}
    for line in lines:
        name, _, value = line.partition(": ")
        fields[name] = value
        if not line and "data" in fields:
            yield fields["id"], json.loads(fields.pop("data"))


def connection_to(served, request):
    connection = socket.create_connection(("127.0.0.1", served.http.base_url.port))
    connection.sendall(request.encode())
    return connection


def test_replies_have_the_designed_members_even_when_empty(served):
    no_work = served.post("/v1/claim", {"agent": "worker"}).json()
    assert (no_work["ok"], "envelope" in no_work, "lease" in no_work) == (True, False, False)
    inbox = served.http.get("/v1/inbox?agent=worker").json()
    assert inbox.items() >= {"ok": True, "agent": "worker", "items": []}.items()
    sent = served.post("/v1/messages", {"goal": "g", "task": "t", "id": "a"}).json()
    assert sent == {"ok": True, "id": "a", "signature": "ed25519", "warnings": []}
    served.post("/v1/complete", {"id": "a", "agent": "worker", "result": {"n": 2**64}})
    found = served.http.get("/v1/envelopes/a").json()["envelope"]
    assert (found["status"], found["result"], found["token_budget"]) == ("done", {"n": 2**64}, 2000)
    refusal = served.http.get("/v1/envelopes/b").json()
    assert refusal.keys() == {"ok", "code", "rule", "reason"}


def test_a_repeated_send_that_leaves_everything_to_the_hub_is_ok(served, clock):
    members = {"goal": "g", "task": "long " * 3000, "id": "a"}
    for _ in range(2):
        assert served.post("/v1/messages", members).status_code == 200
        clock.advance(5)
    assert served.http.get("/v1/stats").json()["envelopes"] == 1


def test_pages_of_an_inbox_neither_skip_nor_repeat_while_it_changes(served):
    for id in "abcde":
        send(served, id=id)
    pages, cursor, more = [], "", True
    while more:
        page = served.http.get(f"/v1/inbox?agent=worker&limit=2&cursor={cursor}").json()
        pages.append("".join(item["envelope"]["id"] for item in page["items"]))
        cursor, more = page["cursor"], page["more"]
        served.post("/v1/claim", {"agent": "worker"})
    assert pages == ["ab", "cd", "e"]


def test_a_back_off_says_when_to_retry(served):
    holder = {"id": send(served), "agent": "worker"}
    served.post("/v1/claim", holder)
    served.post("/v1/fail", holder | {"retry_after_s": 1.5})
    reply = served.post("/v1/claim", holder)
    assert (reply.status_code, reply.headers["retry-after"]) == (409, "2")


def test_server_sent_events_give_the_backlog_then_live_work_and_resume(served):
    forged = 'line\n\nid: 999\ndata: {"forged": true}\r\n\r\n'
    send(served, id="backlog", task=forged)
    accept = {"Accept": "text/event-stream"}
    with served.http.stream("GET", "/v1/inbox?agent=worker", headers=accept) as reply:
        assert reply.headers["content-type"].startswith("text/event-stream")
        stream = events(reply.iter_lines())
        first_id, first = next(stream)
        send(served, id="live")
        second = next(stream)
    assert (first["envelope"]["task"], first["signature_ok"]) == (forged, True)
    assert second[1]["envelope"]["id"] == "live"
    resume = {"Last-Event-ID": first_id}
    with served.http.stream("GET", "/v1/inbox?agent=worker&follow=true", headers=resume) as reply:
        assert next(events(reply.iter_lines())) == second


def test_a_caller_that_hangs_up_waits_no_longer_and_takes_no_work(served):
    body = '{"agent": "worker", "wait_s": 600}'
    claim = f"POST /v1/claim HTTP/1.1\r\nContent-Length: {len(body)}\r\n\r\n{body}"
    quick = "GET /livez HTTP/1.1\r\n\r\n"
    for request in (
        "GET /v1/inbox?agent=worker&follow=true HTTP/1.1\r\nHost: localhost\r\n\r\n",
        claim,
        claim + quick,
        quick + claim + quick,
    ):
        with connection_to(served, request):
            eventually(served.has_waiters)
        eventually(lambda: not served.has_waiters())
    assert served.http.get(f"/v1/envelopes/{send(served)}").json()["attempts"] == 0


def test_a_path_with_a_stray_slash_leads_to_its_route(served):
    reply = served.http.get("/v1/inbox/?agent=worker", follow_redirects=True)
    assert not reply.history
    assert reply.json()["agent"] == "worker"


def test_a_wrong_method_is_told_every_method_of_its_path(served):
    reply = served.http.delete("/v1/artifacts")
    assert (reply.status_code, reply.headers["allow"]) == (405, "POST, PUT")


def test_callers_that_stall_block_nobody(served):
    with (
        connection_to(served, "GET /v1/inbox?agent=worker&follow=1 HTTP/1.1\r\n\r\n"),
        connection_to(served, "POST /v1/messages HTTP/1.1\r\nContent-Length: 99\r\n\r\n{"),
    ):
        for _ in range(20):
            send(served, input="x" * 500_000)
        assert served.post("/v1/claim", {"agent": "worker"}).json()["lease"]["attempt"] == 1


@pytest.mark.tools
def test_plain_curl_drives_a_lifecycle(served):
    def curl(path, *options):
        command = ["curl", "--silent", "--noproxy", "*", *options, served.url + path]
        return json.loads(subprocess.check_output(command))

    task = "a+b = 100% & more"
    id = curl("/v1/messages", "-d", json.dumps({"goal": "g", "task": task}))["id"]
    assert curl("/v1/claim", "-d", '{"agent": "worker"}')["envelope"]["task"] == task
    assert curl("/v1/complete", "-d", json.dumps({"id": id, "result": [1]}))["ok"]
    assert curl(f"/v1/envelopes/{id}")["envelope"]["result"] == [1]


def validate_against_openapi(content, value):
    schema = content["content"]["application/json"]["schema"]
    Draft202012Validator(schema | {"components": OPENAPI["components"]}).validate(value)


def test_real_requests_and_replies_match_the_openapi_file(served, clock):
    full = job(id="a", input=[1, None], mandate=Mandate(max_calls=1), max_attempts=5).sign(Key())
    holder = {"id": "a", "agent": "worker", "lease_token": "first"}
    for path, members, status in [
        ("/v1/messages", full.to_dict(), 200),
        ("/v1/messages", {"goal": "g", "task": "t", "id": "b"}, 200),
        ("/v1/messages", {"goal": "g", "task": "other", "id": "b"}, 409),
        ("/v1/inbox", {"agent": "worker"}, 200),
        ("/v1/claim", holder, 200),
        ("/v1/heartbeat", holder | {"progress": {"step": 1}}, 200),
        ("/v1/fail", holder | {"reason": "why"}, 200),
        ("/v1/claim", holder, 409),
        ("/v1/envelopes/{id}", {}, 200),
        ("/v1/complete", holder | {"result": {"text": "late"}}, 200),
        ("/v1/decline", {"id": "b", "agent": "worker"}, 200),
        ("/v1/claim", {"agent": "worker"}, 200),
        ("/v1/cancel", {"id": "b", "agent": "worker"}, 403),
        ("/v1/cancel", {"id": "b"}, 200),
        ("/v1/envelopes/{id}", {}, 200),
        ("/v1/envelopes", {}, 200),
        ("/v1/verify", {"envelope": full.to_dict()}, 200),
        ("/v1/verify", {"envelope": {}}, 200),
        ("/v1/stats", {}, 200),
        ("/healthz", {}, 200),
    ]:
        if operation := OPENAPI["paths"][path].get("get"):
            reply = served.http.get(path.format(id="a"), params=members)
        else:
            operation = OPENAPI["paths"][path]["post"]
            validate_against_openapi(operation["requestBody"], members)
            reply = served.post(path, members)
        assert reply.status_code == status, reply.text
        described = operation["responses"][str(status)]
        if "$ref" in described:
            described = OPENAPI["components"]["responses"][described["$ref"].rpartition("/")[2]]
        validate_against_openapi(described, reply.json())


def test_the_envelope_schema_admits_real_envelopes_and_not_wrong_ones(served):
    Draft202012Validator.check_schema(ENVELOPE)
    schema = Draft202012Validator(ENVELOPE)
    id = send(served, input={"n": 1}, mandate=Mandate(max_cost_usd=0.5, allowed_payees=["worker"]))
    served.post("/v1/complete", {"id": id, "result": [1]})
    real = served.http.get(f"/v1/envelopes/{id}").json()["envelope"]
    schema.validate(real)
    schema.validate({"goal": "g", "task": "t"})
    for wrong in ({"ttl_s": "60"}, {"visibility": "secret"}, {"mandat": {}}, {"status": "DONE"}):
        assert not schema.is_valid(real | wrong)
    assert not schema.is_valid({"goal": "g"})
