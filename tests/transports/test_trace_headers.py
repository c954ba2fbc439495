"""`tracestate` is a list, which a sender may split over several headers."""

import grpc

from soma.v1 import hub_pb2_grpc, work_pb2
from tests.support import a2a, job

PARENT = f"00-{'1' * 32}-{'2' * 16}-01"
HEADERS = [("traceparent", PARENT), ("tracestate", "a=1,b=2"), ("tracestate", "c=3")]


def test_every_transport_combines_them(served, embedded):
    envelope = {"goal": "g", "task": "t", "to": "worker"}
    tool = {"name": "soma_send", "arguments": envelope}
    mcp = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": tool}
    headers = [*HEADERS, ("a2a-version", "1.0"), ("accept", "application/json")]
    for path, body in (("/v1/messages", envelope), ("/a2a", a2a.rpc()), ("/mcp", mcp)):
        served.http.post(path, json=body, headers=headers).raise_for_status()
    with grpc.insecure_channel(served.grpc, [("grpc.enable_http_proxy", 0)]) as channel:
        request = work_pb2.SendRequest(envelope=envelope)
        hub_pb2_grpc.HubServiceStub(channel).Send(request, metadata=HEADERS)
    traces = [(each.traceparent, each.tracestate) for each in embedded.claim_many("worker", 4)]
    assert traces == [(PARENT, "a=1,b=2,c=3")] * 4


def test_a_list_that_is_too_long_loses_whole_entries_from_its_end(embedded):
    entries = [f"{key}={'x' * 200}" for key in "abc"]
    embedded.send(job(), traceparent=PARENT, tracestate=",".join(entries))
    assert embedded.claim(None, "worker").tracestate == ",".join(entries[:2])
