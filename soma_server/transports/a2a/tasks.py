"""Converts an A2A message to an envelope, and an envelope to a task. Nothing else is stored."""

import hmac
import re
from typing import Any

from a2a.types import Message, Part, Role, SendMessageRequest, Task, TaskState
from a2a.utils.errors import ContentTypeNotSupportedError

from soma import limits
from soma.accounting import money
from soma.names import address
from soma.refusal import invalid, quoted
from soma.v1 import envelope_pb2, work_pb2
from soma.wire import jsontext
from soma.wire.mapping import to_json
from soma.work.lifecycle import State
from soma_server.service.engine.views import STATUS_NUMBERS
from soma_server.transports.a2a import parts
from soma_server.transports.a2a.cards import ENVELOPE

GOAL = "answer an A2A message"
STATES = {
    STATUS_NUMBERS[state]: task_state
    for state, task_state in {
        State.HELD: TaskState.TASK_STATE_SUBMITTED,
        State.QUEUED: TaskState.TASK_STATE_SUBMITTED,
        State.CLAIMED: TaskState.TASK_STATE_WORKING,
        State.WAITING: TaskState.TASK_STATE_WORKING,
        State.DONE: TaskState.TASK_STATE_COMPLETED,
        State.FAILED: TaskState.TASK_STATE_FAILED,
        State.EXPIRED: TaskState.TASK_STATE_FAILED,
        State.DECLINED: TaskState.TASK_STATE_REJECTED,
        State.CANCELLED: TaskState.TASK_STATE_CANCELED,
    }.items()
}

# An id that the bridge makes ends in the message's context, if it has one.
_DIGITS = 20
_WITH_CONTEXT = re.compile(rf"[0-9a-f]{{{_DIGITS}}}~(.+)")
MAX_CONTEXT = limits.MAX_NAME - _DIGITS - 1


def context_of(id: str) -> str:
    found = _WITH_CONTEXT.fullmatch(id)
    return found[1] if found else id


def metadata_text(request: SendMessageRequest, key: str) -> str | None:
    """Returns the text under a key in the message's metadata, or else in the request's."""
    for metadata in (request.message.metadata, request.metadata):
        if key in metadata.fields:
            if not metadata.fields[key].HasField("string_value"):
                raise invalid("type", f"the metadata {key!r} must be a string, for JSON too")
            return metadata.fields[key].string_value
    return None


def contents(message: Message) -> tuple[str, list[Any]]:
    """Returns a message's text, and its JSON values."""
    if any(part.WhichOneof("content") not in ("text", "data") for part in message.parts):
        raise ContentTypeNotSupportedError(
            "only text and data parts are taken; store a file as an artifact, and name it in"
            f" the cold_refs of the metadata {ENVELOPE!r}"
        )
    text = "\n".join(part.text for part in message.parts if not parts.is_json(part))
    return text, [parts.value_of(part, exact=True) for part in message.parts if parts.is_json(part)]


def envelope_of(request: SendMessageRequest, agent: str, secret: bytes) -> dict[str, Any]:
    """Returns the envelope's members. The same message and `secret` always give the same id."""
    message = request.message
    members: dict[str, Any] = jsontext.parse_document(
        metadata_text(request, ENVELOPE) or "{}", ENVELOPE
    )
    if not isinstance(members, dict):
        raise invalid("type", f"the metadata {ENVELOPE!r} must hold a JSON object")
    if not members.get("signature"):  # Nothing can be added to a signed envelope.
        members = {"goal": GOAL, "to": agent or "*"} | _with_parts(members, message)
    to = members.get("to", "*")
    if agent and isinstance(to, str) and address("to", to) != agent:
        raise invalid("addressee", f"this is the endpoint of {quoted(agent)}, not of {quoted(to)}")
    if "id" not in members and not members.get("signature"):
        context = limits.short("contextId", message.context_id, MAX_CONTEXT)
        whole = jsontext.encode([message.message_id, members])
        digest = hmac.new(secret, whole, "sha256").hexdigest()[:_DIGITS]
        members["id"] = f"{digest}~{context}" if context else digest
    elif message.context_id not in ("", context_of(str(members.get("id")))):
        raise invalid("id", "an envelope with an id of its own is its own context; omit contextId")
    return members


def _with_parts(members: dict[str, Any], message: Message) -> dict[str, Any]:
    text, values = contents(message)
    said: dict[str, Any] = {"task": text} if text else {}
    if values:
        said["input"] = values[0] if len(values) == 1 else values
    for name in said.keys() & members.keys():
        if said[name] != members[name]:
            raise invalid("member", f"the parts and {ENVELOPE!r} each state another {name}")
    return {"task": jsontext.dumps(said["input"]) if values else "", **said, **members}


def task_of(found: work_pb2.GetResponse) -> Task:
    envelope = found.envelope
    task = Task(id=envelope.id, context_id=context_of(envelope.id))
    status = task.status
    status.state = (
        TaskState.TASK_STATE_WORKING if found.payment.withheld else STATES[envelope.status]
    )
    changed_at = found.history[-1].at if found.history else envelope.created_at
    status.timestamp.FromMicroseconds(int(changed_at * 1e6))
    if note := _note(found):
        status.message.CopyFrom(reply(note, f"{envelope.id}#{len(found.history)}", task.context_id))
        status.message.task_id = task.id
    members = to_json(envelope)
    if (result := members.pop("result", None)) is not None:
        task.artifacts.add(artifact_id="result", name="result", parts=[parts.part_of(result)])
    task.metadata[ENVELOPE] = jsontext.encode(members).decode()
    return task


def _note(found: work_pb2.GetResponse) -> Part | None:
    if found.reason:
        return Part(text=found.reason)
    if found.payment.withheld:
        return Part(text=f"the result is withheld while its payment is {found.payment.state}")
    if found.envelope.status == envelope_pb2.STATUS_HELD:
        amount = money.dollars(round(found.budget.approval_usd * money.NANO))
        return Part(text=f"it is held until the sender of its root approves {amount}")
    if found.envelope.status == envelope_pb2.STATUS_CLAIMED and found.progress:
        return parts.part_of(jsontext.parse(found.progress, "progress"))
    return None


def reply(part: Part, id: str, context_id: str) -> Message:
    return Message(message_id=id, context_id=context_id, role=Role.ROLE_AGENT, parts=[part])
