"""Settles the payments of completed work, and finds out what became of those left in doubt.

A request to settle is counted as a doubt, on disk, before it leaves, and only a reason that is
known to mean "not paid" takes that back. A payment fails, so that its sender is asked again, only
while there is no doubt. Asking the facilitator twice is safe, because the chain honours an
authorisation once.
"""

import json
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from soma.accounting import reasons
from soma.accounting.payments import HASH, Payment, PaymentState
from soma.names import OPERATOR_NAME
from soma.refusal import Code, Refusal, invalid
from soma.v1 import payment_pb2 as pb
from soma.work.lifecycle import State
from soma.work.record import Record
from soma_server.service import access
from soma_server.service.budgets import usage
from soma_server.service.budgets.reputation import Receipts
from soma_server.service.engine import results
from soma_server.service.engine.batch import Batch
from soma_server.service.engine.calls import Call, by_id, handles
from soma_server.service.engine.core import Engine
from soma_server.service.engine.node import Node
from soma_server.service.engine.periodic import PeriodicTasks, periodic
from soma_server.service.payments import billing, chain
from soma_server.service.payments.facilitator import Facilitator, Verdict

AT_ONCE = 8
LONGEST_PAUSE_S = 120.0
PAUSE_ONCE_ENDED_S = 3600.0
# After this many unclear replies, settling what does not verify would only waste gas.
MAX_UNCLEAR_REPLIES = 3
FOR_THE_OPERATOR = "so the operator must resolve it from the chain"
NO_RESULT = "the work gave no result, but it may have been paid for before the hub was restored"

Step = Callable[[Batch, Payment], object]


class _Settlers:
    """This process's attempts to settle. A payment's `due_at` keeps other processes off it."""

    def __init__(self, node: Node) -> None:
        self.busy: set[tuple[int, int]] = set()


@periodic(billing.SETTLEMENT, every_s=1.0, wanted=lambda node: node.settings.x402)
def settle_due(engine: Engine) -> None:
    busy = engine.node.part(_Settlers).busy
    for payment in engine.transact(partial(_take_due, AT_ONCE - len(busy))):
        busy.add((payment.seq, payment.tries))
        threading.Thread(target=_run, args=(engine, payment), name="soma-pay", daemon=True).start()


def _take_due(most: int, batch: Batch) -> list[Payment]:
    assert batch.node.settings.x402
    due = batch.tx.payments.due(batch.now, most)
    for payment in due:
        # If this process dies, any other takes over when its requests would have timed out.
        payment.due_at = batch.now + 2 * batch.node.settings.x402.timeout_s + 1
        payment.tries += 1
        batch.tx.payments.save(payment)
    return due


def _run(engine: Engine, payment: Payment) -> None:
    try:
        with suppress(Refusal):  # the hub is stopping or its store is down, so it falls due again
            _try(engine, payment)
    finally:
        engine.node.part(_Settlers).busy.discard((payment.seq, payment.tries))
        engine.node.part(PeriodicTasks).hurry(billing.SETTLEMENT)


def _try(engine: Engine, taken: Payment) -> None:
    def write(step: Step, *, overtaken_too: bool = False) -> bool:
        """Returns false, and does nothing, if a later try or the operator has taken over."""

        def work(batch: Batch) -> bool:
            payment = billing.of(batch, batch.record(taken.id))
            current = payment.state == PaymentState.PENDING and payment.tries == taken.tries
            if current or overtaken_too:
                step(batch, payment)
            return current

        return engine.transact(work)

    settings, payload = engine.node.settings.x402, json.loads(taken.payload or "")
    assert settings
    if taken.doubts and settings.rpc:
        found = chain.look_up(settings, taken, payload["payload"]["authorization"])
        if found and found.ok:
            write(partial(_settled, found.transaction), overtaken_too=True)
            return
        if found:
            write(partial(_failed, found.reason))
            return
    if taken.doubts and engine.transact(lambda batch: batch.record(taken.id).status) != State.DONE:
        write(partial(_postpone, NO_RESULT))  # Nothing is owed, so it must not be settled.
        return
    facilitator = engine.node.part(Facilitator)
    try:
        if not _is_followed(taken) and not (verdict := facilitator.verify(payload)).ok:
            write(partial(_not_valid, verdict))
        elif write(_add_doubt):
            verdict = facilitator.settle(payload)
            if verdict.ok:
                write(partial(_settled, verdict.transaction), overtaken_too=True)
            else:
                write(partial(_not_settled, verdict))
    except Refusal as silence:
        write(partial(_postpone, silence.reason))


def _is_followed(payment: Payment) -> bool:
    """Whether to ask the facilitator to settle again, to learn what became of its transaction."""
    hopeful = payment.reason == reasons.STILL_MINING or payment.doubts < MAX_UNCLEAR_REPLIES
    return bool(payment.transaction_hash) and hopeful


def _add_doubt(batch: Batch, payment: Payment) -> None:
    payment.doubts += 1
    batch.tx.payments.save(payment)


