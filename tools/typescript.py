"""Writes the TypeScript SDK's view of the protocol: plain types, and each operation's route.

The stubs cannot give these. Their types do not show which strings hold JSON, and they have no HTTP
routes.
"""

import json
from collections.abc import Iterator
from typing import Any

from soma.refusal import Code
from soma.wire.mapping import enum_names, map_value, rules
from soma.wire.rpc import RPCS
from tools import stubs

_SCALARS = {"TYPE_STRING": "string", "TYPE_BOOL": "boolean", "TYPE_BYTES": "Uint8Array"}


def _camel(name: str) -> str:
    first, *rest = name.split("_")
    return first + "".join(word.title() for word in rest)


def _reachable(roots: list[Any]) -> list[Any]:
    found: dict[str, Any] = {}
    while roots:
        message = roots.pop()
        if found.setdefault(message.name, message) is message:
            inner = ((map_value(field) or field).message_type for field in message.fields)
            roots += [each for each in inner if each and each.name not in found]
    return [found[name] for name in sorted(found)]


def _given_name(message: Any) -> str:
    return str(message.name if message.name.endswith("Request") else f"{message.name}Init")


def _value_type(field: Any, given: bool) -> str:
    if field.message_type:
        return _given_name(field.message_type) if given else str(field.message_type.name)
    if field.enum_type:
        return " | ".join(map(json.dumps, enum_names(field.enum_type).values()))
    if rules(field).json_text:
        return "unknown" if given else "Json"
    for name, spelt in _SCALARS.items():
        if field.type == getattr(field, name):
            return spelt
    is_time = rules(field).time or field.name.endswith("_at") or field.name == "not_before"
    return "number | Date" if given and is_time else "number"


def _field_type(field: Any, given: bool) -> str:
    if values := map_value(field):
        return f"Record<string, {_value_type(values, given)}>"
    item = _value_type(field, given)
    if not field.is_repeated:
        return item
    return f"{'ReadonlyArray' if given else 'Array'}<{item}>"


def _doc(comments: dict[str, str], name: str, indent: str) -> Iterator[str]:
    if text := comments.get(name):
        yield f"{indent}/** {' '.join(text.split()).replace('*/', '* /')} */"


def _interface(message: Any, comments: dict[str, str], *, given: bool) -> Iterator[str]:
    """A message as a caller gives it, or as a reply holds it."""
    yield from _doc(comments, message.full_name, "")
    yield f"export interface {_given_name(message) if given else message.name} {{"
    for field in message.fields:
        if given and rules(field).hub_owned:
            continue
        # The proto marks a message `optional` where a reply may lack it.
        is_optional = field.containing_oneof is not None or (given and not rules(field).required)
        is_optional &= not (given and rules(field).required)
        kind = _field_type(field, given) + (" | undefined" if given and is_optional else "")
        yield from _doc(comments, field.full_name, "  ")
        yield f"  {_camel(field.name)}{'?' if is_optional else ''}: {kind};"
    yield "}\n"


def _lines() -> Iterator[str]:
    comments = stubs.comments()
    yield "// @generated from proto/soma/v1. Do not edit.\n"
    scalars = "null | boolean | number | bigint | string"
    yield f"export type Json = {scalars} | Json[] | {{ [name: string]: Json }};"
    yield f"export type Code = {' | '.join(json.dumps(str(code)) for code in Code)};"
    yield "export interface CallOptions { signal?: AbortSignal | undefined }\n"
    for message in _reachable([rpc.request.DESCRIPTOR for rpc in RPCS.values()]):
        yield from _interface(message, comments, given=True)
    for message in _reachable([rpc.response.DESCRIPTOR for rpc in RPCS.values()]):
        yield from _interface(message, comments, given=False)
    yield "export interface Operations {"
    for rpc in RPCS.values():
        request = f"request{'' if rpc.required else '?'}: {rpc.request.DESCRIPTOR.name}"
        yield from _doc(comments, rpc.grpc_path[1:].replace("/", "."), "  ")
        reply = f"Promise<{rpc.response.DESCRIPTOR.name}>"
        yield f"  {_camel(rpc.name)}({request}, options?: CallOptions): {reply};"
    yield "}\n"
    yield "/** Each operation's HTTP method and path, and the member that is its body. */"
    yield "export const ROUTES: Record<keyof Operations, [string, string, string]> = {"
    for rpc in RPCS.values():
        route = [rpc.http_method, rpc.http_path, rpc.http_body]
        yield f"  {_camel(rpc.name)}: {json.dumps(route)},"
    yield "};\n"


def source() -> str:
    return "\n".join(_lines())
