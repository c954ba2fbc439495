"""A2A's push notifications: a sender has each change of its task's state posted to a URL.

Senders choose these URLs, so each must be at an origin that the operator has allowed.
"""

import json
import re
from datetime import UTC, datetime
from functools import partial
from typing import TYPE_CHECKING, Any

from soma import limits, urls
from soma.envelope import new_id
from soma.names import label
from soma.refusal import Code, Refusal, invalid, quoted
from soma.v1 import webhooks_pb2 as pb
from soma.wire import a2a
from soma.work.lifecycle import State
from soma.work.record import Record
from soma_server.service import access
from soma_server.service.engine import results
from soma_server.service.engine.batch import Batch
from soma_server.service.engine.calls import Call, by_id, handles
from soma_server.service.engine.node import Node
from soma_server.service.engine.periodic import PeriodicTasks, periodic
from soma_server.service.waiting import questions
from soma_server.service.webhooks import outbox
from soma_server.store.automation.pushes import Push
from soma_server.store.automation.webhooks import Delivery

if TYPE_CHECKING:
    from soma_server.service.engine.core import Engine

EVERY_S = 0.5
AT_ONCE = 100
MAX_PUSHES = 16
MAX_TEXT = 4096
_STATED = ("url", "token", "scheme", "credentials", "version")
# What any two parsers of URLs agree on. It leaves out a user and a password.
_PLAIN_URL = re.compile(r"(https?://(?:[a-z0-9._-]+|\[[0-9a-f:]+\]))(?::([0-9]{1,5}))?([/?].*)?")


def _is_allowed(node: Node, url: str) -> bool:
    found = _PLAIN_URL.fullmatch(url.lower())
    if not found or not 0 < int(found[2] or 1) < 1 << 16:
        return False
    place, usual = found[1], "443" if found[1].startswith("https:") else "80"
    port = found[2] or usual
    spellings = {f"{place}:*", f"{place}:{port}", *([place] if port == usual else [])}
    return not spellings.isdisjoint(node.settings.push_origins)


def check(node: Node, push: pb.Push) -> None:
    if push.push_id:
        label("push_id", push.push_id)
    for name in _STATED:
        if not re.fullmatch(r"[ -~]*", limits.short(name, getattr(push, name), MAX_TEXT)):
            raise invalid("type", f"a push's {name} must be printable ASCII")
    if push.version not in ("", "1.0", "0.3"):
        raise invalid("type", f"version is {quoted(push.version)}, and must be 1.0 or 0.3")
    if not _is_allowed(node, push.url):
        detail = f"{quoted(urls.shown(push.url))} is not a plain URL at an origin in"
        raise invalid("push", f"{detail} SOMA_PUSH_ORIGINS, which the hub's operator sets")


def _shown(push: Push, *, secrets: bool = True) -> pb.Push:
    """Returns a push without its credentials. `secrets` keeps its token and its URL's path."""
    return pb.Push(
        push_id=push.push_id,
        url=push.url if secrets else urls.shown(push.url),
        token=push.token if secrets else "",
        scheme=push.scheme,
        version=push.version,
    )


def _check_request(node: Node, request: pb.SetPushRequest) -> None:
    check(node, request.push)


@handles("set_push", access.its_sender, prepare=_check_request, announce=by_id)
def set_push(batch: Batch, call: Call[pb.SetPushRequest]) -> pb.SetPushResponse:
    record, asked = batch.record(call.request.id), call.request.push
    if record.pruned:
        raise Refusal(Code.NOT_FOUND, "pruned", f"the contents of {record.id} were pruned")
    known = {push.push_id: push for push in batch.tx.pushes.of(record.seq)}
    # With no id it is known by its URL, so that a repeat adds no second one.
    same_url = (push.push_id for push in known.values() if push.url == asked.url)
    id = asked.push_id or next(same_url, new_id())
    stated: dict[str, Any] = {name: getattr(asked, name) for name in _STATED}
    stated["version"] = asked.version or "1.0"
    if old := known.get(id):
        if old == old._replace(**stated):
            return pb.SetPushResponse(push=_shown(old))
        batch.tx.pushes.remove(old)
    elif len(known) == MAX_PUSHES:
        raise invalid("push", f"{record.id} has {MAX_PUSHES} pushes, which is the most")
    start: dict[str, Any] = {"receiver": f"push_{new_id()}", "told": "submitted", "after_event": 0}
    push = Push(record.seq, id, record.id, **stated, **start)
    batch.tx.pushes.put(push)
    return pb.SetPushResponse(push=_shown(push))


