"""Exports spans over OTLP, by following the history from a stored cursor.

The cursor moves only once the collector has the spans, so an outage or a kill loses none.
"""

import logging
import os
import threading
from functools import cached_property, partial
from itertools import islice
from typing import TYPE_CHECKING

from soma.extras import missing_extra
from soma_server.service.engine.batch import Batch
from soma_server.service.engine.node import Node
from soma_server.service.engine.periodic import periodic
from soma_server.service.engine.snapshot import Snapshot
from soma_server.service.engine.tracing import Tracing
from soma_server.store.automation.following import Happening

if TYPE_CHECKING:
    from opentelemetry.sdk.trace.export import SpanExporter

    from soma_server.service.engine.core import Engine

log = logging.getLogger("soma")

EVERY_S = 1.0
EVENTS_AT_ONCE = 2000
SPANS_AT_ONCE = 512
LEASE_S = 60.0
# Older events are passed over, so that a hub whose export was off does not flood the collector.
MAX_AGE_S = 86_400


class _Exporter:
    def __init__(self, node: Node) -> None:
        # The last round, which a hub makes as it stops, waits for one that is under way.
        self.turn = threading.Lock()

    @cached_property
    def otlp(self) -> "SpanExporter":
        """The library reads the endpoint, the headers and the rest from the standard variables."""
        names = ("OTEL_EXPORTER_OTLP_TRACES_PROTOCOL", "OTEL_EXPORTER_OTLP_PROTOCOL")
        protocol = next(filter(None, map(os.environ.get, names)), "http/protobuf").strip()
        if protocol == "grpc":
            from opentelemetry.exporter.otlp.proto.grpc import trace_exporter as over_grpc

            return over_grpc.OTLPSpanExporter()
        if protocol == "http/protobuf":
            from opentelemetry.exporter.otlp.proto.http import trace_exporter as over_http

            return over_http.OTLPSpanExporter()
        raise ValueError(f"{names[1]} is {protocol!r}, and must be http/protobuf or grpc")


def begin(node: Node) -> None:
    """Starts the cursor at the present, the first time that a store is opened with tracing on."""
    tracing = node.part(Tracing)
    if tracing.on:
        with node.store.write() as tx:
            if tx.following.trace_cursor() is None:
                tx.following.set_trace_cursor(tx.queue.head().last_event, 0.0)
    elif tracing.asked_for:
        log.warning("%s", missing_extra("Exporting traces", "otel"))


def _lease(batch: Batch) -> tuple[int, float] | None:
    """Returns the cursor and the end of the lease, unless another process has the lease."""
    after, leased_to = batch.tx.following.trace_cursor() or (batch.last_seq, 0.0)
    # A lease that ends further ahead was given by a clock that has since stepped back.
    if batch.now < leased_to <= batch.now + 2 * LEASE_S:
        return None
    batch.tx.following.set_trace_cursor(after, batch.now + LEASE_S)
    return after, batch.now + LEASE_S


def _release(lease: tuple[int, float], reached: int, batch: Batch) -> None:
    if batch.tx.following.trace_cursor() == lease:
        batch.tx.following.set_trace_cursor(reached, 0.0)


def _whole_commits(events: list[Happening]) -> list[Happening]:
    """Model calls are found by the time of their commit, which must not fall into two rounds."""
    if len(events) < EVENTS_AT_ONCE:
        return events
    cut = len(events)
    while cut and events[cut - 1].at == events[-1].at:
        cut -= 1
    return events[:cut] or events


def _export_after(node: Node, after: int) -> int:
    """Returns the last event that is dealt with."""
    from opentelemetry.sdk.trace.export import SpanExportResult

    from soma_server.service.traces import spans

    oldest = node.clock() - MAX_AGE_S
    with node.store.read() as tx:
        events = _whole_commits(tx.following.between(after, after + EVENTS_AT_ONCE))
        recent = [event for event in events if event.at > oldest]
        made = iter(list(spans.ended_by(Snapshot(node, tx), recent)))
    while some := list(islice(made, SPANS_AT_ONCE)):
        if node.part(_Exporter).otlp.export(some) is not SpanExportResult.SUCCESS:
            raise OSError("the OTLP collector is not taking spans; they are kept for a day")
    return events[-1].seq if events else after


@periodic("traces", EVERY_S, wanted=lambda node: node.part(Tracing).on, at_stop=True)
def export_spans(engine: "Engine") -> bool:
    node = engine.node
    with node.part(_Exporter).turn:
        with node.store.read() as tx:
            head, cursor = tx.queue.head().last_event, tx.following.trace_cursor()
        if (cursor and cursor[0] >= head) or not (lease := engine.transact(_lease)):
            return False
        reached = lease[0]
        try:
            reached = _export_after(node, reached)
        finally:
            engine.transact(partial(_release, lease, reached))
        return lease[0] < reached < head
