"""Keeps a reply small enough for a model's context, and says what was cut."""

from typing import Any

from soma.limits import MAX_NAME, within
from soma.refusal import invalid, nearest, quoted
from soma.wire import jsontext
from soma.wire.mapping import Descriptor, Field, map_value, rules
from soma_server.transports.mcp.arguments import READABLE, Members

MAX_RESULT_BYTES = 32_000
# No cut is shorter, so that every id, name, key and token stays whole.
_SHORTEST_CUT = MAX_NAME
_CHARACTERS_PER_ITEM = 100
_STEPS = [int(MAX_RESULT_BYTES * 0.8**step) for step in range(1, 26)]
# The caps to try, in order. Each pair has the maximum characters of a member that `soma_read` can
# fetch again, and of any other member.
_CAPS = [(cap, MAX_RESULT_BYTES) for cap in _STEPS[::3]] + [(0, cap) for cap in _STEPS]


def size_of(members: Members) -> int:
    return len(jsontext.encode(members))


def bounded(reply: Members, kind: Descriptor) -> Members:
    """Returns a reply, with its longest members cut and listed under `truncated` if too large.

    Members that `soma_read` can fetch are cut first, so that a context stays whole if it can.
    """
    shown = reply
    for readable, other in _CAPS:
        if size_of(shown) <= MAX_RESULT_BYTES:
            break
        cutter = _Cutter(max(readable, _SHORTEST_CUT), max(other, _SHORTEST_CUT))
        shown = cutter.message(reply, kind, "") | {"truncated": list(cutter.paths)}
    return shown


class _Cutter:
    def __init__(self, readable: int, other: int) -> None:
        self._readable = readable
        self._other = other
        self.paths: dict[str, None] = {}

    def message(self, members: Members, kind: Descriptor, path: str) -> Members:
        fields = kind.fields_by_name
        return {
            name: self._member(value, fields[name], path + name) if name in fields else value
            for name, value in members.items()
        }

    def _member(self, value: Any, field: Field, path: str) -> Any:
        if not field.is_repeated:
            return self._value(value, field, path)
        maximum = self._other // _CHARACTERS_PER_ITEM
        if len(value) > maximum:
            self.paths[path] = None
        if map_value(field):
            return dict(list(value.items())[:maximum])
        return [self._value(item, field, f"{path}[]") for item in value[:maximum]]

    def _value(self, value: Any, field: Field, path: str) -> Any:
        if field.message_type:
            return self.message(value, field.message_type, f"{path}.")
        if not (isinstance(value, str) or rules(field).json_text):
            return value
        readable = field.containing_type.name == "Envelope" and field.name in READABLE
        text, maximum = _text_of(value), self._readable if readable else self._other
        if len(text) <= maximum:
            return value
        self.paths[path] = None
        return text[:maximum] + "…"


def _text_of(value: Any) -> str:
    return value if isinstance(value, str) else jsontext.dumps(value)


def piece_of(envelope: Members, arguments: Members) -> Members:
    """Returns the reply of `soma_read`: one piece of a member of an envelope."""
    member, offset = str(arguments["member"]), str(arguments.get("offset") or 0)
    if member not in READABLE:
        raise invalid("type", f"member cannot be {quoted(member)}; {nearest(member, READABLE)}")
    if not (offset.isdecimal() and len(offset) < 16):
        raise invalid("type", f"offset must be a whole number from 0, not {quoted(offset)}")
    text, start = _text_of(envelope.get(member)), int(offset)
    within("offset", start, 0, len(text))
    length = MAX_RESULT_BYTES - 100
    while True:
        piece = {"ok": True, "text": text[start : start + length], "length": len(text)}
        if start + length < len(text):
            piece["next_offset"] = start + length
        if size_of(piece) <= MAX_RESULT_BYTES:
            return piece
        length = length * 3 // 4