@handles("list_pushes", access.its_sender, announce=by_id)
def list_pushes(batch: Batch, call: Call[pb.ListPushesRequest]) -> pb.ListPushesResponse:
    found = batch.tx.pushes.of(batch.record(call.request.id).seq)
    # Anyone can act as an unregistered sender, so only a token proves who set these.
    proven = call.caller.operator or bool(call.caller.name)
    return pb.ListPushesResponse(pushes=[_shown(push, secrets=proven) for push in found])


@handles("remove_push", access.its_sender, announce=by_id)
def remove_push(batch: Batch, call: Call[pb.RemovePushRequest]) -> pb.RemovePushResponse:
    for push in batch.tx.pushes.of(batch.record(call.request.id).seq):
        if push.push_id == call.request.push_id:
            batch.tx.pushes.remove(push)
    return pb.RemovePushResponse()


def _state(batch: Batch, record: Record) -> tuple[str, str]:
    """Returns the task's state, and the id of the question that it waits on."""
    if record.status is State.DONE and not results.released(record):
        return a2a.STATES[State.CLAIMED], ""
    if not record.closed:
        for question in questions.open_questions(batch, 0, addressee=record.sender, below=record):
            return a2a.INPUT_REQUIRED, question.id
    return a2a.STATES[record.status], ""


def _message(push: Push, state: str, at: float) -> Delivery:
    """It has no text of the task's, which its receiver gets with a token of its own."""
    moment = datetime.fromtimestamp(at, UTC).isoformat(timespec="milliseconds")
    status = {"state": state, "timestamp": moment.replace("+00:00", "Z")}
    body: dict[str, Any] = {"contextId": a2a.context_of(push.envelope_id), "status": status}
    headers = {}
    if push.version == "0.3":
        body |= {"kind": "task", "id": push.envelope_id}
    else:
        status["state"] = a2a.state_name(state)
        body = {"statusUpdate": body | {"taskId": push.envelope_id}}
        headers["Content-Type"] = "application/a2a+json"
    if push.token:
        headers["X-A2A-Notification-Token"] = push.token
    if push.credentials:
        headers["Authorization"] = f"{push.scheme or 'Bearer'} {push.credentials}"
    return Delivery(new_id(), push.url, json.dumps(headers), json.dumps(body).encode(), "", at)


def _catch_up(pushes: list[Push], batch: Batch) -> None:
    for push in pushes:
        if push not in batch.tx.pushes.of(push.envelope):
            continue  # Another hub was first, or it was changed or removed.
        record = batch.record(push.envelope_id)
        state, question_id = _state(batch, record)
        told = f"{state} {question_id}".strip()
        if told != push.told and _is_allowed(batch.node, push.url):
            outbox.add(batch, push.receiver, [_message(push, state, batch.now)])
        ended = record.concluded or record.forfeited
        batch.tx.pushes.put(push._replace(told=told, after_event=None if ended else batch.last_seq))


@periodic("pushes", EVERY_S, lambda node: node.settings.push_origins)
def tell_changes(engine: "Engine") -> None:
    with engine.node.store.read() as tx:
        behind = tx.pushes.behind()
    for start in range(0, len(behind), AT_ONCE):
        engine.transact(partial(_catch_up, behind[start : start + AT_ONCE]))
    if behind:
        engine.node.part(PeriodicTasks).hurry(outbox.deliver.name)
