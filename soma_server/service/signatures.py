"""Signatures as this hub makes and checks them, with any Signer plugin."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from soma import jsontext, signing
from soma.mapping import to_json
from soma.names import fold
from soma.refusal import Refusal
from soma.v1 import envelope_pb2
from soma.v1 import work_pb2 as pb
from soma_server.plugins import verdict
from soma_server.service import access
from soma_server.service.batch import Batch
from soma_server.service.calls import Call, handles
from soma_server.service.node import Node

# Verifying this much takes about as long as handing it to another thread.
QUICK_COUNT = 2
QUICK_BYTES = 32_768


def needs_plugin(node: Node, algorithm: Any) -> bool:
    return algorithm != signing.ALGORITHM and "signer" in node.plugins.parts


def check(node: Node, data: bytes, signature: Mapping[str, Any]) -> tuple[bool, str]:
    """May block, if `needs_plugin`."""
    if not needs_plugin(node, signature.get("algorithm")):
        return signing.check_signature(data, signature)
    return node.plugins.call("signer", lambda signer: verdict(signer.verify(data, signature)))


def are_quick(node: Node, envelopes: Sequence[envelope_pb2.Envelope], size: int) -> bool:
    """Whether they may be verified in the batch. `size` is their bytes."""
    return (
        len(envelopes) <= QUICK_COUNT
        and size <= QUICK_BYTES
        and not any(needs_plugin(node, envelope.signature.algorithm) for envelope in envelopes)
    )


def verifies(node: Node, envelope: envelope_pb2.Envelope) -> bool:
    """May block, if `needs_plugin`."""
    return signing.verify(to_json(envelope), partial(check, node))[0]


def sign_by_plugin(node: Node, data: bytes) -> dict[str, str]:
    """May block. What the plugin signs must verify, like anything else stored."""

    def by_plugin(signer: Any) -> dict[str, str] | None:
        made = signer.sign(data)
        if made is None:
            return None
        signature = {name: str(made[name]) for name in ("algorithm", "signature", "public_key")}
        built_in = signature["algorithm"] == signing.ALGORITHM
        ok, reason = verdict(
            (signing.check_signature if built_in else signer.verify)(data, signature)
        )
        if not ok:
            raise ValueError(f"its own signature does not verify: {reason}")
        return signature

    return node.plugins.call("signer", by_plugin) or node.key.sign(data)


def _read(node: Node, request: pb.VerifyRequest) -> Any:
    """The envelope's members, or why they cannot be read."""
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
    members = call.prepared
    if isinstance(members, Refusal):
        ok, reason = False, members.reason
    else:
        judge = partial(signing.verify, members, partial(check, batch.node))
        ok, reason = call.ask("verdict", judge) if "signer" in batch.node.plugins.parts else judge()
    origin = _origin(batch, members) if ok else pb.ORIGIN_UNKNOWN
    return pb.VerifyResponse(ok=ok, reason=reason, origin=origin)


def _origin(batch: Batch, members: dict[str, Any]) -> Any:
    key = members["signature"].get("public_key")
    plugin_key = getattr(batch.node.plugins.parts.get("signer"), "public_key", None)
    ed25519 = members["signature"].get("algorithm") == signing.ALGORITHM
    if key and (key == plugin_key or (ed25519 and key == batch.node.key.public_key)):
        return pb.ORIGIN_HUB
    if not (ed25519 and isinstance(members.get("sender"), str)):
        return pb.ORIGIN_UNKNOWN
    sender = batch.agent(fold(members["sender"]))
    if key == sender.public_key:
        return pb.ORIGIN_SENDER
    retired = next((old for old in sender.old_keys if old["public_key"] == key), None)
    return pb.ORIGIN_SENDER if retired and _predates(batch, members, retired) else pb.ORIGIN_UNKNOWN


def _predates(batch: Batch, members: dict[str, Any], old_key: dict[str, Any]) -> bool:
    """Whether an envelope was signed while its key was still in use."""
    if not old_key["revoked"]:
        created_at = members.get("created_at")
        return isinstance(created_at, int | float) and created_at <= old_key["retired_at"]
    # A thief can backdate, so only the hub's own record of this very signature counts.
    record = batch.find(str(members.get("id")))
    if record is None:
        return False
    batch.flush()
    stored = envelope_pb2.Envelope.FromString(batch.tx.queue.body(record))
    same = stored.signature.signature == members["signature"]["signature"]
    return bool(same and batch.tx.history.events_of(record.seq)[0].at <= old_key["retired_at"])
