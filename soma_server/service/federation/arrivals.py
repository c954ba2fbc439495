"""Work from a peer, at the hub that executes it."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from google.protobuf.message import DecodeError

from soma import limits, mandate
from soma.accounting.budget import Ledger
from soma.memory.artifacts import check_ref
from soma.names import address, fold
from soma.refusal import Code, Refusal, invalid, quoted, too_large
from soma.v1 import federation_pb2 as pb
from soma.v1 import work_pb2
from soma.wire import jsontext
from soma.wire.mapping import to_json
from soma.work import federation, leases
from soma.work.record import Record
from soma_server.service.budgets import tree
from soma_server.service.engine.batch import Batch
from soma_server.service.engine.calls import Requester
from soma_server.service.engine.node import Node
from soma_server.service.federation import crossings
from soma_server.service.payments import billing
from soma_server.service.work import drafts
from soma_server.service.work.admission import Admission, admit
from soma_server.service.work.drafts import Draft
from soma_server.store.peers import Kind, Pin

# The body of a report in the outbox whose home has asked for the envelope to be cancelled.
CANCELLED = "cancelled"


@dataclass(slots=True, kw_only=True)
class Arrival(Admission):
    pin: Pin
    # The artifacts that the peer says come with it.
    carried: Sequence[str]


class ArtifactsMissing(Exception):
    def __init__(self, refs: list[str]) -> None:
        self.refs = refs


def uploader(pin: Pin) -> str:
    """The name under which a peer's artifacts are stored. No caller can act as it."""
    return f"@{pin.name}"


def not_yet_sent(batch: Batch, pin: Pin, refs: Sequence[str]) -> list[str]:
    """Returns the artifacts that a peer must still upload.

    One that the hub holds for someone else counts as missing, or its hash would be enough to get
    it.
    """
    limits.within("the length of artifacts", len(refs), 0, limits.MAX_LIST)
    artifacts = batch.tx.artifacts
    return [
        ref
        for ref in refs
        if not (
            artifacts.has_reader(check_ref("artifacts", ref), uploader(pin)) and artifacts.find(ref)
        )
    ]


def read_envelope(node: Node, handover: pb.PeerHandover) -> Draft:
    if len(handover.envelope) > node.settings.max_body + federation.FILLING:
        raise too_large("the envelope", node.settings.max_body)
    request = work_pb2.SendRequest(traceparent=handover.traceparent)
    try:
        request.envelope.MergeFromString(handover.envelope)
    except DecodeError:
        raise invalid("encoding", "the handover holds no soma.v1.Envelope") from None
    return drafts.read_draft(node, request)


def accept(
    batch: Batch, draft: Draft, by: Requester, pin: Pin, handover: pb.PeerHandover
) -> list[str]:
    """Queues a peer's envelope, or returns the artifacts that the peer must upload first."""
    members = draft.members
    sender = by.agent = f"{fold(members['sender'])}@{pin.name}"
    if known := batch.find(members["id"]):
        digest = hashlib.sha256(draft.content).digest()
        if (known.sender, known.digest) != (sender, digest) or known.seq <= pin.since:
            detail = f"{quoted(known.id)} is taken on this hub, so send it under another id"
            raise Refusal(Code.DUPLICATE, "id", detail)
        _report_again(batch, known)
        return []
    agent, _, alias = address("to", members["to"]).partition("@")
    _check_entry(batch, pin, draft, agent if alias else "", handover)
    ledger = _ledger(batch, members, agent, alias, handover)
    # Its `parent_id` names work at its home. Here it is a root.
    arrival = Arrival(by, draft, agent, None, ledger, pin=pin, carried=handover.artifacts)
    arrival.ends_on_arrival = handover.cancelled or arrival.expires_at <= batch.now
    arrival.before_add.append(partial(_name_peer, pin))
    if "priority" not in members:
        limits.within("priority", handover.priority, -limits.MAX_PRIORITY, limits.MAX_PRIORITY)
        arrival.before_add.append(lambda record: setattr(record, "priority", handover.priority))
    if handover.cancelled:
        arrival.after_add.append(partial(_cancel_on_arrival, batch))
    try:
        record = admit(batch, arrival)
    except ArtifactsMissing as missing:
        return missing.refs
    batch.tx.peers.add_crossings(pin.name, [record.seq])
    return []


def _name_peer(pin: Pin, record: Record) -> None:
    """Records the sender's hub for workers to see, since the signed `sender` cannot be changed."""
    record.routing = jsontext.dumps({"peer": pin.name})


def _cancel_on_arrival(batch: Batch, record: Record) -> None:
    if not record.closed:
        leases.cancel(record, record.sender, "it was cancelled on its way")
        batch.save(record)


def _report_again(batch: Batch, record: Record, note: str = "") -> None:
    """Reports again to a home that has repeated itself.

    The home may have been restored from a backup that was taken before it got the report.
    """
    if record.closed or record.owed:
        crossings.post(batch, record, Kind.REPORT, note)


