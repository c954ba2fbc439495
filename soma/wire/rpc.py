"""The unary operations, as the descriptors define them. Every transport is built from these."""

import re
from dataclasses import dataclass
from typing import Any

from google.api import annotations_pb2
from google.protobuf.message_factory import GetMessageClass

from soma.v1 import (
    federation_pb2,
    gateway_pb2,
    history_pb2,
    hub_pb2,
    memory_pb2,
    registry_pb2,
    schedules_pb2,
    webhooks_pb2,
)
from soma.wire.mapping import rules

SERVICES = [
    hub_pb2.DESCRIPTOR.services_by_name["HubService"],
    memory_pb2.DESCRIPTOR.services_by_name["MemoryService"],
    registry_pb2.DESCRIPTOR.services_by_name["RegistryService"],
    history_pb2.DESCRIPTOR.services_by_name["HistoryService"],
    federation_pb2.DESCRIPTOR.services_by_name["FederationService"],
    gateway_pb2.DESCRIPTOR.services_by_name["GatewayService"],
    schedules_pb2.DESCRIPTOR.services_by_name["ScheduleService"],
    webhooks_pb2.DESCRIPTOR.services_by_name["WebhookService"],
]


@dataclass(frozen=True, slots=True, eq=False)
class Rpc:
    # In snake_case, as in `Operation` and `Outcome`.
    name: str
    grpc_path: str
    request: Any
    response: Any
    http_method: str
    http_path: str
    path_members: tuple[str, ...]
    # The request's member that the body holds: `*` for all, and empty for a query string.
    http_body: str
    # The members that travel as HTTP headers, with the name of each header.
    http_headers: dict[str, str]
    required: tuple[str, ...]
    # Whether the request has `wait_s`.
    waits: bool


def _describe(method: Any) -> Rpc:
    route = method.GetOptions().Extensions[annotations_pb2.http]
    verb = route.WhichOneof("pattern")
    return Rpc(
        name=re.sub(r"(?<=.)([A-Z])", r"_\1", method.name).lower(),
        grpc_path=f"/{method.containing_service.full_name}/{method.name}",
        request=GetMessageClass(method.input_type),
        response=GetMessageClass(method.output_type),
        http_method=verb.upper(),
        http_path=getattr(route, verb),
        path_members=tuple(re.findall(r"{(\w+)}", getattr(route, verb))),
        http_body=route.body,
        http_headers={f.name: rules(f).header for f in method.input_type.fields if rules(f).header},
        required=tuple(field.name for field in method.input_type.fields if rules(field).required),
        waits="wait_s" in method.input_type.fields_by_name,
    )


RPCS = {
    rpc.name: rpc
    for service in SERVICES
    for method in service.methods
    if not (method.client_streaming or method.server_streaming)
    for rpc in [_describe(method)]
}
