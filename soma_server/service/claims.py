"""Claim, and all that ends or extends a claim."""

import os
from typing import Any

from soma import jsontext, leases, limits
from soma.lifecycle import State
from soma.names import agent_name
from soma.record import Record
from soma.refusal import Code, Refusal, quoted
from soma.v1 import work_pb2 as pb
from soma_server.service import views
from soma_server.service.batch import Batch, closing_of, work_in
from soma_server.service.calls import Call, Wait, by_id, handles
from soma_server.service.node import Node
from soma_server.service.picking import Picker, topics_of
from soma_server.service.views import STATUS_NUMBERS

MIN_LEASE_S = 0.001


def _named(request: Any) -> str:
    """The folded name in a request's `agent`, or nothing."""
    return agent_name("agent", request.agent) if request.agent else ""


def _check_lease(node: Node, request: pb.ClaimRequest | pb.HeartbeatRequest) -> str:
    if request.HasField("lease_s"):
        limits.seconds("lease_s", request.lease_s, limits.MAX_LEASE_S, low=MIN_LEASE_S)
    limits.short("lease_token", request.lease_token, limits.MAX_NAME)
    return _named(request)


def _check_reason(node: Node, request: Any) -> str:
    limits.short("reason", request.reason, limits.MAX_REASON)
    return _named(request)


def _holding(batch: Batch, call: Call[Any]) -> tuple[Record, str, str]:
    """The record that a holder's request names, who acts on it, and with which token."""
    record, token = batch.record(call.request.id), call.request.lease_token
    return record, leases.acting_agent(record, call.prepared, token), token


def _take(batch: Batch, record: Record, agent: str, token: str, lease_s: float) -> None:
    leases.check_claimable(record, agent, batch.now)
    leases.claim(record, agent, token or os.urandom(16).hex(), lease_s, batch.now)
    batch.save(record)
    batch.part(Picker).note_lease(record)


def _announce_claim(batch: Batch, call: Call[pb.ClaimRequest]) -> None:
    if call.request.HasField("id"):
        batch.expect(call.request.id)
    else:
        batch.part(Picker).expect(call.prepared, call.request.lease_token)


@handles("claim", prepare=_check_lease, announce=_announce_claim)
def claim(batch: Batch, call: Call[pb.ClaimRequest]) -> pb.ClaimResponse | Wait:
    request, agent = call.request, call.prepared
    token = request.lease_token
    record: Record | None
    if request.HasField("id"):
        record = batch.record(request.id)
        if call.may_wait and record.status is State.QUEUED and not record.ready:
            return Wait((work_in(record.mailbox), closing_of(record.id)))
    else:
        picker = batch.part(Picker)
        record = (picker.leased(agent, token) if token else None) or picker.next_for(agent)
    batch.saw(agent)
    if record is None:
        return Wait(topics_of(agent), line=agent) if call.may_wait else pb.ClaimResponse()

    repeat = record.status is State.CLAIMED and token and leases.holds(record, agent, token)
    if not repeat:
        _take(batch, record, agent, token, request.lease_s or leases.DEFAULT_LEASE_S)
    response = pb.ClaimResponse()
    views.fill_envelope(response.envelope, record, batch.tx.queue.body(record))
    views.fill_context(response.context, response.envelope, record)
    views.fill_lease(response.lease, record)
    return response


def _check_heartbeat(node: Node, request: pb.HeartbeatRequest) -> str:
    if request.HasField("progress"):
        jsontext.parse(limits.short("progress", request.progress, limits.MAX_PROGRESS), "progress")
    return _check_lease(node, request)


@handles("heartbeat", prepare=_check_heartbeat, announce=by_id)
def heartbeat(batch: Batch, call: Call[pb.HeartbeatRequest]) -> pb.HeartbeatResponse:
    request = call.request
    record, agent, token = _holding(batch, call)
    leases.check_holder(record, agent, token, "renew")
    leases.renew(record, request.lease_s or record.lease_s or leases.DEFAULT_LEASE_S, batch.now)
    if request.HasField("progress"):
        record.progress = request.progress
    batch.save(record)
    response = pb.HeartbeatResponse()
    views.fill_lease(response.lease, record)
    return response


def _check_result(node: Node, request: pb.CompleteRequest) -> str:
    if request.HasField("result"):
        jsontext.parse(request.result, "result")
    return _named(request)


@handles("complete", prepare=_check_result, announce=by_id)
def complete(batch: Batch, call: Call[pb.CompleteRequest]) -> pb.CompleteResponse:
    record, agent, token = _holding(batch, call)
    result = call.request.result or None
    if leases.may_complete(record, agent, token):
        pass
    elif record.status is State.QUEUED and not token:
        _take(batch, record, agent, "", leases.DEFAULT_LEASE_S)
    elif record.status is State.DONE and _same_completion(record, agent, token, result):
        return pb.CompleteResponse(status=STATUS_NUMBERS[record.status])
    else:
        leases.keep_late_result(record, agent, token, result)
        if record.events:
            batch.save(record)
        raise leases.not_holder(record, agent, token, "complete")
    leases.complete(record, agent, result)
    batch.save(record)
    return pb.CompleteResponse(status=STATUS_NUMBERS[record.status])


def _same_completion(record: Record, agent: str, token: str, result: str | None) -> bool:
    return record.holder == agent and token in ("", record.lease_token) and record.result == result


def _check_failure(node: Node, request: pb.FailRequest) -> str:
    limits.seconds("retry_after_s", request.retry_after_s, limits.MAX_LEASE_S)
    return _check_reason(node, request)


@handles("fail", prepare=_check_failure, announce=by_id)
def fail(batch: Batch, call: Call[pb.FailRequest]) -> pb.FailResponse:
    request = call.request
    record, agent, token = _holding(batch, call)
    pause = request.retry_after_s if request.HasField("retry_after_s") else None
    leases.fail(
        record, agent, token, request.reason, batch.now, retry_after_s=pause, final=request.final
    )
    batch.save(record)
    retry_at = record.retry_at if record.status is State.QUEUED else None
    return pb.FailResponse(status=STATUS_NUMBERS[record.status], retry_at=retry_at)


@handles("decline", prepare=_check_reason, announce=by_id)
def decline(batch: Batch, call: Call[pb.DeclineRequest]) -> pb.DeclineResponse:
    record, agent, token = _holding(batch, call)
    leases.decline(record, agent, token, call.request.reason, batch.now)
    batch.save(record)
    return pb.DeclineResponse(status=STATUS_NUMBERS[record.status])


@handles("cancel", prepare=_check_reason, announce=by_id)
def cancel(batch: Batch, call: Call[pb.CancelRequest]) -> pb.CancelResponse:
    record = batch.record(call.request.id)
    agent = call.prepared or record.sender
    if agent != record.sender:
        detail = f"{record.id} is from {quoted(record.sender)}, so {quoted(agent)} cannot cancel it"
        raise Refusal(Code.FORBIDDEN, "sender", detail)
    leases.cancel(record, agent, call.request.reason)
    batch.save(record)
    return pb.CancelResponse(status=STATUS_NUMBERS[record.status])
