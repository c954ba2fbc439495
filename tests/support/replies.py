"""What `soma show --json` prints for paid work with a receipt, and ways to change it."""

import copy
import json

import grpc

from soma import Key
from soma.accounting import receipts
from soma.v1 import work_pb2
from soma.wire.rpc import RPCS
from soma_server.cli.output import json_text
from tests.support.callers import inside
from tests.support.helpers import job

RESULT = {"text": 'ok "é"\n', "2": [1.0, 1e-7, 1e16, 1e-5, -0.0], "1": 2**70}
# What nothing signs in such a reply, whoever checks it.
UNSIGNED = {"history", "budget", "payment.state", "envelope.status", "envelope.claimed_by"}


def shown(hub, id):
    return json.loads(json_text(hub.get(id)))


def paid_work(served, key, **members):
    """The reply for work that the agent `signer`, whose key is `key`, has done."""
    hub, worker = inside(served.engine), inside(served.engine, agent="signer", key=key)
    hub.register("signer", key)
    envelope = job(**{"to": "signer", "cost_usdc": 0.25} | members)
    hub.send(envelope, payment={"amount": 0.3, "asset": "USDC"})
    worker.complete(envelope.id, RESULT, usage={"tokens": 7})
    return shown(hub, envelope.id)


def complete_with_text(served, id, key, text):
    """Completes as a gRPC stub does, whose JSON library spells the result its own way."""

    hub = inside(served.engine)
    digest = receipts.sha256_ref(hub.get(id).envelope.canonical_bytes())
    token = hub.create_token("signer").token
    receipt = receipts.signed("receipt", receipts.statement("signer", digest, text, {}), key)
    request = work_pb2.CompleteRequest(id=id, agent="signer", result=text, receipt=receipt)
    with grpc.insecure_channel(served.grpc) as channel:
        call = channel.unary_unary(RPCS["complete"].grpc_path)
        call(request.SerializeToString(), metadata=[("authorization", f"Bearer {token}")])


def altered(reply, path, value):
    changed = holder = copy.deepcopy(reply)
    *outer, name = path.split(".")
    for step in outer:
        holder = holder[step]
    holder[name] = value
    return changed


def signed_again(reply, key, **members):
    return reply | {"receipt": receipts.signed("receipt", reply["receipt"] | members, key)}


def forged(reply, key):
    """Another result, with a receipt for it by `key`."""
    changed = altered(reply, "envelope.result", "forged")
    digest = receipts.result_hash('"forged"', reply["receipt"].get("result_salt"))
    return signed_again(changed, key, result_hash=digest)


def unsound(reply, key):
    """Each change that a verifier can detect, with a word of its reason."""
    return [
        (altered(reply, "payment.amount_usdc", 25), "amount"),
        (altered(reply, "payment.id", "other"), "another envelope"),
        (altered(reply, "payment", "paid"), "another envelope"),
        (altered(reply, "envelope.result.text", "no"), "result"),
        (altered(reply, "envelope.result.1", 2**70 + 1), "result"),
        (altered(reply, "envelope.result", None), "result"),
        (altered(reply, "envelope.result", "no") | {"result_text": json.dumps(RESULT)}, "result"),
        (reply | {"result_text": "{"}, "result"),
        (altered(reply, "receipt.result_salt", "0" * 32), "result"),
        (altered(reply, "receipt.result_salt", None), "result"),
        (altered(reply, "receipt.result_salt", ""), "hex digits"),
        (altered(reply, "receipt.result_salt", 7), "hex digits"),
        (altered(reply, "receipt.usage.tokens", 8), "signature"),
        (altered(reply, "receipt.agent", "other"), "signature"),
        (altered(reply, "receipt.purpose", "a refund"), "signature"),
        (altered(reply, "receipt.public_key", Key().public_key), "signature"),
        (altered(reply, "receipt", {}), "signature"),
        (altered(reply, "receipt", [1]), "signature"),
        (signed_again(reply, key, envelope_hash=receipts.sha256_ref(b"")), "another envelope"),
        (signed_again(reply, key, agent="other"), "addressee"),
    ]
