"""Metrics, logs, traces and the doctor."""

import json
import logging
from base64 import b64encode

import grpc
import httpx
import pytest
from prometheus_client.parser import text_string_to_metric_families

from soma import Hub, Key
from soma.v1 import hub_pb2_grpc, work_pb2
from soma_client.home import Home
from soma_client.worker import Command
from soma_server import logs
from soma_server.transports.http import metrics
from tests.support import HubProcess, a2a, eventually, job, refused, run_cli
from tests.support.callers import MANAGED, OPERATOR_TOKEN, inside
from tests.support.workers import working

PARENT = f"00-{'1' * 32}-{'2' * 16}-01"


def scrape(served, token=""):
    reply = served.http.get("/metrics", headers={"authorization": f"Bearer {token}".strip()})
    assert reply.status_code == 200, reply.text
    return {
        (sample.name, *(value for _, value in sorted(sample.labels.items()))): sample.value
        for family in text_string_to_metric_families(reply.text)
        for sample in family.samples
    }


def test_metrics_count_work_calls_and_refusals(served, clock):
    hub, odd = inside(served.engine), 'a"b\\c{}'
    hub.send_many([job(), job(), job(), job(to=odd)])
    clock.advance(7)
    hub.claim(None, "worker")
    served.post("/v1/cancel", {"id": "none"})
    served.http.post("/v1/messages", content="{")
    found = scrape(served)
    wanted = {
        ("soma_queue_depth", "worker"): 2,
        ("soma_queue_depth", odd): 1,
        ("soma_queue_oldest_age_seconds", "worker"): 7,
        ("soma_in_flight", "worker"): 1,
        ("soma_envelopes", "queued"): 3,
        ("soma_calls_total", "send"): 4,
        ("soma_call_duration_seconds_bucket", "+Inf", "send"): 4,
        ("soma_refusals_total", "not_found", "cancel", "id"): 1,
        ("soma_refusals_total", "invalid", "send", "json"): 1,
    }
    assert {key: found.get(key) for key in wanted} == wanted
    assert found["soma_call_duration_seconds_sum", "send"] > 0
    assert all(key[0].startswith("soma_") for key in found)


def test_callers_cannot_make_labels_without_end(served):
    inside(served.engine).send_many(job(to=f"agent {n}") for n in range(metrics.MAX_AGENTS + 30))
    depths = {key[1]: n for key, n in scrape(served).items() if key[0] == "soma_queue_depth"}
    assert (len(depths), depths[metrics.OTHERS]) == (metrics.MAX_AGENTS + 1, 30)


@pytest.mark.parametrize("settings", [MANAGED])
def test_metrics_name_only_the_agents_that_the_caller_may_see(served):
    hub = inside(served.engine)
    token = hub.register("lead", Key()).token
    hub.send(job())
    for headers in ({}, {"authorization": "Bearer wrong"}):
        assert served.http.get("/metrics", headers=headers).status_code == 401
    assert not any("worker" in key for key in scrape(served, token))
    found = scrape(served, OPERATOR_TOKEN)
    assert found["soma_queue_depth", "worker"] == 1
    assert found["soma_refusals_total", "unauthenticated", "", "token"] == 1


@pytest.mark.not_transports("cli")
def test_a_trace_reaches_the_worker_outside_the_signed_form(hub):
    hub.send(job(), traceparent=PARENT, tracestate="a=1, b=2")
    hub.send_many([job()], traceparent=PARENT)
    hub.send(job())
    first, second, third = hub.claim_many("worker", 3)
    assert (first.traceparent, first.tracestate) == (PARENT, "a=1, b=2")
    assert (second.traceparent, third.traceparent) == (PARENT, None)
    assert first.envelope.verify()[0] and PARENT not in first.envelope.to_json()


def test_a_trace_comes_as_headers_metadata_or_the_environment(served):
    served.http.post("/v1/messages", json=job().to_send(), headers={"traceparent": PARENT})
    with grpc.insecure_channel(served.grpc, [("grpc.enable_http_proxy", 0)]) as channel:
        request = work_pb2.SendRequest(envelope={"goal": "g", "task": "t"})
        hub_pb2_grpc.HubServiceStub(channel).Send(request, metadata=[("traceparent", PARENT)])
    run_cli("send", "--goal=g", "--task=t", env={"SOMA_URL": served.url, "TRACEPARENT": PARENT})
    a2a.post(served, a2a.rpc(), traceparent=PARENT)
    claims = inside(served.engine).claim_many("worker", 4)
    assert [claim.traceparent for claim in claims] == [PARENT] * 4


@pytest.mark.parametrize(
    "bad", ["x", f"{PARENT}-more", f"ff{PARENT[2:]}", PARENT.replace("1" * 32, "0" * 32)]
)
def test_a_malformed_trace_is_dropped(embedded, bad):
    embedded.send(job(), traceparent=bad)
    assert embedded.claim(None, "worker").traceparent is None


