"""Verify: whether an envelope, a receipt or a proof is signed, and by whom."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from soma import proofs, signing, verification
from soma.names import fold
from soma.refusal import Refusal
from soma.v1 import envelope_pb2
from soma.v1 import work_pb2 as pb
from soma.wire import jsontext
from soma.wire.mapping import to_json
from soma.work.agents import Agent
from soma_server.service import access
from soma_server.service.access import signatures
from soma_server.service.budgets.reputation import Receipts
from soma_server.service.engine.batch import Batch
from soma_server.service.engine.calls import Call, handles
from soma_server.service.engine.node import Node


def _read(node: Node, request: pb.VerifyRequest) -> Any:
    """Returns the document's members, or the refusal that says why they cannot be read."""
    try:
        if request.HasField("typed_envelope"):
            return to_json(request.typed_envelope, request=True)
        members = jsontext.parse_document(request.envelope or "null", "envelope")
        # JSON text may itself travel as a string in a JSON body.
        return jsontext.parse_document(members, "envelope") if type(members) is str else members
    except Refusal as refusal:
        return refusal


@handles("verify", access.anyone, prepare=_read, writes=False)
def verify(batch: Batch, call: Call[pb.VerifyRequest]) -> pb.VerifyResponse:
    document, node = call.prepared, batch.node
    if isinstance(document, Refusal):
        return pb.VerifyResponse(ok=False, reason=document.reason, origin=pb.ORIGIN_UNKNOWN)
    members, plugged = verification.unwrap(document)[1], "signer" in node.plugins.parts
    if proofs.is_proof(members):
        other = partial(signatures.check, node) if plugged else None
        # A proof takes hashes for each of its events, so it is never checked in the batch.
        found, key = call.ask("proof", partial(proofs.judge, document, other))
        origin = pb.ORIGIN_HUB if key == node.key.public_key else pb.ORIGIN_UNKNOWN
    else:
        judge = partial(verification.check_envelope, document, partial(signatures.check, node))
        signature = call.ask("verdict", judge) if plugged else judge()
        found = verification.judge(document, signature, partial(_is_executors, batch))
        origin = _origin(batch, members) if found.ok else pb.ORIGIN_UNKNOWN
    return pb.VerifyResponse(**found._asdict(), origin=origin)


def _origin(batch: Batch, envelope: dict[str, Any]) -> Any:
    key = envelope["signature"].get("public_key")
    if key and key == getattr(batch.node.plugins.parts.get("signer"), "public_key", None):
        return pb.ORIGIN_HUB
    if envelope["signature"].get("algorithm") != signing.ALGORITHM:
        return pb.ORIGIN_UNKNOWN
    if signing.plain_key(key) == batch.node.key.public_key:
        return pb.ORIGIN_HUB
    sender = envelope.get("sender")
    if isinstance(sender, str) and _is_key_of(
        batch.agent(fold(sender)), key, envelope, partial(_accepted_by, batch, envelope)
    ):
        return pb.ORIGIN_SENDER
    return pb.ORIGIN_UNKNOWN


def _is_executors(batch: Batch, receipt: Mapping[str, Any], envelope: Mapping[str, Any]) -> bool:
    def is_stored(revoked_at: float) -> bool:
        """Whether the hub has this receipt, which it took only under a key that was then valid."""
        record = batch.find(str(envelope.get("id")))
        return bool(record and batch.part(Receipts).has_signature(record, receipt["signature"]))

    agent = batch.agent(fold(receipt["agent"]))
    return _is_key_of(agent, receipt["public_key"], envelope, is_stored)


def _is_key_of(
    agent: Agent, key: str, envelope: Mapping[str, Any], on_record: Callable[[float], bool]
) -> bool:
    """Whether the key is the agent's, or was when it signed for this envelope.

    A thief can backdate, so a revoked key counts only if `on_record` finds that the hub had this
    very signature by the time of the revocation.
    """
    key = signing.plain_key(key)
    if key == agent.public_key:
        return True
    old = next((old for old in agent.old_keys if old["public_key"] == key), None)
    if old is None:
        return False
    if old["revoked"]:
        return on_record(old["retired_at"])
    created_at = envelope.get("created_at")
    return isinstance(created_at, int | float) and created_at <= old["retired_at"]


def _accepted_by(batch: Batch, envelope: Mapping[str, Any], moment: float) -> bool:
    record = batch.find(str(envelope.get("id")))
    if record is None:
        return False
    batch.flush()
    stored = envelope_pb2.Envelope.FromString(batch.tx.queue.body(record))
    same = stored.signature.signature == envelope["signature"]["signature"]
    return bool(same and batch.tx.history.moves_of(record.seq)[0].at <= moment)
