"""Carries OpenTelemetry's current context to the hub, and from a claim into its handler.

A program that has not loaded OpenTelemetry has no context, so this never loads it.
"""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from soma.v1 import models

_API = "opentelemetry.trace"


def carried(traceparent: str | None, tracestate: str | None) -> dict[str, str | None]:
    """The members of a send that hold the given context, or else the current one."""
    if traceparent:
        return {"traceparent": traceparent, "tracestate": tracestate}
    if (api := sys.modules.get(_API)) is None:
        return {}
    span = api.get_current_span().get_span_context()
    if not span.is_valid:
        return {}
    return {
        "traceparent": f"00-{span.trace_id:032x}-{span.span_id:016x}-{span.trace_flags:02x}",
        "tracestate": span.trace_state.to_header(),
    }


@contextmanager
def continuing(claim: models.ClaimResponse) -> Iterator[None]:
    """Makes a claim's context the current one, so that its handler's spans join the trace."""
    if not claim.traceparent or _API not in sys.modules:
        yield
        return
    from opentelemetry import context
    from opentelemetry.trace.propagation.tracecontext import TraceContextTextMapPropagator

    headers = {"traceparent": claim.traceparent, "tracestate": claim.tracestate or ""}
    token = context.attach(TraceContextTextMapPropagator().extract(headers))
    try:
        yield
    finally:
        context.detach(token)
