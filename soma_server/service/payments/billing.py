"""Sees to it that `cost_usdc` is authorised before the work is claimed.

Whatever brings paid work in calls `check`, before it changes anything, and then `attach`.
"""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from soma.accounting import money, payments, reasons
from soma.accounting.budget import Ledger
from soma.accounting.payments import Authorization, Declaration, Offer, Payment, PaymentState
from soma.names import ANYONE
from soma.refusal import Code, Refusal, invalid, nearest, quoted
from soma.v1 import payment_pb2 as pb
from soma.wire import jsontext
from soma.work import leases, router
from soma.work.agents import Agent
from soma.work.lifecycle import Move, State
from soma.work.record import Record
from soma_server.service import access
from soma_server.service.access import permissions
from soma_server.service.budgets import policy, tree
from soma_server.service.engine import results, views
from soma_server.service.engine.batch import Batch
from soma_server.service.engine.calls import Call, Deferred, Requester, Wait, by_id, handles
from soma_server.service.engine.node import Node
from soma_server.service.engine.periodic import PeriodicTasks
from soma_server.service.engine.snapshot import Snapshot, from_snapshot
from soma_server.service.payments.facilitator import Facilitator
from soma_server.settings import Profile

SETTLEMENT = "settlement"
MAX_PASSED_OVER = 10_000


class Bill(NamedTuple):
    """What is to be paid for."""

    id: str
    # The envelope's ledger, then its ancestors'.
    ledgers: Sequence[Ledger]
    # The executor, or `*` for the router to choose one.
    addressee: str
    # The latest that the work may start.
    until: float
    declined_by: Sequence[str] = ()


class Verified(NamedTuple):
    authorization: Authorization
    payee: Agent
    asked: dict[str, Any]


Accepted = Declaration | Verified | None


def check(batch: Batch, by: Requester, bill: Bill, offer: Offer | None) -> Accepted:
    """Refuses, with the challenge, an offer that does not pay. May ask the facilitator, once.

    None means that the work may wait unpaid, for a declaration at its claim.
    """
    x402, cost = batch.node.settings.x402, bill.ledgers[0].fixed_price or 0
    if x402 is None:
        if offer is None and declared_amount(batch.node, Declaration(cost)):
            return None
        return check_declaration(batch.node, bill.id, cost, offer)
    x402.asset.units(cost)
    payee = _payee(batch, by, bill)
    # A claim in the envelope's last moment still gets a whole lease.
    valid_s = math.ceil(bill.until - batch.now + leases.DEFAULT_LEASE_S + payments.SETTLING_S)
    asked = x402.asset.requirements(cost, payee.wallet, valid_s)
    if not isinstance(offer, Authorization):
        detail = f"this work costs {money.dollars(cost)}; repeat the call with an x402 payment"
        raise payments.demand(detail, bill.id, asked)
    if batch.tx.payments.envelope_paid_by(offer.digest) not in (None, bill.id):
        raise payments.reused_authorization()
    if shortfall := offer.shortfall(asked, bill.until):
        raise payments.demand(shortfall, bill.id, asked)
    verify = partial(batch.node.part(Facilitator).verify, offer.payload(asked))
    verdict = by.ask("payment", verify)
    if not verdict.ok and verdict.reason in reasons.UNCHECKED:
        detail = f"the facilitator could not check it ({verdict.reason}); repeat the call"
        raise Refusal(Code.UNAVAILABLE, "facilitator", detail, 1)
    if not verdict.ok:
        raise payments.demand(f"the facilitator refuses it: {verdict.reason}", bill.id, asked)
    return Verified(offer, payee, asked)


def _payee(batch: Batch, by: Requester, bill: Bill) -> Agent:
    if bill.addressee != ANYONE:
        agent = batch.agent(bill.addressee)
        if agent.revoked or not agent.wallet:
            detail = f"{quoted(agent.name)} has no registered wallet, so it cannot be paid"
            raise Refusal(Code.WRONG_STATE, "wallet", detail)
        return agent
    own, *above = bill.ledgers
    reserved = [replace(own, price=own.fixed_price or 0), *above]
    payable = (agent for agent in batch.tx.agents.registered() if agent.wallet)
    objection = policy.objection(batch, by, bill.id, own)
    best, _ = router.choose(payable, reserved, bill.declined_by, objection)
    if best is None:
        detail = "no agent that has a registered wallet is able to take this work"
        raise Refusal(Code.WRONG_STATE, "wallet", detail)
    return best


