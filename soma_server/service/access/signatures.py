"""Signatures as this hub makes and checks them, with any Signer plugin."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from soma import signing
from soma.v1 import envelope_pb2
from soma.wire.mapping import to_json
from soma_server.plugins import verdict
from soma_server.service.engine.node import Node

# Verifying this much takes about as long as handing it to another thread.
QUICK_COUNT = 2
QUICK_BYTES = 32_768


def needs_plugin(node: Node, algorithm: Any) -> bool:
    return algorithm != signing.ALGORITHM and "signer" in node.plugins.parts


def check(node: Node, data: bytes, signature: Mapping[str, Any]) -> tuple[bool, str]:
    """Returns whether a signature is valid, and why not. It may block, if `needs_plugin`."""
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
    """Whether an envelope's signature is valid. It may block, if `needs_plugin`."""
    return signing.verify(to_json(envelope), partial(check, node))[0]


def sign_by_plugin(node: Node, data: bytes) -> dict[str, str]:
    """Signs with the Signer plugin, and verifies what that returns. It may block."""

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
