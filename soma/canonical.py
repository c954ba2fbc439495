"""The bytes that an envelope's signature covers."""

from collections.abc import Mapping
from typing import Any

import orjson
import rfc8785

from soma.jsontext import too_deep
from soma.limits import MAX_SAFE_INTEGER
from soma.names import ANONYMOUS, ANYONE
from soma.refusal import invalid

# Frozen: whatever else changes after signing travels beside the envelope.
UNSIGNED_MEMBERS = frozenset(
    {"signature", "status", "routing", "result", "claimed_by", "claimed_at", "assigned_to"}
)

DEFAULTS: dict[str, Any] = {
    "to": ANYONE,
    "sender": ANONYMOUS,
    "capability": [],
    "token_budget": 2000,
    "context_query": "",
    "cold_refs": [],
    "ttl_s": 3600,
    "visibility": "private",
}


def signed_members(envelope: Mapping[str, Any]) -> dict[str, Any]:
    """The members that a signature covers, known or not, with the defaults filled in."""
    members = DEFAULTS | {
        name: value
        for name, value in envelope.items()
        if value is not None and name not in UNSIGNED_MEMBERS
    }
    mandate = members.get("mandate")
    if isinstance(mandate, dict):
        members["mandate"] = {
            name: limit for name, limit in mandate.items() if limit not in (None, [], ())
        }
        if not members["mandate"]:
            del members["mandate"]
    return members


def canonical_bytes(envelope: Mapping[str, Any]) -> bytes:
    return encode(signed_members(envelope))


def encode(value: Any) -> bytes:
    """RFC 8785, several times faster than `rfc8785.dumps`, to which a property test holds it."""
    try:
        return orjson.dumps(_respelt(value))
    except RecursionError:
        raise too_deep("what is signed") from None
    except (TypeError, ValueError) as error:
        raise invalid("json", f"what is signed must be plain JSON: {error}") from None


def _utf16(key: str) -> bytes:
    return key.encode("utf-16-be")


def _respelt(value: Any) -> Any:
    """The value with keys and numbers such that orjson writes what RFC 8785 would."""
    if isinstance(value, dict):
        keys = sorted(value) if "".join(value).isascii() else sorted(value, key=_utf16)
        return {key: item if type(item := value[key]) is str else _respelt(item) for key in keys}
    if isinstance(value, float):
        if value == 0 or 1e-4 <= abs(value) < 1e15:
            return int(value) if value.is_integer() else float(value)
        return orjson.Fragment(rfc8785.dumps(value))
    if isinstance(value, list | tuple):
        return [_respelt(item) for item in value]
    if isinstance(value, int) and abs(value) > MAX_SAFE_INTEGER:
        raise invalid("range", "an integer from 2^53 cannot be signed exactly; send it as a string")
    return value
