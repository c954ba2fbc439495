"""Send: check, sign and queue an envelope."""

import hashlib
from dataclasses import dataclass
from functools import partial
from typing import Any

from google.protobuf.unknown_fields import UnknownFieldSet

from soma import canonical, signing
from soma.accounting import budget, money
from soma.accounting.budget import Ledger
from soma.accounting.payments import Authorization, Offer, read_offer
from soma.envelope import new_id
from soma.names import ANYONE, fold
from soma.refusal import Code, Refusal, invalid, quoted
from soma.v1 import envelope_pb2, work_pb2
from soma.wire import trace
from soma.wire.mapping import enum_names, to_json
from soma.work import admission, leases
from soma.work.lifecycle import Move, State
from soma.work.record import DEFAULT_MAX_ATTEMPTS, Event, Record
from soma_server.service import access
from soma_server.service.access import signatures
from soma_server.service.budgets import policy, reputation, tree
from soma_server.service.budgets.quota import Quota
from soma_server.service.engine.batch import Batch
from soma_server.service.engine.calls import Call, handles
from soma_server.service.engine.node import Node
from soma_server.service.federation import departures, remote_payments
from soma_server.service.memory import attachments
from soma_server.service.payments import billing
from soma_server.settings import Profile

_HUB_OWNED = canonical.UNSIGNED_MEMBERS - {"signature"}
_FILLED_IN = ("id", "created_at", "to", "sender", "token_budget", "ttl_s")
_VISIBILITIES: dict[str, Any] = {
    name: n for n, name in enum_names(envelope_pb2.Visibility.DESCRIPTOR).items()
}
LONG_TTL_S = 30 * 86_400

Send = Call[work_pb2.SendRequest]


@dataclass(slots=True)
class Draft:
    """An envelope that is well formed."""

    stated: dict[str, Any]
    # What a signature covers.
    members: dict[str, Any]
    hot_tokens: int
    # Folded. Empty where the hub is to fill it in.
    sender: str
    parent_id: str | None
    signature: dict[str, str] | None
    # The canonical form of a signed one, and the key if that is Ed25519 and has verified.
    content: bytes = b""
    proven_key: str = ""
    offer: Offer | None = None


def read_draft(node: Node, request: work_pb2.SendRequest) -> Draft:
    stated = _stated_members(request.envelope)
    signature = stated.get("signature")
    if signature and not any(signature.values()):
        signature = None
    if signature and not ("id" in stated and "created_at" in stated):
        raise invalid("signature", "a signed envelope must state its id and created_at")

    now = node.clock()
    members = canonical.signed_members(stated)
    members.setdefault("created_at", now)
    offer = read_offer(request)
    if "id" not in members:
        # Named after its authorisation, a paid send is known again even if it states no id.
        members["id"] = offer.digest.hex()[:16] if isinstance(offer, Authorization) else new_id()
    admission.check_members(members, now)
    tokens = admission.fit_budget(members, may_grow=not (signature or "token_budget" in stated))
    if node.settings.profile is Profile.PUBLIC:
        _make_public(members, may_change=not signature and stated.get("visibility") != "private")

    sender = fold(members["sender"]) if signature or "sender" in stated else ""
    draft = Draft(stated, members, tokens, sender, members.get("parent_id"), signature)
    draft.offer = offer
    if signature:
        draft.content = canonical.encode(members)
        if not signatures.needs_plugin(node, signature["algorithm"]):
            _require(signing.check_signature(draft.content, signature))
            draft.proven_key = signature["public_key"]
    return draft


def _require(verdict: tuple[bool, str]) -> None:
    if not verdict[0]:
        raise invalid("signature", verdict[1])


def _stated_members(envelope: envelope_pb2.Envelope) -> dict[str, Any]:
    """What the sender said. The members that the hub owns are discarded."""
    for part in (envelope, envelope.mandate, envelope.signature):
        if unknown := UnknownFieldSet(part):
            name, number = part.DESCRIPTOR.name, unknown[0].field_number
            raise invalid("member", f"this hub's {name} has no field numbered {number}")
    stated = to_json(envelope, request=True)
    for name in _HUB_OWNED.intersection(stated):
        envelope.ClearField(name)
        del stated[name]
    return stated


def _make_public(members: dict[str, Any], *, may_change: bool) -> None:
    if members["visibility"] != "public" and not may_change:
        detail = f"a public node stores only what is public, and this is {members['visibility']}"
        raise Refusal(Code.FORBIDDEN, "visibility", detail)
    members["visibility"] = "public"


def _announce(batch: Batch, call: Send) -> None:
    batch.expect(call.prepared.members["id"])
    if call.prepared.parent_id:
        batch.expect(call.prepared.parent_id)


