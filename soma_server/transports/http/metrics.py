"""`/metrics`, for Prometheus. Each figure is worked out when it is asked for."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import accumulate

from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, ProcessCollector, generate_latest
from prometheus_client.core import (
    CounterMetricFamily,
    GaugeMetricFamily,
    HistogramMetricFamily,
    Metric,
)
from starlette.requests import Request
from starlette.responses import Response

from soma.refusal import Refusal
from soma.v1 import limits_pb2, operations_pb2, work_pb2
from soma.wire.rpc import RPCS
from soma_server.service import Credential
from soma_server.service.engine.monitor import BOUNDS_S, Monitor
from soma_server.transports.dispatcher import Dispatcher
from soma_server.transports.http import money_metrics
from soma_server.transports.http.money_metrics import OTHERS
from soma_server.transports.http.requests import credential_of

# Callers choose agents' names, so only the busiest agents get a label.
MAX_AGENTS = 100
_PROCESS = ProcessCollector("soma", registry=None)
_BY_AGENT = {
    "queued": ("soma_queue_depth", "Envelopes that are queued for an agent."),
    "in_flight": ("soma_in_flight", "Envelopes that an agent has claimed and not yet ended."),
    "held": ("soma_held", "Envelopes for an agent that await approval."),
}


@dataclass
class _Scrape:
    families: list[Metric]

    def collect(self) -> Iterable[Metric]:
        return self.families


async def scrape(dispatcher: Dispatcher, request: Request) -> Response:
    """Shows only what the operations that it calls would show the same caller."""
    credential = credential_of(dispatcher, request, None)
    asked = operations_pb2.ActivityRequest(limit=MAX_AGENTS)
    activity = await dispatcher.call(RPCS["activity"], asked, credential)
    credential = credential._replace(continuing=True)
    stats = await dispatcher.call(RPCS["stats"], work_pb2.StatsRequest(), credential)
    health = await dispatcher.call(RPCS["health"], work_pb2.HealthRequest(), credential)
    families = [
        *_open_work(activity),
        _gauge("soma_envelopes", "Envelopes by state.", "status", stats.by_status.items()),
        GaugeMetricFamily("soma_problems", "Problems that /healthz lists.", len(health.problems)),
        *await _money(dispatcher, credential, activity.at),
        *_calls(dispatcher.engine.node.part(Monitor)),
        *_PROCESS.collect(),
    ]
    headers = {"cache-control": "no-store", "content-type": CONTENT_TYPE_PLAIN_0_0_4}
    return Response(generate_latest(_Scrape(families)), headers=headers)


async def _money(dispatcher: Dispatcher, credential: Credential, now: float) -> list[Metric]:
    families: list[Metric] = []
    with suppress(Refusal):  # A meter plugin that is down must not hide the other series.
        usage = await dispatcher.call(RPCS["usage"], money_metrics.this_month(now), credential)
        families += money_metrics.spending(usage)
    identify = RPCS["identify"]
    if (await dispatcher.call(identify, identify.request(), credential)).operator:
        asked = limits_pb2.ListLimitsRequest()
        listed = await dispatcher.call(RPCS["list_limits"], asked, credential)
        families += money_metrics.standing_budgets(listed)
    return families


def _gauge(name: str, meaning: str, label: str, values: Iterable[tuple[str, float]]) -> Metric:
    family = GaugeMetricFamily(name, meaning, labels=[label])
    for key, value in values:
        family.add_metric([key], value)
    return family


def _open_work(activity: operations_pb2.ActivityResponse) -> Iterator[Metric]:
    for member, (name, meaning) in _BY_AGENT.items():
        counts = {each.agent: getattr(each, member) for each in activity.agents}
        counts[OTHERS] = getattr(activity.total, member) - sum(counts.values())
        yield _gauge(name, meaning, "agent", counts.items())
    ages = ((each.agent, each.oldest_age_s) for each in activity.agents)
    meaning = "Time since the oldest envelope that an agent could claim was sent."
    yield _gauge("soma_queue_oldest_age_seconds", meaning, "agent", ages)
    depths = ((each.peer, each.depth) for each in activity.outboxes)
    yield _gauge("soma_outbox_depth", "Messages that wait for a peer.", "peer", depths)
    lags = ((each.peer, each.lag_s) for each in activity.outboxes)
    yield _gauge("soma_outbox_lag_seconds", "How long the oldest has waited.", "peer", lags)


def _calls(monitor: Monitor) -> list[Metric]:
    calls = CounterMetricFamily("soma_calls", "Calls that succeeded.", labels=["operation"])
    refusals = CounterMetricFamily(
        "soma_refusals", "Calls that were refused.", labels=["operation", "code", "rule"]
    )
    durations = HistogramMetricFamily(
        "soma_call_duration_seconds",
        "From a call's arrival to its answer, with the sync. Not refusals or long polls.",
        labels=["operation"],
    )
    edges = [*map(str, BOUNDS_S), "+Inf"]
    with monitor.lock:
        for operation, count in monitor.calls.items():
            calls.add_metric([operation], count)
        for kind, count in monitor.refusals.items():
            refusals.add_metric(kind, count)
        for operation, taken in monitor.durations.items():
            buckets = list(zip(edges, accumulate(taken.counts), strict=True))
            durations.add_metric([operation], buckets, taken.sum_s)
    return [calls, refusals, durations]
