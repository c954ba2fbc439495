"""Paid work at its home. The executing hub takes the payment, and this one copies its state.

The copy is never due, so this hub settles nothing.
"""

import json
import time
from dataclasses import replace
from functools import partial
from typing import Any

from soma import limits
from soma.accounting import money, payments, reasons
from soma.accounting.payments import COVERED, OfferState, Payment, PaymentState
from soma.names import OPERATOR_NAME
from soma.refusal import Code, Refusal, invalid
from soma.v1 import federation_pb2 as pb
from soma.v1 import payment_pb2
from soma.wire import jsontext
from soma.work.lifecycle import State
from soma.work.record import Record
from soma_server.service.engine.batch import Batch, closing_of
from soma_server.service.engine.calls import Call, Decide, Handler, Requester, Wait
from soma_server.service.federation import crossings
from soma_server.service.payments import billing
from soma_server.service.work.admission import Admission
from soma_server.service.work.drafts import Draft
from soma_server.store.peers import Kind

# How long `pay` waits for the peer to name its terms, or to judge a payment.
PATIENCE_S = 5.0
NO_TERMS_YET = "its hub has not yet said what it asks"
USDC_DECIMALS = 6
# In these, the peer may have moved the money since it last reported.
_UNDECIDED = (PaymentState.AUTHORIZED, PaymentState.PENDING)
_COPIED = ("asset", "network", "payer", "pay_to")


def or_at_peer(handler: Handler, remote: Decide) -> Handler:
    """Wraps a handler so that `remote` decides calls about an envelope that was sent to a peer."""

    def decide(batch: Batch, call: Call[Any]) -> Any:
        return (remote if batch.record(call.request.id).outbound else handler.decide)(batch, call)

    return replace(handler, decide=decide)


def open_bill(batch: Batch, admission: Admission) -> None:
    if admission.ledger and admission.ledger.fixed_price and admission.outbound:
        admission.after_add.append(partial(_open_bill, batch, admission.draft.request.payment))


def _open_bill(batch: Batch, offer: str, record: Record) -> None:
    assert record.ledger and record.ledger.fixed_price
    payment = Payment(record.seq, record.id, record.ledger.fixed_price, batch.now)
    if record.closed:
        payment.state = PaymentState.VOID
    elif offer:
        _pass_on(batch, record, payment, offer)
    else:
        payment.reason = NO_TERMS_YET
    batch.tx.payments.save(payment)


def _pass_on(batch: Batch, record: Record, payment: Payment, offer: str) -> None:
    crossings.post(batch, record, Kind.PAYMENT, offer, due=record.dispatched)
    payment.offer_state, payment.reason = OfferState.SENT, "a payment is on its way to its hub"
    # The peer may settle an authorisation, and be lost before it has reported anything.
    given = payments.read_offer(payment_pb2.PayRequest(payment=offer))
    payment.doubts += isinstance(given, payments.Authorization)


def pay_on_repeat(batch: Batch, by: Requester, draft: Draft, record: Record) -> None:
    """Passes on the payment that a repeat of the send brings, if one is still wanted."""
    if draft.offer and record.outbound and record.owed and not record.concluded:
        payment = batch.tx.payments.get(record.seq)
        if payment and payment.state not in COVERED:
            _pass_on(batch, record, payment, draft.request.payment)
            batch.tx.payments.save(payment)


def pay(batch: Batch, call: Call[payment_pb2.PayRequest]) -> payment_pb2.PayResponse | Wait:
    record = billing.priced(batch, call.request.id)
    wait = _pay(batch, call, record)
    return wait or payment_pb2.PayResponse(payment=billing.shown(batch, record))


def _pay(batch: Batch, call: Call[payment_pb2.PayRequest], record: Record) -> Wait | None:
    """Passes a payment on and awaits the verdict. Without one, refuses with the challenge."""
    payment = batch.tx.payments.get(record.seq)
    assert payment
    if payment.state in COVERED:
        return None  # a repeat
    if record.closed:
        raise record.wrong_state("pay for")
    offer, terms = call.request.payment, batch.tx.peers.challenge(record.seq)
    challenge = json.loads(terms or "null")
    if offer and not (call.wait_until and payment.offer_state != OfferState.NONE):
        _pass_on(batch, record, payment, offer)
        batch.tx.payments.save(payment)
    elif offer and payment.offer_state == OfferState.REFUSED:
        raise payments.payment_required(payment.reason, challenge)
    elif not offer and terms:
        asked = "its hub asks for an x402 payment" if challenge else f"there, {payment.reason}"
        detail = f"{record.id} costs {money.dollars(payment.amount)}; {asked}"
        raise payments.payment_required(detail, challenge)
    if call.may_wait or not call.wait_until:
        call.wait_until = call.wait_until or time.monotonic() + PATIENCE_S
        return Wait((closing_of(record.id),))
    if offer:
        return None  # it stays in the outbox
    raise Refusal(Code.UNAVAILABLE, "peer", f"{NO_TERMS_YET} for {record.id}; try again", 1)


