"""Approve, route and tree."""

from dataclasses import dataclass
from typing import Any

from soma import limits
from soma.accounting import budget, metering, model_usage, money
from soma.accounting.budget import Ledger
from soma.names import ANYONE
from soma.refusal import quoted
from soma.v1 import delegation_pb2 as pb
from soma.v1 import envelope_pb2
from soma.wire import jsontext
from soma.work import leases, router
from soma.work.lifecycle import Move, State
from soma.work.record import Record
from soma_server.service import access
from soma_server.service.access import permissions
from soma_server.service.budgets import models, policy, timelines, tree, usage
from soma_server.service.engine import results
from soma_server.service.engine.batch import Batch
from soma_server.service.engine.calls import Call, by_id, handles
from soma_server.service.engine.snapshot import Snapshot
from soma_server.service.engine.views import STATUS_NUMBERS, check_reason, shown_body

DEFAULT_NODES = 1000
MAX_NODES = 10_000
TASK_SHOWN = 120


@handles("approve", access.root_sender, prepare=check_reason, announce=by_id)
def approve(batch: Batch, call: Call[pb.ApproveRequest]) -> pb.ApproveResponse:
    record = batch.record(call.request.id)
    if not (record.ledger and record.ledger.approved):  # else a repeat
        record.move(Move.APPROVE, permissions.actor(batch, call), call.request.reason)
        tree.chain(batch, record)[0].approved = True
        leases.apply_timeouts(record, batch.now)  # Its `not_before` may have come meanwhile.
        batch.save(record)
    return pb.ApproveResponse(status=STATUS_NUMBERS[record.status])


@handles("route", access.its_sender, announce=by_id)
def route(batch: Batch, call: Call[pb.RouteRequest]) -> pb.RouteResponse:
    record = batch.record(call.request.id)
    assigning = record.recipient == ANYONE and not record.has_payee
    if assigning:
        record.allow(Move.ROUTE)
    ledgers = tree.chain(batch, record)
    objection = policy.objection(batch, call, record.id, ledgers[0])
    agents = batch.tx.agents.registered()
    best, rejected = router.choose(agents, ledgers, record.declined_by, objection)
    response = pb.RouteResponse(rejected=[{"agent": a, "reason": r} for a, r in rejected.items()])
    if best is None:
        response.reason = "no registered agent passes, so nothing has changed"
        return response
    response.agent, response.cost_per_call = best.name, money.usd(best.cost)
    response.reason = (
        f"{quoted(best.name)} is the cheapest able agent, at {money.dollars(best.cost)}"
    )
    if not assigning:
        response.reason += (
            f"; this is only advice, as the envelope is for {quoted(record.addressee)}"
        )
    elif record.mailbox != best.name:
        budget.set_price(ledgers, router.price_of(best, ledgers[0]))
        record.mailbox = best.name
        record.routing = jsontext.dumps(
            {"agent": best.name, "reason": response.reason, "cost_per_call": response.cost_per_call}
        )
        record.move(Move.ROUTE, permissions.actor(batch, call), response.reason)
        tree.save(batch, record)
    return response


@dataclass(slots=True)
class _Sums:
    """Over a subtree."""

    size: int
    reported: metering.Usage
    cost: int
    measured: metering.Usage


@handles("tree", access.reader, announce=by_id)
def read_tree(batch: Batch, call: Call[pb.TreeRequest]) -> Any:
    limit = call.request.limit if call.request.HasField("limit") else DEFAULT_NODES
    limits.within("limit", limit, 1, MAX_NODES)

    def read(view: Snapshot) -> pb.TreeResponse:
        timed = timelines.Timelines(view) if call.request.timeline else None
        response = pb.TreeResponse(at=view.node.clock() if timed else None)

        def walk(record: Record, result_bytes: int, ledgers: list[Ledger], visible: bool) -> _Sums:
            ledger = ledgers[0]
            listed = visible and len(response.nodes) < limit
            node = _add_node(response, view, record, ledgers) if listed else None
            if timed and node is not None:
                timed.fill(node.timeline, record)
            own = usage.measured(record, result_bytes)
            sums = _Sums(1, ledger.usage, ledger.usage_cost, own)
            for child, size in view.tx.queue.children(record.id) if ledger.calls else ():
                seen = listed and permissions.may_read(view, call.caller, child)
                below = walk(child, size, [child.ledger or Ledger(), *ledgers], seen)
                sums.size += below.size
                sums.cost += below.cost
                sums.reported = metering.add(sums.reported, below.reported)
                sums.measured = metering.add(sums.measured, below.measured)
            if node is not None:
                usage.fill_metered(node.usage, sums.reported, sums.cost, sums.measured)
                models.fill(node.usage, model_usage.listed(ledger.models))
            return sums

        top = view.find(call.request.id)
        assert top is not None  # the access rule has read it
        response.size = walk(top, results.stored_size(top), tree.chain(view, top), True).size
        return response

    return usage.priced(batch, call, read, "nodes")


def _add_node(
    response: pb.TreeResponse, view: Snapshot, record: Record, ledgers: list[Ledger]
) -> pb.TreeNode:
    worked = record.holder and record.status is not State.QUEUED
    node = response.nodes.add(
        id=record.id,
        parent_id=record.parent_id,
        depth=ledgers[0].depth,
        sender=record.sender,
        agent=record.holder if worked else record.addressee,
        status=STATUS_NUMBERS[record.status],
        task=envelope_pb2.Envelope.FromString(shown_body(view.tx, record)).task[:TASK_SHOWN],
        refusal=ledgers[0].last_refusal or None,
    )
    tree.fill_budget_of(node.budget, record, ledgers)
    return node
