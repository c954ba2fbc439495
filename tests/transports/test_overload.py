"""Floods, slow readers and half-sent requests. bench/suites/overload.py measures them."""

import queue
import random
import socket
import threading
from collections import Counter
from contextlib import ExitStack, closing, suppress
from dataclasses import replace

import grpc
import pytest

import soma_client
from soma import Hub, Refusal, signing
from soma.limits import MAX_BATCH
from soma.v1 import hub_pb2, work_pb2
from soma.wire import framing
from soma.wire.mapping import from_json
from soma.wire.rpc import RPCS
from soma_client.links.streams import refusal_in
from soma_server.fair_pool import FairPool
from soma_server.service import Call, Credential
from soma_server.service.access import signatures
from soma_server.service.engine.calls import CallQueue
from soma_server.service.engine.monitor import Monitor
from soma_server.service.engine.scheduling.intake import Intake
from soma_server.settings import Profile
from soma_server.transports import load
from soma_server.transports.stream import batch_stream
from tests.support import ServedHub, eventually, job, refused
from tests.support.helpers import PATIENCE_S

LARGE = "x" * 500_000
ADDRESSES = {
    "socket": lambda served: served.grpc,
    "grpc": lambda served: f"grpc://{served.grpc}",
    "http": lambda served: served.url,
}
each_client = pytest.mark.parametrize("address", ADDRESSES.values(), ids=ADDRESSES)


def call_of(name, reply=None, **members):
    return Call(RPCS[name], from_json(RPCS[name].request, members), reply)


def batch_of(name, count, token="", **members):
    request = from_json(RPCS[name].request, members)
    operations = [hub_pb2.Operation(tag=n, **{name: request}) for n in range(1, count + 1)]
    return hub_pb2.BatchRequest(operations=operations, token=token).SerializeToString()


def local_socket(served):
    if not served._grpc_server._local.name:
        pytest.skip("only Linux has the local socket")
    connection = socket.socket(socket.AF_UNIX)
    connection.settimeout(PATIENCE_S)
    connection.connect(f"\0{served._grpc_server._local.name}")
    return connection


def outcomes_from(connection, count):
    frames, outcomes = framing.Frames(), []
    while len(outcomes) < count:
        data = connection.recv(1 << 20)
        assert data
        for message in frames.feed(data):
            outcomes += hub_pb2.BatchResponse.FromString(message).outcomes
    return outcomes


def http_socket(served):
    port = int(served.url.rpartition(":")[2])
    return socket.create_connection(("127.0.0.1", port), PATIENCE_S)


def overloads(served):
    refusals = served.engine.node.part(Monitor).refusals.copy()
    return sum(count for (_, _, rule), count in refusals.items() if rule == "overload")


def park(served, connection, agent, count):
    before = served._dispatcher.load.total
    connection.sendall(framing.frame(batch_of("claim", count, agent=agent, wait_s=600)))
    eventually(lambda: served._dispatcher.load.total > before)


def test_every_source_is_in_every_batch_and_each_lane_keeps_its_order():
    chance, intake = random.Random(1), Intake()
    lanes = [CallQueue(chance.randrange(6)) for _ in range(40)]
    given = {lane: [] for lane in lanes}
    taken = {lane: [] for lane in lanes}
    for step in range(400):
        if step < 60:
            lane = chance.choice(lanes)
            calls = [Call(None, None, None, lane=lane) for _ in range(chance.choice([1, 5, 900]))]
            given[lane] += calls
            intake.add(lane, calls)
        if step % 4 == 0:
            waiting = {lane.source for lane in lanes if lane.calls}
            turns = intake.take()
            assert {turn[0].lane.source for turn in turns} == waiting
            assert sum(map(len, turns)) <= MAX_BATCH + len(turns)
            for turn in turns:
                kept = chance.choice([len(turn), chance.randint(1, len(turn))])
                intake.put_back(turn[kept:])
                for call in turn[:kept]:
                    taken[call.lane].append(call)
    assert taken == given
    assert intake.count == 0


