"""The gRPC transport as any language's stubs meet it."""

import json
import queue
import subprocess

import grpc
import pytest
from google.rpc import error_details_pb2
from grpc_health.v1 import health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha.proto_reflection_descriptor_database import (
    ProtoReflectionDescriptorDatabase,
)
from grpc_status import rpc_status

import soma_client
from soma.v1 import hub_pb2, hub_pb2_grpc
from soma.v1 import work_pb2 as pb
from soma.wire.rpc import SERVICES
from soma_client.links.streams import refusal_in
from tests.support import eventually, job, moves


@pytest.fixture
def channel(served):
    # Pings every 20 ms, which a server with gRPC's defaults would answer by hanging up.
    options = [("grpc.keepalive_time_ms", 20), ("grpc.http2.max_pings_without_data", 0)]
    with grpc.insecure_channel(served.grpc, [*options, ("grpc.enable_http_proxy", 0)]) as channel:
        yield channel


@pytest.fixture
def stub(channel):
    return hub_pb2_grpc.HubServiceStub(channel)


@pytest.fixture
def client(served):
    with soma_client.connect(served.grpc) as client:
        yield client


def sending(id, **members):
    return pb.SendRequest(envelope={"goal": "g", "task": "t", "to": "worker", "id": id} | members)


def batch(*operations, abandon=()):
    return hub_pb2.BatchRequest(operations=operations, abandon=abandon)


def outcomes_of(stub, *requests):
    responses = stub.Batch(iter(requests))
    return {outcome.tag: outcome for response in responses for outcome in response.outcomes}


def test_a_refusal_has_a_true_status_and_its_members_in_error_info(stub):
    stub.Send(sending("a"))
    for call, request, code, rule in [
        (stub.Send, sending("b", token_budget=1), "INVALID_ARGUMENT", "token_budget"),
        (stub.Send, sending("a", task="other"), "ALREADY_EXISTS", "id"),
        (stub.Send, sending("b", task="x" * 2**20), "RESOURCE_EXHAUSTED", "size"),
        (stub.Get, pb.GetRequest(id="b"), "NOT_FOUND", "id"),
        (stub.Claim, pb.ClaimRequest(id="a", agent="stranger"), "PERMISSION_DENIED", "addressee"),
        (stub.Heartbeat, pb.HeartbeatRequest(id="a"), "FAILED_PRECONDITION", "state"),
    ]:
        with pytest.raises(grpc.RpcError) as caught:
            call(request)
        info = error_details_pb2.ErrorInfo()
        assert rpc_status.from_call(caught.value).details[0].Unpack(info)
        assert (caught.value.code().name, info.metadata["rule"]) == (code, rule)
        assert info.metadata["reason"] == caught.value.details()


def test_a_typed_envelope_can_be_verified(stub):
    stub.Send(sending("a", input='{"n": 1.0}'))
    envelope = stub.Get(pb.GetRequest(id="a")).envelope
    assert stub.Verify(pb.VerifyRequest(typed_envelope=envelope)).origin == pb.ORIGIN_HUB
    envelope.input = '{"n": 2}'
    assert not stub.Verify(pb.VerifyRequest(typed_envelope=envelope)).ok


def test_the_inbox_stream_gives_the_backlog_then_live_work_and_resumes(stub):
    stub.Send(sending("backlog"))
    stream = stub.Inbox(pb.InboxRequest(agent="Worker"))
    [first] = next(stream).items
    stub.Send(sending("theirs", to="other"))
    stub.Send(sending("live"))
    [second] = next(stream).items
    stream.cancel()
    assert (first.envelope.id, second.envelope.id, second.signature_ok) == ("backlog", "live", True)
    resumed = stub.Inbox(pb.InboxRequest(agent="worker", cursor=first.cursor))
    assert list(next(resumed).items) == [second]


def test_an_inbox_stream_with_no_agent_is_refused(stub):
    with pytest.raises(grpc.RpcError) as caught:
        next(stub.Inbox(pb.InboxRequest()))
    assert "agent" in refusal_in(caught.value).reason


def test_an_inbox_stream_idle_for_many_keepalive_periods_stays_open(stub, background):
    arrival = background(next, stub.Inbox(pb.InboxRequest(agent="worker")))
    with pytest.raises(TimeoutError):
        arrival.result(timeout=0.6)
    stub.Send(sending("at last"))
    assert arrival.result().items[0].envelope.id == "at last"


def test_a_subscriber_that_stops_reading_blocks_nobody_and_misses_nothing(stub, client):
    stalled = stub.Inbox(pb.InboxRequest(agent="worker"))
    stalled.initial_metadata()
    # More than the windows of HTTP/2 and TCP can hold.
    sent = [client.send(job(input="x" * 500_000)).id for _ in range(40)]
    client.complete(client.send(job(to="other")).id, "not held up")
    seen = []
    while len(seen) < len(sent):
        seen += [item.envelope.id for item in next(stalled).items]
    assert seen == sent


