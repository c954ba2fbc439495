"""A message from a client: a new envelope, the answer to a question, or a use of a skill."""

import hashlib
import hmac
from typing import Any

from a2a.types import Message, Part, SendMessageRequest
from a2a.utils import errors

from soma import limits
from soma.envelope import new_id
from soma.memory.files import File, refs_of
from soma.names import address
from soma.refusal import invalid, nearest, quoted
from soma.v1 import questions_pb2, waiting_pb2
from soma.wire import a2a, jsontext
from soma.work import questions
from soma.work.lifecycle import Move
from soma_server.transports.a2a import files, parts, tasks
from soma_server.transports.a2a.cards import ENVELOPE, SKILL, SKILLS
from soma_server.transports.a2a.exchange import Exchange
from soma_server.transports.http.replies import members_of

CANCELLED = "cancelled by an A2A client"
# How many tasks the very same message may start, one after another.
MAX_REUSES = 1000


def _metadata_text(request: SendMessageRequest, key: str) -> str | None:
    """Returns the text under a key in the message's metadata, or else in the request's."""
    for metadata in (request.message.metadata, request.metadata):
        if key in metadata.fields:
            if not metadata.fields[key].HasField("string_value"):
                raise invalid("type", f"the metadata {key!r} must be a string, for JSON too")
            return metadata.fields[key].string_value
    return None


def _contents(message: Message) -> tuple[str, list[Any]]:
    """Returns a message's text, and its JSON values."""
    if any(part.WhichOneof("content") is None for part in message.parts):
        raise invalid("required", "a part has none of text, data, raw and url")
    plain = (part for part in message.parts if part.HasField("text") and not parts.is_json(part))
    values = [parts.value_of(part, exact=True) for part in message.parts if parts.is_json(part)]
    return "\n".join(part.text for part in plain), values


async def use_skill(exchange: Exchange, request: SendMessageRequest) -> Message | None:
    """Runs the hub's skill that a message names, and returns its answer. For work, it is None."""
    skill = None if exchange.agent else _metadata_text(request, SKILL)
    if skill in (None, "send"):
        return None
    if skill not in SKILLS:
        raise invalid("route", f"there is no skill {quoted(skill)}; {nearest(skill, SKILLS)}")
    if any(map(parts.is_file, request.message.parts)):
        raise errors.ContentTypeNotSupportedError(f"the skill {quoted(skill)} takes no file")
    text, values = _contents(request.message)
    members = values[0] if values else jsontext.parse_document(text or "{}", "the message")
    answer: Part = parts.part_of(members_of(await exchange.call_with(SKILLS[skill][0], members)))
    context_id = request.message.context_id or new_id()
    return Message(message_id=new_id(), context_id=context_id, role="ROLE_AGENT", parts=[answer])


async def send(exchange: Exchange, request: SendMessageRequest) -> list[str]:
    """Sends a message as an envelope, and returns the hub's warnings."""
    message = request.message
    members = await _members(exchange, request)
    if "id" in members or members.get("signature"):
        if message.context_id not in ("", a2a.context_of(str(members.get("id")))):
            detail = "an envelope with an id of its own is its own context; omit contextId"
            raise invalid("id", detail)
        return await _send(exchange, message, members)
    context_id = limits.short("contextId", message.context_id, a2a.MAX_CONTEXT)
    # The same message from the same token always gives the same ids, which nobody else can guess.
    digest = hashlib.sha256(jsontext.encode([message.message_id, members])).digest()
    token = exchange.credential.token.encode(errors="replace")
    for _ in range(MAX_REUSES):
        seed = exchange.dispatcher.engine.node.key.seed
        digest = hmac.digest(seed, b"a2a " + digest + token, "sha256")
        warnings = await _send(exchange, message, members | {"id": a2a.task_id(digest, context_id)})
        async for event in exchange.events(exchange.sent, tree=True):
            if _is_callers_turn(event):
                break
        else:
            return warnings
    raise invalid("id", f"this message has started {MAX_REUSES:,} tasks; give it a new messageId")


