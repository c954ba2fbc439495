"""The connection to one peer, on which both hubs prove their keys in every call."""

import math
import os
import time
from collections.abc import Sequence

import grpc

from soma import signing
from soma.v1 import federation_pb2 as pb
from soma.wire.rpc import RPCS
from soma.work import federation
from soma_client.links.base import Address
from soma_client.links.proxies import grpc_options
from soma_client.links.streams import refusal_in
from soma_server.store.peers import Pin

GREETING_S = 5.0
PARCEL_S = 30.0
MAX_ANSWER_BYTES = 8 << 20
_OPTIONS = [
    # DNS gives the pinned host's address, and has no other say in the call.
    ("grpc.service_config_disable_resolution", 1),
    ("grpc.enable_retries", 0),
    ("grpc.use_local_subchannel_pool", 1),
    ("grpc.max_receive_message_length", MAX_ANSWER_BYTES),
]
_CAUSES = {
    "http1.x server": "that is an HTTP port; pin its gRPC port, with `soma peer add --replace`",
    "Connection refused": "nothing listens there; is that hub running, and is this its gRPC port?",
}


def _cause(details: str) -> str:
    """Returns gRPC's account of a failed call, in plainer words for the usual mistakes."""
    return next((cause for sign, cause in _CAUSES.items() if sign in details), details)


class PeerConnection:
    """A connection to a peer. Calls raise `ConnectionError`, or a whole parcel's `Refusal`.

    Nobody signs such a refusal, so it never decides what becomes of an envelope.
    """

    def __init__(self, key: signing.Key, pin: Pin) -> None:
        self._key = key
        self._pin = pin
        self._channel: grpc.Channel | None = None
        self._ticket = b""
        # The peer's limit on a request, as it last stated it, and the monotonic time of that
        # answer.
        self.max_body = 0
        self.heard_at = -math.inf

    def greet(self, checkpoint_since: int | None = None) -> pb.ParcelAnswer:
        return self._call(pb.Parcel(checkpoint_since=checkpoint_since), GREETING_S)

    def deliver(self, messages: Sequence[pb.PeerMessage]) -> Sequence[pb.PeerVerdict]:
        return self._call(pb.Parcel(ticket=self._ticket, messages=messages), PARCEL_S).verdicts

    def close(self) -> None:
        channel, self._channel, self.heard_at = self._channel, None, -math.inf
        if channel:
            channel.close()

    def _dial(self) -> grpc.Channel:
        address = Address.parse(self._pin.address)
        # The scheme is explicit, or a host named `unix` would be read as one.
        target = f"dns:///{address.authority}"
        options = [*_OPTIONS, *grpc_options(address.authority)]
        if not address.secure:
            return grpc.insecure_channel(target, options)
        authorities = grpc.ssl_channel_credentials(self._pin.ca.encode() or None)
        return grpc.secure_channel(target, authorities, options)

    def _call(self, parcel: pb.Parcel, timeout: float) -> pb.ParcelAnswer:
        parcel.nonce = os.urandom(16)
        data, ours, theirs = parcel.SerializeToString(), self._key.public_key, self._pin.public_key
        signature = self._key.sign(federation.parcel_bytes(ours, theirs, data))["signature"]
        request = pb.ExchangeRequest(public_key=ours, parcel=data, signature=signature)
        self.heard_at = -math.inf
        channel = self._channel = self._channel or self._dial()
        exchange = channel.unary_unary(
            RPCS["exchange"].grpc_path,
            pb.ExchangeRequest.SerializeToString,
            pb.ExchangeResponse.FromString,
        )
        try:
            response = exchange(request, timeout=timeout)
        except grpc.RpcError as error:
            raise refusal_in(error) or self._failure(_cause(error.details() or "")) from None
        signed = federation.answer_bytes(ours, theirs, data, response.answer)
        if not signing.signed_by(signed, response.signature, theirs):
            raise self._failure("what answers there does not hold the pinned key")
        answer = pb.ParcelAnswer.FromString(response.answer)
        if len(answer.verdicts) != len(parcel.messages):
            raise self._failure("its answer does not have one verdict for each message")
        self._ticket, self.max_body = answer.ticket, answer.max_body
        self.heard_at = time.monotonic()
        return answer

    def _failure(self, cause: object) -> ConnectionError:
        return ConnectionError(f"it cannot be reached at {self._pin.address}: {cause}")
