"""What a person asks of a hub: who am I, what is on offer, and what lies behind a figure."""

from soma import limits
from soma.accounting import receipts
from soma.names import agent_name
from soma.v1 import envelope_pb2
from soma.v1 import inspection_pb2 as pb
from soma_server.service import access
from soma_server.service.access import permissions, registry
from soma_server.service.budgets.reputation import fill_listed
from soma_server.service.engine import views
from soma_server.service.engine.batch import Batch
from soma_server.service.engine.calls import Call, Deferred, Wait, by_id, handles
from soma_server.service.engine.node import Node
from soma_server.service.engine.snapshot import Snapshot, from_snapshot
from soma_server.service.memory import context, recall


class Ports:
    """Where this process listens, once it does."""

    def __init__(self, node: Node) -> None:
        self.grpc = 0


@handles("identify", access.anyone)
def identify(batch: Batch, call: Call[pb.IdentifyRequest]) -> pb.IdentifyResponse:
    return pb.IdentifyResponse(operator=call.caller.operator, agent=call.caller.name)


@handles("storefront", access.anyone)
def storefront(batch: Batch, call: Call[pb.StorefrontRequest]) -> Deferred | Wait:
    def read(view: Snapshot) -> pb.StorefrontResponse:
        node, agents = view.node, view.tx.agents.registered("", limits.MAX_PAGE + 1)
        standings = {row[0]: row for row in view.tx.agents.standings()}
        response = pb.StorefrontResponse(
            more=len(agents) > limits.MAX_PAGE,
            rates={} if "meter" in node.plugins.parts else node.settings.rates,
            public_key=node.key.public_key,
            grpc_port=node.part(Ports).grpc,
        )
        for agent in agents[: limits.MAX_PAGE]:
            standing = receipts.standing(*standings[agent.name])
            response.offers.add(agent=registry.shown(agent), standing=standing)
        return response

    return from_snapshot(batch, call, read)


@handles("get_context", access.context_reader, announce=by_id)
def get_context(batch: Batch, call: Call[pb.GetContextRequest]) -> Deferred:
    node, record = batch.node, batch.record(call.request.id)
    batch.flush()
    envelope = envelope_pb2.Envelope.FromString(views.shown_body(batch.tx, record))
    response = pb.GetContextResponse()
    views.fill_context(response.context, envelope, record)
    receiver = record.holder or record.addressee

    def pack() -> pb.GetContextResponse:
        # A peer packs the work that it is sent, from its own memory.
        if context.is_wanted(envelope) and not record.outbound:
            context.pack(node, response.context, envelope, record.sender, receiver)
        return response

    return Deferred(pack, heavy=recall.is_heavy(node) and bool(envelope.context_query))


@handles("latest_evidence", access.anyone)
def latest_evidence(batch: Batch, call: Call[pb.LatestEvidenceRequest]) -> Deferred | Wait:
    request, agent = call.request, agent_name("agent", call.request.agent)
    before, limit = views.page_start(request.cursor, 2**62), views.page_limit(request)

    def read(view: Snapshot) -> pb.LatestEvidenceResponse:
        rows = view.tx.search.evidence(agent, request.breaches, before, limit + 1)
        page = pb.LatestEvidenceResponse(cursor=request.cursor, more=len(rows) > limit)
        for seq, at, receipt, rule, id in rows[:limit]:
            entry = page.entries.add(evidence={"agent": agent, "at": at, "breach": rule})
            if receipt:
                fill_listed(entry.evidence.receipt, receipt)
            if (record := id and view.find(id)) and permissions.may_read(view, call.caller, record):
                entry.envelope_id = id
            page.cursor = str(seq)
        return page

    return from_snapshot(batch, call, read)
