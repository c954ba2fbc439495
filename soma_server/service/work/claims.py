"""Claim and heartbeat."""

import os
from typing import Any

from soma import limits
from soma.accounting import budget
from soma.accounting.payments import Offer, read_offer
from soma.refusal import Refusal, invalid
from soma.v1 import envelope_pb2
from soma.v1 import work_pb2 as pb
from soma.wire import jsontext
from soma.work import leases
from soma.work.lifecycle import State
from soma.work.record import Reason, Record
from soma_server.service import access
from soma_server.service.budgets import policy, standing, tree, work_limits
from soma_server.service.engine import tracing, views
from soma_server.service.engine.batch import (
    LIMITS_CHANGED,
    Batch,
    closing_of,
    next_batch,
    unswept,
    work_in,
)
from soma_server.service.engine.calls import Call, Deferred, Wait, by_id, handles
from soma_server.service.engine.node import Node
from soma_server.service.engine.outages import Uptime
from soma_server.service.gateway.leases import add_llm
from soma_server.service.memory import attachments, context, recall
from soma_server.service.waiting import children, output, resumption
from soma_server.service.work import eligibility, funding
from soma_server.service.work.eligibility import ClaimSteps
from soma_server.service.work.offers import SearchUnfinished
from soma_server.service.work.picking import Picker, passed_over, topics_of

MIN_LEASE_S = 0.001

Claim = Call[pb.ClaimRequest]


def _check_lease(node: Node, request: pb.ClaimRequest | pb.HeartbeatRequest) -> None:
    if request.HasField("lease_s"):
        limits.seconds("lease_s", request.lease_s, limits.MAX_LEASE_S, low=MIN_LEASE_S)
    limits.short("lease_token", request.lease_token, limits.MAX_NAME)


def _read_claim(node: Node, request: pb.ClaimRequest) -> Offer | None:
    _check_lease(node, request)
    if request.below and request.HasField("id"):
        raise invalid("member", "give either id or below")
    node.part(Uptime).claiming = True
    return read_offer(request)


def reserve_price(batch: Batch, record: Record, agent: str) -> None:
    """Reserves the agent's price for a record that passed `check_able`."""
    if price := eligibility.price(batch, record, agent):
        ledgers = tree.chain(batch, record)
        budget.set_price(ledgers, price)
        standing.hold_for_envelope(
            batch, ledgers[0], standing.covering(batch, record, agent), price
        )
        tree.save(batch, record)


def take(
    batch: Batch, record: Record, agent: str, token: str, lease_s: float, *, by: str = ""
) -> None:
    """Starts an attempt on a record that passed `check_claim`."""
    for step in batch.node.provided(ClaimSteps).on_take:
        step(batch, record, agent)
    leases.claim(record, agent, token or os.urandom(16).hex(), lease_s, batch.now, by=by)
    record.lease_served = batch.node.part(Uptime).is_server
    reserve_price(batch, record, agent)
    if record.ledger:
        budget.clear_refusal(record.ledger)
        record.ledger.shown = budget.remaining(tree.chain(batch, record))
    batch.save(record)
    batch.part(Picker).note_lease(record)


def _announce(batch: Batch, call: Claim) -> None:
    if call.request.HasField("id"):
        batch.expect(call.request.id)
    else:
        batch.part(Picker).expect(call.request.lease_token)


@handles("claim", access.claimer, prepare=_read_claim, announce=_announce)
def claim(batch: Batch, call: Claim) -> pb.ClaimResponse | Wait | Deferred:
    request, agent = call.request, call.agent
    token = request.lease_token
    batch.saw(agent)
    record: Record | None
    if request.HasField("id"):
        record = batch.record(request.id)
        repeat = record.status is State.CLAIMED and token and leases.holds(record, agent, token)
        if request.repeat_only and not repeat:
            return pb.ClaimResponse()
        later = record.retry_at or record.status in (State.HELD, State.WAITING)
        if call.may_wait and later and not record.closed:
            return Wait((work_in(record.mailbox), closing_of(record.id)))
        if (
            call.may_wait
            and batch.has_limits
            and eligibility.is_offered_to(batch, record, agent)
            and not funding.is_funded(batch, record, agent)
        ):
            return Wait((work_in(record.mailbox), closing_of(record.id), LIMITS_CHANGED))
        if (
            call.may_wait
            and work_limits.is_over(batch, agent)
            and eligibility.is_offered_to(batch, record, agent)
        ):
            return Wait((*work_limits.topics_of(agent), closing_of(record.id)))
        if record.retry_at and record.held_back in (Reason.BUDGET, Reason.BACKOFF):
            funding.require_funds(batch, call, record, None)  # It says why parked work waits.
        if not repeat:
            eligibility.check_claim(batch, call, record, call.prepared)
    else:
        record = batch.part(Picker).leased(agent, token) if token else None
        repeat = record is not None
        if request.repeat_only and not repeat:
            return pb.ClaimResponse()
        try:
            record = record or _next(batch, call)
        except SearchUnfinished:
            return next_batch(batch, call)
    if record is None:
        if call.may_wait:
            return Wait(topics_of(agent), line=(agent, request.payment, request.below))
        is_sure = batch.swept and not (batch.shared and passed_over(batch.shared, agent))
        return pb.ClaimResponse() if is_sure else unswept(call)
    if not repeat:
        take(batch, record, agent, token, request.lease_s or leases.DEFAULT_LEASE_S)
    response = _response(batch, call, record)
    if batch.providers_version:
        add_llm(batch, call, record, response)
    return (
        _packed(batch, record, agent, response)
        if context.is_wanted(response.envelope)
        else response
    )


