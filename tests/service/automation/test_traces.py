"""Spans, as they arrive over OTLP."""

import asyncio
import subprocess
import sys

import pytest
from opentelemetry import trace
from opentelemetry.sdk.trace import TracerProvider

from soma import Hub
from soma_server.service.traces import export
from soma_server.settings import Settings
from tests.service.automation.conftest import engine_of
from tests.support import ServedHub, environment, eventually, job
from tests.support.callers import inside
from tests.support.federation import Site
from tests.support.gateway import KEY_ENV, Gateway
from tests.support.provider import KEY, Provider
from tests.support.receivers import Collector
from tests.support.workers import working

TEXT = "the-secret-text"
CALLER = "00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01"
PLAIN = [("attempt", []), ("queued", [])]


@pytest.fixture(autouse=True)
def collector(monkeypatch):
    with Collector() as collector:
        monkeypatch.setenv("OTEL_EXPORTER_OTLP_ENDPOINT", collector.url)
        monkeypatch.setenv("OTEL_EXPORTER_OTLP_TIMEOUT", "5")
        yield collector


def finish(hub, id, agent="worker"):
    hub.claim(id, agent)
    hub.complete(id, TEXT)


@pytest.mark.parametrize("protocol", ["http/protobuf", "grpc"])
def test_one_trace_shows_the_tree(collector, home, clock, monkeypatch, protocol):
    if protocol == "grpc":
        monkeypatch.setenv("OTEL_EXPORTER_OTLP_ENDPOINT", collector.grpc_url)
    monkeypatch.setenv("OTEL_EXPORTER_OTLP_PROTOCOL", protocol)
    monkeypatch.setenv("OTEL_EXPORTER_OTLP_HEADERS", "x-team=made-up")
    with Hub(home, clock=clock) as hub:
        id = hub.send(job(goal=TEXT, task=TEXT)).id
        clock.advance(5)
        hub.claim(id, "worker")
        clock.advance(2)
        hub.fail(id, TEXT)
        export.export_spans.round(engine_of(hub))
        clock.advance(100)
        claim = hub.claim(id, "worker")
        finish(hub, hub.send(job(sender="worker", to="helper", parent_id=id)).id, "helper")
        clock.advance(3)
        hub.complete(id, TEXT)

    tried = [("attempt", []), ("attempt", [("invoke_agent helper", PLAIN)])]
    assert collector.outline() == [("invoke_agent worker", [*tried, *[("queued", [])] * 2])]
    own = [span for span in collector.spans if span.attributes["soma.envelope_id"] == id]
    assert [(span.duration_s, span.failed) for span in own] == [
        *((5, False), (2, True), (100, False), (3, False), (110, False))
    ]
    assert claim.traceparent == f"00-{own[3].trace}-{own[3].id}-01"
    assert {(span.trace, span.service) for span in collector.spans} == {(own[0].trace, "soma")}
    assert collector.heard[0].headers["x-team"] == "made-up"
    assert not any(TEXT.encode() in each.body for each in collector.heard)


def test_a_model_call_has_its_tokens_and_cost(collector, home, clock, monkeypatch):
    monkeypatch.setenv(KEY_ENV, KEY)
    with (
        Provider() as provider,
        ServedHub(home, clock, Settings()) as served,
        Gateway(served.url, provider) as gateway,
    ):
        agent = gateway.agent(1)
        clock.advance(1)
        agent.post(messages=[{"role": "user", "content": TEXT}])
        [call] = eventually(lambda: agent.calls)
        export.export_spans.round(served.engine)
        clock.advance(1)
        gateway.hub.complete(agent.id, "done")
        export.export_spans.round(served.engine)
    attempt = ("attempt", [("chat gpt-4o", [])])
    assert collector.outline() == [("invoke_agent worker", [attempt, ("queued", [])])]
    [said] = [span.attributes for span in collector.spans if span.name == "chat gpt-4o"]
    assert said["gen_ai.provider.name"] == "openai"
    assert said["gen_ai.usage.input_tokens"] == call.input_tokens > 0
    assert said["gen_ai.usage.output_tokens"] == call.output_tokens > 0
    assert said["soma.cost_usd"] == call.cost_usd > 0
    assert not any(TEXT.encode() in each.body for each in collector.heard)


