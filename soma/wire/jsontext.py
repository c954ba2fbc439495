"""JSON with one meaning: no duplicate keys, no NaN, no broken Unicode, and bounded nesting.

orjson is several times faster than `json`, but silently drops a duplicate key, rounds a huge
integer, and writes NaN or a date as something else. So orjson's output is used only where a round
trip gives back the input. `json` handles all other cases.
"""

import json
import math
import re
from collections import Counter
from itertools import accumulate
from typing import Any

import orjson

from soma.limits import MAX_NESTING
from soma.refusal import Refusal, invalid, quoted

# A body or a reply wraps `input` and `result` in a few levels of its own.
WRAPPED_NESTING = MAX_NESTING + 8
_STEPS = dict(zip(b"[{]}", (1, 1, -1, -1), strict=True))
_NO_MARKS = bytes(set(range(256)) - {*_STEPS, *b'"'})
_NO_MARKS_OR_ESCAPES = _NO_MARKS.translate(None, b"\\/bfnrtu")
_SURROGATE_ESCAPE = re.compile(r"\\u[dD][89a-fA-F]")

# What the decoder stopped at, and what that usually means.
_CAUSES: dict[str | tuple[str, ...], str] = {
    "```": "remove the Markdown fence round it",
    ("//", "/*", "#"): "JSON has no comments",
    ("'", "\u2018", "\u201c"): "JSON takes only straight double quotes",
    "\u00a0": "that is a no-break space",
}


def _likely_cause(error: ValueError) -> str:
    if not isinstance(error, json.JSONDecodeError):
        return ""
    before, rest = error.doc[: error.pos].rstrip(), error.doc[error.pos :]
    if not (before or rest):
        return "; it is empty"
    # From Python 3.13 the decoder stops at a trailing comma. Earlier ones stop at the bracket.
    if re.match(r",\s*[]}]", before[-1:] + rest) or re.match(r",\s*[]}]", rest):
        return "; JSON has no comma before a closing bracket"
    return next((f"; {cause}" for sign, cause in _CAUSES.items() if rest.startswith(sign)), "")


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
    """Returns how deep the brackets outside strings go, up to any bad escape."""
    escaped = text.encode(errors="replace").translate(None, _NO_MARKS_OR_ESCAPES)
    plain = escaped.replace(b"\\\\", b"").replace(b'\\"', b"")
    marks = plain.translate(None, _NO_MARKS).replace(b'""', b"")
    brackets = b"".join(marks.split(b'"')[::2])
    return max(accumulate(map(_STEPS.__getitem__, brackets)), default=0)


def _parse_if_round_trips(text: str) -> Any:
    """Parses with orjson if writing the value gives back the same text. Otherwise returns None."""
    if not text.isascii():  # The UTF-8 conversions would cost more than orjson saves.
        return None
    try:
        value = orjson.loads(text)
        return value if orjson.dumps(value).decode() == text.rstrip() else None
    except (TypeError, ValueError):
        return None


def decode(data: bytes, member: str) -> str:
    """Decodes a file or body in UTF-8, UTF-16 or UTF-32, with or without a byte order mark."""
    try:
        return data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        raise invalid("encoding", f"{member} is not Unicode; save it as UTF-8 ({error})") from None


def parse(text: str, member: str, levels: int = MAX_NESTING) -> Any:
    # Depth is checked first, since the decoder overflows the C stack if a library has raised the
    # recursion limit.
    if text.count("[") + text.count("{") > levels and _depth(text) > levels:
        raise too_deep(member)
    if (value := _parse_if_round_trips(text)) is not None:
        return value
    try:
        value = _DECODER.decode(text)
    except ValueError as error:
        if "int_max_str_digits" in str(error):
            advice = "has an integer of over 4,300 digits; send it as a string"
            raise invalid("range", f"{member} {advice}") from None
        raise invalid(
            "json", f"{member} is not valid JSON: {error}{_likely_cause(error)}"
        ) from None
    if _SURROGATE_ESCAPE.search(text):
        dumps(value, member)  # This refuses an escape that is half of a surrogate pair.
    return value


def loads(text: str) -> Any:
    """Reads text that has passed `parse`."""
    value = _parse_if_round_trips(text)
    return json.loads(text) if value is None else value


def parse_document(data: bytes | str, member: str) -> Any:
    """Parses a whole body or file."""
    text = data.removeprefix("\ufeff") if isinstance(data, str) else decode(data, member)
    return parse(text, member, WRAPPED_NESTING)


def dumps(value: Any, member: str = "the value") -> str:
    """Writes a value as JSON, or refuses it.

    Values that read back equal are written as the same text, since a receipt hashes a result's
    text.
    """
    try:
        data = orjson.dumps(value, option=orjson.OPT_PASSTHROUGH_SUBCLASS)
        if orjson.loads(data) == value:
            return data.decode()
    except TypeError:
        pass
    try:
        return encode(_DECODER.decode(whole(_ENCODER.encode(value), member))).decode()
    except RecursionError:
        raise too_deep(member) from None
    except (TypeError, ValueError) as error:
        if "Recursion limit" in str(error):  # orjson's own limit, if Python's is higher.
            raise too_deep(member) from None
        raise invalid("json", f"{member} cannot be written as JSON: {error}") from None


def encode(value: Any) -> bytes:
    """Writes one of the hub's own values as UTF-8 JSON, without checking it."""
    try:
        return orjson.dumps(value)
    except TypeError:  # a result may hold an integer of any size
        return orjson.dumps(_with_integers_as_text(value))


def _with_integers_as_text(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _with_integers_as_text(item) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        return [*map(_with_integers_as_text, value)]
    return orjson.Fragment(str(value)) if type(value) is int else value


def whole(text: str, member: str) -> str:
    """Refuses text that UTF-8 cannot carry."""
    if not text.isascii():
        try:
            text.encode()
        except UnicodeEncodeError:
            raise invalid("encoding", f"{member} holds half of a surrogate pair") from None
    return text
