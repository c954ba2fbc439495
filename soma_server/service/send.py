"""Send: check, sign and queue an envelope."""

from dataclasses import dataclass
from typing import Any

from google.protobuf.unknown_fields import UnknownFieldSet

from soma import admission, canonical, jsontext, signing
from soma.envelope import new_id
from soma.lifecycle import Move, State
from soma.mapping import enum_names, to_json
from soma.names import ANYONE, fold
from soma.record import DEFAULT_MAX_ATTEMPTS, Event, Record
from soma.refusal import Code, Refusal, invalid, quoted
from soma.v1 import envelope_pb2, work_pb2
from soma_server.service.batch import Batch
from soma_server.service.calls import Call, handles
from soma_server.service.node import Node

_HUB_OWNED = canonical.UNSIGNED_MEMBERS - {"signature"}
_VISIBILITIES = {name: n for n, name in enum_names(envelope_pb2.Visibility.DESCRIPTOR).items()}
LONG_TTL_S = 30 * 86_400


@dataclass(slots=True)
class Admitted:
    """An envelope that is well formed and signed."""

    members: dict[str, Any]
    body: bytes
    algorithm: str
    hot_tokens: int
    dated_by_hub: bool


def admit(node: Node, request: work_pb2.SendRequest) -> Admitted:
    envelope = request.envelope
    stated = _stated_members(envelope)
    signature = stated.get("signature")
    signed = bool(signature and signature["signature"])
    if signed and not ("id" in stated and "created_at" in stated):
        raise invalid("signature", "a signed envelope must state its id and created_at")

    now = node.clock()
    members = canonical.signed_members(stated)
    members.setdefault("created_at", now)
    if "id" not in members:
        members["id"] = new_id()
    admission.check_members(members, now)
    hot_tokens = admission.fit_budget(members, may_grow=not signed and "token_budget" not in stated)

    content = canonical.encode(members)
    if signature and signed:
        ok, reason = signing.check_signature(content, signature)
        if not ok:
            raise invalid("signature", reason)
    else:
        envelope.signature.CopyFrom(envelope_pb2.Signature(**node.key.sign(content), signer="hub"))
    for name in members.keys() - stated.keys():
        setattr(
            envelope, name, _VISIBILITIES[members[name]] if name == "visibility" else members[name]
        )
    body = envelope.SerializeToString()
    return Admitted(
        members, body, envelope.signature.algorithm, hot_tokens, "created_at" not in stated
    )


def _stated_members(envelope: envelope_pb2.Envelope) -> dict[str, Any]:
    """What the sender said. The members that the hub owns are discarded."""
    for name in _HUB_OWNED:
        envelope.ClearField(name)
    for part in (envelope, envelope.mandate, envelope.signature):
        if unknown := UnknownFieldSet(part):
            name, number = part.DESCRIPTOR.name, unknown[0].field_number
            raise invalid("member", f"this hub's {name} has no field numbered {number}")
    if envelope.HasField("input"):
        jsontext.parse(envelope.input, "input")
    return to_json(envelope)


def _announce(batch: Batch, call: Call[work_pb2.SendRequest]) -> None:
    batch.expect(call.prepared.members["id"])


@handles("send", prepare=admit, announce=_announce)
def send(batch: Batch, call: Call[work_pb2.SendRequest]) -> work_pb2.SendResponse:
    admitted: Admitted = call.prepared
    members = admitted.members
    record = batch.find(members["id"])
    if record is None:
        record = _new_record(admitted)
        batch.saw(record.sender)
        batch.add(record)
    else:
        _check_repeat(admitted, batch.tx.queue.body(record))
    return work_pb2.SendResponse(
        id=record.id, signature=admitted.algorithm, warnings=_warnings(batch, record, members)
    )


def _new_record(admitted: Admitted) -> Record:
    members = admitted.members
    sender, recipient = fold(members["sender"]), fold(members["to"])
    return Record(
        seq=0,
        id=members["id"],
        sender=sender,
        recipient=recipient,
        expires_at=members["created_at"] + members["ttl_s"],
        max_attempts=members.get("max_attempts", DEFAULT_MAX_ATTEMPTS),
        hot_tokens=admitted.hot_tokens,
        mailbox=recipient,
        body=admitted.body,
        events=[Event(Move.SEND, State.QUEUED, sender)],
    )


def _check_repeat(admitted: Admitted, stored_body: bytes) -> None:
    first = canonical.signed_members(to_json(envelope_pb2.Envelope.FromString(stored_body)))
    again = admitted.members
    if admitted.dated_by_hub:
        again = again | {"created_at": first["created_at"]}
    differing = [
        name
        for name in sorted(first.keys() | again.keys())
        if canonical.encode(first.get(name)) != canonical.encode(again.get(name))
    ]
    if differing:
        raise Refusal(
            Code.DUPLICATE,
            "id",
            f"{quoted(first['id'])} is taken by an envelope that differs in {', '.join(differing)};"
            " the first stands, so send this one under another id",
        )


def _warnings(batch: Batch, record: Record, members: dict[str, Any]) -> list[str]:
    warnings = []
    if record.recipient != ANYONE and not batch.has_seen(record.recipient):
        warnings.append(
            f"this hub has never seen an agent named {quoted(record.recipient)};"
            " the envelope waits for one"
        )
    if record.status is State.EXPIRED:
        warnings.append("created_at + ttl_s has passed, so the envelope will not be delivered")
    if members["ttl_s"] > LONG_TTL_S:
        days = members["ttl_s"] / 86_400
        warnings.append(f"ttl_s is in seconds, not milliseconds: this one is {days:,.0f} days")
    return warnings
