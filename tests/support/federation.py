"""Hubs that have pinned each other, a peer that a test speaks for, and a relay to cut."""

import socket
import threading
from base64 import b64encode
from contextlib import suppress

import grpc

from soma import Key
from soma.envelope import new_id
from soma.v1 import envelope_pb2
from soma.v1 import federation_pb2 as pb
from soma.wire.mapping import from_json
from soma.wire.rpc import RPCS
from soma.work import federation
from soma_client.links.base import unless_refused
from soma_client.links.streams import refusal_in
from soma_server.federation import Relays
from tests.support.callers import inside
from tests.support.helpers import PATIENCE_S, job
from tests.support.served import ServedHub

# For a peer that is pinned on a hub with no relays, and so is never dialled.
NOWHERE = "127.0.0.1:1"


def remote(**members):
    """An envelope from `lead` to `worker` at the peer `b`."""
    return job(**{"to": "worker@b", "visibility": "shared"} | members)


def claimed(site, agent="worker", **options):
    claim = site.hub.claim(agent=agent, wait_s=PATIENCE_S, **options)
    assert claim, "no work arrived"
    return claim


def ended(site, id):
    return site.hub.wait(id, PATIENCE_S).envelope


def some_peer():
    return {"name": new_id(), "address": NOWHERE, "public_key": Key().public_key}


def signed(key, hub_key, parcel):
    data = parcel.SerializeToString()
    signature = key.sign(federation.parcel_bytes(key.public_key, hub_key, data))["signature"]
    return pb.ExchangeRequest(public_key=key.public_key, parcel=data, signature=signature)


def greeting(hub):
    """The JSON members of a greeting from a peer that this pins."""
    key = Key()
    hub.add_peer(new_id(), NOWHERE, key.public_key)
    request = signed(key, hub.health().public_key, pb.Parcel(nonce=b"1"))
    parcel = b64encode(request.parcel).decode()
    return {"public_key": key.public_key, "parcel": parcel, "signature": request.signature}


class Site(ServedHub):
    """A served hub. `hub` is its operator, and its relays run from `dial` until `hang_up`."""

    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.hub = inside(self.engine)
        self.key = self.engine.node.key
        self.port = int(self.grpc.rpartition(":")[2])
        self._relays = None

    def pin(self, name, other, **options):
        return self.hub.add_peer(name, other.grpc, other.key.public_key, **options)

    def dial(self):
        self._relays = Relays(self.engine).__enter__()

    def hang_up(self):
        if self._relays:
            self._relays.__exit__()

    def stop(self):
        self.hang_up()
        super().stop()


class Puppet:
    """Speaks to a site, with no token, as the hub that has `key`."""

    def __init__(self, site, key):
        self.site, self.key = site, key

    def call(self, request):
        with grpc.insecure_channel(self.site.grpc, [("grpc.enable_http_proxy", 0)]) as channel:
            try:
                reply = channel.unary_unary(RPCS["exchange"].grpc_path)(request.SerializeToString())
            except grpc.RpcError as error:
                unless_refused(refusal_in(error))
        return pb.ParcelAnswer.FromString(pb.ExchangeResponse.FromString(reply).answer)

    def request(self, *messages):
        hub_key = self.site.key.public_key
        ticket = self.call(signed(self.key, hub_key, pb.Parcel())).ticket
        return signed(self.key, hub_key, pb.Parcel(ticket=ticket, messages=messages))

    def say(self, **body):
        """The verdict on one message."""
        return self.call(self.request(pb.PeerMessage(**body))).verdicts[0]

    def handover(self, envelope, **members):
        """An envelope that is not signed yet is signed as this hub."""
        envelope = envelope if envelope.signature else envelope.sign(self.key)
        data = from_json(envelope_pb2.Envelope, envelope.to_dict()).SerializeToString()
        return pb.PeerHandover(**{"envelope": data, "agent": "worker"} | members)

    def hand_over(self, envelope, **members):
        return self.say(handover=self.handover(envelope, **members))


class Relay:
    """Passes TCP on to a port of loopback. It can be cut, or lose only what comes back."""

    def __init__(self, port):
        self._port = port
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.grpc = f"127.0.0.1:{self._listener.getsockname()[1]}"
        self._sockets = []
        self._lock = threading.Lock()
        self._cut = self._deaf = False
        threading.Thread(target=self._accept, daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.cut()
        self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()

    def cut(self):
        with self._lock:
            self._cut = True
            for each in self._sockets:
                with suppress(OSError):
                    each.shutdown(socket.SHUT_RDWR)
                each.close()
            self._sockets.clear()

    def lose_replies(self):
        self._deaf = True

    def mend(self):
        self._cut = self._deaf = False

    def _accept(self):
        with suppress(OSError):
            while True:
                near, _ = self._listener.accept()
                with self._lock:
                    self._join(near)

    def _join(self, near):
        try:
            far = None if self._cut else socket.create_connection(("127.0.0.1", self._port))
        except OSError:
            far = None
        if far is None:
            near.close()
            return
        self._sockets += [near, far]
        for ends in ((near, far, False), (far, near, True)):
            ends[0].setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            threading.Thread(target=self._pump, args=ends, daemon=True).start()

    def _pump(self, source, sink, replies):
        with suppress(OSError):
            while data := source.recv(1 << 16):
                if not (replies and self._deaf):
                    sink.sendall(data)
        with suppress(OSError):
            sink.shutdown(socket.SHUT_RDWR)