def declared_amount(node: Node, offer: Offer | None) -> int:
    """What an offer declares, if this hub takes declarations."""
    taken = node.settings.x402 is None and node.settings.profile is not Profile.MANAGED
    return offer.amount if taken and isinstance(offer, Declaration) else 0


def check_declaration(node: Node, id: str, cost: int, offer: Offer | None) -> Declaration:
    if declared_amount(node, offer) >= cost:
        return Declaration(cost)
    if node.settings.x402:
        advice = "its sender has yet to pay"
    elif node.settings.profile is Profile.MANAGED:
        advice = "a managed hub takes payment only through a facilitator, which this one lacks"
    else:
        example = jsontext.dumps({"amount": money.usd(cost), "asset": payments.DECLARED_ASSET})
        advice = f"this hub has no facilitator, so declare at least that as payment: {example}"
    raise payments.payment_required(f"{id} costs {money.dollars(cost)}; {advice}")


def attach(batch: Batch, record: Record, accepted: Accepted, agent: str) -> None:
    """Records what `check` accepted, for a record that is in the batch."""
    payment = of(batch, record)
    if accepted is None:
        enter(batch, record, payment, PaymentState.VOID if record.closed else PaymentState.UNPAID)
        return
    if isinstance(accepted, Declaration):
        payment.asset, state = payments.DECLARED_ASSET, PaymentState.DECLARED
    else:
        authorization, payee, asked = accepted
        payment.asset, payment.network = asked["asset"], asked["network"]
        payment.payer, payment.pay_to = authorization.transfer["from"], asked["payTo"]
        payment.payload = jsontext.dumps(authorization.payload(asked))
        payment.valid_before, payment.transaction_hash = authorization.valid_before, ""
        batch.tx.payments.use(authorization.digest, record.id)
        tree.chain(batch, record)[0].work_until = authorization.valid_before - payments.SETTLING_S
        if record.addressee == ANYONE and not record.closed:
            _assign(record, payee, agent)
        state = PaymentState.PENDING if record.status is State.DONE else PaymentState.AUTHORIZED
    record.note("payment", agent, f"{state}: {money.dollars(payment.amount)}")
    enter(batch, record, payment, state)


def _assign(record: Record, payee: Agent, agent: str) -> None:
    reason = f"{quoted(payee.name)} is the cheapest able agent that has a wallet"
    record.mailbox = payee.name
    record.routing = jsontext.dumps(
        {"agent": payee.name, "reason": reason, "cost_per_call": money.usd(payee.cost)}
    )
    record.note(Move.ROUTE, agent, reason)


def of(view: Batch | Snapshot, record: Record) -> Payment:
    """The payment of a record that costs something."""
    assert record.ledger and record.ledger.fixed_price
    stored = view.tx.payments.get(record.seq)
    return stored or Payment(record.seq, record.id, record.ledger.fixed_price, view.node.clock())


def enter(batch: Batch, record: Record, payment: Payment, state: str, reason: str = "") -> None:
    """Changes a payment's state, and the copy of that state in its record's ledger."""
    payment.state = tree.chain(batch, record)[0].payment = state
    payment.reason, payment.updated_at = reason, batch.now
    payment.due_at = None
    # After a restore, an authorisation may have been used, and its settlement must know that.
    payment.doubts = payment.doubts if state == PaymentState.PENDING else 0
    if state == PaymentState.PENDING:
        payment.due_at = batch.now
        batch.node.part(PeriodicTasks).hurry(SETTLEMENT)
    elif state != PaymentState.AUTHORIZED:
        payment.payload = None
    batch.tx.payments.save(payment)
    batch.save(record)


