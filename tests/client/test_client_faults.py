"""The Python clients when things go wrong round them: races, forks, and the wrong server."""

import os
import socket
import subprocess
import sys
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

import soma_client
from soma.v1 import hub_pb2
from soma.wire.rpc import RPCS
from soma_client import Unreachable
from soma_client.links.base import Address, Deadline
from soma_client.links.multiplexer import Multiplexer, Pending
from soma_client.links.streams import LocalStream
from tests.client.test_clients import address_of, both_clients, every_scheme
from tests.support import environment, eventually, job, refused


def test_a_call_made_while_the_stream_opens_is_sent_once():
    def pending():
        stats = RPCS["stats"]
        return Pending(stats, stats.request(), Deadline(stats, None, 1), "")

    class Interrupted(dict):
        def copy(self):
            calls.pending = dict(self)
            calls.enqueue(pending())  # by another thread, at the worst moment
            return calls.pending.copy()

    calls = Multiplexer(Address.parse("127.0.0.1:1"), print)  # never flushed, so it dials nothing
    calls.enqueue(pending())
    calls._take()
    calls.pending = Interrupted(calls.pending)
    calls._requeue()
    sent = hub_pb2.BatchRequest.FromString(calls._take())
    calls.close()
    assert [operation.tag for operation in sent.operations] == [1, 2]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has the local socket")
def test_a_stream_that_has_ended_takes_no_call_from_its_successor():
    unsent = [b"a call"]
    near, far = socket.socketpair()
    stream = LocalStream(near, unsent.pop, print)
    far.close()
    with suppress(ConnectionError):
        stream.run()
    stream.close()
    stream.flush()  # by a thread that picked the stream up just before
    assert unsent == [b"a call"]


@both_clients
@every_scheme
def test_closing_a_client_ends_its_wait_and_refuses_more(served, connect, scheme, background):
    with connect(address_of(served, scheme)) as hub:
        wait = background(hub.wait, hub.send(job()).id)
        eventually(served.has_waiters)
        hub.close()
        assert isinstance(wait.exception(timeout=5), ConnectionError)
        with pytest.raises(ConnectionError, match="closed"):
            hub.stats()


def test_a_wait_on_what_is_no_hub_ends_at_the_first_answer(background):
    with ThreadingHTTPServer(("127.0.0.1", 0), BaseHTTPRequestHandler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        with soma_client.connect(f"http://127.0.0.1:{server.server_port}") as hub:
            error = background(hub.wait, "anything").exception(timeout=5)
        server.shutdown()
    assert isinstance(error, Unreachable)
    assert "not a Soma hub" in str(error)


@every_scheme
@pytest.mark.parametrize("wait_s", [-100, 1e12])
def test_a_wait_out_of_range_is_refused_by_name(served, scheme, wait_s):
    with soma_client.connect(address_of(served, scheme)) as hub, refused(400, "range", "wait_s"):
        hub.claim(agent="worker", wait_s=wait_s)


FORKS = """
import asyncio, os, sys, soma_client
for address in sys.argv[1:]:
    with soma_client.connect(address, timeout=2) as hub:
        hub.stats()
        if not os.fork():
            try:
                hub.stats()
            except Exception as error:
                print(error, flush=True)
            hub.close()
            os._exit(0)
        os.wait()
        hub.stats()

hub, loop = soma_client.aio.connect(sys.argv[1], timeout=2), asyncio.new_event_loop()
for _ in range(2):
    loop.run_until_complete(hub.stats())
if not os.fork():
    try:
        asyncio.run(hub.stats())
    except Exception as error:
        print(error, flush=True)
    asyncio.run(hub.close())
    os._exit(0)
os.wait()
loop.run_until_complete(asyncio.wait_for(hub.stats(), 10))
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="this system does not fork")
def test_a_client_says_that_it_does_not_survive_a_fork(served, home):
    addresses = [address_of(served, scheme) for scheme in ("socket", "http")]
    command = [sys.executable, "-c", FORKS, *addresses]
    ran = subprocess.run(
        command, env=environment(home), capture_output=True, check=True, timeout=60
    )
    assert ran.stdout.count(b"does not survive a fork") == len(addresses) + 1
