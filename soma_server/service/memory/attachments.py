"""What travels with an envelope: artifacts on the way out, facts and artifacts on the way back."""

from collections.abc import Sequence

from soma import limits
from soma.memory.artifacts import check_ref
from soma.names import ANONYMOUS, ANYONE
from soma.refusal import Code, Refusal
from soma.v1 import envelope_pb2
from soma.v1 import work_pb2 as pb
from soma.work.questions import Question
from soma.work.record import Record
from soma_server.service.access import permissions, pins
from soma_server.service.engine import results
from soma_server.service.engine.batch import Batch
from soma_server.service.engine.calls import Call, Caller, Requester
from soma_server.service.engine.repeats import Once
from soma_server.service.memory import facts
from soma_server.service.memory.artifacts import unreadable
from soma_server.service.memory.runtime import DEFAULT_SPACE, space_name

Complete = Call[pb.CompleteRequest]


def may_pass_on(batch: Batch, caller: Caller, agent: str, ref: str) -> bool:
    """Whether a caller acting as `agent` may attach an artifact.

    An artifact that was stored anonymously can be attached by any caller who may be anonymous.
    """
    nameless = permissions.acts_as(batch, caller, ANONYMOUS)
    return permissions.may_open(batch, agent, ref) or (
        nameless and permissions.has_artifact(batch.node, batch.tx, ANONYMOUS, ref)
    )


def send(batch: Batch, by: Requester, record: Record, cold_refs: Sequence[str]) -> None:
    """Passes on, with a new envelope, those of its artifacts that its sender may read.

    The others follow if its sender comes to have them.
    """
    artifacts, named = batch.tx.artifacts, list(dict.fromkeys(cold_refs))
    refs = [ref for ref in named if may_pass_on(batch, by.caller, by.agent, ref)]
    awaited = dict.fromkeys(set(named).difference(refs), record.sender)
    artifacts.link(record.seq, named, returned=False, awaited=awaited)
    for agent in {record.sender, record.recipient} - {ANYONE}:
        artifacts.add_reader(refs, agent)


def warnings(batch: Batch, record: Record, cold_refs: Sequence[str]) -> list[str]:
    return [
        f"{record.sender} neither stored nor was sent {ref}, so the receiver will not get it"
        f" until {record.sender} stores it"
        for ref in dict.fromkeys(cold_refs)
        if not permissions.has_artifact(batch.node, batch.tx, record.sender, ref)
    ]


def carried(batch: Batch, record: Record, refs: Sequence[str]) -> list[str]:
    return [
        ref for ref in refs if permissions.has_artifact(batch.node, batch.tx, record.sender, ref)
    ]


def hand_over(batch: Batch, record: Record, cold_refs: Sequence[str], agent: str) -> None:
    """Lets a claimer read an envelope's artifacts from now on."""
    batch.tx.artifacts.add_reader(carried(batch, record, cold_refs), agent)


def answer(batch: Batch, by: Requester, question: Question, refs: Sequence[str]) -> None:
    """Passes artifacts on to the asker of a question. It refuses before it writes."""
    record = batch.record(question.envelope_id)
    if record.outbound:
        raise Refusal(Code.FORBIDDEN, "peer", "an answer's artifacts do not cross to a peer")
    passed = _passable(batch, by, refs)
    batch.tx.artifacts.link(
        record.seq, passed, returned=False, first=question.seq * limits.MAX_LIST
    )
    batch.tx.artifacts.add_reader(passed, question.asker)


def _passable(batch: Batch, by: Requester, refs: Sequence[str]) -> list[str]:
    limits.within("the length of artifacts", len(refs), 0, limits.MAX_LIST)
    for ref in refs:
        if not may_pass_on(batch, by.caller, by.agent, check_ref("artifacts", ref)):
            raise unreadable(ref)
    return list(dict.fromkeys(refs))


def _once(batch: Batch, call: Complete, record: Record) -> Once:
    request = call.request
    asked = pb.CompleteRequest(
        facts=request.facts, space=request.space, artifacts=request.artifacts
    )
    return Once(batch, f"complete {record.seq}", "attachments", asked.SerializeToString())


def complete(batch: Batch, call: Complete, record: Record) -> list[str]:
    """Stores what comes with a result, and returns the facts' ids. It refuses before it writes."""
    request = call.request
    refs = _passable(batch, call, request.artifacts)
    ids = []
    if request.facts:
        envelope = envelope_pb2.Envelope.FromString(batch.tx.queue.body(record))
        space = space_name("space", request.space or envelope.context_space)
        if not (request.space or pins.may_use_space(batch.tx, record.sender, space)):
            space = DEFAULT_SPACE  # a peer cannot steer facts into a space that it was not granted
        ids = facts.store(batch, call, space, record)
    batch.tx.artifacts.link(record.seq, refs, returned=True)
    if results.released(record):  # else its settlement does this
        batch.tx.artifacts.add_reader(refs, record.sender)
    _once(batch, call, record).remember(pb.CompleteResponse(fact_ids=ids).SerializeToString())
    return ids


def repeated(batch: Batch, call: Complete, record: Record) -> Sequence[str]:
    """Returns the fact ids of the first completion. Refuses a repeat with other attachments."""
    try:
        earlier = _once(batch, call, record).earlier_reply()
    except Refusal:
        earlier = None
    if earlier is None:
        detail = f"{record.id} is done, and takes no other facts or artifacts"
        raise Refusal(Code.DUPLICATE, "state", detail)
    return pb.CompleteResponse.FromString(earlier).fact_ids
