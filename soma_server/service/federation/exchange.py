"""Exchange: takes a peer's parcel, and signs the answer."""

import hmac
import os
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

from google.protobuf.message import DecodeError

from soma import limits, signing
from soma.refusal import Code, Refusal, invalid
from soma.v1 import federation_pb2 as pb
from soma.v1 import memory_pb2
from soma.work import federation
from soma_server.service import access
from soma_server.service.access import pins
from soma_server.service.engine.batch import Batch
from soma_server.service.engine.calls import Call, ExternalCall, Requester, handles
from soma_server.service.engine.node import Node
from soma_server.service.federation import arrivals, forwarding, inquiries, reports
from soma_server.service.history import checkpoints
from soma_server.service.memory import artifacts
from soma_server.service.work.drafts import Draft
from soma_server.store.peers import Pin

TICKET_SIZE = 16
ASKED_AT_ONCE = 16


@dataclass(slots=True)
class _Incoming:
    """One message, with what has been worked out or asked for it."""

    message: pb.PeerMessage
    by: Requester = field(default_factory=Requester)
    # A handover's envelope, or why it cannot be read.
    draft: Draft | Refusal | None = None


class _Opened(NamedTuple):
    parcel: pb.Parcel
    messages: list[_Incoming]


def _open(node: Node, request: pb.ExchangeRequest) -> _Opened:
    signed = federation.parcel_bytes(request.public_key, node.key.public_key, request.parcel)
    if not signing.signed_by(signed, request.signature, request.public_key):
        detail = "the parcel is not signed for this hub's key by the key that it names"
        raise Refusal(Code.UNAUTHENTICATED, "peer", detail)
    try:
        parcel = pb.Parcel.FromString(request.parcel)
    except DecodeError:
        raise invalid("encoding", "parcel is no soma.v1.Parcel") from None
    limits.within("the number of messages", len(parcel.messages), 0, federation.MAX_MESSAGES)
    return _Opened(parcel, list(map(_Incoming, parcel.messages)))


@handles("exchange", access.peer, prepare=_open)
def exchange(batch: Batch, call: Call[pb.ExchangeRequest]) -> pb.ExchangeResponse:
    node, parcel = batch.node, call.prepared.parcel
    known = batch.part(pins.Pins)
    pin = known.named[call.agent]
    answer = pb.ParcelAnswer(ticket=pin.ticket, max_body=node.settings.max_body)
    if parcel.messages:
        if not hmac.compare_digest(parcel.ticket, pin.ticket):
            raise Refusal(Code.DUPLICATE, "replay", "its ticket is spent; a greeting gets the next")
        answer.verdicts.extend(_decide_all(batch, call, pin))
        answer.ticket = os.urandom(TICKET_SIZE)
        batch.tx.peers.set_ticket(pin.name, answer.ticket)
        known.named[pin.name] = pin._replace(ticket=answer.ticket)
    if parcel.HasField("checkpoint_since"):
        with suppress(Refusal):  # a damaged history stops no work
            checkpoint, consistency = checkpoints.current_since(batch, parcel.checkpoint_since)
            answer.checkpoint = checkpoint.note
            answer.consistency.extend(consistency)
    data = answer.SerializeToString()
    signed = federation.answer_bytes(pin.public_key, node.key.public_key, call.request.parcel, data)
    return pb.ExchangeResponse(answer=data, signature=node.key.sign(signed)["signature"])


def _decide_all(batch: Batch, call: Call[Any], pin: Pin) -> list[pb.PeerVerdict]:
    """Decides a parcel's messages, and returns a verdict on each.

    The external calls that they need are made together. Every message is then decided again, and
    those that needed none count as repeats.
    """
    messages: list[_Incoming] = call.prepared.messages
    for incoming in messages:
        _announce(batch, incoming)
    verdicts, questions = [], []
    for incoming in messages:
        try:
            verdicts.append(pb.PeerVerdict(missing=_decide(batch, pin, incoming)))
        except Refusal as refusal:
            verdicts.append(
                pb.PeerVerdict(code=refusal.code, rule=refusal.rule, reason=refusal.reason)
            )
        except ExternalCall as question:
            questions.append(partial(incoming.by.resolve, question))
    if questions:
        call.ask(object(), partial(_ask_all, questions))
    return verdicts


def _ask_all(questions: list[partial[None]]) -> None:
    from concurrent.futures import ThreadPoolExecutor  # It is slow to import.

    with ThreadPoolExecutor(ASKED_AT_ONCE, "soma-ask") as pool:
        for question in questions:
            pool.submit(question)


def _announce(batch: Batch, incoming: _Incoming) -> None:
    message = incoming.message
    if message.HasField("report"):
        batch.expect(message.report.id)
    elif message.HasField("inquiry"):
        batch.expect(message.inquiry.id)
    elif message.HasField("handover"):
        try:
            incoming.draft = incoming.draft or arrivals.read_envelope(batch.node, message.handover)
        except Refusal as refusal:
            incoming.draft = refusal
        if isinstance(incoming.draft, Draft):
            batch.expect(incoming.draft.members["id"])


def _decide(batch: Batch, pin: Pin, incoming: _Incoming) -> list[str]:
    """Applies one message, or returns the artifacts that the peer must upload first."""
    message, by, draft = incoming.message, incoming.by, incoming.draft
    if isinstance(draft, Refusal):
        raise draft
    match message.WhichOneof("body"):
        case "handover":
            assert draft  # `_announce` has read it
            return arrivals.accept(batch, draft, by, pin, message.handover)
        case "report":
            return reports.take(batch, pin, message.report)
        case "cancellation":
            arrivals.cancel(batch, pin, message.cancellation)
        case "payment":
            arrivals.pay(batch, by, pin, message.payment)
        case "inquiry":
            inquiries.answer(batch, pin, message.inquiry)
        case "events":
            forwarding.take(batch, pin, message.events)
        case "chunk":
            _write_chunk(batch, by, pin, message.chunk)
        case _:
            raise invalid("member", "this hub knows no such message")
    return []


def _write_chunk(batch: Batch, by: Requester, pin: Pin, chunk: pb.PeerChunk) -> None:
    request = memory_pb2.WriteChunkRequest(**{f.name: v for f, v in chunk.ListFields()})
    by.agent = arrivals.uploader(pin)
    artifacts.store_chunk(batch, by, artifacts.check_write(batch.node, request))
