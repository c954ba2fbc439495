"""The inbox: what an agent could claim. A subscription is this read, repeated from its cursor."""

from soma.v1 import work_pb2 as pb
from soma_server.service import access
from soma_server.service.access import signatures
from soma_server.service.engine import views
from soma_server.service.engine.batch import Batch, next_batch, unswept
from soma_server.service.engine.calls import Call, Deferred, Wait, handles
from soma_server.service.engine.node import Node
from soma_server.service.memory import context, recall
from soma_server.service.work.offers import SearchUnfinished
from soma_server.service.work.picking import offered, topics_of

# So that a page of recalls keeps other agents' waiting for only so long.
MAX_PACKED = 100


def _check(node: Node, request: pb.ListInboxRequest) -> tuple[views.ForwardCursor, int]:
    return views.ForwardCursor.read(request.cursor), views.page_limit(request)


@handles("list_inbox", access.agent, prepare=_check)
def list_inbox(
    batch: Batch, call: Call[pb.ListInboxRequest]
) -> pb.ListInboxResponse | Wait | Deferred:
    if not batch.swept and not call.request.wait_s:
        return unswept(call)
    agent, node = call.agent, batch.node
    (after, given_suffix), limit = call.prepared
    suffix = batch.tx.lineage.suffix()
    if after > batch.last_position or given_suffix != suffix:
        after = 0  # from another store, or from before a restore: better twice than never
    batch.saw(agent)
    page = pb.ListInboxResponse(agent=agent, cursor=f"{after}{suffix}")
    size = 0
    # The sender of each item whose context is still to be packed, by its cursor.
    senders: dict[str, str] = {}
    found = offered(batch, agent, "position", after, limit + 1)
    while True:
        try:
            record = next(found)
        except StopIteration:
            break
        except SearchUnfinished:
            return next_batch(batch, call)
        if len(page.items) == limit or size > views.PAGE_BYTES or len(senders) == MAX_PACKED:
            page.more = True
            break
        page.cursor = f"{record.position}{suffix}"
        item = page.items.add(cursor=page.cursor)
        body = batch.tx.queue.body(record)
        views.fill_envelope(item.envelope, record, body)
        views.fill_context(item.context, item.envelope, record)
        size += 2 * len(body)
        if context.is_wanted(item.envelope):
            senders[item.cursor] = record.sender
    if page.items:
        if not senders and signatures.are_quick(node, [item.envelope for item in page.items], size):
            return _verified(node, page)
        algorithms = {item.envelope.signature.algorithm for item in page.items}
        return Deferred(
            lambda: _verified(node, _packed(node, page, senders) if senders else page),
            heavy=bool(senders) and recall.is_heavy(node),
            slow=any(signatures.needs_plugin(node, algorithm) for algorithm in algorithms),
            size=size,
        )
    return Wait(topics_of(agent)) if call.may_wait else page


def _packed(
    node: Node, page: pb.ListInboxResponse, senders: dict[str, str]
) -> pb.ListInboxResponse:
    size = 0
    for place, item in enumerate(page.items):
        if size > views.PAGE_BYTES:
            del page.items[place:]
            page.cursor, page.more = page.items[-1].cursor, True
            break
        if item.cursor in senders:
            context.pack(node, item.context, item.envelope, senders[item.cursor], page.agent)
        size += item.ByteSize()
    return page


def _verified(node: Node, page: pb.ListInboxResponse) -> pb.ListInboxResponse:
    for item in page.items:
        item.signature_ok = signatures.verifies(node, item.envelope)
    return page
