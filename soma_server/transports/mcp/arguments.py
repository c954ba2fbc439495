"""A tool's arguments: their flat schema, and the HTTP members that they stand for.

Hosts drop a tool whose schema has a reference, a union or a property with no type. So each
argument is given one type, and the other spellings that hosts and models use are read too.
"""

import re
from contextlib import suppress
from typing import Any

from soma.refusal import Refusal, invalid, nearest, quoted
from soma.wire import jsontext
from soma.wire.mapping import INTEGER_RANGES, Field, advice_on, enum_names, map_value, rules
from soma_server.transports.mcp.tools import READ, VERIFY, Tool

Schema = dict[str, Any]
Members = dict[str, Any]

# Hosts give up on a call at 60 s. A wait leaves a second of its 45 for the reply.
LONGEST_WAIT_S = 44.0
READABLE = ("result", "task", "input", "goal")
# The members that take any JSON, but for which a model mostly writes prose.
_PROSE = ("result", "progress", "answer")
# Only programs can make these members. They are accepted, but their parts are not listed.
_SIGNED = ("signature", "receipt")
# Prose may start with a bracket too, as in "[x] done".
_MEANT_AS_JSON = re.compile(r'\s*(\{\s*"|\[\s*["{])')

# The tools whose arguments are not their request's members.
_OWN_SCHEMAS: dict[Tool, Schema] = {
    VERIFY: {
        "properties": {"envelope_json": {"type": "string", "description": "The whole envelope"}},
        "required": ["envelope_json"],
    },
    READ: {
        "properties": {
            "id": {"type": "string"},
            "member": {"type": "string", "enum": list(READABLE)},
            "offset": {"type": "integer", "description": "next_offset of the last piece"},
        },
        "required": ["id", "member"],
    },
}


def schema_of(tool: Tool) -> Schema:
    if tool in _OWN_SCHEMAS:
        return {"type": "object", **_OWN_SCHEMAS[tool]}
    schema = _object(tool.offered)
    for name, note in tool.notes.items():
        schema["properties"][name]["description"] = note
    return schema


def _object(fields: dict[str, Field]) -> Schema:
    properties = {name: _member(field) for name, field in fields.items()}
    required = [name for name, field in fields.items() if rules(field).required]
    return {"type": "object", "properties": properties} | (
        {"required": required} if required else {}
    )


def _member(field: Field) -> Schema:
    if map_value(field):
        return {"type": "object"}
    return {"type": "array", "items": _value(field)} if field.is_repeated else _value(field)


def _value(field: Field) -> Schema:
    if field.message_type:
        parts = {part.name: part for part in field.message_type.fields if not rules(part).hub_owned}
        parts.pop("utc_offset_s", None)  # A model writes the offset in `at`.
        return {"type": "object"} if field.name in _SIGNED else _object(parts)
    if field.enum_type:
        return {"type": "string", "enum": list(enum_names(field.enum_type).values())}
    if rules(field).json_text:
        return {"type": "string" if field.name in _PROSE else "object"}
    if rules(field).time:
        return {"type": "string", "description": "ISO 8601"}
    if field.type in INTEGER_RANGES:
        return {"type": "integer"}
    kinds = {field.TYPE_BOOL: "boolean", field.TYPE_DOUBLE: "number"}
    return {"type": kinds.get(field.type, "string")}


def members_for(tool: Tool, arguments: Members) -> Members:
    """Converts a tool's arguments to its request's members. `from_json` checks their values."""
    own = _OWN_SCHEMAS.get(tool)
    for name in arguments:
        if name not in (own["properties"] if own else tool.members):
            if own:
                advice = nearest(name, own["properties"])
            else:
                advice = advice_on(name, tool.offered) if tool.offered else "it takes none"
            raise invalid("member", f"{quoted(name)} is not an argument of {tool.name}; {advice}")
    if own:
        for name in own["required"]:
            if arguments.get(name) in (None, ""):
                raise invalid("required", f"{name} is missing or empty")
        return {"id": arguments["id"]} if tool is READ else {"envelope": arguments["envelope_json"]}

    members = dict(tool.defaults)
    signed = not _is_empty(arguments.get("signature"))
    for name, value in arguments.items():
        if isinstance(value, str):
            value = _from_text(tool.members[name], value)
        # What a signature covers must stay as it was signed.
        value = value if signed and name in tool.body else _unless_empty(tool.members[name], value)
        if value is not None:
            members[name] = value
    if arguments.get("parent_id") == "" and not signed:
        # Under a claim, this means that the send is not the claim's child.
        members["parent_id"] = None
    if type(members.get("wait_s")) in (int, float):
        members["wait_s"] = min(members["wait_s"], LONGEST_WAIT_S)
    if tool.body:
        body = {name: members.pop(name) for name in list(members) if name in tool.body}
        members[tool.rpc.http_body] = body
    return members


def _is_blank(value: Any) -> bool:
    return value is None or (isinstance(value, str) and not value.strip())


def _is_empty(value: Any) -> bool:
    return all(map(_is_empty, value.values())) if isinstance(value, dict) else _is_blank(value)


def _unless_empty(field: Field, value: Any) -> Any:
    """Returns None for an empty value, since models fill unused arguments with empty strings."""
    if rules(field).required or map_value(field):
        return value
    if field.name in (*_SIGNED, "payment"):
        return None if _is_empty(value) else value
    if field.is_repeated and isinstance(value, list):
        # An empty list is kept, since for `allowed_payees` it differs from no list.
        return [_filled(field, item) for item in value if not _is_blank(item)]
    return None if _is_blank(value) else _filled(field, value)


def _filled(field: Field, value: Any) -> Any:
    """Returns an object without its empty members. Unknown ones stay, to be refused by name."""
    if not (field.message_type and isinstance(value, dict)):
        return value
    known = field.message_type.fields_by_name
    parts = {n: _unless_empty(known[n], v) if n in known else v for n, v in value.items()}
    return {n: v for n, v in parts.items() if v is not None or n not in known} or None


def _from_text(field: Field, text: str) -> Any:
    """Parses a string into the field's type. For a text field, that is the string itself."""
    name = field.name
    if rules(field).json_text and name in _PROSE:
        return _prose(name, text)
    structured = field.is_repeated or field.message_type or rules(field).json_text
    if not structured and (field.type in (field.TYPE_STRING, field.TYPE_BYTES) or field.enum_type):
        return text
    if not text.strip():
        return None
    if rules(field).json_text or text.lstrip().startswith(("{", "[")):
        return jsontext.parse(text, name)
    with suppress(Refusal):
        return jsontext.parse(text.lower(), name)
    return text


def _prose(name: str, text: str) -> Any:
    # An answer may have to equal one of its question's options, which are text.
    if name != "answer" and text.lstrip().startswith(("{", "[")):
        try:
            return jsontext.parse(text, name)
        except Refusal as refusal:
            if _MEANT_AS_JSON.match(text):
                advice = 'to keep it as it is, give {"text": ...}'
                raise invalid(refusal.rule, f"{refusal.reason}; {advice}") from None
    return {"text": text} if name == "result" else text
