"""Add, list and remove peers."""

import os

from soma import limits, signing
from soma.accounting.budget import Ledger
from soma.accounting.payments import PaymentState
from soma.host.addresses import is_loopback, split_address
from soma.names import agent_name, peer_name
from soma.refusal import Code, Refusal, invalid, quoted
from soma.urls import shown as shown_url
from soma.v1 import federation_pb2 as pb
from soma.work import leases
from soma.work.lifecycle import CLOSED
from soma.work.record import Record
from soma_server.service import access
from soma_server.service.access import pins
from soma_server.service.engine.batch import Batch
from soma_server.service.engine.calls import Call, handles
from soma_server.service.engine.node import Node
from soma_server.service.federation import arrivals, crossings, departures
from soma_server.service.federation.exchange import TICKET_SIZE
from soma_server.service.history import checkpoints
from soma_server.service.memory.runtime import space_name
from soma_server.store import Transaction
from soma_server.store.peers import Pin


def _dialled(text: str) -> str:
    url = split_address(text.strip())
    host = url.hostname or ""
    if url.scheme.startswith("http") or url.path.rstrip("/"):
        raise invalid("address", f"{quoted(shown_url(text))} is no gRPC port; give it as HOST:PORT")
    if is_loopback(host):
        return f"{url.scheme}://{url.netloc}"
    if "://" in text and url.scheme != "grpcs":
        raise invalid("address", f"{quoted(host)} is not loopback, so it takes TLS")
    return f"grpcs://{url.netloc}"


def _read_pin(node: Node, request: pb.AddPeerRequest) -> Pin:
    key, address = signing.plain_key(request.public_key.strip()), _dialled(request.address)
    if key == node.key.public_key:
        raise invalid("key", "that is this hub's own key; give the peer's")
    for member in ("agents", "spaces"):
        limits.within(f"the length of {member}", len(getattr(request, member)), 0, limits.MAX_PAGE)
    if request.ca:
        import ssl  # late, since every command that opens a store loads this module

        address = address.replace("grpc://", "grpcs://")
        try:
            ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT).load_verify_locations(cadata=request.ca)
        except (ssl.SSLError, TypeError):
            raise invalid("type", "ca holds no certificate in PEM") from None
    agents = sorted({agent_name("agents", name) for name in request.agents})
    spaces = sorted({space_name("spaces", space or " ") for space in request.spaces})
    name = peer_name("name", request.name)
    return Pin(name, key, address, request.ca, agents, spaces, 0, os.urandom(TICKET_SIZE))


@handles("add_peer", access.operator, prepare=_read_pin)
def add_peer(batch: Batch, call: Call[pb.AddPeerRequest]) -> pb.AddPeerResponse:
    pin: Pin = call.prepared
    known = batch.part(pins.Pins)
    namesake, twin = known.named.get(pin.name), known.with_key(pin.public_key)
    if twin and twin is not namesake:
        raise Refusal(Code.DUPLICATE, "peer", f"that key is pinned already, as {twin.name}")
    if namesake and not twin:
        detail = f"{pin.name} is pinned with another key; remove it first"
        raise Refusal(Code.DUPLICATE, "peer", detail)
    if namesake and namesake[:6] != pin[:6] and not call.request.replace:
        detail = f"{pin.name} is pinned with other settings; `replace` changes all of them to these"
        raise Refusal(Code.DUPLICATE, "peer", detail)
    batch.tx.peers.pin(pin._replace(since=batch.last_envelope))
    _changed(batch)
    return pb.AddPeerResponse(peer=shown(batch.tx, known.named[pin.name], batch.now))


def _changed(batch: Batch) -> None:
    batch.part(pins.Pins).read()
    batch.node.part(crossings.WakeUps).pins.set()


