"""Activity: what waits, what is being worked on, and what was refused."""

import heapq
from collections import Counter, defaultdict
from itertools import islice

from soma.names import ANYONE
from soma.v1 import operations_pb2 as pb
from soma.work.lifecycle import State
from soma_server.service import access
from soma_server.service.access import permissions
from soma_server.service.engine import views
from soma_server.service.engine.batch import Batch
from soma_server.service.engine.calls import Call, Caller, Deferred, Wait, handles
from soma_server.service.engine.monitor import Monitor
from soma_server.service.engine.snapshot import Snapshot, from_snapshot
from soma_server.service.queries import wait_reasons

_MEMBERS = {State.QUEUED: "queued", State.HELD: "held", State.WAITING: "waiting"}


@handles("activity", access.anyone, prepare=lambda _, request: views.page_limit(request))
def activity(batch: Batch, call: Call[pb.ActivityRequest]) -> Deferred | Wait:
    def read(view: Snapshot) -> pb.ActivityResponse:
        response = open_work(view, call.caller, call.prepared)
        for pin in (
            view.tx.peers.all() if permissions.may_watch_peers(view.node, call.caller) else ()
        ):
            depth, oldest_at, _ = view.tx.outbox.backlog(pin.name)
            lag_s = max(0, response.at - (oldest_at or response.at))
            response.outboxes.add(peer=pin.name, depth=depth, lag_s=lag_s)
        monitor = view.node.part(Monitor)
        with monitor.lock:
            latest = list(reversed(monitor.latest))
        visible = (note for note in latest if permissions.may_watch(view, call.caller, note.agent))
        for note in islice(visible, call.prepared):
            response.refusals.add(**note._asdict())
        return response

    return from_snapshot(batch, call, read)


def open_work(view: Snapshot, caller: Caller, limit: int) -> pb.ActivityResponse:
    """Reads the tallies, the live leases, and one queued envelope for each listed mailbox."""
    counts = defaultdict[str, Counter[str]](Counter)
    for status, name, count in view.tx.activity.waiting():
        counts[name][_MEMBERS[status]] += count
    for holder, count in view.tx.activity.in_flight():
        counts[holder]["in_flight"] = count
    held_back = defaultdict[str, Counter[str]](Counter)
    for name, reason, count in view.tx.activity.held_back():
        held_back[name][reason] = count

    names = [name for name in counts if name == ANYONE or permissions.may_watch(view, caller, name)]
    total = sum((counts[name] for name in names), Counter[str]())
    response = pb.ActivityResponse(at=view.node.clock(), total=total)
    for name in heapq.nsmallest(limit, names, key=lambda name: (-counts[name].total(), name)):
        age_s = max(0.0, response.at - (view.tx.activity.oldest_sent_at(name) or response.at))
        response.agents.append(pb.AgentActivity(agent=name, oldest_age_s=age_s))
        for member, count in counts[name].items():
            setattr(response.agents[-1], member, count)
        response.total.oldest_age_s = max(response.total.oldest_age_s, age_s)
        reasons = wait_reasons.of_mailbox(view, name, counts[name]["queued"], held_back[name])
        for reason, count in reasons.items():
            response.agents[-1].wait_reasons[reason] = count
            response.total.wait_reasons[reason] += count
    return response