@pytest.mark.parametrize("how", ["cancelled", "out of time"])
def test_a_waiting_claim_whose_caller_has_gone_takes_no_work(served, stub, client, how):
    request = pb.ClaimRequest(agent="worker", wait_s=600)
    claim = stub.Claim.future(request, timeout=None if how == "cancelled" else 0.2)
    eventually(lambda: served.has_waiters() or claim.done())
    if how == "cancelled":
        claim.cancel()
    eventually(lambda: not served.has_waiters())
    assert moves(client, client.send(job()).id) == ["send"]


def test_a_batch_is_decided_in_order_and_a_refusal_spares_its_neighbours(stub):
    claim = {"agent": "worker"}
    outcomes = outcomes_of(
        stub,
        batch(
            {"tag": 1, "send": sending("a")},
            {"tag": 2, "claim": claim},
            {"tag": 3, "claim": claim},
            {"tag": 4, "complete": {"id": "a", "result": "1"}},
            {"tag": 5, "complete": {"id": "a", "result": "2"}},
            {"tag": 6},
            {"tag": 7, "get": {"id": "a"}},
        ),
    )
    assert (outcomes[2].claim.envelope.id, outcomes[3].claim.HasField("envelope")) == ("a", False)
    assert [outcomes[tag].refusal.code for tag in (4, 5, 6)] == ["", "wrong_state", "invalid"]
    assert outcomes[7].get.envelope.result == "1"


def test_work_that_a_batch_requeues_is_claimed_once_by_that_batch(stub):
    for id in "abc":
        stub.Send(sending(id))
    claim = {"agent": "worker"}
    outcomes = outcomes_of(
        stub,
        batch(
            {"tag": 1, "claim": claim},
            {"tag": 2, "fail": {"id": "a", "retry_after_s": 0}},
            {"tag": 3, "claim": claim},
            {"tag": 4, "claim": claim},
            {"tag": 5, "claim": claim},
        ),
    )
    assert sorted(outcomes[tag].claim.envelope.id for tag in (3, 4, 5)) == ["a", "b", "c"]


def test_a_batch_holds_1000_operations_and_no_more(stub, client):
    sends = [{"tag": n, "send": sending(str(n))} for n in range(1001)]
    with pytest.raises(grpc.RpcError) as caught:
        outcomes_of(stub, batch(*sends))
    assert "1,000" in refusal_in(caught.value).reason
    assert client.stats().envelopes == 0
    assert len(outcomes_of(stub, batch(*sends[:1000]))) == client.stats().envelopes == 1000


def test_two_open_operations_cannot_share_a_tag(stub):
    waiting = {"tag": 1, "claim": {"agent": "worker", "wait_s": 600}}
    with pytest.raises(grpc.RpcError) as caught:
        outcomes_of(stub, batch(waiting, waiting))
    assert refusal_in(caught.value).rule == "tag"


def test_a_waiting_operation_holds_up_no_other_and_can_be_abandoned(stub, client):
    requests = queue.SimpleQueue()
    responses = stub.Batch(iter(requests.get, None))
    waiting = {"tag": 1, "claim": {"agent": "worker", "wait_s": 600}}
    requests.put(batch(waiting, {"tag": 2, "stats": {}}))
    assert [outcome.tag for outcome in next(responses).outcomes] == [2]
    requests.put(batch({"tag": 3, "send": sending("a")}, abandon=[1]))
    requests.put(None)
    assert [outcome.tag for response in responses for outcome in response.outcomes] == [3]
    assert moves(client, "a") == ["send"]


def test_health_and_reflection_know_every_service(channel):
    health = health_pb2_grpc.HealthStub(channel)
    reflected = ProtoReflectionDescriptorDatabase(channel)
    names = [service.full_name for service in SERVICES]
    for name in ("", *names):
        checked = health.Check(health_pb2.HealthCheckRequest(service=name))
        assert checked.status == health_pb2.HealthCheckResponse.SERVING
    assert "soma.v1.HubService" in names
    assert set(names) <= set(reflected.get_services())
    assert reflected.FindFileContainingSymbol("soma.v1.Envelope").name == "soma/v1/envelope.proto"


@pytest.mark.tools
def test_grpcurl_drives_a_lifecycle(served):
    def grpcurl(method, members):
        command = ["grpcurl", "-plaintext", "-d", json.dumps(members), served.grpc, method]
        return subprocess.run(command, capture_output=True, text=True)

    def call(method, members):
        ran = grpcurl(f"soma.v1.HubService/{method}", members)
        assert ran.returncode == 0, ran.stderr
        return json.loads(ran.stdout)

    id = call("Send", {"envelope": {"goal": "g", "task": "t", "to": "worker"}})["id"]
    assert call("Claim", {"agent": "worker"})["envelope"]["id"] == id
    call("Complete", {"id": id, "result": '{"n": 1}'})
    assert json.loads(call("Get", {"id": id})["envelope"]["result"]) == {"n": 1}
    assert "SERVING" in grpcurl("grpc.health.v1.Health/Check", {}).stdout
    assert "NotFound" in grpcurl("soma.v1.HubService/Get", {"id": "nothing"}).stderr
