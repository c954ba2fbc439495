"""The official A2A client, made blocking, and A2A requests as bare JSON."""

import json
from contextlib import contextmanager

import grpc
import httpx

from soma.envelope import new_id
from soma_server.transports import a2a as bridge
from tests.support.helpers import PATIENCE_S
from tests.support.served import on_loop

bridge.load("parts")  # before the SDK, as a hub does

from a2a import types as a2a  # noqa: E402
from a2a.client import A2ACardResolver, ClientCallContext, ClientConfig, ClientFactory  # noqa: E402

VERSIONS = ("1.0", "0.3")
# JSON-RPC in each version, and the other bindings, in a card's order.
WAYS = (*VERSIONS, "rest", "grpc")


def state(holder):
    return a2a.TaskState.Name(holder.status.state).removeprefix("TASK_STATE_").lower()


def message(*parts, envelope=None, **members):
    parts = [a2a.Part(text=part) if isinstance(part, str) else part for part in parts or ["look"]]
    made = a2a.Message(**{"message_id": new_id(), "role": "ROLE_USER", "parts": parts, **members})
    if envelope is not None:
        made.metadata["soma.envelope"] = json.dumps(envelope)
    return a2a.SendMessageRequest(message=made)


class A2aClient:
    def __init__(self, http, url, way, headers, channels):
        self.card = on_loop(A2ACardResolver(http, url).get_agent_card())
        chosen = a2a.AgentCard()
        chosen.CopyFrom(self.card)
        del chosen.supported_interfaces[:]
        chosen.supported_interfaces.append(self.card.supported_interfaces[WAYS.index(way)])
        self._options = {"context": ClientCallContext(service_parameters=headers)}

        def dial(address):
            channels.append(grpc.aio.insecure_channel(address, [("grpc.enable_http_proxy", 0)]))
            return channels[-1]

        async def create(streaming):
            config = ClientConfig(streaming, httpx_client=http, grpc_channel_factory=dial)
            config.supported_protocol_bindings = ["JSONRPC", "HTTP+JSON", "GRPC"]
            return ClientFactory(config).create(chosen)

        self._plain, self._streaming = on_loop(create(False)), on_loop(create(True))

    def call(self, name, request):
        return on_loop(getattr(self._plain, name)(request, **self._options))

    def send(self, request=None, *, wait=False):
        request = request or message()
        request.configuration.return_immediately = not wait
        [answer] = self._events(self._plain.send_message(request, **self._options))
        return answer.task if answer.HasField("task") else answer.message

    def stream(self, request=None):
        return self._events(self._streaming.send_message(request or message(), **self._options))

    def subscribe(self, id):
        return self._events(
            self._streaming.subscribe(a2a.SubscribeToTaskRequest(id=id), **self._options)
        )

    def get(self, id, **members):
        return self.call("get_task", a2a.GetTaskRequest(id=id, **members))

    def cancel(self, id):
        return self.call("cancel_task", a2a.CancelTaskRequest(id=id))

    def list(self, **members):
        return self.call("list_tasks", a2a.ListTasksRequest(**members))

    def _events(self, stream):
        while (event := on_loop(anext(stream, None))) is not None:
            yield event


@contextmanager
def a2a_client(url, way="1.0", token=None):
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    http = httpx.AsyncClient(headers=headers, trust_env=False, verify=False, timeout=PATIENCE_S)
    channels = []
    try:
        yield A2aClient(http, url, way, headers, channels)
    finally:
        for channel in channels:
            on_loop(channel.close())
        on_loop(http.aclose())


def rpc(method="SendMessage", **params):
    """A request of A2A 1.0. With no `params`, one that sends a message and does not wait."""
    said = {"messageId": new_id(), "role": "ROLE_USER", "parts": [{"text": "look"}]}
    params = params or {"message": said, "configuration": {"returnImmediately": True}}
    return {"jsonrpc": "2.0", "id": 7, "method": method, "params": params}


def post(served, body, path="/a2a", version="1.0", **headers):
    content = body if isinstance(body, str | bytes) else json.dumps(body)
    return served.http.post(path, content=content, headers={"A2A-Version": version, **headers})
