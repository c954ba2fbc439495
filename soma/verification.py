"""The verdict on an envelope, alone or in a reply that holds its receipt and its payment.

The console's `verify/reply.js` makes the same checks in a browser.
"""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from soma import limits, signing
from soma.accounting import money, receipts
from soma.canonical import UNSIGNED_MEMBERS, canonical_bytes
from soma.names import ANYONE, fold
from soma.refusal import Refusal, invalid, quoted
from soma.wire import jsontext

Members = Mapping[str, Any]
Check = Callable[[bytes, Members], tuple[bool, str]]

_SIGNATURE_ITSELF = {"algorithm", "signature", "public_key"}
_CHANGING = UNSIGNED_MEMBERS - {"signature"}
_SIGNED_TERMS = {"id", "amount_usdc"}


class Verdict(NamedTuple):
    ok: bool
    reason: str
    # If `ok`, this has the path of each part that no signature covers, which anyone may have
    # changed.
    unproved: list[str]


def _stated(members: Members) -> set[str]:
    return {name for name, value in members.items() if value is not None}


def unwrap(document: Any) -> tuple[str, Any]:
    """Returns the name and value of the member of a reply that holds an envelope or a proof.

    A document that is no such reply is given back under an empty name.
    """
    if isinstance(document, Mapping) and not {"signature", "format"} & document.keys():
        for name in ("envelope", "proof"):
            if isinstance(document.get(name), Mapping):
                return name, document[name]
    return "", document


def in_reply(document: Members, holder: str, paths: set[str]) -> set[str]:
    """Prefixes the paths with the member `holder`, and adds the document's other members."""
    if not holder:
        return paths
    return {f"{holder}.{path}" for path in paths} | _stated(document) - {holder, "ok"}


def unsigned_parts(envelope: Members) -> set[str]:
    """Returns the paths in a signed envelope that its signature does not cover."""
    paths = {name for name in _CHANGING if envelope.get(name) is not None}
    for name, label in envelope["signature"].items():
        if name not in _SIGNATURE_ITSELF and label is not None:
            paths.add(f"signature.{name}")
    return paths


def caveat(unproved: list[str]) -> str:
    """Returns the end of a passing verdict's reason, which lists what is not proved."""
    return f"; not proved: {', '.join(unproved)}" if unproved else ""


def proved(findings: list[str], unproved: set[str]) -> Verdict:
    paths = sorted(unproved)
    return Verdict(True, "; ".join(findings) + caveat(paths), paths)


def _result_text(reply: Members) -> str:
    spelt = jsontext.dumps(reply["envelope"].get("result"), "the result")
    stored = reply.get("result_text")
    if stored is None:
        return spelt
    if not isinstance(stored, str) or receipts.respelt(stored) != spelt:
        raise invalid("receipt", "the result is not the one that result_text spells")
    return stored


def _check_receipt(reply: Members) -> None:
    receipt, envelope = reply["receipt"], reply["envelope"]
    if not (isinstance(receipt, Mapping) and receipts.is_signed("receipt", receipt)):
        raise invalid("receipt", "its signature does not match its members")
    if receipt.get("envelope_hash") != receipts.sha256_ref(canonical_bytes(envelope)):
        raise invalid("receipt", "it is for another envelope")
    agent, addressee = receipt.get("agent"), fold(str(envelope.get("to") or ANYONE))
    if not isinstance(agent, str) or addressee.partition("@")[0] not in (ANYONE, fold(agent)):
        raise invalid("receipt", "its agent is not the envelope's addressee")
    salt = receipt.get(receipts.SALT)
    if receipt.get("result_hash") != receipts.result_hash(_result_text(reply), salt):
        detail = "the result is not the one that it signs, to the order of members and the digits"
        raise invalid("receipt", detail)


def _check_payment(payment: Any, envelope: Members) -> None:
    if not isinstance(payment, Mapping) or payment.get("id") != envelope.get("id"):
        raise invalid("payment", "it is for another envelope")
    cost: Any = envelope.get("cost_usdc")
    if type(cost) not in (int, float) or not 0 < cost <= limits.MAX_USD:
        raise invalid("payment", "the envelope has no cost_usdc to pay")
    amount = payment.get("amount_usdc")
    if isinstance(amount, bool) or amount != money.usd(money.charge(cost)):
        raise invalid("payment", f"its amount is not the signed cost_usdc of {cost}")


def judge(
    document: Any,
    signature: tuple[bool, str],
    is_executors: Callable[[Members, Members], bool] = lambda receipt, envelope: False,
) -> Verdict:
    """Checks the rest of a document, given the verdict on its envelope's `signature`.

    Anyone can sign a receipt for a result of their own, so both stay unproved unless
    `is_executors` knows the receipt's key as that of the agent which it names.
    """
    if not signature[0]:
        return Verdict(*signature, [])
    holder, envelope = unwrap(document)
    findings, unproved = [signature[1]], in_reply(document, holder, unsigned_parts(envelope))
    reply = document if holder == "envelope" else {}
    try:
        if (receipt := reply.get("receipt")) is not None:
            _check_receipt(reply)
            agent, key = quoted(receipt["agent"]), receipt["public_key"]
            # An agent of a peer is not this hub's agent of the same name.
            if "@" not in str(envelope.get("to")) and is_executors(receipt, envelope):
                findings.append(f"receipt: {agent} signed this result, with its registered key")
                unproved -= {"receipt", "result_text", "envelope.result"}
            else:
                findings.append(
                    f"receipt: it matches this envelope and result, and proves them only if {key}"
                    f" is the key of {agent}"
                )
        if (payment := reply.get("payment")) is not None:
            _check_payment(payment, envelope)
            findings.append("payment: its amount is the signed cost, but nothing shows it was paid")
            unproved.remove("payment")
            unproved |= {f"payment.{name}" for name in _stated(payment) - _SIGNED_TERMS}
    except Refusal as refusal:
        return Verdict(False, refusal.reason, [])
    return proved(findings, unproved)


def check_envelope(document: Any, check: Check = signing.check_signature) -> tuple[bool, str]:
    """Verifies the signature of a document's envelope. `judge` takes the outcome."""
    envelope = unwrap(document)[1]
    if not isinstance(envelope, Mapping):
        return False, "type: an envelope is a JSON object"
    return signing.verify(envelope, check)


def verify_alone(envelope: Members) -> tuple[bool, str]:
    """As `verify`, for members that are known to be an envelope and not a reply."""
    ok, reason = signing.verify(envelope)
    return ok, reason + caveat(sorted(unsigned_parts(envelope))) if ok else reason


def verify(
    document: Members | str | bytes, check: Check = signing.check_signature
) -> tuple[bool, str]:
    """Checks an envelope, or a reply that holds one, offline. The reason names what is not proved.

    It says nothing of whose keys signed, or of expiry. For an algorithm other than Ed25519,
    `check` is a `Signer`'s `verify`.
    """
    if isinstance(document, str | bytes):
        try:
            document = jsontext.parse_document(document, "the envelope")
        except Refusal as refusal:
            return False, refusal.reason
    return judge(document, check_envelope(document, check))[:2]
