"""Retry: send failed or expired work again, as a linked copy."""

from dataclasses import replace
from typing import NamedTuple

from soma import mandate
from soma.accounting import money
from soma.accounting.budget import Ledger, check_amount
from soma.envelope import new_envelope_id
from soma.refusal import Code, Refusal, quoted
from soma.v1 import envelope_pb2, work_pb2
from soma.v1 import operations_pb2 as pb
from soma.wire import trace
from soma.work.lifecycle import State
from soma.work.record import Record
from soma_server.service import access
from soma_server.service.access import permissions
from soma_server.service.budgets import tree
from soma_server.service.engine.batch import Batch
from soma_server.service.engine.calls import Call, by_id, handles
from soma_server.service.engine.directory import Directory
from soma_server.service.engine.node import Node
from soma_server.service.work import drafts, send
from soma_server.service.work.admission import Admission, admit

# The events that link the two. The reason of each is the other's id.
RETRIED_AS = "retried_as"
RETRY_OF = "retry_of"


class Stamp(NamedTuple):
    """The copy's id and time. They are fixed early, as the handler reruns after a plugin call."""

    id: str
    created_at: float


def _stamp(node: Node, request: pb.RetryRequest) -> Stamp:
    return Stamp(new_envelope_id(), node.clock())


@handles("retry", access.its_sender, prepare=_stamp, announce=by_id)
def retry(batch: Batch, call: Call[pb.RetryRequest]) -> pb.RetryResponse:
    record = batch.record(call.request.id)
    _check_ended(record)
    batch.flush()
    if earlier := _earlier_copy(batch, record):
        warning = f"{record.id} was retried before, and its copy is {batch.record(earlier).status}"
        return pb.RetryResponse(id=earlier, warnings=[warning])

    request = work_pb2.SendRequest(
        envelope=_copy(batch, record, call.prepared),
        lease_token=_parents_lease(batch, call, record),
        payment=call.request.payment or None,
    )
    if record.trace:
        request.traceparent, request.tracestate = trace.parted(record.trace)
    draft = drafts.read_draft(batch.node, request)
    copy = admit(batch, Admission.local(batch, call, draft))
    # The original's sender chose the mandate, so the operator's retry does not vouch for it.
    copy.by_operator = copy.by_operator and record.by_operator
    for one, link, other in ((record, RETRIED_AS, copy), (copy, RETRY_OF, record)):
        one.note(link, permissions.actor(batch, call), other.id)
        batch.save(one)
    return pb.RetryResponse(id=copy.id, warnings=send.reply(batch, draft, copy).warnings)


def could_run(view: Directory, record: Record, *, is_operator: bool) -> bool:
    """Whether a retry with no lease token or payment would make a copy that has money to work with.

    It may raise the refusal that the retry would get.
    """
    _check_ended(record)
    now, ledger = view.node.clock(), record.ledger or Ledger()
    left, parent = _limit_left(record, now), _held_parent(view, record)
    needs_lease = parent and parent.attempt > 1 and not is_operator
    needs_payment = ledger.fixed_price and view.node.settings.x402
    if needs_lease or needs_payment or (ledger.limit and not left) or _earlier_copy(view, record):
        return False
    tree.check_send(view, now, replace(ledger, limit=left, spent=0), parent, record.recipient)
    return True


def _check_ended(record: Record) -> None:
    if record.status not in (State.FAILED, State.EXPIRED):
        detail = f"{record.id} is {record.status}; only failed or expired work is retried"
        raise Refusal(Code.WRONG_STATE, "state", detail)
    if record.pruned:
        raise Refusal(Code.WRONG_STATE, "pruned", f"the contents of {record.id} were pruned")
    if record.inbound:
        detail = f"{record.id} came from a peer, and is retried at that hub, which has its budget"
        raise Refusal(Code.FORBIDDEN, "sender", detail)


def _earlier_copy(view: Directory, record: Record) -> str | None:
    moves = view.tx.history.moves_of(record.seq)
    return next((event.reason for event in moves if event.move == RETRIED_AS), None)


def _limit_left(record: Record, now: float) -> int | None:
    ledger = record.ledger or Ledger()
    if ledger.open:
        detail = f"work below {record.id} is still open, and may yet spend; wait for it to end"
        raise Refusal(Code.WRONG_STATE, "state", detail)
    # Checked here, where a refusal is no breach: the sender asks for nothing new.
    mandate.enforce({"at": now}, ledger.mandate, ("validity_window",))
    check_amount([ledger], 0, "a retry")
    return None if ledger.limit is None else max(0, ledger.limit - ledger.committed)


def _copy(batch: Batch, record: Record, stamp: Stamp) -> envelope_pb2.Envelope:
    copy = envelope_pb2.Envelope.FromString(batch.tx.queue.body(record))
    copy.id, copy.created_at = stamp
    copy.ClearField("signature")
    ledger = record.ledger or Ledger()
    if (left := _limit_left(record, batch.now)) is not None:
        copy.mandate.max_cost_usd = money.usd(left)
    if copy.mandate.HasField("max_calls"):
        copy.mandate.max_calls = max(0, copy.mandate.max_calls - ledger.calls)
    return copy


def _held_parent(view: Directory, record: Record) -> Record | None:
    parent = view.find(record.parent_id) if record.parent_id else None
    if parent is None:
        return None
    if parent.status is not State.CLAIMED or parent.holder != record.sender:
        detail = (
            f"{record.id} is a child, which is retried only while {quoted(record.sender)} holds"
            f" its parent, {parent.id}"
        )
        raise Refusal(Code.WRONG_STATE, "holder", detail)
    return parent


def _parents_lease(batch: Batch, call: Call[pb.RetryRequest], record: Record) -> str:
    parent = _held_parent(batch, record)
    if parent is None:
        return ""
    operators = parent.lease_token if call.caller.operator else ""
    return call.request.lease_token or operators or ""