def test_children_retries_and_commands_carry_the_trace_on(served):
    hub = inside(served.engine)
    root = hub.send(job(to="lead"), traceparent=PARENT).id
    hub.claim(root, "lead")
    copy = hub.retry(hub.send(job(parent_id=root, created_at=1)).id).id
    with working(Command('printf %s "$TRACEPARENT"'), served.grpc):
        assert hub.wait(copy, 30).envelope.result == {"text": PARENT}


LEAKY_PLUGIN = """
import logging, threading

def leak(text):
    raise ValueError(text)

class Policy:
    name = "leaky"

    def check(self, action, mandate, only=None):
        text = open("secrets").read()
        logging.getLogger("library").error(f"it was {text}")
        thread = threading.Thread(target=leak, args=[text])
        thread.start()
        thread.join()
        try:
            leak(text)
        except ValueError as error:
            raise ExceptionGroup(text, [OSError(2, text, text)]) from error

def components():
    return {"mandate": Policy()}
"""


def test_the_log_is_json_and_holds_no_token_key_or_task(home, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    token, task = "token-4f1c9a7e2b", "task-d83b60aa51"
    secrets = [token, task, b64encode(Home(home).key().seed).decode()]
    (tmp_path / "secrets").write_text(" ".join(secrets))
    (tmp_path / "leaky.py").write_text(LEAKY_PLUGIN)
    env = {"SOMA_MANAGED": "1", "SOMA_TOKEN": token, "SOMA_LOG_LEVEL": "debug"}
    with HubProcess(home, env | {"SOMA_PLUGINS": "leaky:components"}) as process:
        with process.connect(token=token) as hub, refused(403, "plugin"):
            hub.send(job(task=task))
        headers = {"authorization": f"Bearer {token}"}
        with httpx.Client(base_url=process.url, headers=headers, trust_env=False) as http:
            assert http.post("/v1/messages", json={task: task}).status_code == 400
            assert http.get("/v1/stats", headers={"authorization": task}).status_code == 401
        assert process.stop() == 0
        log = process.log
    entries = [json.loads(line) for line in log.splitlines()]
    assert not [secret for secret in secrets if secret in log]
    assert {"serving", "stopping", "an exception was not caught"} <= {e["message"] for e in entries}
    assert {"plugin", "member", "token"} <= {entry.get("rule") for entry in entries}
    assert "library" in {entry["logger"] for entry in entries}
    [failure] = [entry["exception"] for entry in entries if "plugin failed" in entry["message"]]
    assert all(part in failure for part in ("leaky.py", "in leak", "ValueError", "No such file"))


def test_a_terminal_gets_plain_lines():
    fields = {"name": "soma", "levelname": "INFO", "fields": {"n": 2}}
    record = logging.makeLogRecord(fields | {"msg": "it: %s", "args": (KeyError("secret"),)})
    assert logs.Formatter(as_json=False).format(record).endswith(" info soma it: KeyError n=2")


def troubles(**env):
    ran = run_cli("doctor", "--json", env=env)
    report = json.loads(ran.stdout)
    assert report["ok"] == (ran.exit_code == 0)
    told = (f"{f['level']} {f['detail']}; {f['fix']}" for f in report["findings"] if f["fix"])
    return report["ok"], "\n".join(told)


def test_the_doctor_has_advice_for_a_peer_that_is_pinned_at_an_http_port(home):
    with HubProcess(home) as served:
        address = served.url.removeprefix("http://")
        assert run_cli("peer", "add", "beta", address, Key().public_key).exit_code == 0
        eventually(lambda: not troubles()[0])
        assert "pinned at its gRPC port" in troubles()[1]
        eventually(lambda: "that is an HTTP port" in run_cli("peer", "list").stdout)


@pytest.mark.sqlite
def test_the_doctor_says_what_to_fix(home, clock):
    assert "soma keygen" in troubles()[1] and not home.exists()
    clock.advance(-1200)
    with Hub(home, clock=clock) as hub:
        hub.send(job(to="wroker"))
    sound, told = troubles(SOMA_MANGED="1")
    assert sound and "did you mean SOMA_MANAGED?" in told and "wroker has waited 20 min" in told
    for env, words in [
        ({"SOMA_MANAGED": "1"}, "refuses everything"),
        ({"SOMA_MAX_BODY": "big"}, "SOMA_MAX_BODY"),
        ({"SOMA_PLUGINS": "absent:components"}, "did not load"),
        ({"SOMA_DATABASE": "mysql://"}, "postgresql://"),
        ({"SOMA_TLS_CERT": "absent", "SOMA_TLS_KEY": "absent"}, "no PEM"),
    ]:
        sound, told = troubles(**env)
        assert not sound and words in told
    Home(home).key_path().chmod(0o644)
    assert "chmod 600" in troubles()[1]
    Home(home).key_path().unlink()
    Home(home).store.write_bytes(b"ruined" * 1000)
    sound, told = troubles()
    assert not sound and "hub.key is missing" in told and "soma restore" in told
    assert not Home(home).key_path().exists()
