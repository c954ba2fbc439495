"""Stats and health."""

import soma
from soma.names import ANYONE
from soma.v1 import work_pb2 as pb
from soma.work.lifecycle import State
from soma_server.service import access
from soma_server.service.engine.batch import Batch
from soma_server.service.engine.calls import Call, Deferred, Wait, handles
from soma_server.service.engine.disk_health import DiskHealth
from soma_server.service.engine.periodic import PeriodicTasks
from soma_server.service.engine.snapshot import Snapshot, from_snapshot
from soma_server.service.federation import peers
from soma_server.service.history import anchors
from soma_server.service.memory import facts
from soma_server.service.webhooks import operations as webhooks
from soma_server.settings import Profile

BUILT_IN = {
    "signer": "ed25519",
    "mandate": "rules",
    "meter": "rates",
    "memory": "fts5",
}


@handles("stats", access.anyone)
def stats(batch: Batch, call: Call[pb.StatsRequest]) -> Deferred | Wait:
    def read(view: Snapshot) -> pb.StatsResponse:
        counts = pb.StatsResponse(by_status=dict.fromkeys(State, 0), facts=facts.count(view, call))
        for status, name, count in view.tx.queue.tallies():
            counts.envelopes += count
            counts.by_status[status] += count
            if status == State.QUEUED and (name == ANYONE or call.caller.name in ("", name)):
                counts.queued[name] += count
        return counts

    return from_snapshot(batch, call, read)


@handles("health", access.anyone)
def health(batch: Batch, call: Call[pb.HealthRequest]) -> pb.HealthResponse:
    node = batch.node
    plugged = {kind: node.plugins.name(kind) for kind in node.plugins.parts}
    trusted = call.caller.operator or node.settings.profile is Profile.LOCAL
    return pb.HealthResponse(
        version=soma.__version__,
        public_key=node.key.public_key,
        profile=node.settings.profile,
        problems=[
            *node.part(DiskHealth).problems,
            *node.plugins.problems,
            *node.part(PeriodicTasks).problems.copy().values(),
            *peers.problems(batch, detailed=trusted),
            *webhooks.problems(batch, detailed=trusted),
        ],
        components={
            **BUILT_IN,
            **plugged,
            "anchor": anchors.component(node),
            "plugins": list(dict.fromkeys(plugged.values())),
        },
    )
