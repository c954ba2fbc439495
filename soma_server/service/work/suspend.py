"""Suspend: gives up a lease until children end, a question closes or a time comes."""

from soma import limits
from soma.refusal import Code, Refusal, invalid
from soma.v1 import waiting_pb2 as pb
from soma.work import leases, suspension
from soma.work.lifecycle import Move
from soma.work.questions import Question
from soma.work.record import Record
from soma_server.service.budgets import pricing, tree, usage
from soma_server.service.engine.batch import Batch
from soma_server.service.engine.calls import Call
from soma_server.service.engine.node import Node
from soma_server.service.engine.views import STATUS_NUMBERS
from soma_server.service.waiting import children, journals, questions
from soma_server.service.work import endings


def read_suspension(node: Node, request: pb.SuspendRequest) -> str | None:
    """Returns the state, if one is given."""
    if not (request.children or request.question_id or request.HasField("until")):
        raise invalid("condition", "nothing would wake it; give children, question_id or until")
    if request.any and not request.children:
        raise invalid("condition", "any needs children, and applies to them")
    limits.within("the number of children", len(request.children), 0, limits.MAX_AWAITED)
    limits.seconds("until", request.until, limits.MAX_UNIX_S)
    if not request.HasField("state"):
        return None
    return journals.read_json(request, "state", limits.MAX_STEP)


def _own_question(batch: Batch, record: Record, agent: str, id: str) -> Question:
    question = questions.find(batch, id)
    if (question.envelope_id, question.asker) != (record.id, agent):
        detail = f"{question.id} is not a question that this agent asked for {record.id}"
        raise Refusal(Code.FORBIDDEN, "question", detail)
    return question


@endings.ends_attempt("suspend", read_suspension)
def suspend(batch: Batch, call: Call[pb.SuspendRequest]) -> pb.SuspendResponse:
    request, agent, (used, state) = call.request, call.agent, call.prepared
    record = batch.record(request.id)
    if leases.has_ended(record, agent, request.lease_token, Move.SUSPEND):
        usage.draw_refused(batch, call, used)
        return pb.SuspendResponse(status=STATUS_NUMBERS[record.status])
    suspension.check_suspend(record, agent, request.lease_token)
    question = None
    if request.question_id:
        question = _own_question(batch, record, agent, request.question_id)
    named = children.named_by(batch, record, request.children) if request.children else []
    if used:
        cost = pricing.cost_of(batch, call, record, used)
        usage.draw(
            batch, call, record, record.attempt, used, cost, proved=call.caller.name == agent
        )

    journals.make_resumable(batch, record)
    if state is not None:
        batch.tx.journals.put(record.seq, agent, "state", "", batch.last_seq + 1, state)
    needed = children.await_ends(batch, record, named) if named else None
    if request.any:
        needed = int(needed == len(named))
    suspension.suspend(
        record,
        endings.ending_actor(batch, call),
        batch.now,
        children=needed,
        question=question,
        until=request.until if request.HasField("until") else None,
        replay=request.replay,
    )
    tree.save(batch, record)
    return pb.SuspendResponse(status=STATUS_NUMBERS[record.status])
