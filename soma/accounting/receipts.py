"""An executor's signature on its work, and the reputation that receipts and breaches add up to."""

import hashlib
import hmac
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

from soma import canonical, signing
from soma.accounting.metering import MODEL_MEMBERS, RESOURCES, Usage
from soma.refusal import invalid, quoted
from soma.wire import jsontext

BREACH_WEIGHT = 4
SALT = "result_salt"
_SALT_FORM = re.compile("[0-9a-f]{32}")

Members = Mapping[str, Any]


def sha256_ref(data: bytes) -> str:
    return f"sha256:{hashlib.sha256(data).hexdigest()}"


def result_salt(key: signing.Key, envelope_hash: str, result: str) -> str:
    """Returns a salt that only the key's owner can make, and that is the same for a repeat."""
    about = f"soma/1 result salt\n{envelope_hash}\n{result}"
    return hmac.digest(key.seed, about.encode(), "sha256")[:16].hex()


def result_hash(result: str | None, salt: Any = None) -> str:
    """Returns the hash of a result's stored JSON text, salted if a salt is given."""
    text = result or "null"
    if salt is None:
        return sha256_ref(text.encode())
    # No signature covers the salt, so a free form would let part of a result be moved into it.
    if not (isinstance(salt, str) and _SALT_FORM.fullmatch(salt)):
        raise invalid("receipt", f"its {SALT} must be 32 lower-case hex digits")
    return sha256_ref(f"{salt}:{text}".encode())


def statement(
    agent: str, envelope_hash: str, result: str | None, usage: Usage, salt: str | None = None
) -> dict[str, Any]:
    """Returns a receipt's members, all but its key and signature.

    `result` is JSON text, as stored.
    """
    return {
        "agent": agent,
        "envelope_hash": envelope_hash,
        "result_hash": result_hash(result, salt),
        **({} if salt is None else {SALT: salt}),
        "usage": {resource: usage.get(resource, 0) for resource in RESOURCES}
        | {member: usage[member] for member in MODEL_MEMBERS if usage.get(member) is not None},
    }


def respelt(result: str) -> str:
    """Rewrites a result's JSON text in the form that the hub writes and a verifier hashes."""
    return jsontext.dumps(jsontext.parse(result, "the result"), "the result")


def _signed_bytes(purpose: str, members: Members) -> bytes:
    covered = {**members, "purpose": f"soma/1 {purpose}"}
    covered.pop("signature", None)
    covered.pop("public_key", None)
    # The salt is not signed, so that a receipt can be listed and checked without it.
    if purpose == "receipt":
        covered.pop(SALT, None)
    return canonical.encode(covered)


def signed(purpose: str, members: Members, key: signing.Key) -> dict[str, Any]:
    signature = key.sign(_signed_bytes(purpose, members))["signature"]
    return {**members, "public_key": key.public_key, "signature": signature}


def is_signed(purpose: str, members: Members) -> bool:
    """Returns whether the members are signed, for this purpose, by the key that they name."""
    if "purpose" in members:  # the signed bytes would hold another value in its place
        return False
    data = _signed_bytes(purpose, members)
    return signing.signed_by(data, members.get("signature", ""), members.get("public_key", ""))


def standing(agent: str, receipts: int, breaches: int) -> dict[str, Any]:
    reputation = receipts - BREACH_WEIGHT * breaches
    return {
        "agent": agent,
        "verified_receipts": receipts,
        "breaches": breaches,
        "reputation": reputation,
    }


def recompute(pages: Iterable[Members]) -> tuple[str, list[dict[str, Any]]]:
    """Returns the key of the hub that signed an export, and each agent's standing in the export.

    Refuses an export with a page changed, missing or out of order, or with a bad receipt.
    """
    receipts, breaches = Counter[str](), Counter[str]()
    counted: set[str] = set()
    last: Members | None = None
    for number, page in enumerate(pages, 1):
        # An HTTP reply adds `ok` to what the hub signed.
        if not is_signed("evidence", {k: v for k, v in page.items() if k != "ok"}):
            raise invalid("evidence", f"page {number} is not as its hub signed it")
        follows = (
            (page["after"], page["public_key"], page["agent"])
            == (last["cursor"], last["public_key"], last["agent"])
            if last
            else not page["after"]
        )
        if not follows:
            raise invalid("evidence", f"page {number} does not follow the one before it")
        for entry in page["entries"]:
            receipt = entry.get("receipt")
            if receipt is None:
                breaches[entry["agent"]] += 1
            elif receipt["agent"] != entry["agent"] or not is_signed("receipt", receipt):
                whose = quoted(entry["agent"])
                raise invalid("evidence", f"page {number} has a bad receipt of {whose}")
            elif receipt["envelope_hash"] not in counted:
                counted.add(receipt["envelope_hash"])
                receipts[entry["agent"]] += 1
        last = page
    if last is None or last["more"]:
        raise invalid("evidence", "the export is cut short")
    names = sorted(receipts | breaches)
    return last["public_key"], [standing(name, receipts[name], breaches[name]) for name in names]
