"""Reads and edits JSON bodies whose shape is somebody else's to define."""

from collections.abc import Collection, Mapping
from typing import Any

import jiter
import msgspec

from soma.refusal import Code, Refusal, invalid, too_large

MAX_BODY_BYTES = 32 * 1024 * 1024
# Each value becomes a Python object, which can be thirty times the size of its text.
MAX_VALUES = 500_000
_MAX_COUNT = 10**9

Json = dict[str, Any]

encode = msgspec.json.encode
_split_members = msgspec.json.Decoder(dict[str, msgspec.Raw]).decode


def bad_request(reason: str) -> Refusal:
    return invalid("model_request", reason)


def parse(body: bytes) -> Json:
    """Refuses duplicate keys, since the provider might act on the one that was not priced."""
    if len(body) > MAX_BODY_BYTES:
        raise too_large("the request", MAX_BODY_BYTES)
    if len(body) > 2 * MAX_VALUES and _has_too_many_values(body):
        raise Refusal(Code.TOO_LARGE, "size", f"the request has over {MAX_VALUES:,} JSON values")
    try:
        # jiter stops at 200 levels of nesting.
        members = jiter.from_json(
            body, catch_duplicate_keys=True, allow_inf_nan=False, cache_mode="keys"
        )
    except ValueError as error:
        cause = str(error).replace("recursion limit exceeded", "it is nested too deeply")
        raise bad_request(f"the request is not valid JSON: {ascii(cause[:200])[1:-1]}") from None
    if not isinstance(members, dict):
        raise bad_request("the request must be a JSON object")
    return members


_ALL_BUT_MARKS = bytes(set(range(256)) - set(b",[{"))


def _has_too_many_values(body: bytes) -> bool:
    if len(body.translate(None, _ALL_BUT_MARKS)) <= MAX_VALUES:
        return False
    # Most of those marks may be inside strings, as in a large table of numbers.
    pieces = body.replace(b"\\\\", b"").replace(b'\\"', b"").split(b'"', 4 * MAX_VALUES)
    return len(b"".join(pieces[::2]).translate(None, _ALL_BUT_MARKS)) > MAX_VALUES


def edit(body: bytes, changes: Mapping[str, Any]) -> bytes:
    """Sets members, merging objects. Every other value keeps its exact bytes."""
    members: Json = _split_members(body)
    for name, value in changes.items():
        if isinstance(value, dict) and (old := bytes(members.get(name, b""))).startswith(b"{"):
            value = msgspec.Raw(edit(old, value))
        members[name] = value
    return encode(members)


def select(body: bytes, names: Collection[str]) -> bytes:
    return encode({name: raw for name, raw in _split_members(body).items() if name in names})


def integer(members: Json, name: str, least: int = 1) -> int | None:
    """A request's count. It is strict, since a provider may read "8" or -1 as a larger one."""
    value = members.get(name)
    if value is None:
        return None
    if type(value) not in (int, float) or not least <= value <= _MAX_COUNT or value % 1:
        raise bad_request(f"{name} must be a whole number from {least} to {_MAX_COUNT:,}")
    return int(value)


def count(members: Json, name: str) -> int:
    """A reply's count, or 0 where it has none that makes sense."""
    value = members.get(name, 0)
    return int(value) if type(value) in (int, float) and 0 < value <= _MAX_COUNT else 0


def as_object(value: object) -> Json:
    return value if isinstance(value, dict) else {}


def as_objects(value: object) -> list[Json]:
    if isinstance(value, list):
        return [item for item in value if isinstance(item, dict)]
    return [value] if isinstance(value, dict) else []


def as_text(value: object) -> str:
    return value if isinstance(value, str) else ""