def _check_entry(
    batch: Batch, pin: Pin, draft: Draft, agent: str, handover: pb.PeerHandover
) -> None:
    key, sender = draft.proven_key, fold(draft.members["sender"])
    if not key or (key != pin.public_key and key != _registered_key(batch, sender)):
        raise Refusal(
            Code.FORBIDDEN,
            "signature",
            "it is signed neither by its hub nor by the key that this hub has registered for"
            f" {quoted(sender)}; send it unsigned, or have that key registered here",
        )
    if draft.members["visibility"] == "private":
        raise Refusal(Code.FORBIDDEN, "visibility", "a private envelope never leaves its hub")
    if not agent or agent != handover.agent:
        detail = (
            f"it is signed for {quoted(draft.members['to'])}, not {quoted(handover.agent)} here"
        )
        raise Refusal(Code.FORBIDDEN, "addressee", detail)
    if pin.agents and agent not in pin.agents:
        raise Refusal(Code.FORBIDDEN, "addressee", f"that hub may not address {quoted(agent)} here")


def _registered_key(batch: Batch, name: str) -> str:
    agent = batch.agent(name)
    return "" if agent.revoked else agent.public_key


def _ledger(
    batch: Batch, members: dict[str, Any], agent: str, alias: str, handover: pb.PeerHandover
) -> Ledger | None:
    """Returns a ledger with the envelope's signed limits, narrowed by those it inherits at home."""
    ledger = tree.new_ledger(batch, members, agent)
    if ledger is None:
        return None
    inherited = to_json(handover.limits)
    mandate.check_limits(inherited)
    limits.within("depth", handover.depth, 0, limits.MAX_DEPTH)
    ledger.mandate = mandate.inherit(ledger.mandate, inherited)
    if (payees := ledger.mandate.get("allowed_payees")) is not None:
        ledger.mandate["allowed_payees"] = federation.payees_there(payees, alias)
        mandate.enforce({"payee": agent}, ledger.mandate, ("payee",))
    ledger.depth, ledger.approved = handover.depth, handover.approved
    return ledger


def await_payment(batch: Batch, admission: Admission) -> None:
    """A peer's envelope waits unpaid, and its report carries the challenge home."""
    ledger = admission.ledger
    if not (ledger and ledger.fixed_price and admission.inbound):
        return
    if not admission.ends_on_arrival:
        bill = billing.Bill(admission.id, [ledger], admission.recipient, admission.expires_at)
        try:
            billing.check(batch, admission.by, bill, None)
        except Refusal as refusal:
            if not refusal.challenge:
                raise

    def report_unpaid(record: Record) -> None:
        billing.attach(batch, record, None, record.sender)
        crossings.post(batch, record, Kind.REPORT)

    admission.after_add.append(report_unpaid)


def require_artifacts(batch: Batch, admission: Admission) -> None:
    """Stops the admission until the peer has uploaded the envelope's artifacts.

    This is the last step, so that a peer uploads nothing for an envelope that is refused.
    """
    if not isinstance(admission, Arrival) or admission.ends_on_arrival:
        return
    named = dict.fromkeys(admission.draft.members["cold_refs"])
    refs = [ref for ref in named if ref in admission.carried]
    if not refs:
        return
    if missing := not_yet_sent(batch, admission.pin, refs):
        raise ArtifactsMissing(missing)

    def link(record: Record) -> None:
        batch.tx.artifacts.link(record.seq, refs, returned=False)
        for reader in (record.sender, record.recipient):
            batch.tx.artifacts.add_reader(refs, reader)

    admission.after_add.append(link)


def _received(batch: Batch, pin: Pin, id: str) -> Record:
    record = batch.find(id)
    if not (record and record.inbound and crossings.is_shared_with(pin, record)):
        raise Refusal(Code.NOT_FOUND, "id", f"no envelope {quoted(id)} has come from that hub")
    return record


def cancel(batch: Batch, pin: Pin, asked: pb.PeerCancellation) -> None:
    reason = limits.short("reason", asked.reason, limits.MAX_REASON)
    record = _received(batch, pin, asked.id)
    _report_again(batch, record, CANCELLED)
    withdraw(batch, record, reason)


def withdraw(batch: Batch, record: Record, reason: str) -> None:
    """Cancels what is still open of an envelope's tree, and gives up a result that is unpaid."""
    billing.forfeit(batch, record)
    if not record.closed:
        leases.cancel(record, record.sender, reason)
        batch.save(record)
    elif record.ledger and record.ledger.open:
        tree.cancel_below(batch, record, reason or f"{record.id} above it was withdrawn")


def pay(batch: Batch, by: Requester, pin: Pin, given: pb.PeerPayment) -> None:
    record = _received(batch, pin, given.id)
    by.agent = record.sender
    if record.owed:
        billing.pay_later(batch, by, record, billing.read_offer(batch.node, given))
    else:  # a repeat, or the home has yet to hear that nothing more is asked
        crossings.post(batch, record, Kind.REPORT)


def fill_bill(report: pb.PeerReport, batch: Batch, record: Record) -> None:
    if shown := billing.shown(batch, record):
        report.payment.CopyFrom(shown)
    if record.owed and not (record.concluded or record.forfeited):
        try:
            billing.pay_later(batch, Requester(), record, None)
        except Refusal as refusal:
            if refusal.challenge:
                report.challenge = jsontext.dumps(refusal.challenge)
            else:
                report.payment.reason = refusal.reason.rpartition("; ")[2]