@pytest.mark.parametrize(("name", "count"), [("health", 5000), ("get", 60)])
def test_a_quiet_caller_is_answered_by_the_first_batch_after_a_flood(served, name, count):
    engine, replies = served.engine, queue.SimpleQueue()
    served.post("/v1/messages", {"goal": "g", "task": "t", "id": "large", "input": LARGE})
    members = {"id": "large"} if name == "get" else {}
    flood = [call_of(name, replies.put, **members) for _ in range(count)]
    quiet = call_of("health", replies.put)
    with engine._turn:
        for start in range(0, count, count // 10):
            engine.submit(flood[start : start + count // 10], CallQueue("noisy"))
        engine.submit([quiet], CallQueue("quiet"))
    engine.drive()
    answered = replies.get(timeout=PATIENCE_S)
    assert quiet in answered
    assert len(answered) <= count // 5
    while len(answered) <= count:
        answered += replies.get(timeout=PATIENCE_S)
    assert not any(isinstance(call.outcome, Refusal) for call in answered)


def test_a_caller_past_its_limit_gets_429_through_every_transport_and_no_other_does(
    served, monkeypatch
):
    monkeypatch.setattr(load, "SOURCE_BYTES", 100_000)
    with local_socket(served) as first, local_socket(served) as second:
        park(served, first, "noisy", 100)
        reply = served.post("/v1/claim", {"agent": " Noisy"})
        assert (reply.status_code, reply.headers["retry-after"]) == (429, "1")
        assert reply.json()["rule"] == "overload"

        second.sendall(framing.frame(batch_of("claim", 1, agent="noisy")))
        assert outcomes_from(second, 1)[0].refusal.retry_after_s == load.RETRY_S

        with grpc.insecure_channel(served.grpc) as channel, pytest.raises(grpc.RpcError) as caught:
            request = work_pb2.ClaimRequest(agent="noisy").SerializeToString()
            channel.unary_unary(RPCS["claim"].grpc_path)(request)
        assert refusal_in(caught.value).status == 429

        assert served.post("/v1/claim", {"agent": "quiet"}).status_code == 200
    eventually(lambda: served._dispatcher.load.total == 0 and not served.has_waiters())
    assert served.post("/v1/claim", {"agent": "noisy"}).status_code == 200


def test_a_crowded_hub_refuses_those_who_hold_much_and_a_full_one_all(served, monkeypatch):
    monkeypatch.setattr(load, "CROWDED_BYTES", 300_000)
    monkeypatch.setattr(load, "TOTAL_BYTES", 600_000)
    with local_socket(served) as first, local_socket(served) as second:
        park(served, first, "noisy", 200)
        assert served.post("/v1/claim", {"agent": "noisy"}).status_code == 503
        assert served.post("/v1/claim", {"agent": "quiet"}).status_code == 200
        large = {"goal": "g", "task": "t", "sender": "new", "input": "x" * 300_000}
        assert served.post("/v1/messages", large).status_code == 503
        park(served, second, "another", 100)
        reply = served.post("/v1/claim", {"agent": "quiet"})
        assert (reply.status_code, reply.headers["retry-after"]) == (503, "1")


@each_client
def test_a_client_rides_out_an_overload_within_its_deadline(
    served, background, monkeypatch, address
):
    monkeypatch.setattr(load, "SOURCE_BYTES", 100_000)
    monkeypatch.setattr(load, "RETRY_S", 0.05)
    with soma_client.connect(address(served)) as patient:
        with local_socket(served) as flood:
            park(served, flood, "lead", 100)
            sending = background(patient.send_many, [job(), job()])
            eventually(lambda: overloads(served) >= 4)
            monkeypatch.setattr(load, "RETRY_S", 1)
            with soma_client.connect(address(served), timeout=2) as hasty, refused(429, "overload"):
                hasty.send(job())
        assert {sent.id for sent in sending.result()} == {sent.id for sent in patient.list()}


@pytest.mark.parametrize("scheme", ["", "grpc://"])
def test_bulk_calls_are_not_refused_by_an_idle_hub(served, scheme, monkeypatch):
    monkeypatch.setattr(load, "SOURCE_BYTES", load.SOURCE_BYTES // 16)
    monkeypatch.setattr(batch_stream, "MAX_OPEN_BYTES", batch_stream.MAX_OPEN_BYTES // 16)
    with soma_client.connect(scheme + served.grpc) as hub:
        sent = hub.send_many(job(input=LARGE if n < 12 else None) for n in range(1100))
        claims = hub.claim_many("worker", 1100)
        assert [claim.envelope.id for claim in claims] == [each.id for each in sent]
    assert overloads(served) == 0


def test_an_unread_stream_stops_its_own_calls_and_loses_none(served):
    calls = served.engine.node.part(Monitor).calls
    with soma_client.connect(served.grpc) as hub, local_socket(served) as slow:
        hub.send(job(id="large", input=LARGE))
        slow.sendall(framing.frame(batch_of("get", 60, id="large")))
        eventually(lambda: served.engine._intake._aside)
        assert hub.send(job()).id
        assert calls["get"] < 30
        assert [outcome.tag for outcome in outcomes_from(slow, 60)] == list(range(1, 61))
        eventually(lambda: served._dispatcher.stalls.total == served._dispatcher.load.total == 0)


def test_a_stream_that_stays_unread_is_cut_off(served, monkeypatch):
    monkeypatch.setattr(load, "STALLED_S", 0.2)
    transport = served._dispatcher
    with soma_client.connect(served.grpc) as hub:
        hub.send(job(id="large", input=LARGE))
    gets, ending = batch_of("get", 200, id="large"), threading.Event()

    def requests():
        yield gets
        ending.wait(PATIENCE_S)

    options = [("grpc.http2.bdp_probe", 0)]
    with local_socket(served) as slow, grpc.insecure_channel(served.grpc, options) as channel:
        slow.sendall(framing.frame(gets))
        unread = channel.stream_stream("/soma.v1.HubService/Batch")(requests())
        unread.initial_metadata()
        eventually(lambda: transport.stalls.total)
        eventually(
            lambda: (
                transport.stalls.total == transport.load.total == served.engine._intake.count == 0
            )
        )
        ending.set()
    assert served.engine.node.part(Monitor).calls["get"] < 100


def test_half_sent_requests_are_cut_off_oldest_first(served, monkeypatch):
    monkeypatch.setattr(load, "STALLED_BYTES", 250_000)
    stalls = served._dispatcher.stalls
    head = b"POST /v1/claim HTTP/1.1\r\nHost: localhost\r\nContent-Length: 100018\r\n\r\n"
    with ExitStack() as stack:
        connections = []
        for count in (1, 2, 2):
            connections.append(stack.enter_context(http_socket(served)))
            connections[-1].sendall(head + b" " * 100_000)
            eventually(lambda count=count: stalls.total > count * 100_000)
        reply = connections[0].recv(4096)
        assert reply.startswith(b"HTTP/1.1 503")
        assert b"retry-after: 1" in reply
        connections[1].sendall(b'{"agent": "quiet"}')
        assert connections[1].recv(4096).startswith(b"HTTP/1.1 200")
    eventually(lambda: stalls.total == 0)


def test_a_silent_connection_an_endless_head_and_one_too_many_are_refused(served, monkeypatch):
    with http_socket(served) as endless:
        with suppress(ConnectionError):
            endless.sendall(b"GET /livez HTTP/1.1\r\nLong: ")
            for _ in range(100):
                endless.sendall(b"x" * 10_000)
        assert endless.recv(4096).startswith(b"HTTP/1.1 413")
    eventually(lambda: not served._http_server.server_state.connections)
    monkeypatch.setattr(load, "MAX_CONNECTIONS", 1)
    with http_socket(served), http_socket(served) as second:
        assert b"1 connections" in second.recv(4096)
    monkeypatch.setattr(load, "STALLED_S", 0)
    with ServedHub(served.home) as another, http_socket(another) as silent:
        assert b"did not arrive in time" in silent.recv(4096)


def test_guessed_tokens_share_one_source_and_a_good_one_has_its_own(home, settings):
    managed = replace(settings, profile=Profile.MANAGED, token="secret")
    with ServedHub(home, settings=managed) as served, local_socket(served) as connection:
        for token in ("guess", "another guess", "secret"):
            connection.sendall(framing.frame(batch_of("health", 1, token)))
            outcomes_from(connection, 1)
        sources = [
            served._dispatcher.sources.of(
                Credential(token, "127.0.0.1"), work_pb2.ClaimRequest(agent=name)
            )
            for token, name in [("guess", "a"), ("another guess", "b"), ("", "c"), ("secret", "d")]
        ]
    assert sorted(Counter(sources).values()) == [1, 3]
    assert sources[3] != sources[0]


def test_a_slow_signer_holds_up_no_read_and_many_of_its_calls_run_at_once(
    home, settings, monkeypatch
):
    everyone = threading.Barrier(201)

    def slowly(node, data, signature):
        everyone.wait(PATIENCE_S)
        return signing.check_signature(data, signature)

    with Hub(home, settings=settings) as hub:
        id, engine, replies = hub.send(job()).id, hub._api._link._engine, queue.SimpleQueue()
        monkeypatch.setattr(signatures, "needs_plugin", lambda node, algorithm: True)
        monkeypatch.setattr(signatures, "check", slowly)
        for name, members in [("get", {"id": id}), ("list_inbox", {"agent": "worker"})]:
            engine.submit(
                [call_of(name, replies.put, **members) for _ in range(100)], CallQueue(name)
            )
        engine.drive()
        eventually(lambda: everyone.n_waiting == 200)
        assert hub.stats().envelopes == 1
        everyone.wait()
        for _ in range(200):
            assert not isinstance(replies.get(timeout=PATIENCE_S)[0].outcome, Refusal)


def test_a_pool_keeps_threads_for_other_sources_and_takes_them_in_turn():
    release, order = threading.Event(), []
    with closing(FairPool("test", 2, max_per_source=1)) as pool:
        pool.submit("noisy", release.wait)
        pool.submit("noisy", lambda: order.append("noisy"))
        pool.submit("quiet", lambda: order.append("quiet"))
        assert eventually(lambda: order.copy()) == ["quiet"]
        release.set()
    release.clear()
    order.clear()
    with closing(FairPool("test", 1, max_per_source=1)) as pool:
        pool.submit("noisy", release.wait)
        for source in ("noisy", "noisy", "noisy", "quiet"):
            pool.submit(source, lambda source=source: order.append(source))
        release.set()
    assert order == ["noisy", "quiet", "noisy", "noisy"]
