"""Steps: values that an agent records once, and that its later runs read back."""

from typing import Any

from soma import limits
from soma.v1 import waiting_pb2 as pb
from soma.work import leases
from soma.work.journal import STEP, check_room, check_size
from soma_server.service import access
from soma_server.service.engine import views
from soma_server.service.engine.batch import Batch
from soma_server.service.engine.calls import Call, by_id, handles
from soma_server.service.engine.node import Node
from soma_server.service.waiting import journals


def read_step(node: Node, request: pb.RecordStepRequest) -> str:
    journals.check_key("key", request.key)
    return journals.read_json(request, "value", limits.MAX_STEP)


@handles("record_step", access.holder, prepare=read_step, announce=by_id)
def record_step(batch: Batch, call: Call[pb.RecordStepRequest]) -> pb.RecordStepResponse:
    request, agent, value = call.request, call.agent, call.prepared
    record = batch.record(request.id)
    leases.check_holder(record, agent, request.lease_token, "record a step of")
    journal, size = journals.of(record), len(value.encode())
    if journal.steps and (first := batch.tx.journals.get(record.seq, agent, "step", request.key)):
        return pb.RecordStepResponse(value=first, repeat=True)
    check_room(record.id, "steps", journal.steps, limits.MAX_STEPS)
    check_size(record.id, journal, size)
    journals.make_resumable(batch, record)
    journal.steps += 1
    journal.size += size
    # The value is the agent's own, so the history has only the key.
    record.note(STEP, agent, request.key)
    batch.tx.journals.put(record.seq, agent, "step", request.key, batch.last_seq + 1, value)
    batch.save(record)
    return pb.RecordStepResponse(value=value)


def check_step_key(node: Node, request: pb.GetStepRequest) -> None:
    journals.check_key("key", request.key)


@handles("get_step", access.holder, prepare=check_step_key, announce=by_id)
def get_step(batch: Batch, call: Call[pb.GetStepRequest]) -> pb.GetStepResponse:
    record = batch.record(call.request.id)
    value = batch.tx.journals.get(record.seq, call.agent, "step", call.request.key)
    return pb.GetStepResponse(found=value is not None, value=value)


def read_page(node: Node, request: Any) -> tuple[int, int]:
    return views.page_start(request.cursor, 0), views.page_limit(request)


@handles("list_steps", access.holder, prepare=read_page, announce=by_id)
def list_steps(batch: Batch, call: Call[pb.ListStepsRequest]) -> pb.ListStepsResponse:
    after, limit = call.prepared
    whose = batch.record(call.request.id).seq, call.agent
    sizes = batch.tx.journals.step_sizes(*whose, after, limit + 1)
    count = journals.count_fitting(sizes, limit)
    page = pb.ListStepsResponse(cursor=call.request.cursor, more=count < len(sizes))
    for seq, key, value in batch.tx.journals.steps(*whose, after, count):
        page.steps.add(key=key, value=value)
        page.cursor = str(seq)
    return page
