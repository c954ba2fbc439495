"""What a caller can do to an envelope, and how much awaits its decision."""

from itertools import islice

from soma.refusal import Refusal
from soma.v1 import inspection_pb2 as pb
from soma.work import leases
from soma.work.lifecycle import State
from soma.work.record import Record
from soma_server.service import access
from soma_server.service.access import permissions
from soma_server.service.engine.batch import Batch
from soma_server.service.engine.calls import Call, Caller, Deferred, Wait, handles
from soma_server.service.engine.directory import ancestors, root_of
from soma_server.service.engine.snapshot import Snapshot, from_snapshot
from soma_server.service.queries import reads
from soma_server.service.work import retry

MAX_HELD_SCANNED = 2000


def may_approve(view: Snapshot, caller: Caller, record: Record) -> bool:
    held = record.status is State.HELD
    return held and permissions.decides_as(view, caller, record, [root_of(view, record).sender])


def _may_cancel(view: Snapshot, caller: Caller, record: Record) -> bool:
    open_below = record.status is State.DONE and record.ledger and record.ledger.open
    if not open_below and (record.closed or leases.is_cancel_requested(record)):
        return False
    senders = [each.sender for each in (record, *ancestors(view, record))]
    return permissions.decides_as(view, caller, record, senders)


def _may_retry(view: Snapshot, caller: Caller, record: Record) -> bool:
    if not permissions.decides_as(view, caller, record, [record.sender]):
        return False
    try:
        return retry.could_run(view, record, is_operator=caller.operator)
    except Refusal:
        return False


def actions(view: Snapshot, caller: Caller, record: Record) -> list[str]:
    """Names the operations that need nothing but the envelope's id to work for this caller."""
    approvable = may_approve(view, caller, record)
    possible = {
        "decline": approvable,
        "approve": approvable,
        "cancel": _may_cancel(view, caller, record),
        "retry": _may_retry(view, caller, record),
    }
    return [name for name, can in possible.items() if can]


@handles("count_decisions", access.anyone)
def count_decisions(batch: Batch, call: Call[pb.CountDecisionsRequest]) -> Deferred | Wait:
    caller = call.caller

    def read(view: Snapshot) -> pb.CountDecisionsResponse:
        counts = pb.CountDecisionsResponse()
        for addressee, count in view.tx.questions.open_counts(view.node.clock()):
            counts.questions += count * permissions.answers_for(view, caller, addressee)
        held = sum(count for status, _, count in view.tx.activity.waiting() if status == State.HELD)
        if caller.operator:
            counts.approvals = held
        elif held:
            records = reads.newest(view, 2**62, reads.ROWS_AT_ONCE, {"status": State.HELD})
            scanned = islice(records, MAX_HELD_SCANNED)
            counts.approvals = sum(may_approve(view, caller, record) for record in scanned)
            counts.more = held > MAX_HELD_SCANNED
        return counts

    return from_snapshot(batch, call, read)
