"""Partial output and progress, which a holder adds to its envelope's events."""

from soma import limits
from soma.refusal import invalid
from soma.v1 import waiting_pb2 as pb
from soma.work import leases
from soma.work.journal import OUTPUT, PROGRESS, check_room, check_size
from soma.work.record import Record
from soma_server.service import access
from soma_server.service.engine.batch import Batch
from soma_server.service.engine.calls import Call, by_id, handles
from soma_server.service.engine.node import Node
from soma_server.service.waiting import journals


def read_output(node: Node, request: pb.EmitRequest) -> str:
    if request.key:
        journals.check_key("key", request.key)
    output = journals.read_json(request, "output", limits.MAX_OUTPUT)
    if output.strip() == "null":
        raise invalid("required", "output is missing or null")
    return output


@handles("emit", access.holder, prepare=read_output, announce=by_id)
def emit(batch: Batch, call: Call[pb.EmitRequest]) -> pb.EmitResponse:
    request = call.request
    record = batch.record(request.id)
    leases.check_holder(record, call.agent, request.lease_token, "emit for")
    return pb.EmitResponse(repeat=not add(batch, record, call.agent, request.key, call.prepared))


def add(batch: Batch, record: Record, agent: str, key: str, output: str) -> bool:
    """Returns false if the agent has used the key before."""
    journal, size = journals.of(record), len(output.encode())
    if key and journal.outputs and batch.tx.journals.get(record.seq, agent, "output", key):
        return False
    check_room(record.id, "outputs", journal.outputs, limits.MAX_OUTPUTS)
    check_size(record.id, journal, size)
    journal.outputs += 1
    journal.size += size
    if key:
        batch.tx.journals.put(record.seq, agent, "output", key, batch.last_seq + 1, "null")
    record.note(OUTPUT, agent, "", output)
    batch.save(record)
    return True


def set_progress(record: Record, agent: str, progress: str) -> None:
    """The caller saves the record."""
    if progress == record.progress:
        return
    record.progress = progress
    journal = journals.of(record)
    # A long job must not fill the history, so later changes show only in `Get`.
    if journal.progress_events < limits.MAX_PROGRESS_EVENTS:
        journal.progress_events += 1
        record.note(PROGRESS, agent, "", progress)
