"""Recall."""

from collections.abc import Iterable
from datetime import UTC, tzinfo
from typing import Any

from soma import limits
from soma.memory.facts import checked_tags
from soma.memory.packing import Packing, Passage
from soma.memory.times import time_zone
from soma.refusal import invalid
from soma.v1 import facts_pb2
from soma.v1 import memory_pb2 as pb
from soma.wire.mapping import from_json, to_json
from soma_server.memory.facts import Reader, Window
from soma_server.service import access
from soma_server.service.engine.batch import Batch
from soma_server.service.engine.calls import Call, Deferred, handles
from soma_server.service.engine.node import Node
from soma_server.service.memory import facts
from soma_server.service.memory.runtime import Memory, space_name

DEFAULT_LIMIT = 10


def is_heavy(node: Node) -> bool:
    """Whether a recall queues with CPU-bound work. With a plugin it may mostly wait instead."""
    return "memory" not in node.plugins.parts


def find(
    node: Node,
    query: str,
    reader: Reader,
    window: Window,
    limit: int,
    abstain: bool,
    zone: tzinfo = UTC,
) -> list[facts_pb2.Fact]:
    """Returns the facts that answer a query, best first, after any memory plugin. It blocks."""
    with node.store.read() as tx:
        recalled = node.part(Memory).recall(tx, query, reader, window, limit, abstain, zone)
    found = [facts_pb2.Fact(score=score, **fact._asdict()) for fact, score in recalled]
    if not hasattr(node.plugins.parts.get("memory"), "recall"):
        return found

    def ask(part: Any) -> list[facts_pb2.Fact]:
        answer: Iterable[Any] = part.recall(
            query, reader.space, reader.agent, list(map(to_json, found))
        )
        return [from_json(facts_pb2.Fact, fact) for fact in answer][:limit]

    return node.plugins.call("memory", ask)


def _check(node: Node, request: pb.RecallRequest) -> tuple[str, Window, int, tzinfo]:
    def moment(member: Any) -> float | None:
        if not request.HasField(member):
            return None
        return limits.seconds(member, getattr(request, member), limits.MAX_UNIX_S)

    window = Window(
        moment("since"), moment("until"), moment("as_of"), checked_tags("tags", request.tags)
    )
    if window.since is not None and window.until is not None and window.since > window.until:
        raise invalid("range", "since is after until, so no fact could match")
    limit = request.limit if request.HasField("limit") else DEFAULT_LIMIT
    limits.within("limit", limit, 1, limits.MAX_PAGE)
    limits.within("token_budget", request.token_budget, 0, limits.MAX_SAFE_INTEGER)
    return space_name("space", request.space), window, limit, time_zone(request.timezone)


@handles("recall", access.agent_or_anonymous, prepare=_check, writes=False)
def recall(batch: Batch, call: Call[pb.RecallRequest]) -> Deferred:
    request, node = call.request, batch.node
    space, window, limit, zone = call.prepared
    reader = facts.reader_of(node, call, space)
    abstain = request.abstain or not request.HasField("abstain")
    budget = request.token_budget if request.HasField("token_budget") else limits.MAX_SAFE_INTEGER

    def answer() -> pb.RecallResponse:
        found = find(node, request.query, reader, window, limit, abstain, zone)
        packing = Packing(budget)
        kept = []
        for fact in found:
            room = packing.room
            if packing.add(Passage(fact.id, fact.text)):
                fact.tokens = room - packing.room
                kept.append(fact)
        return pb.RecallResponse(
            facts=kept,
            dropped=[{"source": source, "reason": reason} for source, reason in packing.dropped],
            tokens=budget - packing.room,
        )

    return Deferred(answer, heavy=is_heavy(node))
