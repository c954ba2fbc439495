"""The Python clients: deadlines, reconnection, cancellation and concurrent callers."""

import asyncio
import socket
import subprocess
import sys
from contextlib import ExitStack
from itertools import islice

import pytest

import soma_client
from soma_client import Unreachable, aio
from tests.support import environment, eventually, free_port, job, moves, on_loop, refused
from tests.support.transports import AsyncioTransport

SCHEMES = {"socket": "", "grpc": "grpc://", "http": "http://"}
every_scheme = pytest.mark.parametrize("scheme", SCHEMES)
both_clients = pytest.mark.parametrize(
    "connect", [soma_client.connect, AsyncioTransport], ids=["blocking", "asyncio"]
)


def address_of(hub, scheme):
    return hub.url if scheme == "http" else SCHEMES[scheme] + hub.grpc


@both_clients
@pytest.mark.parametrize("scheme", ["grpc", "http"])
@pytest.mark.parametrize("listening", [False, True], ids=["absent", "silent"])
def test_a_call_gives_up_at_its_deadline_and_names_the_address(connect, scheme, listening):
    with socket.socket() as port:
        port.bind(("127.0.0.1", 0))
        if listening:
            port.listen()
        address = f"127.0.0.1:{port.getsockname()[1]}"
        with (
            connect(SCHEMES[scheme] + address, timeout=0.1) as hub,
            pytest.raises(Unreachable, match=address),
        ):
            hub.send(job())


def test_a_client_on_the_wrong_one_of_the_two_ports_gives_up(served):
    for address in (f"http://{served.grpc}", served.url.removeprefix("http://")):
        with soma_client.connect(address, timeout=0.1) as hub, pytest.raises(Unreachable):
            hub.stats()


@pytest.mark.parametrize("address", ["localhost", "ftp://localhost:21", "localhost:port", ":1"])
def test_what_is_no_address_is_refused(address):
    with refused(400, "address", naming=address):
        soma_client.connect(address)


@every_scheme
def test_a_wait_may_be_longer_than_the_deadline(served, scheme):
    with soma_client.connect(address_of(served, scheme), timeout=0.3) as hub:
        assert hub.claim(agent="worker", wait_s=0.4) is None


def test_every_client_rides_out_a_restart_and_misses_nothing(hub_process, background):
    with ExitStack() as stack:
        hubs = [
            stack.enter_context(connect(address_of(hub_process, scheme)))
            for connect in (soma_client.connect, AsyncioTransport)
            for scheme in SCHEMES
        ]
        before = hubs[0].send(job()).id
        inboxes = [hub.subscribe("worker") for hub in hubs]
        assert {next(inbox).envelope.id for inbox in inboxes} == {before}
        followed = [background(list, islice(inbox, len(hubs))) for inbox in inboxes]
        waits = [background(hub.wait, before) for hub in hubs]
        hub_process.kill()
        sends = [background(hub.send, job()) for hub in hubs]
        hub_process.start()
        during = sorted(sent.result().id for sent in sends)
        for items in followed:
            assert sorted(item.envelope.id for item in items.result()) == during
        hubs[0].complete(before, "after")
        assert {wait.result().envelope.result for wait in waits} == {"after"}


@every_scheme
def test_a_cancelled_waiting_claim_takes_no_work(served, scheme):
    async def cancel_then_send():
        async with aio.connect(address_of(served, scheme)) as hub:
            claim = asyncio.create_task(hub.claim(agent="worker", wait_s=600))
            await asyncio.to_thread(eventually, served.has_waiters)
            claim.cancel()
            await asyncio.to_thread(eventually, lambda: not served.has_waiters())
            return await hub.get((await hub.send(job())).id)

    assert on_loop(cancel_then_send()).attempts == 0


@pytest.mark.parametrize(
    "scheme",
    [
        "socket",
        "grpc",
        "http",
    ],
)
def test_closing_a_client_ends_its_waiting_claim(served, scheme, background):
    with soma_client.connect(address_of(served, scheme)) as hub:
        claim = background(hub.claim, agent="worker", wait_s=600)
        eventually(served.has_waiters)
    assert isinstance(claim.exception(timeout=3), ConnectionError)
    eventually(lambda: not served.has_waiters())
    with soma_client.connect(served.grpc) as hub:
        assert moves(hub, hub.send(job()).id) == ["send"]


def test_closing_an_embedded_hub_turns_its_waiters_away(embedded, background):
    claim = background(embedded.claim, agent="worker", wait_s=600)
    embedded.close()
    with refused(503):
        claim.result()


@every_scheme
def test_concurrent_coroutines_each_get_their_own_answers(served, scheme):
    async def lifecycle(hub, agent):
        sent = await hub.send(job(to=agent, input=agent))
        claim = await hub.claim(agent=agent)
        await hub.complete(claim.envelope.id, claim.envelope.input)
        return (await hub.wait(sent.id)).envelope.result

    async def all_at_once():
        async with aio.connect(address_of(served, scheme)) as hub:
            return await asyncio.gather(*(lifecycle(hub, agent) for agent in agents))

    agents = [f"agent {n}" for n in range(64)]
    assert asyncio.run(all_at_once()) == agents


@pytest.mark.not_transports("cli")
def test_threads_that_share_a_client_claim_each_envelope_once(hub, background):
    def work():
        done = []
        while claim := hub.claim(agent="worker"):
            hub.complete(claim.envelope.id)
            done.append(claim.envelope.id)
        return done

    sent = [outcome.id for outcome in hub.send_many(job() for _ in range(60))]
    workers = [background(work) for _ in range(8)]
    assert sorted(id for worker in workers for id in worker.result()) == sorted(sent)


@pytest.mark.transports("embedded", "socket")
def test_a_replaced_holder_does_not_borrow_the_token_of_its_successor(hub, clock):
    id = hub.send(job(to="*")).id
    hub.claim(id, "ann", lease_s=30)
    clock.advance(31)
    hub.claim(id, "bob")
    with refused(409, "lease"):
        hub.complete(id, "late", "ann")
    assert hub.complete(id, "in time", "bob").status == "done"


@pytest.mark.transports("socket", "grpc", "aio")
def test_a_bulk_call_may_be_larger_than_a_batch_or_a_message(hub):
    many = [job() for _ in range(1100)] + [job(input="x" * 900_000) for _ in range(8)]
    assert [sent.id for sent in hub.send_many(many)] == [envelope.id for envelope in many]


def test_a_hub_on_loopback_is_reached_directly_whatever_the_proxy(served, home):
    proxy = f"http://127.0.0.1:{free_port()}"
    env = {name: value for name, value in environment(home).items() if "proxy" not in name.lower()}
    env |= dict.fromkeys(["http_proxy", "https_proxy", "grpc_proxy"], proxy)
    program = """
import sys, soma_client
for address in sys.argv[1:]:
    with soma_client.connect(address, timeout=10) as hub:
        hub.send({"goal": "g", "task": "t"})
"""
    addresses = [address_of(served, scheme) for scheme in SCHEMES]
    addresses.append(served.grpc.replace("127.0.0.1", "localhost"))
    subprocess.run([sys.executable, "-c", program, *addresses], env=env, check=True)
    assert served.http.get("/v1/stats").json()["envelopes"] == 4
