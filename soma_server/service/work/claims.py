"""Claim and heartbeat."""

import os
from itertools import islice
from typing import Any

from soma import limits, mandate
from soma.accounting import budget
from soma.accounting.payments import Declaration, Offer, read_offer
from soma.refusal import Refusal
from soma.v1 import envelope_pb2
from soma.v1 import work_pb2 as pb
from soma.wire import jsontext, trace
from soma.work import leases, router
from soma.work.lifecycle import State
from soma.work.record import Record
from soma_server.service import access
from soma_server.service.budgets import overspending, policy, reputation, tree
from soma_server.service.engine import views
from soma_server.service.engine.batch import Batch, closing_of, next_batch, unswept, work_in
from soma_server.service.engine.calls import Call, Deferred, Wait, by_id, handles
from soma_server.service.engine.node import Node
from soma_server.service.engine.outages import Uptime
from soma_server.service.memory import attachments, context, recall
from soma_server.service.payments import billing
from soma_server.service.work.offers import SearchUnfinished
from soma_server.service.work.picking import Picker, check_terms, is_open_to, topics_of

MIN_LEASE_S = 0.001
CHILDREN_LISTED = 1000

Claim = Call[pb.ClaimRequest]


def _check_lease(node: Node, request: pb.ClaimRequest | pb.HeartbeatRequest) -> None:
    if request.HasField("lease_s"):
        limits.seconds("lease_s", request.lease_s, limits.MAX_LEASE_S, low=MIN_LEASE_S)
    limits.short("lease_token", request.lease_token, limits.MAX_NAME)


def _read_claim(node: Node, request: pb.ClaimRequest) -> Offer | None:
    _check_lease(node, request)
    node.part(Uptime).claiming = True
    return read_offer(request)


def check_claim(batch: Batch, call: Call[Any], record: Record, offer: Offer | None = None) -> None:
    """All that an envelope asks of its claimer. May ask a plugin."""
    leases.check_addressee(record, call.agent)
    overspending.stop_if_over(batch, record)
    if record.ledger and record.status in (State.QUEUED, State.EXPIRED):
        mandate.enforce({"at": batch.now}, record.ledger.mandate, ("validity_window",))
    leases.check_claimable(record, call.agent, batch.now)
    try:
        check_terms(batch, record, call.agent)
    except Refusal as refusal:
        reputation.judge(batch, call, refusal, record.id, None)
        raise
    billing.check_claim(batch, record, offer)
    _consult(batch, call, record)


def _consult(batch: Batch, call: Call[Any], record: Record) -> None:
    if "mandate" in batch.node.plugins.parts:
        price = _price(batch, record, call.agent)
        policy.consult(
            batch, call, "claim", record.id, record.ledger, payee=call.agent, amount=price
        )


def _price(batch: Batch, record: Record, name: str) -> int:
    """One that is reserved already stands, whatever the agent has asked since."""
    agent, ledger = batch.agent(name), record.ledger
    return agent.cost if ledger is None else ledger.price or router.price_of(agent, ledger)


def reserve_price(batch: Batch, record: Record, agent: str) -> None:
    """For a record that passed `check_terms`."""
    if price := _price(batch, record, agent):
        budget.set_price(tree.chain(batch, record), price)
        tree.save(batch, record)


def take(
    batch: Batch, record: Record, agent: str, token: str, lease_s: float, *, by: str = ""
) -> None:
    """Starts an attempt on a record that passed `check_claim`."""
    leases.claim(record, agent, token or os.urandom(16).hex(), lease_s, batch.now, by=by)
    record.lease_served = batch.node.part(Uptime).is_server
    reserve_price(batch, record, agent)
    if record.ledger:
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
        if call.may_wait and (record.retry_at or record.status is State.HELD) and not record.closed:
            return Wait((work_in(record.mailbox), closing_of(record.id)))
        if not repeat:
            check_claim(batch, call, record, call.prepared)
    else:
        record = batch.part(Picker).leased(agent, token) if token else None
        repeat = record is not None
        if request.repeat_only and not repeat:
            return pb.ClaimResponse()
        try:
            record = record or _next_within_budget(batch, call)
        except SearchUnfinished:
            return next_batch(batch, call)
    if record is None:
        if call.may_wait:
            return Wait(topics_of(agent), line=(agent, request.payment))
        return pb.ClaimResponse() if batch.swept else unswept(call)
    if not repeat:
        if record.owed:
            billing.attach(batch, record, Declaration(record.owed), agent)
        take(batch, record, agent, token, request.lease_s or leases.DEFAULT_LEASE_S)
    response = _response(batch, record)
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


