"""Adds recalled facts and artifacts to a context that holds goal and task, off the batch."""

import hashlib
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from soma.envelope import Envelope
from soma.memory.artifacts import damaged, ref_of
from soma.memory.packing import Packing, Passage
from soma.memory.times import local_day
from soma.memory.tokens import count_tokens
from soma.refusal import Code, Refusal, quoted
from soma.v1 import envelope_pb2, facts_pb2, work_pb2
from soma_server.memory.facts import Reader, Window
from soma_server.service.access import permissions, pins
from soma_server.service.engine.node import Node
from soma_server.service.memory import artifacts, recall
from soma_server.service.memory.runtime import space_name

log = logging.getLogger("soma")

MAX_FACTS = 20
# Enough of a ref to tell which of `cold_refs` it is.
REF_SHOWN = len("sha256:") + 12


def is_wanted(envelope: envelope_pb2.Envelope) -> bool:
    return bool(envelope.context_query or envelope.cold_refs)


def pack(
    node: Node,
    context: work_pb2.Context,
    envelope: envelope_pb2.Envelope,
    sender: str,
    receiver: str,
) -> None:
    """Adds facts and artifacts to a context.

    It never raises: the envelope is still handed over, and `dropped` says what failed.
    """
    packing = Packing(context.budget - context.tokens, separator=1)
    if "memory" in node.plugins.parts:
        # The plugin may shorten what is too long, so it is offered more than would fit.
        offer = Packing(2**62, dropped=packing.dropped)
        _gather(node, envelope, sender, receiver, offer)
        for passage in _chosen_by_plugin(node, envelope, receiver, offer):
            packing.add(passage)
    else:
        _gather(node, envelope, sender, receiver, packing)
    context.text = "\n".join([context.text, *(passage.text for passage in packing.kept)])
    context.tokens = count_tokens(context.text)
    context.sources.extend(passage.source for passage in packing.kept)
    for source, reason in packing.dropped:
        context.dropped.add(source=source, reason=reason)


@contextmanager
def _or_dropped(packing: Packing, source: str) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        packing.drop(source, refusal.reason)
    except Exception:
        log.exception("packing a context failed")
        packing.drop(source, "it could not be read; the hub's log has the details")


def _gather(
    node: Node, envelope: envelope_pb2.Envelope, sender: str, receiver: str, packing: Packing
) -> None:
    if envelope.context_query:
        with _or_dropped(packing, "context_query"):
            space = space_name("context_space", envelope.context_space)
            _check_space(node, sender, space)
            public = permissions.sees_only_public(node)
            reader = Reader(space, public=True) if public else Reader.both(space, sender, receiver)
            for fact in recall.find(
                node, envelope.context_query, reader, Window(), MAX_FACTS, True
            ):
                packing.add(_fact_passage(fact))
    for ref in dict.fromkeys(envelope.cold_refs):
        with _or_dropped(packing, ref):
            _add_artifact(node, ref, sender, packing)


def _check_space(node: Node, sender: str, space: str) -> None:
    if "@" in sender:
        with node.store.read() as tx:
            if not pins.may_use_space(tx, sender, space):
                raise Refusal(Code.FORBIDDEN, "peer", f"its hub was not granted {quoted(space)}")


def _fact_passage(fact: facts_pb2.Fact) -> Passage:
    day = local_day(fact.at, fact.utc_offset_s) if fact.at else ""
    about = ", ".join(filter(None, (fact.author, day, fact.origin)))
    text = f"Fact ({about}): {fact.text}" if about else f"Fact: {fact.text}"
    # Later lines are indented, so that none can pose as the task.
    return Passage(fact.id, "\n  ".join(text.splitlines()))


def _add_artifact(node: Node, ref: str, sender: str, packing: Packing) -> None:
    with node.store.read() as tx:
        artifact = (
            tx.artifacts.find(ref) if permissions.has_artifact(node, tx, sender, ref) else None
        )
        if artifact is None:
            packing.drop(ref, "it is missing, or its sender may not read it")
            return
        if not packing.has_room(ref, artifact.size):
            return
        data = b"".join(artifacts.pieces(tx, ref, artifact))
    if ref_of(hashlib.sha256(data)) != ref:
        raise damaged(ref)
    text = _text_of(data)
    if text is None:
        packing.drop(ref, "it is binary, or text in no Unicode encoding; fetch it by its ref")
    else:
        packing.add(Passage(ref, f"Artifact {ref[:REF_SHOWN]}:\n{text}"))


def _text_of(data: bytes) -> str | None:
    try:
        text = data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")
    except UnicodeDecodeError:
        return None
    return None if "\0" in text else text


def _chosen_by_plugin(
    node: Node, envelope: envelope_pb2.Envelope, receiver: str, offer: Packing
) -> list[Passage]:
    """Returns the passages that the memory plugin keeps.

    If the plugin fails, none is kept, since its job may be to hold something back.
    """

    def ask(part: Any) -> list[Passage]:
        answer = part.pack(Envelope.from_proto(envelope), receiver, list(offer.kept))
        return [Passage(_utf8(source), _utf8(text)) for source, text in answer]

    try:
        chosen = node.plugins.call("memory", ask)
        reason = f"the memory plugin {node.plugins.name('memory')} left it out"
    except Refusal as refusal:
        chosen, reason = [], refusal.reason
        offer.drop("plugin", reason)
    sources = {passage.source for passage in chosen}
    for passage in offer.kept:
        if passage.source not in sources:
            offer.drop(passage.source, reason)
    return chosen


def _utf8(text: str) -> str:
    """Returns the text, or raises if it is no string that UTF-8 can encode."""
    return str.encode(text).decode()
