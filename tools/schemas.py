"""Describes the JSON mapping as JSON Schema and OpenAPI."""

from typing import Any

import soma
from soma.refusal import STATUSES
from soma.v1 import envelope_pb2, hub_pb2, memory_pb2
from soma.wire.mapping import INTEGER_RANGES, Descriptor, Field, enum_names, map_value, rules
from soma.wire.rpc import RPCS, Rpc

Schema = dict[str, Any]

_REFUSALS = {
    str(status): {"$ref": "#/components/responses/Refusal"} for status, _ in STATUSES.values()
}


class Definitions:
    """The schemas of the messages that a document refers to."""

    def __init__(self, comments: dict[str, str], location: str) -> None:
        self.comments = comments
        self.location = location
        self.schemas: dict[str, Schema] = {}

    def refer(self, message: Descriptor) -> Schema:
        if message.name not in self.schemas:
            self.schemas[message.name] = {}
            self.schemas[message.name] = self.describe(message)
        return {"$ref": f"{self.location}/{message.name}"}

    def describe(self, message: Descriptor) -> Schema:
        required = [field.name for field in message.fields if rules(field).required]
        return {
            "description": self.comments[message.full_name],
            "type": "object",
            "properties": {
                field.name: self.member(field)
                for field in message.fields
                if not rules(field).other_members
            },
            **({"required": required} if required else {}),
            "additionalProperties": False,
        }

    def member(self, field: Field) -> Schema:
        if values := map_value(field):
            schema = {"type": "object", "additionalProperties": self._value(values)}
        elif field.is_repeated:
            schema = {"type": "array", "items": self._value(field)}
            if rules(field).refuse_empty:
                schema["minItems"] = 1  # type: ignore[assignment]
        else:
            schema = self._value(field)
        owned = {"readOnly": True} if rules(field).hub_owned else {}
        return {"description": self.comments[field.full_name], **schema, **owned}

    def _value(self, field: Field) -> Schema:
        if field.message_type:
            return self.refer(field.message_type)
        if field.enum_type:
            return {"type": "string", "enum": list(enum_names(field.enum_type).values())}
        if rules(field).json_text:
            return {}
        if rules(field).time:
            return {"type": ["number", "string"]}
        if field.type in INTEGER_RANGES:
            return {"type": "integer"}
        if field.type == field.TYPE_BYTES:
            return {"type": "string", "contentEncoding": "base64"}
        kinds = {field.TYPE_BOOL: "boolean", field.TYPE_DOUBLE: "number"}
        return {"type": kinds.get(field.type, "string")}


def envelope_schema(comments: dict[str, str]) -> Schema:
    definitions = Definitions(comments, "#/$defs")
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "Soma envelope (soma/1)",
        **definitions.describe(envelope_pb2.Envelope.DESCRIPTOR),
        "$defs": definitions.schemas,
    }


def openapi(comments: dict[str, str]) -> Schema:
    definitions = Definitions(comments, "#/components/schemas")
    paths: dict[str, Schema] = {}
    for rpc in RPCS.values():
        paths.setdefault(rpc.http_path, {})[rpc.http_method.lower()] = _operation(rpc, definitions)
    for name in ("list_inbox", "list_events"):
        followed = paths[RPCS[name].http_path]["get"]
        followed["parameters"].append(
            {"name": "follow", "in": "query", "schema": {"type": "boolean"}}
        )
        followed["responses"]["200"]["content"]["text/event-stream"] = {
            "schema": {"type": "string"}
        }
    paths |= _artifact_streams(definitions)
    refusal = _reply(hub_pb2.Refusal.DESCRIPTOR, definitions)
    return {
        "openapi": "3.1.0",
        "info": {"title": "Soma hub", "version": soma.__version__},
        "servers": [{"url": "http://127.0.0.1:8765"}],
        "security": [{}, {"bearer": []}],
        "paths": paths,
        "components": {
            "schemas": definitions.schemas,
            "responses": {"Refusal": refusal},
            "securitySchemes": {"bearer": {"type": "http", "scheme": "bearer"}},
        },
    }


def _artifact_streams(definitions: Definitions) -> dict[str, Schema]:
    """Describes the artifact routes by hand, since their bodies are raw bytes, not messages."""
    plain: Schema = {"content": {"application/octet-stream": {}}}

    def operation(
        method: str, name: str, request: Descriptor, ref_in: str, reply: Schema
    ) -> Schema:
        parameters = [
            {
                "name": member,
                "in": place,
                "required": place == "path",
                "schema": definitions.member(request.fields_by_name[member]),
            }
            for member, place in (("ref", ref_in), ("agent", "query"))
        ]
        return {
            "operationId": name,
            "description": definitions.comments[f"soma.v1.MemoryService.{method}"],
            "parameters": parameters,
            "responses": {"200": reply, **_REFUSALS},
        }

    stored = _reply(memory_pb2.PutArtifactResponse.DESCRIPTOR, definitions)
    put = operation(
        "PutArtifact", "put_artifact", memory_pb2.PutArtifactRequest.DESCRIPTOR, "query", stored
    )
    sent = {"description": "The artifact's bytes.", **plain}
    get = operation(
        "GetArtifact", "get_artifact", memory_pb2.GetArtifactRequest.DESCRIPTOR, "path", sent
    )
    return {
        "/v1/artifacts": {"post": put | {"requestBody": plain}},
        "/v1/artifacts/{ref}": {"get": get},
    }


def _json(schema: Schema) -> Schema:
    return {"content": {"application/json": {"schema": schema}}}


def _reply(message: Descriptor, definitions: Definitions) -> Schema:
    schema = definitions.describe(message)
    schema["properties"] = {"ok": {"type": "boolean"}, **schema["properties"]}
    schema["required"] = ["ok"]
    return {"description": schema.pop("description"), **_json(schema)}


def _place_of(rpc: Rpc, field: Field) -> str:
    if field.name in rpc.path_members:
        return "path"
    return "header" if rules(field).header else "query"


def _operation(rpc: Rpc, definitions: Definitions) -> Schema:
    request = rpc.request.DESCRIPTOR
    operation: Schema = {
        "operationId": rpc.name,
        "description": definitions.comments[rpc.grpc_path[1:].replace("/", ".")],
        "responses": {
            "200": _reply(rpc.response.DESCRIPTOR, definitions),
            **_REFUSALS,
        },
    }
    if rpc.http_body:
        body = request.fields_by_name.get(rpc.http_body)
        schema = definitions.refer(body.message_type if body else request)
        operation["requestBody"] = {"required": True, **_json(schema)}
        operation["parameters"] = [
            {
                "name": header,
                "in": "header",
                "schema": definitions.member(request.fields_by_name[name]),
            }
            for name, header in rpc.http_headers.items()
        ]
    else:
        operation["parameters"] = [
            {
                "name": rules(field).header or field.name,
                "in": _place_of(rpc, field),
                "required": rules(field).required,
                "schema": definitions.member(field),
            }
            for field in request.fields
        ]
    return operation
