"""Get, list, verify, stats and health."""

import math
from collections.abc import Callable
from typing import Any

import soma
from soma import jsontext, signing
from soma.lifecycle import Move, State
from soma.mapping import enum_names, to_json
from soma.names import ANYONE, address
from soma.record import Record
from soma.refusal import Refusal
from soma.v1 import envelope_pb2
from soma.v1 import work_pb2 as pb
from soma_server.service import views
from soma_server.service.batch import SWEPT, Batch, closing_of
from soma_server.service.calls import Call, Later, Wait, by_id, handles
from soma_server.service.node import Node
from soma_server.store import Transaction
from soma_server.store.queue import StoredEvent

_STATUS_NAMES = enum_names(envelope_pb2.Status.DESCRIPTOR)


def from_snapshot(
    batch: Batch, call: Call[Any], read: Callable[[Transaction], Any]
) -> Later | Wait:
    """Answers from the store as this batch leaves it, once every due move has been made."""
    if not batch.swept:
        call.wait_until = math.inf
        return Wait((SWEPT,))
    store = batch.node.store

    def work() -> Any:
        with store.read() as tx:
            return read(tx)

    return Later(work)


@handles("get", announce=by_id)
def get(batch: Batch, call: Call[pb.GetRequest]) -> pb.GetResponse | Wait:
    record = batch.record(call.request.id)
    if call.may_wait and not record.closed:
        return Wait((closing_of(record.id),))
    batch.flush()
    history = batch.tx.queue.history(record)
    response = pb.GetResponse(
        attempts=record.attempt, progress=record.progress, reason=_why_closed(record, history)
    )
    views.fill_envelope(response.envelope, record, batch.tx.queue.body(record))
    response.signature_ok = views.verifies(response.envelope)
    for event in history:
        members = event._asdict() | {"status": views.STATUS_NUMBERS[event.status]}
        del members["envelope"]
        response.history.add(**members)
    return response


def _why_closed(record: Record, history: list[StoredEvent]) -> str:
    if not record.closed or record.status is State.DONE:
        return ""
    closing = next(event for event in history if event.status == record.status)
    attempts = [
        f"attempt {event.attempt}: {event.reason}"
        for event in history
        if event.move in (Move.FAIL, Move.LAPSE)
    ]
    return "; ".join([closing.reason or f"{record.status} by {closing.agent}", *attempts])


def _check_list(node: Node, request: pb.ListRequest) -> tuple[int, int, dict[str, str]]:
    filters = {
        "status": _STATUS_NAMES.get(request.status, ""),
        "recipient": request.to and address("to", request.to),
        "sender": request.sender and address("sender", request.sender),
    }
    return views.page_start(request.cursor, 2**62), views.page_limit(request), filters


@handles("list", prepare=_check_list)
def list_envelopes(batch: Batch, call: Call[pb.ListRequest]) -> Later | Wait:
    before, limit, filters = call.prepared

    def read(tx: Transaction) -> pb.ListResponse:
        page = pb.ListResponse(cursor=call.request.cursor)
        size = 0
        for record in tx.queue.newest(before, limit + 1, **filters):
            if len(page.envelopes) == limit or size > views.PAGE_BYTES:
                page.more = True
                break
            body = tx.queue.body(record)
            views.fill_envelope(page.envelopes.add(), record, body)
            page.cursor = str(record.seq)
            size += len(body) + len(record.result or "")
        return page

    return from_snapshot(batch, call, read)


def _check_signature(node: Node, request: pb.VerifyRequest) -> tuple[bool, str, Any]:
    try:
        if request.HasField("typed_envelope"):
            request.typed_envelope.ClearField("result")
            request.typed_envelope.ClearField("routing")
            if request.typed_envelope.HasField("input"):
                jsontext.parse(request.typed_envelope.input, "input")
            members = to_json(request.typed_envelope)
        else:
            members = jsontext.parse_document(request.envelope or "null", "envelope")
        if isinstance(members, str):  # JSON text inside a JSON body
            members = jsontext.parse_document(members, "envelope")
    except Refusal as refusal:
        return False, refusal.reason, None
    return *signing.verify(members), members


@handles("verify", prepare=_check_signature)
def verify(batch: Batch, call: Call[pb.VerifyRequest]) -> pb.VerifyResponse:
    ok, reason, members = call.prepared
    ours = ok and members["signature"]["public_key"] == batch.node.key.public_key
    return pb.VerifyResponse(
        ok=ok, reason=reason, origin=pb.ORIGIN_HUB if ours else pb.ORIGIN_UNKNOWN
    )


@handles("stats")
def stats(batch: Batch, call: Call[pb.StatsRequest]) -> Later | Wait:
    def read(tx: Transaction) -> pb.StatsResponse:
        counts = pb.StatsResponse(by_status=dict.fromkeys(State, 0))
        for status, mailbox, count in tx.queue.tallies():
            counts.envelopes += count
            counts.by_status[status] += count
            if status == State.QUEUED:
                counts.queued[ANYONE if mailbox.startswith(ANYONE) else mailbox] += count
        return counts

    return from_snapshot(batch, call, read)


@handles("health")
def health(batch: Batch, call: Call[pb.HealthRequest]) -> pb.HealthResponse:
    return pb.HealthResponse(version=soma.__version__, public_key=batch.node.key.public_key)