def _packed(batch: Batch, record: Record, agent: str, response: pb.ClaimResponse) -> Deferred:
    node, envelope = batch.node, response.envelope
    attachments.hand_over(batch, record, envelope.cold_refs, agent)

    def pack() -> pb.ClaimResponse:
        context.pack(node, response.context, envelope, record.sender, agent)
        return response

    heavy = recall.is_heavy(node) and bool(envelope.context_query)
    return Deferred(pack, heavy=heavy, size=response.ByteSize())


def _next(batch: Batch, call: Claim) -> Record | None:
    """The first envelope on offer that passes `check_claim`."""
    if batch.work_limits_due_at and work_limits.is_over(batch, call.agent):
        return None
    picker, node, offer = batch.part(Picker), batch.node, call.prepared
    declared = node.provided(ClaimSteps).covered_by(node, offer) if offer else 0
    if "mandate" in node.plugins.parts:
        return _next_allowed_by_plugin(batch, call, declared)
    while record := picker.next_for(call.agent, declared, call.request.below):
        if _passes(batch, call, record):
            break
    return record


def _passes(batch: Batch, call: Claim, record: Record) -> bool:
    try:
        eligibility.check_claim(batch, call, record, call.prepared)
    except Refusal:
        return False
    return True


def _next_allowed_by_plugin(batch: Batch, call: Claim, declared: int) -> Record | None:
    """Each claim asks about another envelope, so that a slow answer holds up only one of them."""
    picker, agent, aside = batch.part(Picker), call.agent, batch.node.part(policy.SetAside)
    asked: list[Any] = list(call.answers or ())
    if asked:
        _, id, _ = asked[-1]
        candidate = batch.record(id)
        try:
            eligibility.consult_policy(batch, call, candidate, call.prepared)
        except Refusal as refusal:
            aside.put(id, agent, policy.REFUSED_S if refusal.rule == "policy" else aside.asking_s)
            if refusal.rule != "policy":
                raise
        else:
            aside.put(id, agent, 0)
            offered = eligibility.is_offered_to(batch, candidate, agent)
            if offered and _passes(batch, call, candidate):
                return candidate
    while len(asked) < policy.MAX_ASKED and (
        record := picker.next_for(agent, declared, call.request.below)
    ):
        if not aside.has(record.id, agent) and ("claim", record.id, agent) not in asked:
            aside.put(record.id, agent, aside.asking_s)
            # This ends the handler by asking the plugin, unless something else refuses first.
            _passes(batch, call, record)
            aside.put(record.id, agent, 0)
    return None


def _response(batch: Batch, call: Claim, record: Record) -> pb.ClaimResponse:
    response = pb.ClaimResponse()
    views.fill_envelope(response.envelope, record, batch.tx.queue.body(record))
    views.fill_context(response.context, response.envelope, record)
    views.fill_lease(response.lease, record)
    if context := tracing.context_of(batch, record, record.attempt):
        response.traceparent, response.tracestate = context
    tree.fill_budget(response.budget, batch, record)
    if record.ledger:
        if limits_in_force := policy.mandate_of(record.ledger):
            response.mandate.CopyFrom(envelope_pb2.Mandate(**limits_in_force))
        if record.ledger.calls:
            children.fill_claim(response, batch, call.caller, record)
    if record.journal and record.resumable:
        resumption.fill_claim(response, batch, record)
    return response


def _check_heartbeat(node: Node, request: pb.HeartbeatRequest) -> None:
    if request.HasField("progress"):
        jsontext.parse(limits.short("progress", request.progress, limits.MAX_PROGRESS), "progress")
    _check_lease(node, request)


@handles("heartbeat", access.holder, prepare=_check_heartbeat, announce=by_id)
def heartbeat(batch: Batch, call: Call[pb.HeartbeatRequest]) -> pb.HeartbeatResponse | Wait:
    request = call.request
    record = batch.record(request.id)
    leases.check_holder(record, call.agent, request.lease_token, "renew")
    leases.renew(record, request.lease_s or record.lease_s or leases.DEFAULT_LEASE_S, batch.now)
    record.lease_served = batch.node.part(Uptime).is_server
    if request.HasField("idle"):
        work_limits.set_idle(batch, record, request.idle)
        if record.is_idle and not request.idle and call.may_wait:
            batch.save(record)
            return Wait((*work_limits.topics_of(call.agent), closing_of(record.id)))
    if request.HasField("progress"):
        output.set_progress(record, call.agent, request.progress)
    batch.save(record)
    batch.saw(call.agent)
    response = pb.HeartbeatResponse(idle=record.is_idle or None)
    views.fill_lease(response.lease, record)
    return response