def test_a_trace_crosses_hubs(collector, tmp_path, clock):
    with Site(tmp_path / "a", clock, Settings()) as a, Site(tmp_path / "b", clock, Settings()) as b:
        a.pin("b", b)
        b.pin("a", a)
        a.dial()
        b.dial()
        id = a.hub.send(job(to="worker@b", visibility="shared"), traceparent=CALLER).id
        eventually(lambda: b.hub.list())
        finish(b.hub, id)
        a.hub.wait(id, 30)
    [(_, at_home)] = collector.outline("b7ad6b7169203331")
    assert at_home == [("attempt", [("invoke_agent worker", PLAIN)]), ("queued", [])]
    assert {span.trace for span in collector.spans} == {CALLER.split("-")[1]}


def test_the_client_carries_the_current_span(collector, home):
    tracer = TracerProvider(shutdown_on_exit=False).get_tracer("test")
    with Hub(home) as hub, tracer.start_as_current_span("request") as span:
        for sent in (hub.send(job()), *hub.send_many([job()])):
            finish(hub, sent.id)
    below = collector.outline(f"{span.get_span_context().span_id:016x}")
    assert below == [("invoke_agent worker", PLAIN)] * 2


@pytest.mark.parametrize("kind", ["function", "coroutine"])
def test_a_handler_runs_inside_its_attempt(collector, home, clock, kind):
    def function(job):
        return f"{trace.get_current_span().get_span_context().span_id:016x}"

    async def coroutine(job):
        await asyncio.sleep(0)
        return function(job)

    with ServedHub(home, clock, Settings()) as served, working(locals()[kind], served.grpc):
        hub = inside(served.engine)
        result = hub.wait(hub.send(job()).id, 30).envelope.result
    [attempt] = [span for span in collector.spans if span.name == "attempt"]
    assert attempt.id in str(result)


def test_a_trace_that_is_not_sampled_is_not_sent(collector, home, monkeypatch):
    monkeypatch.setenv("OTEL_TRACES_SAMPLER", "parentbased_always_off")
    with Hub(home) as hub:
        for traceparent in (None, CALLER[:-1] + "0", CALLER):
            id = hub.send(job(), traceparent=traceparent).id
            assert hub.claim(id, "worker").traceparent.endswith("01") == (traceparent == CALLER)
            hub.complete(id, "done")
    assert len(collector.spans) == 3


def test_spans_outlast_an_outage_and_are_sent_once_by_two_hubs(collector, home, background):
    collector.answer = lambda body: 400
    with Hub(home) as hub:
        finish(hub, hub.send(job()).id)
        with pytest.raises(OSError, match="not taking spans"):
            export.export_spans.round(engine_of(hub))
    collector.answer = lambda body: 200
    with Hub(home) as one, Hub(home) as other:
        for racer in [background(export.export_spans.round, engine_of(h)) for h in (one, other)]:
            racer.result()
    assert collector.outline() == [("invoke_agent worker", PLAIN)]


def test_without_the_variables_nothing_is_loaded(home):
    program = """
import sys, soma
with soma.Hub() as hub:
    hub.send(soma.Envelope(goal="g", task="t", to="w"))
    assert hub.claim(agent="w").traceparent is None
print([name for name in sys.modules if name.startswith(("opentelemetry", "cronsim", "standardw"))])
"""
    env = environment(home, OTEL_EXPORTER_OTLP_ENDPOINT="")
    assert subprocess.check_output([sys.executable, "-c", program], env=env).strip() == b"[]"