def _not_valid(verdict: Verdict, batch: Batch, payment: Payment) -> None:
    if reasons.is_nonce_used(verdict.reason):
        # Even if this hub never asked: another holder may have, or the hub before a restore.
        payment.doubts = max(payment.doubts, 1)
    _refused(verdict.reason, batch, payment)


def _not_settled(verdict: Verdict, batch: Batch, payment: Payment) -> None:
    unsent = verdict.reason in reasons.TRANSIENT and not verdict.transaction
    if unsent or verdict.reason in reasons.FINAL:
        payment.doubts -= 1
    elif verdict.transaction and not payment.transaction_hash:
        # The first is kept, since a later one fails whenever the first has paid.
        payment.transaction_hash, record = verdict.transaction, batch.record(payment.id)
        record.note("payment", "", f"{payment.state}: {verdict.transaction}")
        batch.save(record)
    _refused(verdict.reason, batch, payment)


def _refused(reason: str, batch: Batch, payment: Payment) -> None:
    final = reason in reasons.FINAL and not payment.doubts
    (_failed if final else _postpone)(reason, batch, payment)


def _postpone(reason: str, batch: Batch, payment: Payment) -> None:
    x402 = batch.node.settings.x402
    # The chain's clock runs behind, so a doubt is still looked into often just after the end.
    if batch.now < payment.valid_before + (LONGEST_PAUSE_S if payment.doubts else 0):
        payment.due_at = batch.now + min(2.0 ** min(payment.tries - 1, 16), LONGEST_PAUSE_S)
        if reasons.is_nonce_used(reason) and not (x402 and x402.rpc):
            reason += f"; a transfer or a cancellation has used it, {FOR_THE_OPERATOR}"
    elif payment.doubts:
        payment.due_at = batch.now + PAUSE_ONCE_ENDED_S
        reason += f"; the authorisation has ended, {FOR_THE_OPERATOR}"
    else:
        _failed(f"the authorisation ended before it could be settled; {reason}", batch, payment)
        return
    payment.reason = reason
    batch.tx.payments.save(payment)


def _settled(transaction: str, batch: Batch, payment: Payment, by: str = "") -> None:
    transaction = payment.transaction_hash = transaction or payment.transaction_hash
    artifacts, record = batch.tx.artifacts, batch.record(payment.id)
    if not results.released(record):  # else an earlier try was settled too
        usage.count_release(batch, record)
    artifacts.add_reader(artifacts.returned_with(payment.seq), record.sender)
    batch.tx.facts.release(payment.id)
    batch.part(Receipts).release(payment.seq)
    note = transaction or "its transaction is not known"
    _end(batch, payment, PaymentState.SETTLED, note, "", by)


def _failed(reason: str, batch: Batch, payment: Payment, by: str = "") -> None:
    payment.transaction_hash = ""
    _end(batch, payment, _state_if_unpaid(batch.record(payment.id)), reason, reason, by)


def _state_if_unpaid(record: Record) -> PaymentState:
    return PaymentState.FAILED if record.status is State.DONE else PaymentState.VOID


def _end(
    batch: Batch, payment: Payment, state: PaymentState, note: str, reason: str, by: str = ""
) -> None:
    record = batch.record(payment.id)
    record.note("payment", by, f"{state}: {note}")  # which wakes waiters in every process
    billing.enter(batch, record, payment, state, reason)


def _check_finding(node: Node, request: pb.ResolvePaymentRequest) -> None:
    if bool(request.transaction) == request.unpaid:
        raise invalid("required", "give either transaction or unpaid")
    if request.transaction and not HASH.fullmatch(request.transaction):
        raise invalid("type", "transaction must be '0x' and 64 hex digits")


@handles("resolve_payment", access.operator, prepare=_check_finding, announce=by_id)
def resolve(batch: Batch, call: Call[pb.ResolvePaymentRequest]) -> pb.ResolvePaymentResponse:
    record, transaction = billing.priced(batch, call.request.id), call.request.transaction
    payment = billing.of(batch, record)
    found = PaymentState.SETTLED if transaction else _state_if_unpaid(record)
    if (payment.state, payment.transaction_hash) != (found, transaction):  # else a repeat
        unproven = payment.state == PaymentState.SETTLED and not payment.transaction_hash
        if not (unproven or payment.state in (PaymentState.PENDING, PaymentState.FAILED)):
            raise billing.not_in_doubt(payment)
        if transaction:
            _settled(transaction, batch, payment, OPERATOR_NAME)
        elif batch.now < payment.valid_before:
            wait = payment.valid_before - batch.now
            detail = f"the authorisation can still be settled for {wait:,.0f} s; look again then"
            raise Refusal(Code.WRONG_STATE, "payment", detail, wait)
        else:
            _failed("the operator found no transfer", batch, payment, OPERATOR_NAME)
    return pb.ResolvePaymentResponse(payment=billing.shown(batch, record))
