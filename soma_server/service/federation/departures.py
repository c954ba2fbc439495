"""The sending hub's side of work for a peer: checks, reservations and charges."""

from soma import limits
from soma.accounting import budget, money
from soma.accounting.standing import HUB
from soma.refusal import Code, Refusal, quoted
from soma.v1 import federation_pb2 as pb
from soma.work import leases
from soma.work.lifecycle import Move, State
from soma.work.record import Event, Record
from soma_server.service.access import pins
from soma_server.service.budgets import policy, standing, tree
from soma_server.service.engine import tracing
from soma_server.service.engine.batch import Batch
from soma_server.service.engine.directory import root_of
from soma_server.service.federation import crossings, remote_payments
from soma_server.service.memory import attachments
from soma_server.service.work.admission import Admission
from soma_server.store.peers import Kind

ENDINGS = {
    State.DONE: Move.COMPLETE,
    State.FAILED: Move.GIVE_UP,
    State.DECLINED: Move.DECLINE,
    State.CANCELLED: Move.CANCEL,
    State.EXPIRED: Move.EXPIRE,
}


def check_may_leave(batch: Batch, admission: Admission) -> None:
    if not admission.outbound:
        return
    peer, parent = admission.recipient.partition("@")[2], admission.parent
    if admission.draft.members["visibility"] == "private":
        detail = "a private envelope never leaves its hub; state its visibility as shared"
        raise Refusal(Code.FORBIDDEN, "visibility", detail)
    if peer not in batch.part(pins.Pins).named:
        detail = f"this hub has no peer named {quoted(peer)}; its operator pins one first"
        raise Refusal(Code.NOT_FOUND, "peer", detail)
    if parent and root_of(batch, parent).inbound:
        detail = "this tree came from a peer, so its children must stay on this hub"
        raise Refusal(Code.FORBIDDEN, "relay", detail)


def reserve_share(batch: Batch, admission: Admission) -> None:
    """Reserves all that a child for a peer may use, since this hub cannot meter it there.

    Under a limit on calls, the child gets only those that its own mandate states.
    """
    ledger, parent = admission.ledger, admission.parent
    if not (ledger and parent and admission.outbound):
        return
    above = tree.chain(batch, parent)
    if ledger.limit is None and budget.remaining(above) is not None:
        detail = "under a capped parent, a child for a peer must state max_cost_usd"
        raise Refusal(Code.MANDATE, "amount", detail)
    if "max_calls" not in above[0].mandate:
        return
    calls = admission.draft.members.get("mandate", {}).get("max_calls", 0)
    budget.check_calls(above, 1 + calls)
    ledger.mandate["max_calls"] = calls
    admission.before_add.append(lambda record: budget.post(tree.chain(batch, record), calls=calls))


def hold_in_standing_budgets(batch: Batch, admission: Admission) -> None:
    """Reserves the most that the work may spend, since a peer cannot see standing budgets."""
    ledger, parent = admission.ledger, admission.parent
    if not (batch.has_limits and ledger and admission.outbound):
        return
    sender = root_of(batch, parent).sender if parent else admission.by.agent
    budgets = standing.named(batch, HUB, sender, admission.recipient)
    most = max(ledger.limit or 0, tree.known_price(batch, ledger, admission.recipient))
    try:
        standing.check(batch, budgets, most)
    except Refusal as refusal:
        if parent:
            tree.note_refusal(batch, parent, refusal, most)
        raise
    admission.before_add.append(lambda _: standing.hold_for_envelope(batch, ledger, budgets, most))


def after_moves(batch: Batch, record: Record, events: list[Event]) -> None:
    if "@" not in record.recipient:
        return
    if events[-1].move == leases.CANCEL_REQUEST:
        crossings.post(batch, record, Kind.CANCELLATION, events[-1].reason)
    elif record.closed and events[-1].move in ENDINGS.values():
        batch.tx.outbox.drop(record.seq)
        remote_payments.close(batch, record)
        if not record.dispatched:
            charge(batch, record, 0, 0, done=False)  # This releases the reserved calls.
    elif record.ready and events[-1].move in (Move.SEND, Move.APPROVE, Move.RELEASE):
        # It leaves only when its time and its turn have come, so no order is lost on the way.
        crossings.post(batch, record, Kind.HANDOVER)


