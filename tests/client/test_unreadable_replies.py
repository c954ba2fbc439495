"""A gRPC client whose hub says something that it cannot read."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import grpc
import pytest

import soma_client
from soma.v1 import hub_pb2
from soma.wire import framing
from soma_client import Unreachable


def reply(tag, **outcome):
    return hub_pb2.BatchResponse(outcomes=[{"tag": tag, **outcome}]).SerializeToString()


def garbage(context, tags):
    context.send_initial_metadata(())
    next(tags)
    yield b"\xff\xff\xff"


def unknown_code(context, tags):
    context.send_initial_metadata(())
    yield reply(next(tags), refusal={"code": "newfangled", "rule": "r", "reason": "r: no"})


def bad_header(context, tags):
    context.send_initial_metadata([(framing.MAX_BODY_HEADER, "plenty")])
    yield reply(next(tags), stats={})


def sound(context, tags):
    context.send_initial_metadata(())
    for tag in tags:
        yield reply(tag, stats={"envelopes": 7})


@contextmanager
def hub_that_speaks(*conversations):
    """Each batch stream gets the next conversation."""
    left = iter(conversations)

    def batch(requests, context):
        messages = map(hub_pb2.BatchRequest.FromString, requests)
        return next(left)(context, (each.tag for m in messages for each in m.operations))

    server = grpc.server(ThreadPoolExecutor(2))
    methods = {"Batch": grpc.stream_stream_rpc_method_handler(batch)}
    server.add_generic_rpc_handlers(
        [grpc.method_handlers_generic_handler("soma.v1.HubService", methods)]
    )
    port = server.add_insecure_port("127.0.0.1:0")
    server.start()
    try:
        yield f"127.0.0.1:{port}"
    finally:
        server.stop(0)


@pytest.mark.parametrize("fault", [garbage, unknown_code, bad_header])
def test_the_call_is_told_and_the_client_lives_on(fault):
    with hub_that_speaks(fault, sound) as address, soma_client.connect(address, timeout=3) as hub:
        with pytest.raises(Unreachable, match="could not be read"):
            hub.stats()
        assert hub.stats().envelopes == 7