def _next_within_budget(batch: Batch, call: Claim) -> Record | None:
    """A store of format 1 can hold queued work in an overspent tree, which ends once it is met."""
    while record := _next(batch, call):
        overspending.stop_if_over(batch, record)
        if not record.closed:
            break
    return record


def _next(batch: Batch, call: Claim) -> Record | None:
    picker, agent = batch.part(Picker), call.agent
    declared = billing.declared_amount(batch.node, call.prepared) if call.prepared else 0
    if "mandate" not in batch.node.plugins.parts:
        return picker.next_for(agent, declared)
    # Each claim asks about another envelope, so that a slow answer holds up only one of them.
    aside = batch.node.part(policy.SetAside)
    asked: list[Any] = list(call.answers or ())
    if asked:
        _, id, _ = asked[-1]
        candidate = batch.record(id)
        try:
            _consult(batch, call, candidate)
        except Refusal as refusal:
            aside.put(id, agent, policy.REFUSED_S if refusal.rule == "policy" else aside.asking_s)
            if refusal.rule != "policy":
                raise
        else:
            aside.put(id, agent, 0)
            if is_open_to(batch, candidate, agent):
                return candidate
    while len(asked) < policy.MAX_ASKED and (record := picker.next_for(agent, declared)):
        if not aside.has(record.id, agent) and ("claim", record.id, agent) not in asked:
            aside.put(record.id, agent, aside.asking_s)
            _consult(batch, call, record)
    return None


def _response(batch: Batch, record: Record) -> pb.ClaimResponse:
    response = pb.ClaimResponse()
    views.fill_envelope(response.envelope, record, batch.tx.queue.body(record))
    views.fill_context(response.context, response.envelope, record)
    views.fill_lease(response.lease, record)
    if record.trace:
        response.traceparent, response.tracestate = trace.parted(record.trace)
    tree.fill_budget(response.budget, batch, record)
    if limits_in_force := policy.mandate_of(record.ledger):
        response.mandate.CopyFrom(envelope_pb2.Mandate(**limits_in_force))
    if record.ledger and record.ledger.calls:
        batch.flush()
        children = batch.tx.queue.children(record.id)
        for stored, _ in islice(children, CHILDREN_LISTED):
            child = stored if stored.closed else batch.adopt(stored)
            status = views.STATUS_NUMBERS[child.status]
            response.children.add(id=child.id, to=child.recipient, status=status)
        response.more_children = next(children, None) is not None
    return response


def _check_heartbeat(node: Node, request: pb.HeartbeatRequest) -> None:
    if request.HasField("progress"):
        jsontext.parse(limits.short("progress", request.progress, limits.MAX_PROGRESS), "progress")
    _check_lease(node, request)


@handles("heartbeat", access.holder, prepare=_check_heartbeat, announce=by_id)
def heartbeat(batch: Batch, call: Call[pb.HeartbeatRequest]) -> pb.HeartbeatResponse:
    request = call.request
    record = batch.record(request.id)
    leases.check_holder(record, call.agent, request.lease_token, "renew")
    leases.renew(record, request.lease_s or record.lease_s or leases.DEFAULT_LEASE_S, batch.now)
    record.lease_served = batch.node.part(Uptime).is_server
    if request.HasField("progress"):
        record.progress = request.progress
    batch.save(record)
    batch.saw(call.agent)
    response = pb.HeartbeatResponse()
    views.fill_lease(response.lease, record)
    return response