def handover(batch: Batch, record: Record) -> pb.PeerHandover:
    named = batch.tx.peers.artifacts_of(record.seq, returned=False)
    message = pb.PeerHandover(
        envelope=batch.tx.queue.body(record),
        agent=record.recipient.partition("@")[0],
        artifacts=attachments.carried(batch, record, named),
        cancelled=leases.is_cancel_requested(record),
        priority=record.priority,
    )
    if context := tracing.context_of(batch, record, attempt=1):
        message.traceparent = context[0]  # The `tracestate` is not passed on to a peer.
    if ledger := record.ledger:
        in_force = pb.PeerHandover(limits=policy.mandate_of(ledger), depth=ledger.depth)
        message.MergeFrom(in_force)
        message.approved = budget.is_approved(tree.chain(batch, record))
    return message


def fail(batch: Batch, record: Record, reason: str) -> None:
    """Fails an envelope that certainly never reached its peer."""
    record.move(Move.GIVE_UP, reason=reason[: limits.MAX_REASON])
    batch.save(record)


def charge(
    batch: Batch, record: Record, spent: int, calls: int, *, done: bool, paid: bool = False
) -> None:
    """Brings the ledger up to a peer's totals, but never beyond what was reserved.

    `paid` says that the totals include the price although the envelope does not end as done.
    """
    if record.ledger is None:
        return
    ledgers = tree.chain(batch, record)
    ledger = ledgers[0]
    # The price is spent by the completion itself.
    price = ledger.price if done and not record.closed else 0
    most = ledger.price * (done or paid) if ledger.limit is None else ledger.limit
    if spent > most:
        note = f"its hub reports {money.dollars(spent)}, and {money.dollars(most)} was reserved"
        record.note("spend", record.recipient, note)
    calls = min(calls, ledger.mandate.get("max_calls", 2**31))
    rise = max(0, min(spent, most) - price - ledger.spent)
    budget.post(ledgers, spent=rise, calls=calls - ledger.calls)
    standing.charge_envelope(batch, record, rise)
    tree.save(batch, record)


def correct(batch: Batch, record: Record, spent: int, corrections: int) -> None:
    """Lowers the ledger to a peer's total, if the peer has since lowered an estimate."""
    ledgers = tree.chain(batch, record)
    ledger = ledgers[0]
    if corrections <= ledger.corrections:
        return
    ledger.corrections = corrections
    price = ledger.price if record.status is State.DONE else 0
    refund = ledger.spent - max(spent, price)
    if refund > 0 and not record.pruned:
        budget.post(ledgers, spent=-refund)
        standing.charge_envelope(batch, record, -refund)
        record.note("settle", record.recipient, f"its hub returns {money.dollars(refund)}")
    tree.save(batch, record)


def hold_open(batch: Batch, record: Record, change: int) -> None:
    """Counts the open work below a record at the peer as one child, so its limit stays reserved."""
    budget.post(tree.chain(batch, record), open=change)


def abandon(batch: Batch, record: Record, reason: str) -> None:
    """Ends an envelope whose peer will never report, and charges all that was reserved."""
    if ledger := record.ledger:
        calls = max(ledger.calls, ledger.mandate.get("max_calls", 0))
        if record.closed:
            hold_open(batch, record, -1)
        done = record.status is State.DONE
        paid = done or not record.closed
        reserved = ledger.price * paid if ledger.limit is None else ledger.limit
        charge(batch, record, reserved, calls, done=done, paid=paid)
    if not record.closed:
        remote_payments.put_in_doubt(batch, record)
        fail(batch, record, reason)
