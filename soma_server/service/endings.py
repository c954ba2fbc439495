"""Complete, fail, decline and cancel."""

import json
from typing import Any, NamedTuple

from soma import budget, jsontext, leases, limits
from soma.lifecycle import State
from soma.metering import Usage
from soma.record import Exemption, Record
from soma.refusal import Code, Refusal, quoted
from soma.v1 import work_pb2 as pb
from soma_server.service import access, attachments, claims, reputation, tree, usage
from soma_server.service.batch import Batch
from soma_server.service.calls import Call, by_id, handles
from soma_server.service.node import Node
from soma_server.service.picking import check_terms
from soma_server.service.views import STATUS_NUMBERS, check_reason

Complete = Call[pb.CompleteRequest]


class Completion(NamedTuple):
    result: str | None
    used: Usage
    receipt: dict[str, Any] | None


def _read_completion(node: Node, request: pb.CompleteRequest) -> Completion:
    result = request.result  # each reading decodes it again
    if request.HasField("result"):
        jsontext.parse(result, "result")
    receipt = reputation.read_receipt(request.receipt) if request.HasField("receipt") else None
    return Completion(result or None, usage.reported(request), receipt)


@handles("complete", access.holder, prepare=_read_completion, announce=by_id)
def complete(batch: Batch, call: Complete) -> pb.CompleteResponse:
    record, agent, token = batch.record(call.request.id), call.agent, call.request.lease_token
    result, used, receipt = call.prepared
    holding = leases.may_complete(record, agent, token)
    attached = call.request.facts or call.request.artifacts
    if not holding and (token or record.status is not State.QUEUED):
        _check_repeat(batch, call, record)
        fact_ids = attachments.repeated(batch, call, record) if attached else None
        return pb.CompleteResponse(status=STATUS_NUMBERS[record.status], fact_ids=fact_ids)
    # A late holder's price was returned when its lease lapsed, and must be reserved again.
    unreserved = record.status is State.QUEUED
    if not holding:
        claims.check_claim(batch, call, record)
    elif unreserved:
        check_terms(batch, record, agent)
    if receipt:
        reputation.check_receipt(batch, record, agent, result, used, receipt)
    cost = usage.cost_of(batch, call, used) if used else 0
    # The last step that may ask or refuse, since it writes.
    fact_ids = attachments.complete(batch, call, record) if attached else None

    if not holding:
        claims.take(batch, record, agent, "", leases.DEFAULT_LEASE_S)
    elif unreserved:
        claims.reserve_price(batch, record, agent)
    leases.complete(record, agent, result)
    if receipt:
        batch.part(reputation.Receipts).add(record, call.request.receipt, receipt)
    if used:
        usage.draw(batch, call, record, used, cost, bool(receipt) or call.caller.name == agent)
    batch.save(record)
    usage.count_completion(batch, record, agent)
    return pb.CompleteResponse(status=STATUS_NUMBERS[record.status], fact_ids=fact_ids)


def _check_repeat(batch: Batch, call: Complete, record: Record) -> None:
    """Refuses a completion by one who holds no lease, unless it repeats the one recorded."""
    agent, token = call.agent, call.request.lease_token
    result, _, receipt = call.prepared
    theirs = record.holder == agent and token in ("", record.lease_token)
    if not (record.status is State.DONE and theirs and _plain(record.result) == _plain(result)):
        if not record.pruned:  # or nothing would erase it
            leases.keep_late_result(record, agent, token, result)
        if record.events:
            batch.save(record)
        raise leases.not_holder(record, agent, token, "complete")
    if receipt and batch.part(reputation.Receipts).of(record) != call.request.receipt:
        raise Refusal(Code.DUPLICATE, "receipt", f"{record.id} is done, and takes no other receipt")


def _plain(result: str | None) -> str:
    """JSON text apart from its spacing and its order of keys."""
    return json.dumps(json.loads(result or "null"), sort_keys=True)


def _read_failure(node: Node, request: pb.FailRequest) -> Usage:
    limits.seconds("retry_after_s", request.retry_after_s, limits.MAX_LEASE_S)
    check_reason(node, request)
    return usage.reported(request)


@handles("fail", access.holder, prepare=_read_failure, announce=by_id)
def fail(batch: Batch, call: Call[pb.FailRequest]) -> pb.FailResponse:
    request, agent, used = call.request, call.agent, call.prepared
    record = batch.record(request.id)
    if not leases.has_failed(record, agent, request.lease_token):
        leases.check_holder(record, agent, request.lease_token, "fail")
        if used:
            cost = usage.cost_of(batch, call, used)
            usage.draw(batch, call, record, used, cost, call.caller.name == agent)
        pause = request.retry_after_s if request.HasField("retry_after_s") else None
        give_up, exemption = _judge_failure(batch, request, record)
        leases.fail(
            record,
            request.reason,
            batch.now,
            retry_after_s=pause,
            give_up=give_up,
            exemption=exemption,
        )
        batch.save(record)
    retry_at = record.retry_at if record.status is State.QUEUED else None
    return pb.FailResponse(status=STATUS_NUMBERS[record.status], retry_at=retry_at)


def _judge_failure(batch: Batch, request: pb.FailRequest, record: Record) -> tuple[str, str]:
    """Why no attempt follows this one, and why this one does not count. Either may be empty."""
    if request.final:
        return "its holder gave up", ""
    if request.interrupted:
        return "", Exemption.INTERRUPTED
    # A holder that names a time to retry has judged the refusal for itself.
    if record.ledger and record.ledger.refusal and not request.HasField("retry_after_s"):
        if budget.could_grant_later(tree.chain(batch, record)):
            return "", Exemption.MONEY_RESERVED
        return f"its mandate would refuse another attempt too ({record.ledger.refusal})", ""
    return "", ""


@handles("decline", access.decliner, prepare=check_reason, announce=by_id)
def decline(batch: Batch, call: Call[pb.DeclineRequest]) -> pb.DeclineResponse:
    request = call.request
    record = batch.record(request.id)
    if leases.awaits_or_lacks_approval(record):
        leases.deny_approval(record, call.agent, request.reason)
    else:
        leases.decline(record, call.agent, request.lease_token, request.reason, batch.now)
    batch.save(record)
    return pb.DeclineResponse(status=STATUS_NUMBERS[record.status])


@handles("cancel", access.any_sender_above, prepare=check_reason, announce=by_id)
def cancel(batch: Batch, call: Call[pb.CancelRequest]) -> pb.CancelResponse:
    record, reason = batch.record(call.request.id), call.request.reason
    if record.status is State.DONE and record.ledger and record.ledger.open:
        reason = reason or f"{quoted(call.agent)} cancelled all below {record.id}"
        tree.cancel_remains(batch, record, call.agent, reason)
    else:
        leases.cancel(record, call.agent, reason)
        batch.save(record)
    return pb.CancelResponse(status=STATUS_NUMBERS[record.status])
