"""Makes the spans that a stretch of the history ends. None holds text that a user wrote."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise
from typing import Any

from opentelemetry.sdk.trace import ReadableSpan
from opentelemetry.sdk.util.instrumentation import InstrumentationScope
from opentelemetry.trace import SpanContext, SpanKind, Status, StatusCode, TraceFlags

import soma
from soma.accounting import money
from soma.work.lifecycle import CLOSED, Move, State
from soma.work.record import Record
from soma_server.service.engine.snapshot import Snapshot
from soma_server.service.engine.tracing import Tracing, attempt_span_id, span_id
from soma_server.store.accounting.model_calls import ModelCall
from soma_server.store.automation.following import Happening

_SCOPE = InstrumentationScope("soma", soma.__version__)
_SAMPLED = TraceFlags(TraceFlags.SAMPLED)
_FAILURES = (Move.FAIL, Move.LAPSE, Move.GIVE_UP, Move.EXPIRE)


def ended_by(view: Snapshot, events: Sequence[Happening]) -> Iterator[ReadableSpan]:
    news, moves = defaultdict(list), defaultdict(list)
    for event in events:
        news[event.envelope].append(event)
    for event in view.tx.following.moves_of(news):
        moves[event.envelope].append(event)
    tracing = view.node.part(Tracing)
    # Many children may ask for the moves of one parent.
    moves_of = cache(lambda seq: view.tx.following.moves_of([seq]))

    for record in view.tx.queue.without_results({event.envelope_id for event in events}):
        if record.pruned or not (place := tracing.place(view, record)).sampled:
            continue
        own, new = moves[record.seq], news[record.seq]
        spans = _Spans(tracing, place.trace_id, record)
        # A move that leaves the state as it is, such as a routing, ends no span.
        changes = [own[0], *(now for was, now in pairwise(own) if now.status != was.status)]
        for start, end in pairwise(changes):
            if new[0].seq <= end.seq <= new[-1].seq:
                yield spans.of_state(start, end)
        if record.ledger and record.ledger.models:
            times = [event.at for event in new]
            ended = view.tx.following.model_calls_ended(record.seq, min(times), max(times))
            yield from map(spans.of_model_call, ended)
        if changes[-1].status in CLOSED and new[0].seq <= changes[-1].seq <= new[-1].seq:
            above, parent = place.stated_span, record.parent_id and view.find(record.parent_id)
            if parent and parent.trace == record.trace:  # Its sender named no span of its own.
                attempts = (move.attempt for move in moves_of(parent.seq) if move.seq < own[0].seq)
                above = attempt_span_id(parent, max(attempts))
            yield spans.of_envelope(above, own[0], changes[-1])


class _Spans:
    """The spans of one envelope."""

    def __init__(self, tracing: Tracing, trace_id: int, record: Record) -> None:
        self._resource = tracing.provider.resource
        self._trace_id = trace_id
        self._record = record
        self._id = span_id(record, "envelope")

    def of_envelope(self, above: int, sent: Happening, closed: Happening) -> ReadableSpan:
        record, ledger = self._record, self._record.ledger
        agent = record.holder or record.recipient
        attributes = {
            "gen_ai.operation.name": "invoke_agent",
            "gen_ai.agent.name": agent,
            "soma.parent_id": record.parent_id,
            "soma.sender": record.sender,
            "soma.status": closed.status,
            "soma.attempts": closed.attempt,
            "soma.spent_usd": ledger and money.usd(ledger.spent),
            "error.type": closed.status if closed.move in _FAILURES else None,
        }
        return self._span(f"invoke_agent {agent}", self._id, above, sent.at, closed.at, attributes)

    def of_state(self, start: Happening, end: Happening) -> ReadableSpan:
        attributes: dict[str, Any] = {"soma.ended_by": end.move}
        name, id = start.status, span_id(self._record, f"state {start.seq}")
        if start.status == State.CLAIMED:
            name, id = "attempt", attempt_span_id(self._record, start.attempt)
            attributes |= {"soma.attempt": start.attempt, "gen_ai.agent.name": start.agent or None}
            attributes["error.type"] = end.move if end.move in _FAILURES else None
        return self._span(name, id, self._id, start.at, end.at, attributes)

    def of_model_call(self, call: ModelCall) -> ReadableSpan:
        operation = "embeddings" if "embed" in call.model else "chat"
        failed = not 200 <= call.http_status < 300
        attributes = {
            "gen_ai.operation.name": operation,
            "gen_ai.provider.name": call.provider,
            "gen_ai.request.model": call.model,
            "gen_ai.usage.input_tokens": call.input_tokens,
            "gen_ai.usage.output_tokens": call.output_tokens,
            "gen_ai.usage.cache_read.input_tokens": call.cache_read_tokens,
            "gen_ai.usage.cache_creation.input_tokens": call.cache_write_tokens,
            "soma.cost_usd": money.usd(call.cost),
            "soma.cost_estimated": bool(call.estimated),
            "error.type": str(call.http_status or "no_reply") if failed else None,
        }
        return self._span(
            f"{operation} {call.model}",
            span_id(self._record, f"model call {call.number}"),
            attempt_span_id(self._record, call.attempt),
            call.started_at,
            call.started_at + call.duration_s,
            attributes,
            SpanKind.CLIENT,
        )

    def _span(
        self,
        name: str,
        id: int,
        above: int,
        start: float,
        end: float,
        attributes: dict[str, Any],
        kind: SpanKind = SpanKind.INTERNAL,
    ) -> ReadableSpan:
        stated = {key: value for key, value in attributes.items() if value is not None}
        return ReadableSpan(
            name,
            SpanContext(self._trace_id, id, False, _SAMPLED),
            SpanContext(self._trace_id, above, False, _SAMPLED) if above else None,
            self._resource,
            stated | {"soma.envelope_id": self._record.id},
            kind=kind,
            status=Status(StatusCode.ERROR if "error.type" in stated else StatusCode.UNSET),
            start_time=round(start * 1e9),
            end_time=round(max(start, end) * 1e9),
            instrumentation_scope=_SCOPE,
        )