@handles("send", access.sender, prepare=read_draft, announce=_announce)
def send(batch: Batch, call: Send) -> work_pb2.SendResponse:
    draft: Draft = call.prepared
    members = draft.members
    if not draft.sender:
        members["sender"] = call.agent
    if draft.signature and not draft.proven_key:
        _require(
            call.ask(
                "verdict", partial(signatures.check, batch.node, draft.content, draft.signature)
            )
        )
    record = batch.find(members["id"])
    if record is None:
        record = _accept(batch, call)
        algorithm = call.request.envelope.signature.algorithm
    else:
        algorithm = _check_repeat(batch, call, record)
        if draft.offer and record.owed and not record.concluded:
            if record.outbound:
                remote_payments.pay_again(batch, record, call.request.payment)
            else:
                billing.pay_later(batch, call, record, draft.offer)
    response = work_pb2.SendResponse(
        id=record.id, signature=algorithm, warnings=_warnings(batch, record, draft)
    )
    if record.ledger and (payment := billing.shown(batch, record)):
        response.payment.CopyFrom(payment)
    return response


def _accept(batch: Batch, call: Send) -> Record:
    draft: Draft = call.prepared
    members, sender = draft.members, call.agent
    recipient = fold(members["to"])
    quota = batch.part(Quota) if batch.node.settings.quota_per_hour else None
    if quota:
        quota.check(sender)
    parent = None if draft.parent_id is None else batch.record(draft.parent_id)
    if outbound := "@" in recipient:
        departures.check_send(batch, members, recipient, parent)
    ledger, calls = tree.new_ledger(batch, members, recipient), 0
    if ledger:
        _check_limits(batch, call, ledger, parent, recipient)
        if outbound and parent:
            calls = departures.calls_to_reserve(batch, ledger, members.get("mandate", {}), parent)
    if "mandate" in batch.node.plugins.parts:
        amount = max(ledger.limit or 0, tree.known_price(batch, ledger, recipient)) if ledger else 0
        payee = None if recipient == ANYONE else recipient
        policy.consult(batch, call, "send", members["id"], ledger, payee=payee, amount=amount)
    costly = ledger is not None and bool(ledger.fixed_price)
    paid_here = costly and not outbound
    paid = _check_payment(batch, call, ledger, parent) if ledger and paid_here else None

    record = new_record(batch.node, call, recipient, ledger)
    record.parent_id, record.trace = draft.parent_id, _trace_of(call.request, parent)
    if ledger:
        if calls:
            budget.post(tree.chain(batch, record), calls=calls)
        tree.open_ledger(batch, record, parent)
    if quota:
        quota.count(sender)
    batch.saw(sender)
    batch.add(record)
    if members["cold_refs"]:
        attachments.send(batch, call, record, members["cold_refs"])
    if paid_here:
        billing.attach(batch, record, paid, sender)
    elif costly:
        remote_payments.open_bill(batch, record, call.request.payment)
    return record


def _trace_of(request: work_pb2.SendRequest, parent: Record | None) -> str | None:
    stated = request.traceparent and trace.joined(request.traceparent, request.tracestate)
    return stated or (parent.trace if parent else None)


def _check_payment(
    batch: Batch, call: Send, ledger: Ledger, parent: Record | None
) -> billing.Accepted:
    members, x402 = call.prepared.members, batch.node.settings.x402
    if x402 and money.allowance(members["cost_usdc"]) != ledger.fixed_price:
        raise x402.asset.inexact(members["cost_usdc"])
    until = members["created_at"] + members["ttl_s"]
    until = min(until, ledger.mandate.get("expires_at", until))
    if until <= batch.now:
        return None  # it expires on arrival
    ledgers = [ledger, *(tree.chain(batch, parent) if parent else ())]
    bill = billing.Bill(members["id"], ledgers, fold(members["to"]), until)
    return billing.check(batch, call, bill, call.prepared.offer)


def _check_limits(
    batch: Batch, call: Send, ledger: Ledger, parent: Record | None, recipient: str
) -> None:
    if parent:
        leases.check_holder(parent, call.agent, call.request.lease_token, "delegate from")
    try:
        tree.check_send(batch, ledger, parent, recipient)
    except Refusal as refusal:
        above = parent.ledger if parent else None
        offence = call.prepared.members["id"]
        reputation.judge(batch, call, refusal, offence, above, amount=ledger.limit or 0, calls=1)
        if parent:
            cost = max(ledger.limit or 0, tree.known_price(batch, ledger, recipient))
            tree.note_refusal(batch, parent, refusal, cost)
        raise


