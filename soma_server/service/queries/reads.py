"""Get and list."""

import heapq
from bisect import bisect_left
from collections.abc import Iterator
from itertools import groupby, takewhile
from operator import itemgetter
from typing import Any

from soma import limits
from soma.accounting import model_usage, money, receipts
from soma.names import ANYONE, address, label
from soma.refusal import invalid, quoted
from soma.v1 import envelope_pb2
from soma.v1 import work_pb2 as pb
from soma.wire.mapping import enum_names
from soma.work.lifecycle import State
from soma.work.record import Record
from soma_server.service import access
from soma_server.service.access import permissions, signatures
from soma_server.service.budgets import models, tree
from soma_server.service.budgets.reputation import Receipts
from soma_server.service.engine import results, views, watching
from soma_server.service.engine.batch import Batch, closing_of
from soma_server.service.engine.calls import Call, Deferred, Wait, by_id, handles
from soma_server.service.engine.node import Node
from soma_server.service.engine.snapshot import Snapshot, from_snapshot
from soma_server.service.payments import billing
from soma_server.service.queries import wait_reasons
from soma_server.service.waiting import asking, resumption

_STATUS_NAMES = enum_names(envelope_pb2.Status.DESCRIPTOR)
# A page ends early after passing over so many envelopes that its caller may not read.
MAX_PASSED_OVER = 10_000
# A row comes with its result, which may be large.
ROWS_AT_ONCE = 32
QUESTIONS_SHOWN = 100


def _check_get(node: Node, request: pb.GetRequest) -> None:
    if request.return_on == "question":
        node.part(watching.Watchers).expect(request.wait_s)
    elif request.return_on:
        raise invalid("type", f"return_on cannot be {quoted(request.return_on)}, only 'question'")


@handles("get", access.reader, prepare=_check_get, announce=by_id)
def get(batch: Batch, call: Call[pb.GetRequest]) -> pb.GetResponse | Wait | Deferred:
    record, node = batch.record(call.request.id), batch.node
    topics, questions = [closing_of(record.id)], None
    if call.request.return_on:
        after = call.request.questions_after
        questions = asking.open_page(
            batch, call.caller, after, QUESTIONS_SHOWN, below=record
        ).questions
        topics.append(watching.questions_below(record.id))
    if call.may_wait and not (record.concluded or questions):
        return Wait(topics)
    batch.flush()
    history = batch.tx.history.moves_of(record.seq)
    result, queued = results.released(record), record.status is State.QUEUED
    response = pb.GetResponse(
        attempts=record.attempt,
        progress=record.progress,
        pruned=record.pruned,
        payment=billing.shown(batch, record),
        reason=views.why_closed(record, history),
        questions=questions,
        priority=record.priority or None,
        wait_reason=wait_reasons.of_envelope(batch, record) if queued else None,
        suspension=resumption.suspension_of(record) if record.status is State.WAITING else None,
    )
    views.fill_envelope(response.envelope, record, views.shown_body(batch.tx, record))
    tree.fill_budget(response.budget, batch, record)
    if record.ledger and record.ledger.models:
        response.model_usage.extend(models.shown(model_usage.listed(record.ledger.models)))
    if result and record.status is State.DONE:
        response.artifacts.extend(result.artifacts(batch.tx))
        if receipt := batch.part(Receipts).of(result):
            response.receipt.CopyFrom(receipt)
            if result.text and receipts.respelt(result.text) != result.text:
                response.result_text = result.text
    for event in history:
        response.history.add(
            seq=event.seq,
            at=event.at,
            move=event.move,
            status=views.STATUS_NUMBERS[event.status],
            agent=event.agent,
            attempt=event.attempt,
            reason=event.reason,
            output=result.late_text(event) if result else None,
        )

    def verified() -> pb.GetResponse:
        response.signature_ok = signatures.verifies(node, response.envelope)
        return response

    slow = signatures.needs_plugin(node, response.envelope.signature.algorithm)
    return Deferred(verified, slow=True, size=response.ByteSize()) if slow else verified()


def check_list(node: Node, request: Any) -> tuple[int, int, dict[str, str]]:
    if request.HasField("status") and request.status not in _STATUS_NAMES:
        raise invalid("type", f"status cannot be {request.status}, which names no state")
    filters = {
        "status": _STATUS_NAMES.get(request.status, ""),
        "recipient": request.to and address("to", request.to),
        "sender": request.sender and address("sender", request.sender),
    }
    return views.page_start(request.cursor, 2**62), views.page_limit(request), filters


def newest(view: Snapshot, before: int, size: int, filters: dict[str, str]) -> Iterator[Record]:
    while page := view.tx.queue.newest(before, size, **filters):
        yield from page
        before = page[-1].seq


def _by_sending(
    view: Snapshot, before: int, size: int, filters: dict[str, str], first: int
) -> Iterator[tuple[int, Record]]:
    records = takewhile(lambda each: each.seq >= first, newest(view, before, size, filters))
    return ((record.seq, record) for record in records)


def _by_last_event(
    view: Snapshot, before: int, size: int, filters: dict[str, str], first: int
) -> Iterator[tuple[int, Record]]:
    while page := view.tx.following.last_events(before, size, filters):
        for seq, id in page:
            if (record := view.find(id)) and record.seq >= first:
                yield seq, record
        before = page[-1][0]


def _check_since(node: Node, request: pb.ListRequest) -> tuple[int, int, dict[str, str]]:
    limits.seconds("since", request.since, limits.MAX_UNIX_S)
    return check_list(node, request)


def _first_since(view: Snapshot, since: float) -> int:
    """Returns the lowest key that was sent at or after a time. Keys rise with that time."""
    search = view.tx.search
    return bisect_left(range(search.last_key() + 1), since, key=search.sent_at) if since else 0


@handles("list", access.anyone, prepare=_check_since)
def list_envelopes(batch: Batch, call: Call[pb.ListRequest]) -> Deferred | Wait:
    before, limit, filters = call.prepared
    me, parent = call.caller.name, call.request.parent_id
    sources = [filters | {"parent": parent and label("parent_id", parent)}]
    if me and not (filters["recipient"] or filters["sender"] or parent):
        # An agent's own work, from the indexes and not by passing over everyone else's.
        mine = [{"sender": me}, {"recipient": me}, {"recipient": ANYONE}]
        sources = [filters | source for source in mine]

    def read(view: Snapshot) -> pb.ListResponse:
        page = pb.ListResponse(cursor=call.request.cursor)
        size = passed_over = 0
        scan = _by_last_event if call.request.by_last_event else _by_sending
        first, rows = _first_since(view, call.request.since), min(limit + 1, ROWS_AT_ONCE)
        scans = [scan(view, before, rows, source, first) for source in sources]
        merged = heapq.merge(*scans, key=itemgetter(0), reverse=True)
        for place, ((_, record), *_) in groupby(merged, itemgetter(0)):
            full = len(page.envelopes) == limit or size > views.PAGE_BYTES
            if full or passed_over == MAX_PASSED_OVER:
                page.more = True
                break
            page.cursor = str(place)
            if permissions.may_read(view, call.caller, record):
                body = views.shown_body(view.tx, record)
                views.fill_envelope(page.envelopes.add(), record, body)
                size += len(body) + results.stored_size(record)
                if (amount := tree.approval_amount(record)) is not None:
                    page.approval_usd[record.id] = money.usd(amount)
            else:
                passed_over += 1
        return page

    return from_snapshot(batch, call, read)