def check_report(report: pb.PeerReport) -> None:
    if not report.HasField("payment"):
        return
    if report.payment.state not in list(PaymentState):
        raise invalid("type", "the payment is in no known state")
    limits.within("the payment's size", report.payment.ByteSize(), 0, payments.MAX_PAYMENT)
    text = limits.short("challenge", report.challenge, payments.MAX_PAYMENT)
    if text:
        jsontext.parse(text, "challenge")


def mirror(batch: Batch, record: Record, report: pb.PeerReport) -> None:
    payment, theirs = batch.tx.payments.get(record.seq), report.payment
    if payment is None:
        return
    state = theirs.state
    if state == PaymentState.FAILED and reasons.may_have_paid(theirs.reason):
        state = PaymentState.PENDING  # whatever the peer makes of it, the sender must not pay twice
    if state != payment.state:
        said = theirs.transaction or money.dollars(payment.amount)
        record.note("payment", record.recipient, f"{state}: {said}")
        batch.save(record)
    for member in _COPIED:
        setattr(payment, member, getattr(theirs, member))
    payment.state, payment.reason, payment.updated_at = state, theirs.reason, batch.now
    payment.offer_state = OfferState.NONE
    if state in COVERED:  # Any other report may be older than the last payment.
        payment.doubts = 0
    payment.transaction_hash, challenge = theirs.transaction, report.challenge
    if challenge and not _asks_the_cost(batch, json.loads(challenge), payment.amount):
        challenge, payment.reason = "", "its hub asks for another amount, so do not pay it"
    batch.tx.peers.set_challenge(record.seq, challenge or "null")
    batch.tx.payments.save(payment)
    batch.touched.add(closing_of(record.id))


def _asks_the_cost(batch: Batch, challenge: Any, cost: int) -> bool:
    """Whether a peer's challenge asks for exactly the envelope's cost.

    An asset other than this hub's own is taken to have the decimals of USDC.
    """
    x402 = batch.node.settings.x402
    try:
        [asked] = challenge["accepts"]
        own = x402 and asked["asset"].lower() == x402.asset.address.lower()
        decimals = x402.asset.decimals if x402 and own else USDC_DECIMALS
        return bool(int(asked["amount"]) * money.NANO == cost * 10**decimals)
    except (AttributeError, KeyError, TypeError, ValueError):
        return False


def refused(batch: Batch, record: Record, reason: str) -> None:
    payment = batch.tx.payments.get(record.seq)
    if payment and payment.state not in COVERED:
        payment.offer_state, payment.updated_at = OfferState.REFUSED, batch.now
        payment.doubts = max(0, payment.doubts - 1)
        payment.reason = f"its hub refused the payment ({reason})"
        batch.tx.payments.save(payment)
        batch.touched.add(closing_of(record.id))


def close(batch: Batch, record: Record) -> None:
    """Voids the unpaid payment of an envelope that ended with no result."""
    if record.ledger and record.ledger.fixed_price and record.status is not State.DONE:
        payment = batch.tx.payments.get(record.seq)
        if payment and payment.state in (PaymentState.UNPAID, PaymentState.FAILED):
            payment.state, payment.reason, payment.updated_at = PaymentState.VOID, "", batch.now
            batch.tx.payments.save(payment)


def put_in_doubt(batch: Batch, record: Record) -> None:
    """Leaves an undecided payment to the operator, since its peer will never report on it."""
    payment = batch.tx.payments.get(record.seq)
    if payment and (payment.state in _UNDECIDED or payment.doubts):
        payment.state, payment.updated_at = PaymentState.PENDING, batch.now
        payment.reason = (
            "its hub will not report it, so the operator must resolve it from the chain"
        )
        batch.tx.payments.save(payment)


def resolve(
    batch: Batch, call: Call[payment_pb2.ResolvePaymentRequest]
) -> payment_pb2.ResolvePaymentResponse:
    record = billing.priced(batch, call.request.id)
    _resolve(batch, record, billing.of(batch, record), call.request.transaction)
    return payment_pb2.ResolvePaymentResponse(payment=billing.shown(batch, record))


def _resolve(batch: Batch, record: Record, payment: Payment, transaction: str) -> None:
    """Records the operator's finding on a payment in doubt. No `transaction` means unpaid."""
    if not record.closed:
        detail = f"{record.id} is settled by the hub that it is for"
        raise Refusal(Code.WRONG_STATE, "payment", detail)
    found = PaymentState.SETTLED if transaction else PaymentState.VOID
    if (payment.state, payment.transaction_hash) == (found, transaction):
        return  # a repeat
    if payment.state not in _UNDECIDED:
        raise billing.not_in_doubt(payment)
    payment.state, payment.transaction_hash = found, transaction
    payment.reason, payment.updated_at = "", batch.now
    batch.tx.payments.save(payment)
    record.note("payment", OPERATOR_NAME, f"{found}: {transaction or 'no transfer was found'}")
    batch.save(record)
