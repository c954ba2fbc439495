"""Whether a hub exports spans, and the ids of those spans.

Every id follows from an envelope's digest. So nothing is stored for a trace, and a claim can name
the span of its attempt before any process has exported it.
"""

import os
from functools import cached_property
from hashlib import blake2b
from typing import TYPE_CHECKING, NamedTuple

from soma.wire import trace
from soma.work.record import Record
from soma_server.service.engine.directory import Directory, root_of
from soma_server.service.engine.node import Node

if TYPE_CHECKING:
    from opentelemetry.sdk.trace import TracerProvider

_ENDPOINTS = ("OTEL_EXPORTER_OTLP_ENDPOINT", "OTEL_EXPORTER_OTLP_TRACES_ENDPOINT")


def _is_asked_for() -> bool:
    if os.environ.get("OTEL_SDK_DISABLED", "").strip().lower() == "true":
        return False
    if exporters := os.environ.get("OTEL_TRACES_EXPORTER", "").strip().lower():
        return "otlp" in map(str.strip, exporters.split(","))
    return any(os.environ.get(name, "").strip() for name in _ENDPOINTS)


def _is_installed() -> bool:
    from importlib.metadata import PackageNotFoundError, distribution  # It is slow to load.

    try:
        distribution("opentelemetry-exporter-otlp-proto-http")
    except PackageNotFoundError:
        return False
    return True


class Place(NamedTuple):
    """Where an envelope stands in a trace."""

    trace_id: int
    # The span that its sender named, or 0.
    stated_span: int
    state: str
    sampled: bool


class Tracing:
    def __init__(self, node: Node) -> None:
        self.asked_for = _is_asked_for()
        self.on = self.asked_for and _is_installed()

    @cached_property
    def provider(self) -> "TracerProvider":
        """It is used only for the sampler and the resource that the standard variables give."""
        from opentelemetry.sdk.resources import Resource
        from opentelemetry.sdk.trace import TracerProvider

        resource = Resource.create()
        if str(resource.attributes["service.name"]).startswith("unknown_service"):
            resource = Resource.create({"service.name": "soma"})
        return TracerProvider(resource=resource, shutdown_on_exit=False)

    def place(self, view: Directory, record: Record) -> Place:
        from opentelemetry import trace as api
        from opentelemetry.context import Context
        from opentelemetry.sdk.trace.sampling import Decision

        context, stated_span, state = Context(), 0, ""
        if record.trace:
            traceparent, state = trace.parted(record.trace)
            trace_id, stated_span, flags = (int(n, 16) for n in traceparent.split("-")[1:4])
            parent = api.SpanContext(trace_id, stated_span, True, api.TraceFlags(flags))
            context = api.set_span_in_context(api.NonRecordingSpan(parent), context)
        else:
            trace_id = _derived(root_of(view, record), "trace", 16)
        decision = self.provider.sampler.should_sample(context, trace_id, "soma").decision
        return Place(trace_id, stated_span, state, decision is Decision.RECORD_AND_SAMPLE)


def _derived(record: Record, part: str, size: int) -> int:
    # Work that crosses hubs has one digest on both, and they differ in its sender's name.
    data = record.digest + f"{record.sender}\n{part}".encode()
    return int.from_bytes(blake2b(data, digest_size=size).digest())


def span_id(record: Record, part: str) -> int:
    return _derived(record, part, 8)


def attempt_span_id(record: Record, attempt: int) -> int:
    return span_id(record, f"attempt {attempt}")


def context_of(view: Directory, record: Record, attempt: int) -> tuple[str, str] | None:
    """The `traceparent` and `tracestate` for whoever makes an attempt."""
    tracing = view.node.part(Tracing)
    if not tracing.on:
        return trace.parted(record.trace) if record.trace else None
    place, span = tracing.place(view, record), attempt_span_id(record, attempt)
    return f"00-{place.trace_id:032x}-{span:016x}-{place.sampled:02x}", place.state