def after_moves(batch: Batch, record: Record, events: object) -> None:
    ledger = record.ledger
    if (
        ledger
        and ledger.payment in (PaymentState.UNPAID, PaymentState.AUTHORIZED)
        and record.closed
    ):
        payment = of(batch, record)
        undecided = record.status is State.DONE or payment.doubts
        enter(batch, record, payment, PaymentState.PENDING if undecided else PaymentState.VOID)


def forfeit(batch: Batch, record: Record) -> None:
    """Stops asking for a payment that has failed. The result then stays withheld for good."""
    if record.ledger and record.ledger.payment == PaymentState.FAILED:
        reason = "its payment failed, and the result was given up"
        record.note("payment", record.sender, f"{PaymentState.VOID}: {reason}")
        enter(batch, record, of(batch, record), PaymentState.VOID, reason)


def shown(view: Batch | Snapshot, record: Record) -> pb.Payment | None:
    if not (record.ledger and record.ledger.fixed_price):
        return None
    payment = of(view, record)
    return pb.Payment(
        id=record.id,
        state=payment.state,
        amount_usdc=money.usd(payment.amount),
        asset=payment.asset,
        network=payment.network,
        payer=payment.payer,
        pay_to=payment.pay_to,
        transaction=payment.transaction_hash,
        reason=payment.reason,
        withheld=record.status is State.DONE and not results.released(record),
        updated_at=payment.updated_at,
    )


def read_offer(node: Node, request: Any) -> Offer | None:
    return payments.read_offer(request)


def priced(batch: Batch, id: str) -> Record:
    record = batch.record(id)
    if not (record.ledger and record.ledger.fixed_price):
        raise Refusal(Code.WRONG_STATE, "payment", f"{record.id} has no cost_usdc to pay")
    return record


def not_in_doubt(payment: Payment) -> Refusal:
    detail = f"the payment of {payment.id} is {payment.state}, so nothing is in doubt"
    return Refusal(Code.WRONG_STATE, "payment", detail)


def pay_later(
    batch: Batch, by: Requester, record: Record, offer: Offer | None, actor: str = ""
) -> None:
    """Takes payment for a record that is `owed` one. The history names `actor`, if it is given."""
    done = record.status is State.DONE
    if record.forfeited or (record.closed and not done):
        raise record.wrong_state("pay for")
    if done and batch.node.settings.x402 is None:
        detail = f"the result of {record.id} takes an x402 payment, and so a facilitator"
        raise payments.payment_required(detail)
    until = batch.now if done else record.expires_at
    bill = Bill(record.id, tree.chain(batch, record), record.addressee, until, record.declined_by)
    accepted = check(batch, by, bill, offer)
    if accepted is None:
        check_declaration(batch.node, record.id, record.owed, None)
    attach(batch, record, accepted, actor or by.agent)


@handles("pay", access.its_sender, prepare=read_offer, announce=by_id)
def pay(batch: Batch, call: Call[pb.PayRequest]) -> pb.PayResponse:
    record = priced(batch, call.request.id)
    if record.owed:  # else a repeat
        pay_later(batch, call, record, call.prepared, permissions.actor(batch, call))
    return pb.PayResponse(payment=shown(batch, record))


@handles("list_payments", access.anyone)
def list_payments(batch: Batch, call: Call[pb.ListPaymentsRequest]) -> Deferred | Wait:
    request, state = call.request, call.request.state.strip().lower()
    before, limit = views.page_start(request.cursor, 2**62), views.page_limit(request)
    if state and state not in list(PaymentState):
        advice = nearest(state, map(str, PaymentState))
        raise invalid("type", f"state cannot be {quoted(state)}; {advice}")

    def read(view: Snapshot) -> pb.ListPaymentsResponse:
        page, start, seen = pb.ListPaymentsResponse(cursor=request.cursor), before, 0
        while found := view.tx.payments.newest(start, limit + 1, state):
            for payment in found:
                if len(page.payments) == limit or seen == MAX_PASSED_OVER:
                    page.more = True
                    return page
                start, seen, page.cursor = payment.seq, seen + 1, str(payment.seq)
                record = view.find(payment.id)
                if record and permissions.may_read(view, call.caller, record):
                    page.payments.append(shown(view, record) or pb.Payment())
        return page

    return from_snapshot(batch, call, read)
