"""Finding envelopes and trees. Each call does a bounded amount of work, and gives a cursor."""

from itertools import islice

from soma import limits
from soma.refusal import invalid
from soma.v1 import envelope_pb2
from soma.v1 import inspection_pb2 as pb
from soma.work.lifecycle import State
from soma.work.record import Record
from soma_server.service import access
from soma_server.service.access import permissions
from soma_server.service.budgets import tree
from soma_server.service.engine import views
from soma_server.service.engine.batch import Batch
from soma_server.service.engine.calls import Call, Caller, Deferred, Wait, by_id, handles
from soma_server.service.engine.directory import ancestors
from soma_server.service.engine.node import Node
from soma_server.service.engine.snapshot import Snapshot, from_snapshot
from soma_server.service.queries import decisions, reads

MAX_SCANNED = 2000
MAX_BYTES = 8 << 20
MAX_CHILDREN = 200
MAX_ROOTS = 200
DEAREST_LISTED = 20
LONGEST_QUERY = 256
TEXT_SHOWN = 200


def _agent_of(record: Record) -> str:
    worked = record.status is not State.QUEUED
    return (worked and record.holder) or record.addressee


def _top(view: Snapshot, caller: Caller, record: Record) -> Record:
    for above in ancestors(view, record):
        if not permissions.may_read(view, caller, above):
            break
        record = above
    return record


def _summary(view: Snapshot, caller: Caller, record: Record) -> pb.Summary:
    envelope = envelope_pb2.Envelope.FromString(views.shown_body(view.tx, record))
    summary = pb.Summary(
        id=record.id,
        goal=envelope.goal[:TEXT_SHOWN],
        task=envelope.task[:TEXT_SHOWN],
        sender=record.sender,
        agent=_agent_of(record),
        status=views.STATUS_NUMBERS[record.status],
        created_at=envelope.created_at,
        top_id=_top(view, caller, record).id,
        refusal=(record.ledger and record.ledger.last_refusal) or None,
    )
    tree.fill_budget(summary.budget, view, record)
    return summary


@handles("get_summary", access.reader, announce=by_id)
def get_summary(batch: Batch, call: Call[pb.GetSummaryRequest]) -> Deferred | Wait:
    def read(view: Snapshot) -> pb.GetSummaryResponse:
        record = view.find(call.request.id)
        assert record is not None  # the access rule has read it
        ended = record.concluded or record.forfeited
        return pb.GetSummaryResponse(
            summary=_summary(view, call.caller, record),
            actions=decisions.actions(view, call.caller, record),
            active=not ended or bool(record.ledger and record.ledger.may_spend_more),
            has_output=bool(record.journal and record.journal.outputs),
        )

    return from_snapshot(batch, call, read)


def _holds(record: Record, body: bytes, words: list[str]) -> bool:
    envelope = envelope_pb2.Envelope.FromString(body)
    parts = (envelope.goal, envelope.task, record.id, record.sender, _agent_of(record))
    text = "\n".join(parts).casefold()
    return all(word in text for word in words)


def _indexed(filters: dict[str, str]) -> dict[str, str]:
    """Picks the one filter to search an index by. With two, the store could read without bound."""
    if filters["status"] not in ("", State.DONE):
        return {"status": filters["status"]}
    return next(({name: filters[name]} for name in ("recipient", "sender") if filters[name]), {})


def _check(node: Node, request: pb.SearchRequest) -> tuple[int, int, dict[str, str]]:
    limits.short("query", request.query, LONGEST_QUERY)
    return reads.check_list(node, request)


@handles("search", access.anyone, prepare=_check)
def search(batch: Batch, call: Call[pb.SearchRequest]) -> Deferred | Wait:
    before, limit, filters = call.prepared
    query, caller = call.request.query.strip(), call.caller
    words = query.casefold().split()
    wanted = {name: value for name, value in filters.items() if value}

    if call.request.approvable:
        filters = filters | {"status": State.HELD}

    def passes(view: Snapshot, record: Record) -> bool:
        if call.request.approvable and not decisions.may_approve(view, caller, record):
            return False
        return all(getattr(record, name) == value for name, value in wanted.items())

    def read(view: Snapshot) -> pb.SearchResponse:
        page = pb.SearchResponse(cursor=call.request.cursor)
        exact = view.find(query) if query.isprintable() else None
        if exact and passes(view, exact) and permissions.may_read(view, caller, exact):
            return pb.SearchResponse(envelopes=[_summary(view, caller, exact)], scanned=1)
        size = 0
        for record in reads.newest(view, before, reads.ROWS_AT_ONCE, _indexed(filters)):
            if len(page.envelopes) == limit or page.scanned == MAX_SCANNED or size > MAX_BYTES:
                page.more = True
                break
            page.cursor, page.scanned = str(record.seq), page.scanned + 1
            if passes(view, record) and permissions.may_read(view, caller, record):
                body = view.tx.queue.body(record)
                size += len(body)
                if _holds(record, body, words):
                    page.envelopes.append(_summary(view, caller, record))
        return page

    return from_snapshot(batch, call, read)


def _dearest(view: Snapshot, caller: Caller, first_hour: int) -> pb.ListTreesResponse:
    page, ids = pb.ListTreesResponse(), view.tx.trees.dearest(first_hour)
    for id in islice(ids, MAX_ROOTS):
        root = view.find(id)
        if root and permissions.may_read(view, caller, root):
            page.trees.append(_summary(view, caller, root))
            if len(page.trees) == DEAREST_LISTED:
                return page
    page.more = any(ids)
    return page


@handles("list_trees", access.anyone)
def list_trees(batch: Batch, call: Call[pb.ListTreesRequest]) -> Deferred | Wait:
    before, caller = views.page_start(call.request.cursor, 2**62), call.caller
    if call.request.HasField("spent_since"):
        if call.request.cursor:
            raise invalid("cursor", "the dearest trees are one page, so spent_since has no cursor")
        since = limits.seconds("spent_since", call.request.spent_since, limits.MAX_UNIX_S)
        return from_snapshot(batch, call, lambda view: _dearest(view, caller, int(since // 3600)))

    def read(view: Snapshot) -> pb.ListTreesResponse:
        rows = view.tx.search.children(before, MAX_CHILDREN + 1)
        page = pb.ListTreesResponse(cursor=call.request.cursor, more=len(rows) > MAX_CHILDREN)
        listed = set()
        for seq, id in rows[:MAX_CHILDREN]:
            page.cursor = str(seq)
            child = view.find(id)
            if child and permissions.may_read(view, caller, child):
                top = _top(view, caller, child)
                if top is not child and top.id not in listed:
                    listed.add(top.id)
                    page.trees.append(_summary(view, caller, top))
        return page

    return from_snapshot(batch, call, read)
