"""Writes the typed results that the Python clients return: a dataclass for each response."""

from collections.abc import Iterator

from soma.wire.mapping import Descriptor, Field, enum_names, map_value, rules
from soma.wire.rpc import RPCS

HAND_WRITTEN = ("Envelope", "Mandate")
HEADER = '''"""Generated from proto/soma/v1. Do not edit."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Literal

from soma.envelope import Envelope, Mandate
from soma.wire.jsontext import loads
from soma.wire.mapping import unknown_name
from soma.wire.model import Model
'''


def source(comments: dict[str, str]) -> str:
    messages: dict[str, Descriptor] = {}
    for rpc in RPCS.values():
        _collect(rpc.response.DESCRIPTOR, messages)
    enums = {f.enum_type for message in messages.values() for f in message.fields if f.enum_type}
    lines = [HEADER]
    for enum in sorted(enums, key=lambda enum: enum.name):
        names = enum_names(enum)
        lines += [f"{enum.name} = Literal{list(names.values())}", f"_{enum.name} = {names}"]
    for message in messages.values():
        lines += _dataclass(message, comments)
    return "\n".join(lines) + "\n"


def _collect(message: Descriptor, found: dict[str, Descriptor]) -> None:
    if message.name in HAND_WRITTEN or message.name in found:
        return
    found[message.name] = message
    for field in message.fields:
        if inner := (map_value(field) or field).message_type:
            _collect(inner, found)


def _dataclass(message: Descriptor, comments: dict[str, str]) -> Iterator[str]:
    members = [(field, *_member(field)) for field in message.fields]
    yield "\n\n@dataclass(slots=True, init=False, repr=False, eq=False)"
    yield f"class {message.name}(Model):"
    yield f'    """{comments[message.full_name]}"""\n'
    for field, annotation, _ in members:
        yield f'    {field.name}: {annotation}\n    """{comments[field.full_name]}"""'
    if omitted := tuple(field.name for field in message.fields if rules(field).omit_empty):
        yield f"    omitted_if_empty = {omitted}"
    if members:
        parameters = ", ".join(f"{field.name}: {annotation}" for field, annotation, _ in members)
        yield f"\n    def __init__(self, {parameters}) -> None:"
        yield from (f"        self.{field.name} = {field.name}" for field in message.fields)
    yield f"\n    @classmethod\n    def from_proto(cls, m: Any) -> {message.name}:"
    yield "        return cls("
    for _, _, expression in members:
        yield f"            {expression},"
    yield "        )"


def _member(field: Field) -> tuple[str, str]:
    """Returns a field's annotation, and the expression that reads it from the message `m`."""
    held = f"m.{field.name}"
    if values := map_value(field):
        kind, read = _value(values, "v")
        return f"dict[str, {kind}]", f"{{k: {read} for k, v in sorted({held}.items())}}"
    if field.is_repeated:
        kind, read = _value(field, "v")
        return f"list[{kind}]", f"{held}[:]" if read == "v" else f"[{read} for v in {held}[:]]"
    kind, read = _value(field, held)
    if field.containing_oneof:  # protobuf represents an `optional` field as a oneof.
        return f"{kind} | None", f"{read} if m.HasField({field.name!r}) else None"
    return kind, read


def _value(field: Field, held: str) -> tuple[str, str]:
    if field.message_type:
        return field.message_type.name, f"{field.message_type.name}.from_proto({held})"
    if field.enum_type:
        return field.enum_type.name, f"_{field.enum_type.name}.get({held}) or unknown_name({held})"
    if rules(field).json_text:
        return "Any", f"loads({held})"
    scalars = {
        field.TYPE_STRING: "str",
        field.TYPE_BYTES: "bytes",
        field.TYPE_BOOL: "bool",
        field.TYPE_DOUBLE: "float",
    }
    return scalars.get(field.type, "int"), held
