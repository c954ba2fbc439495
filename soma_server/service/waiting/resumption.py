"""What a claim and a read show of an envelope that waits, or has waited."""

from soma.v1 import work_pb2 as pb
from soma.work.record import Record
from soma_server.service.engine.batch import Batch
from soma_server.service.waiting import questions


def fill_claim(response: pb.ClaimResponse, batch: Batch, record: Record) -> None:
    """For a resumable record. Its holder gets only the state and the question that are its own."""
    assert record.journal and record.holder
    response.resumed = True
    if (state := batch.tx.journals.get(record.seq, record.holder, "state")) is not None:
        response.state = state
    if record.journal.question_id:
        question = questions.find(batch, record.journal.question_id)
        if question.asker == record.holder:
            response.question.CopyFrom(questions.shown(question))


def suspension_of(record: Record) -> pb.Suspension:
    assert record.journal
    return pb.Suspension(
        children=record.journal.children_awaited or None,
        question_id=record.journal.question_id or None,
        until=record.journal.wake_at,
    )
