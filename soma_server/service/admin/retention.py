"""Prune: erase the contents of closed envelopes, and unused artifacts, a small step at a time."""

import logging
from collections.abc import Callable
from functools import partial
from itertools import accumulate, takewhile
from typing import TYPE_CHECKING

from soma import limits
from soma.accounting.payments import PaymentState
from soma.refusal import invalid, quoted
from soma.v1 import operations_pb2 as pb
from soma.work.record import Record
from soma_server.service import access
from soma_server.service.access.schedules import creator_of
from soma_server.service.engine import views
from soma_server.service.engine.batch import Batch
from soma_server.service.engine.calls import Call, Deferred, handles
from soma_server.service.engine.directory import ancestors
from soma_server.service.engine.node import Node
from soma_server.service.engine.periodic import periodic
from soma_server.service.memory import artifacts, attachments
from soma_server.store.retention import Candidate

if TYPE_CHECKING:
    from soma_server.service.engine.core import Engine

log = logging.getLogger("soma")

# What one step may take from the batch that it shares with other calls.
STEP_ROWS = 100
STEP_BYTES = 2 << 20
EVERY_S = 600
_NOTHING_OWED = (PaymentState.DECLARED, PaymentState.SETTLED, PaymentState.VOID)

# One step of a stage. It takes the cutoff and a cursor, and returns the next, or None if done.
Stage = Callable[[Batch, float, str, pb.PruneResponse], str | None]


def _is_finished(batch: Batch, record: Record) -> bool:
    """Whether its whole tree has closed, and nothing is owed for it."""
    root = [record, *ancestors(batch, record)][-1]
    if not (record.closed and root.closed) or (root.ledger and root.ledger.may_spend_more):
        return False
    payment = record.ledger and record.ledger.fixed_price and batch.tx.payments.get(record.seq)
    return not payment or payment.state in _NOTHING_OWED


def _fitting(candidates: list[Candidate]) -> list[Candidate]:
    sizes = accumulate(candidate.size for candidate in candidates)
    return candidates[: max(1, sum(size <= STEP_BYTES for size in sizes))]


def _erase(
    batch: Batch, candidates: list[Candidate], cutoff: float, done: pb.PruneResponse
) -> list[int]:
    """Erases the finished candidates, and returns the sequence numbers of those kept."""
    for candidate in candidates:
        batch.expect(candidate.id)
    records = [batch.record(candidate.id) for candidate in candidates]
    finished = {record.seq: record for record in records if _is_finished(batch, record)}
    batch.flush()
    retention = batch.tx.retention
    needed = retention.moved_after(list(finished), cutoff) | retention.in_outbox(list(finished))
    erased = {seq: record for seq, record in finished.items() if seq not in needed}
    for record in erased.values():
        record.body = b""
        record.result = record.progress = record.trace = None
        if record.ledger:
            record.ledger.last_refusal = ""
        batch.save(record)
    retention.erase(list(erased))
    batch.tx.pushes.erase(list(erased))
    journaled = [record for record in erased.values() if record.journal]
    batch.tx.journals.erase([record.seq for record in journaled])
    batch.tx.questions.erase([record.id for record in journaled])
    batch.tx.child_links.erase([record.seq for record in erased.values() if record.parent_id])
    for record in journaled:
        if record.journal and record.journal.forwarded:
            batch.tx.outbox.drop_events(record.seq, record.journal.forwarded)
    batch.tx.reservations.erase([record.id for record in erased.values() if record.ledger])
    done.envelopes = len(erased)
    done.spared = sum(c.sent_at <= cutoff and c.seq not in erased for c in candidates)
    return [record.seq for record in records if record.seq not in erased]


def _spared(batch: Batch, cutoff: float, after: str, done: pb.PruneResponse) -> str | None:
    candidates = _fitting(batch.tx.retention.spared(views.page_start(after, 0), STEP_ROWS))
    _erase(batch, candidates, cutoff, done)
    return str(candidates[-1].seq) if candidates else None


def _unseen(batch: Batch, cutoff: float, after: str, done: pb.PruneResponse) -> str | None:
    # One that is dated ahead, by a clock that has since stepped back, must not hold up the rest.
    old = takewhile(
        lambda candidate: not cutoff < candidate.sent_at <= batch.now,
        batch.tx.retention.unseen(STEP_ROWS),
    )
    if not (candidates := _fitting(list(old))):
        return None
    batch.tx.retention.reach(candidates[-1].seq, _erase(batch, candidates, cutoff, done))
    return ""


def _unused(batch: Batch, cutoff: float, after: str, done: pb.PruneResponse) -> str | None:
    found = batch.tx.retention.artifacts(after, STEP_ROWS)
    refs = [ref for ref, stored_at, carrier in found if stored_at <= cutoff and carrier is None]
    # Knowing an artifact's hash must not be enough to keep it from being erased.
    scheduled = {
        ref
        for schedule, named in batch.tx.schedules.attaching(set(refs))
        for ref in named
        if attachments.may_pass_on(batch, creator_of(schedule), schedule.sender, ref)
    }
    refs = [ref for ref in refs if ref not in scheduled]
    batch.tx.retention.drop_artifacts(refs)
    done.artifacts = len(refs)
    return found[-1][0] if found else None


def _chunks(batch: Batch, cutoff: float, after: str, done: pb.PruneResponse) -> str | None:
    return "" if artifacts.discard_some(batch) else None


_STAGES: dict[str, Stage] = {"a": _spared, "b": _unseen, "c": _unused, "d": _chunks}


def _step(older_than_s: float, cursor: str, batch: Batch) -> pb.PruneResponse:
    """Prunes a little. The cursor is a stage's letter, followed by that stage's own cursor."""
    letter, done = cursor[:1] or "a", pb.PruneResponse()
    reached = _STAGES[letter](batch, batch.now - older_than_s, cursor[1:], done)
    later = next((each for each in _STAGES if each > letter), "")
    done.cursor = later if reached is None else letter + reached
    done.more = bool(done.cursor)
    return done


def _check(node: Node, request: pb.PruneRequest) -> None:
    if not request.HasField("older_than_s"):
        raise invalid("required", "older_than_s is missing")
    limits.seconds("older_than_s", request.older_than_s, limits.MAX_TTL_S)
    if request.cursor[:1] not in ("", *_STAGES):
        raise invalid("cursor", f"{quoted(request.cursor)} is not a cursor that this hub gave out")


@handles("prune", access.operator, prepare=_check)
def prune(batch: Batch, call: Call[pb.PruneRequest]) -> pb.PruneResponse | Deferred:
    done, store = _step(call.request.older_than_s, call.request.cursor, batch), batch.node.store

    def cleared() -> pb.PruneResponse:
        store.empty_log()
        return done

    return done if done.more else Deferred(cleared)


@periodic("retention", EVERY_S, wanted=lambda node: node.settings.retention_s)
def keep_pruning(engine: "Engine") -> None:
    step, counts = pb.PruneResponse(more=True), {"envelopes": 0, "artifacts": 0}
    while step.more:
        step = engine.transact(partial(_step, engine.node.settings.retention_s, step.cursor))
        counts["envelopes"] += step.envelopes
        counts["artifacts"] += step.artifacts
    engine.node.store.empty_log()
    log.info("pruned", extra={"fields": counts})
