"""Work from a peer, at the hub that executes it."""

import hashlib
from collections.abc import Sequence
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
from soma.wire.rpc import RPCS
from soma.work import federation, leases
from soma.work.record import Record
from soma_server.service.access import pins
from soma_server.service.budgets import policy, tree
from soma_server.service.budgets.quota import Quota
from soma_server.service.engine.batch import Batch
from soma_server.service.engine.calls import Call
from soma_server.service.engine.node import Node
from soma_server.service.payments import billing
from soma_server.service.work import send
from soma_server.store.peers import Kind, Pin

# The body of a report in the outbox whose home has asked for the envelope to be cancelled.
CANCELLED = "cancelled"


def uploader(pin: Pin) -> str:
    """The name under which a peer's artifacts are stored. No caller can act as it."""
    return f"@{pin.name}"


def not_yet_sent(batch: Batch, pin: Pin, refs: Sequence[str]) -> list[str]:
    """What the hub holds for others counts as missing too, or a hash would be enough to get it."""
    limits.within("the length of artifacts", len(refs), 0, limits.MAX_LIST)
    artifacts = batch.tx.artifacts
    return [
        ref
        for ref in refs
        if not (
            artifacts.has_reader(check_ref("artifacts", ref), uploader(pin)) and artifacts.find(ref)
        )
    ]


def read_envelope(node: Node, call: Call[Any], handover: pb.PeerHandover) -> None:
    """Makes `call` the send of a handover's envelope, with all that a send is checked for."""
    if len(handover.envelope) > node.settings.max_body + federation.FILLING:
        raise too_large("the envelope", node.settings.max_body)
    request = work_pb2.SendRequest()
    try:
        request.envelope.MergeFromString(handover.envelope)
    except DecodeError:
        raise invalid("encoding", "the handover holds no soma.v1.Envelope") from None
    call.prepared = send.read_draft(node, request)
    call.rpc, call.request = RPCS["send"], request


def accept(batch: Batch, call: send.Send, pin: Pin, handover: pb.PeerHandover) -> list[str]:
    """Queues an envelope, unless it returns artifacts that must come first."""
    draft: send.Draft = call.prepared
    members = draft.members
    sender = call.agent = f"{fold(members['sender'])}@{pin.name}"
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
    record = send.new_record(batch.node, call, agent, ledger)
    # The signed `sender` stays as it is, so this tells workers whose agent that is.
    record.routing = jsontext.dumps({"peer": pin.name})
    if ledger:
        record.expires_at = min(record.expires_at, ledger.mandate.get("expires_at", 2**53))
    refs = []
    # One that ends on arrival needs nothing, and its report says how it ended.
    if record.expires_at > batch.now and not handover.cancelled:
        refs = [ref for ref in dict.fromkeys(members["cold_refs"]) if ref in handover.artifacts]
        _check_terms(batch, call, pin, record)
        if refs and (missing := not_yet_sent(batch, pin, refs)):
            return missing
        if batch.node.settings.quota_per_hour:
            batch.part(Quota).count(uploader(pin))
    _queue(batch, record, refs, handover.cancelled)
    batch.tx.peers.add_crossings(pin.name, [record.seq])
    return []


def _report_again(batch: Batch, record: Record, note: str = "") -> None:
    """A home that repeats itself may have been restored from before it got the report."""
    if record.closed or record.owed:
        pins.post(batch, record, Kind.REPORT, note)


def _check_entry(
    batch: Batch, pin: Pin, draft: send.Draft, agent: str, handover: pb.PeerHandover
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
    """Under the limits that it is signed with, and the narrower ones that it inherits at home."""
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


def _check_terms(batch: Batch, call: send.Send, pin: Pin, record: Record) -> None:
    ledger, agent, amount = record.ledger, record.recipient, 0
    if batch.node.settings.quota_per_hour:
        batch.part(Quota).check(uploader(pin))  # one for the peer, which can invent senders
    if ledger:
        tree.check_send(batch, ledger, None, agent)
        amount = max(ledger.limit or 0, tree.known_price(batch, ledger, agent))
    policy.consult(batch, call, "send", record.id, ledger, payee=agent, amount=amount)
    if ledger and ledger.fixed_price:
        bill = billing.Bill(record.id, [ledger], agent, record.expires_at)
        try:
            billing.check(batch, call, bill, None)
        except Refusal as refusal:
            if not refusal.challenge:  # else it waits unpaid, and its report has the challenge
                raise


def _queue(batch: Batch, record: Record, refs: list[str], cancelled: bool) -> None:
    if record.ledger:
        tree.open_ledger(batch, record, None)
    batch.add(record)
    if cancelled and not record.closed:
        leases.cancel(record, record.sender, "it was cancelled on its way")
        batch.save(record)
    if record.owed:
        billing.attach(batch, record, None, record.sender)
        pins.post(batch, record, Kind.REPORT)
    if refs:
        batch.tx.artifacts.link(record.seq, refs, returned=False)
        for reader in (record.sender, record.recipient):
            batch.tx.artifacts.add_reader(refs, reader)


def _received(batch: Batch, pin: Pin, id: str) -> Record:
    record = batch.find(id)
    if not (record and record.inbound and pins.is_shared_with(pin, record)):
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


def pay(batch: Batch, call: Call[Any], pin: Pin, given: pb.PeerPayment) -> None:
    record = _received(batch, pin, given.id)
    call.agent = record.sender
    if record.owed:
        billing.pay_later(batch, call, record, billing.read_offer(batch.node, given))
    else:  # a repeat, or the home has yet to hear that nothing more is asked
        pins.post(batch, record, Kind.REPORT)


def fill_bill(report: pb.PeerReport, batch: Batch, record: Record) -> None:
    if shown := billing.shown(batch, record):
        report.payment.CopyFrom(shown)
    if record.owed and not (record.concluded or record.forfeited):
        try:
            billing.pay_later(batch, Call(RPCS["pay"], None, lambda calls: None), record, None)
        except Refusal as refusal:
            if refusal.challenge:
                report.challenge = jsontext.dumps(refusal.challenge)
            else:
                report.payment.reason = refusal.reason.rpartition("; ")[2]
