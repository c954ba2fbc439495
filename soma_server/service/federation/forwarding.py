"""Forwards output, progress and questions to an envelope's home, and answers back from it.

The hub that executes an envelope decides each question. Its home keeps a copy for the addressee.
"""

from contextlib import suppress

from soma import limits
from soma.names import OPERATOR_NAME, agent_name
from soma.refusal import Code, Refusal, invalid, quoted
from soma.v1 import federation_pb2 as pb
from soma.v1 import questions_pb2
from soma.wire import jsontext
from soma.work import questions as rules
from soma.work.journal import OUTPUT, PROGRESS
from soma.work.questions import Question, QuestionState
from soma.work.record import Event, Record
from soma_server.service.engine import results
from soma_server.service.engine.batch import Batch
from soma_server.service.engine.directory import root_of
from soma_server.service.federation import crossings
from soma_server.service.waiting import journals, output, questions
from soma_server.store.peers import Kind, OutboxMessage, Pin

# With one more event at its largest, a message fits any hub's limit on a parcel.
MESSAGE_BYTES = 32 << 10
EVENTS_AT_ONCE = 64
# How often a report waits for events. The pause doubles each time, to about a minute in all.
MAX_HOLDS = 5


def after_moves(batch: Batch, record: Record, events: list[Event]) -> None:
    if record.journal is None:
        return
    for event in events:
        if event.move in rules.EVENTS:
            _forward_question(batch, record, event)
        elif event.move == PROGRESS and record.inbound:
            _post(batch, record, pb.PeerEvent(progress=event.output))
        elif event.move == OUTPUT and record.inbound and results.released(record):
            key = f"{record.journal.outputs} {batch.now}"
            _post(batch, record, pb.PeerEvent(output=event.output, key=key))


def _forward_question(batch: Batch, record: Record, event: Event) -> None:
    root = root_of(batch, record)
    if not (root.inbound or record.outbound):
        return
    question = questions.about(batch, event.output)
    # An answer that came from the other hub does not go back to it.
    if question is None or "@" in (question.answered_by or ""):
        return
    shown = questions.shown(question)
    if record.outbound and event.move == rules.ANSWER:
        shown.question_id = question.key
        _post(batch, record, pb.PeerEvent(question=shown))
    elif root.inbound and "@" in question.addressee:
        # Only its home knows who sent the root of the whole tree.
        shown.to = "" if question.addressee == root.sender else question.addressee.partition("@")[0]
        _post(batch, root, pb.PeerEvent(question=shown))


def _post(batch: Batch, record: Record, event: pb.PeerEvent) -> None:
    journal = journals.of(record)
    journal.forwarded += 1
    event.number = journal.forwarded
    batch.tx.outbox.add_event(record.seq, event.number, event.SerializeToString())
    batch.save(record)
    crossings.post(batch, record, Kind.EVENTS)


def message_for(batch: Batch, record: Record) -> pb.PeerEvents:
    message = pb.PeerEvents(id=record.id, envelope_hash=record.digest)
    for body in batch.tx.outbox.events(record.seq, EVENTS_AT_ONCE):
        if message.ByteSize() > MESSAGE_BYTES:
            break
        message.events.add().MergeFromString(body)
    return message


def delivered(batch: Batch, entry: OutboxMessage, message: pb.PeerEvents) -> None:
    """Drops what the peer has taken or refused for good, and posts whatever remains."""
    outbox = batch.tx.outbox
    outbox.drop_events(entry.envelope, max((each.number for each in message.events), default=0))
    record = batch.record(entry.id)
    if outbox.events(record.seq, 1):
        crossings.post(batch, record, Kind.EVENTS)
    elif record.inbound and record.closed:
        outbox.hasten(record.seq, batch.now)


def holds_up(batch: Batch, report: OutboxMessage) -> bool:
    """Whether a report must wait for the envelope's unsent events, which it does for a while.

    A report ends the stream of events at the home, so any that came after it would be lost.
    """
    return report.tries <= MAX_HOLDS and bool(batch.tx.outbox.events(report.envelope, 1))


def take(batch: Batch, pin: Pin, message: pb.PeerEvents) -> None:
    record = batch.find(message.id)
    crossed = (
        record and (record.inbound or record.dispatched) and crossings.is_shared_with(pin, record)
    )
    if not (record and crossed) or record.digest != message.envelope_hash or record.pruned:
        detail = f"this hub shares no envelope {quoted(message.id)} with that one"
        raise Refusal(Code.NOT_FOUND, "id", detail)
    for event in message.events:
        # One that is malformed or past a limit must not hold up those behind it.
        with suppress(Refusal):
            if record.inbound:
                _take_answer(batch, pin, record, event.question)
            elif event.HasField("question"):
                _copy_question(batch, pin, record, event.question)
            elif event.HasField("output"):
                journals.check_key("key", event.key)
                text = journals.read_json(event, "output", limits.MAX_OUTPUT)
                output.add(batch, record, record.recipient, event.key, text)
            elif event.HasField("progress") and not record.closed:
                text = limits.short("progress", event.progress, limits.MAX_PROGRESS)
                jsontext.parse(text, "progress")
                output.set_progress(record, record.recipient, text)
                batch.save(record)


def _there(pin: Pin, name: str) -> str:
    """How this hub names an agent of a peer, or its operator."""
    return f"{name if name == OPERATOR_NAME else agent_name('agent', name)}@{pin.name}"


def _take_answer(batch: Batch, pin: Pin, root: Record, told: questions_pb2.Question) -> None:
    question = questions.find(batch, told.question_id)
    lineage = questions.lineage(batch, batch.record(question.envelope_id))
    if lineage[-1] != root.seq or "@" not in question.addressee:
        raise Refusal(Code.FORBIDDEN, "addressee", f"{question.id} was not put to that hub")
    answer = rules.read_answer(told.answer)
    rules.check_answer(question, answer)
    questions.close(batch, question, QuestionState.ANSWERED, answer, _there(pin, told.answered_by))


def _copy_question(batch: Batch, pin: Pin, record: Record, told: questions_pb2.Question) -> None:
    journals.check_key("question_id", told.question_id)
    asker = _there(pin, told.asker)
    question = batch.tx.questions.by_key(record.id, asker, told.question_id)
    if question is None and crossings.is_open(record):
        question = _add_copy(batch, pin, record, asker, told)
    if question is None or told.status == QuestionState.OPEN:
        return
    if told.status not in list(QuestionState):
        raise invalid("type", "the question is in no known state")
    answer = by = None
    if told.status == QuestionState.ANSWERED:
        answer, by = rules.read_answer(told.answer), _there(pin, told.answered_by)
    if (question.status, question.answer) != (told.status, answer):
        questions.close(batch, question, told.status, answer, by)


def _add_copy(
    batch: Batch, pin: Pin, record: Record, asker: str, told: questions_pb2.Question
) -> Question:
    rules.check_question(told.question, told.options)
    limits.seconds("expires_at", told.expires_at, limits.MAX_UNIX_S)
    to = told.to and agent_name("to", told.to)
    if not to or (pin.agents and to not in pin.agents):
        to = root_of(batch, record).sender
    return questions.add(
        batch,
        record,
        asker=asker,
        key=told.question_id,
        to=rules.addressee_for(asker, to),
        text=told.question,
        options=told.options,
        expires_at=told.expires_at if told.HasField("expires_at") else None,
    )