def new_record(node: Node, call: Send, recipient: str, ledger: Ledger | None) -> Record:
    """The call's envelope as a root that its agent has just sent."""
    draft: Draft = call.prepared
    members = draft.members
    content = draft.content or canonical.encode(members)
    return Record(
        seq=0,
        id=members["id"],
        sender=call.agent,
        recipient=recipient,
        expires_at=members["created_at"] + members["ttl_s"],
        max_attempts=members.get("max_attempts", DEFAULT_MAX_ATTEMPTS),
        hot_tokens=draft.hot_tokens,
        parent_id=None,
        digest=hashlib.sha256(content).digest(),
        mailbox=recipient,
        ledger=ledger,
        body=_sealed(node, call, content),
        events=[Event(Move.SEND, State.QUEUED, call.agent)],
    )


def _sealed(node: Node, call: Send, content: bytes) -> bytes:
    """The envelope as it is stored: signed, and with its defaults filled in."""
    draft: Draft = call.prepared
    envelope, members = call.request.envelope, draft.members
    if not draft.signature:
        if "signer" in node.plugins.parts:
            made = call.ask(content, partial(signatures.sign_by_plugin, node, content))
        else:
            made = node.key.sign(content)
        signature = envelope.signature
        signature.algorithm, signature.signature = made["algorithm"], made["signature"]
        signature.public_key, signature.signer = made["public_key"], "hub"
    for name in _FILLED_IN:
        if name not in draft.stated:
            setattr(envelope, name, members[name])
    envelope.visibility = _VISIBILITIES[members["visibility"]]
    return envelope.SerializeToString()


def _check_repeat(batch: Batch, call: Send, record: Record) -> str:
    """Refuses other content under a taken id. Returns the algorithm of the first's signature."""
    draft: Draft = call.prepared
    stored = envelope_pb2.Envelope.FromString(batch.tx.queue.body(record))
    if record.pruned:
        detail = f"{quoted(record.id)} is taken by an envelope that has ended and been pruned"
        raise Refusal(Code.DUPLICATE, "pruned", detail)
    first, again = canonical.signed_members(to_json(stored)), draft.members
    if not draft.signature:
        chosen_by_hub = {"created_at", "token_budget"}.difference(draft.stated)
        again = again | {name: first[name] for name in chosen_by_hub}
    differing = [
        name
        for name in sorted(first.keys() | again.keys())
        if canonical.encode(first.get(name)) != canonical.encode(again.get(name))
    ]
    if differing or record.inbound:
        if isinstance(draft.offer, Authorization) and "id" not in draft.stated:
            raise billing.reused()
        # Which members differ would let anyone else guess at the contents.
        what = (
            f"differs in {', '.join(differing)}" if record.sender == call.agent else "is another's"
        )
        raise Refusal(
            Code.DUPLICATE,
            "id",
            f"{quoted(record.id)} is taken by an envelope that {what};"
            " the first stands, so send this one under another id",
        )
    return stored.signature.algorithm


def _warnings(batch: Batch, record: Record, draft: Draft) -> list[str]:
    warnings = []
    if record.recipient != ANYONE and "@" not in record.recipient:
        addressee = batch.agent(record.recipient)
        if not addressee.registered and addressee.last_seen is None:
            name = quoted(record.recipient)
            warnings.append(
                f"this hub has never seen an agent named {name}; the envelope waits for one"
            )
    asked = record.ledger.capabilities if record.ledger and record.recipient == ANYONE else None
    if asked and not batch.tx.agents.offer_any(asked):
        names = " or ".join(map(quoted, asked))
        warnings.append(f"no registered agent has the capability {names}; it waits for one")
    if record.ledger and record.owed and not record.closed:
        if not record.outbound:
            warnings.append(
                "its cost_usdc is unpaid, so only a claim that brings payment can take it"
            )
        elif not draft.offer:
            warnings.append("its peer will ask for its cost_usdc; answer that with `pay`")
    elif draft.offer and not draft.members.get("cost_usdc"):
        warnings.append("it has no cost_usdc, so the payment was not taken")
    if record.status is State.EXPIRED:
        warnings.append("created_at + ttl_s has passed, so the envelope will not be delivered")
    elif (amount := tree.approval_amount(record)) is not None:
        warnings.append(f"it is held until the sender of its root approves {money.dollars(amount)}")
    if draft.members["visibility"] == "public" != draft.stated.get("visibility"):
        warnings.append("this is a public node, so the envelope is now public")
    if draft.members["cold_refs"]:
        warnings += attachments.warnings(batch, record, draft.members["cold_refs"])
    if draft.members["ttl_s"] > LONG_TTL_S:
        days = draft.members["ttl_s"] / 86_400
        warnings.append(f"ttl_s is in seconds, not milliseconds: this one is {days:,.0f} days")
    return warnings
