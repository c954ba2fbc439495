"""JSON with one meaning: no duplicate keys, no NaN, no broken Unicode, and bounded nesting."""

import json
import math
from collections import Counter
from itertools import accumulate
from typing import Any

import orjson

from soma.limits import MAX_NESTING
from soma.refusal import Refusal, invalid, quoted

# A body or a reply wraps `input` and `result` in a few levels of its own.
WRAPPED_NESTING = MAX_NESTING + 8
_STEPS = dict(zip(b"[{]}", (1, 1, -1, -1), strict=True))
_NO_BRACKETS = bytes(set(range(256)) - _STEPS.keys())


def _unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members = dict(pairs)
    if len(members) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise ValueError(f"the key {quoted(key)} appears more than once")
    return members


def _finite(spelling: str) -> float:
    number = float(spelling)
    if not math.isfinite(number):
        raise ValueError(f"{spelling[:40]} is not a finite number")
    return number


_DECODER = json.JSONDecoder(object_pairs_hook=_unique, parse_float=_finite, parse_constant=_finite)
_ENCODER = json.JSONEncoder(ensure_ascii=False, allow_nan=False, separators=(",", ":"))


def too_deep(member: str) -> Refusal:
    return invalid("nesting", f"{member} is nested more than {MAX_NESTING} levels deep")


def _depth(text: str) -> int:
    """How deep the brackets outside strings go."""
    plain = text.encode(errors="replace").replace(b"\\\\", b"").replace(b'\\"', b"")
    brackets = b"".join(plain.split(b'"')[::2]).translate(None, _NO_BRACKETS)
    return max(accumulate(map(_STEPS.__getitem__, brackets)), default=0)


def decode(data: bytes, member: str) -> str:
    """The text of a file or body in UTF-8, UTF-16 or UTF-32, with or without a byte order mark."""
    try:
        return data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        raise invalid("encoding", f"{member} is not Unicode; save it as UTF-8 ({error})") from None


def parse(text: str, member: str, levels: int = MAX_NESTING) -> Any:
    # First, since the decoder overflows the C stack where a library raised the recursion limit.
    if text.count("[") + text.count("{") > levels and _depth(text) > levels:
        raise too_deep(member)
    try:
        value = _DECODER.decode(text)
    except ValueError as error:
        raise invalid("json", f"{member} is not valid JSON: {error}") from None
    if "\\ud" in text or "\\uD" in text:
        dumps(value, member)  # an escape may have spelt half of a surrogate pair
    return value


def parse_document(data: bytes | str, member: str) -> Any:
    """Parses a whole body or file."""
    text = data.removeprefix("\ufeff") if isinstance(data, str) else decode(data, member)
    return parse(text, member, WRAPPED_NESTING)


def dumps(value: Any, member: str = "the value") -> str:
    try:
        return whole(_ENCODER.encode(value), member)
    except RecursionError:
        raise too_deep(member) from None
    except (TypeError, ValueError) as error:
        raise invalid("json", f"{member} cannot be written as JSON: {error}") from None


def encode(value: Any) -> bytes:
    """UTF-8, ten times faster than `dumps`, for the hub's own values: it does not check them."""
    try:
        return orjson.dumps(value)
    except TypeError:  # a result may hold an integer of any size
        return dumps(value).encode()


def whole(text: str, member: str) -> str:
    """Refuses text that UTF-8 cannot carry."""
    if not text.isascii():
        try:
            text.encode()
        except UnicodeEncodeError:
            raise invalid("encoding", f"{member} holds half of a surrogate pair") from None
    return text