def shown(tx: Transaction, pin: Pin, now: float) -> pb.Peer:
    backlog, checkpoint = tx.outbox.backlog(pin.name), checkpoints.held(tx, pin.public_key)
    peer = pb.Peer(
        name=pin.name,
        address=pin.address,
        public_key=pin.public_key,
        agents=pin.agents,
        spaces=pin.spaces,
        outbox=backlog.depth,
        lag_s=max(0, now - (backlog.oldest_at or now)),
        reached_at=pin.reached_at,
        checkpoint_size=checkpoint.size if checkpoint else 0,
    )
    if pin.problem:
        peer.problems.append(pin.problem)
    if backlog.stuck:
        first = tx.outbox.oldest_stuck(pin.name)
        peer.problems.append(
            f"{backlog.stuck} of its messages cannot be delivered; for {first.id}, {first.problem}"
        )
    if conflicts := tx.history.conflicts(pin.public_key):
        peer.problems.append(f"its history has a {conflicts[0][0]}; see `soma history list`")
    return peer


def problems(batch: Batch, *, detailed: bool) -> list[str]:
    """Returns a line for each peer that has a problem.

    Only the operator gets `detailed` ones, since they can name addresses and others' envelopes.
    """
    peers = [shown(batch.tx, pin, batch.now) for pin in batch.tx.peers.all()]
    return [
        f"peer {peer.name}: {'; '.join(peer.problems) if detailed else 'see `soma peer list`'}"
        f" ({peer.outbox} in its outbox, {peer.lag_s:,.0f} s behind)"
        for peer in peers
        if peer.problems
    ]


@handles("list_peers", access.operator)
def list_peers(batch: Batch, call: Call[pb.ListPeersRequest]) -> pb.ListPeersResponse:
    return pb.ListPeersResponse(peers=[shown(batch.tx, p, batch.now) for p in batch.tx.peers.all()])


def _unfinished(batch: Batch, pin: Pin) -> list[Record]:
    """Returns the records shared with a peer that may be open, or whose result awaits payment."""
    batch.flush()
    ids = [
        id
        for id, status, ledger in batch.tx.peers.dealings(pin)
        if status not in CLOSED or (ledger and _may_go_on(ledger))
    ]
    for id in ids:
        batch.expect(id)
    return list(map(batch.record, ids))


def _may_go_on(ledger: Ledger) -> bool:
    return ledger.may_spend_more or ledger.payment in (PaymentState.PENDING, PaymentState.FAILED)


@handles("remove_peer", access.operator, prepare=lambda _, asked: peer_name("name", asked.name))
def remove_peer(batch: Batch, call: Call[pb.RemovePeerRequest]) -> pb.RemovePeerResponse:
    pin = batch.part(pins.Pins).named.get(call.prepared)
    if pin is None:
        return pb.RemovePeerResponse()
    records = _unfinished(batch, pin)
    work = list(filter(crossings.is_open, records))
    # Its payment may yet settle, and only a report would bring the sender what that bought.
    withheld = {record.seq for record in records if record.closed and not record.concluded}
    unposted = withheld - batch.tx.retention.in_outbox(list(withheld))
    ended = pb.RemovePeerResponse(
        removed=True,
        unsent=sum(record.outbound and not record.dispatched for record in work),
        unreported=sum(record.dispatched for record in work),
        received=sum(record.inbound for record in work),
        undelivered=batch.tx.outbox.reports(pin.name) + len(unposted),
    )
    if (work or ended.undelivered) and not call.request.force:
        raise Refusal(
            Code.WRONG_STATE,
            "peer",
            f"work is open with {pin.name}; `force` would cancel {ended.unsent} unsent and"
            f" {ended.received} received, fail {ended.unreported} that it has not reported on, and"
            f" drop {ended.undelivered} of this hub's reports",
        )
    batch.tx.peers.unpin(pin.name)
    _changed(batch)
    reason = f"the peer {pin.name} was removed"
    for record in filter(crossings.is_open, work):
        if record.inbound:
            arrivals.withdraw(batch, record, reason)
        elif record.dispatched:
            departures.abandon(batch, record, f"{reason}, so how it ended there is not known")
        else:
            leases.cancel(record, "", reason)
            batch.save(record)
    return ended