def _is_callers_turn(event: waiting_pb2.EnvelopeEvent) -> bool:
    """A client that has answered or cancelled a task got its reply, so it is not trying again."""
    if event.move == questions.ANSWER:
        return bool(event.question.message_id)
    return event.move == Move.CANCEL and event.reason == CANCELLED


async def _send(exchange: Exchange, message: Message, members: dict[str, Any]) -> list[str]:
    if not members.get("signature"):
        context_id = a2a.context_of(str(members["id"]))
        members = {"goal": a2a.goal_of(message.message_id, context_id)} | members
    exchange.sent = ""
    sent = await exchange.call_with("send", {"envelope": members})
    exchange.sent = sent.id
    return list(sent.warnings)


async def _members(exchange: Exchange, request: SendMessageRequest) -> dict[str, Any]:
    agent, message = exchange.agent, request.message
    limits.short("messageId", message.message_id, limits.MAX_KEY)
    stated = _metadata_text(request, ENVELOPE) or "{}"
    members: dict[str, Any] = jsontext.parse_document(stated, ENVELOPE)
    if not isinstance(members, dict):
        raise invalid("type", f"the metadata {ENVELOPE!r} must hold a JSON object")
    if not members.get("signature"):
        members = {"to": agent or "*"} | members
    to = members.get("to", "*")
    if agent and isinstance(to, str) and address("to", to) != agent:
        raise invalid("addressee", f"this is the endpoint of {quoted(agent)}, not of {quoted(to)}")
    if members.get("signature"):
        return members  # Nothing can be added to a signed envelope.
    members = _with_parts(members, message)
    sender, refs = members.get("sender") or "", members.get("cold_refs") or []
    # The send refuses a member of any other type.
    sound = isinstance(sender, str) and isinstance(refs, list) and isinstance(members["task"], str)
    if sound and (given := await files.stored(exchange, message.parts, sender)):
        members["task"] = a2a.with_files(members["task"], given)
        members["cold_refs"] = [*refs, *refs_of(given)]
    return members


def _with_parts(members: dict[str, Any], message: Message) -> dict[str, Any]:
    text, values = _contents(message)
    said: dict[str, Any] = {"task": text} if text else {}
    if values:
        said["input"] = values[0] if len(values) == 1 else values
    for name in said.keys() & members.keys():
        if said[name] != members[name]:
            raise invalid("member", f"the parts and {ENVELOPE!r} each state another {name}")
    task = jsontext.dumps(said["input"]) if values and not text else ""
    return {"task": task, **said, **members}


async def answer(exchange: Exchange, message: Message) -> None:
    """Gives a follow-up message as the answer to its task's oldest open question."""
    found = await exchange.get(message.task_id)
    id, context_id = found.envelope.id, a2a.context_of(found.envelope.id)
    if message.context_id not in ("", context_id):
        raise invalid("id", f"the task {id} is in the context {quoted(context_id)}")
    text, values = _contents(message)
    agent = "" if exchange.credential.token else found.envelope.sender
    given = await files.stored(exchange, message.parts, agent)
    said = questions.read_answer(jsontext.dumps(_value_of(text, values, given)))
    exchange.sent = id
    # A repeat must not be taken as the answer to the question that came next.
    async for event in exchange.events(id, tree=True):
        if (event.question.message_id, event.question.answer) == (message.message_id, said):
            return
    if not found.questions:
        why = "has ended" if tasks.has_ended(found) else "has asked nothing"
        raise errors.UnsupportedOperationError(f"the task {why}; send a message with no taskId")
    request = questions_pb2.AnswerRequest(
        question_id=found.questions[0].question_id,
        answer=said,
        agent=agent,
        message_id=message.message_id,
        artifacts=refs_of(given),
    )
    await exchange.call("answer", request)


def _value_of(text: str, values: list[Any], given: list[File]) -> Any:
    """Text alone is a string, so that it can be one of a question's options."""
    if not (values or given):
        return text
    return (
        values[0] if len(values) == 1 and not (text or given) else parts.joined(text, values, given)
    )
