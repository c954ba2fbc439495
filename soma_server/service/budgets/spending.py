"""The calls by which a holder asks for money: spend, reserve and settle."""

from typing import NamedTuple

from soma import limits
from soma.accounting import budget, money
from soma.accounting.reservation import DEFAULT_TTL_S, Reservation
from soma.names import OPERATOR_NAME, fold, label
from soma.refusal import Code, Refusal, invalid, quoted
from soma.v1 import delegation_pb2 as pb
from soma.wire import jsontext
from soma.work import leases
from soma.work.record import Record
from soma_server.service import access
from soma_server.service.access import permissions
from soma_server.service.budgets import policy, reputation, reservations, standing, tree, usage
from soma_server.service.engine.batch import Batch
from soma_server.service.engine.calls import Call, by_id, handles
from soma_server.service.engine.node import Node
from soma_server.service.engine.repeats import Once

MAX_CALLS_A_SPEND = 1_000_000
MIN_TTL_S = 0.001

Asking = Call[pb.SpendRequest] | Call[pb.ReserveRequest]


class _Grant(NamedTuple):
    amount: int
    payee: str | None
    calls: int


def _read_grant(node: Node, request: pb.SpendRequest | pb.ReserveRequest) -> _Grant:
    limits.within("amount_usd", request.amount_usd, 0, limits.MAX_USD)
    limits.within("calls", request.calls, 0, MAX_CALLS_A_SPEND)
    payee = fold(label("payee", request.payee)) if request.payee else None
    return _Grant(money.charge(request.amount_usd), payee, request.calls)


def _asked(call: Asking) -> str:
    return jsontext.dumps([call.agent, *call.prepared])


def _once(batch: Batch, call: Asking, record: Record) -> Once:
    scope = f"{call.rpc.name} {record.seq}"
    return Once(batch, scope, call.request.request_id, _asked(call).encode())


def _check_grant(batch: Batch, call: Asking, record: Record, what: str) -> None:
    request, agent = call.request, call.agent
    amount, payee, calls = call.prepared
    leases.check_holder(record, agent, request.lease_token, "spend on")
    ledger = tree.chain(batch, record)[0]
    try:
        reservations.check(
            batch, record, agent, amount, payee=payee, calls=calls, what=what, needs_approval=True
        )
    except Refusal as refusal:
        offence = f"{record.id}\n{request.request_id or _asked(call)}"
        if payee or refusal.rule != "payee":  # To leave the payee out is a slip, and no breach.
            reputation.judge(batch, call, refusal, offence, ledger, amount=amount, calls=calls)
        raise
    policy.consult(batch, call, "spend", record.id, ledger, payee=payee, amount=amount, calls=calls)


@handles("spend", access.holder, prepare=_read_grant, announce=by_id)
def spend(batch: Batch, call: Call[pb.SpendRequest]) -> pb.SpendResponse:
    record, agent = batch.record(call.request.id), call.agent
    amount, payee, calls = call.prepared
    once = _once(batch, call, record)
    if once.earlier_reply() is None:
        _check_grant(batch, call, record, "this spend")
        ledgers = tree.chain(batch, record)
        budget.post(ledgers, spent=amount, calls=calls)
        budget.grant(ledgers, amount, calls)
        standing.spend(batch, standing.covering(batch, record, agent), amount)
        record.note("spend", agent, reservations.describe(amount, payee))
        tree.save(batch, record)
        batch.part(usage.Tally).of[agent]["spent"] += amount
        once.remember()
    response = pb.SpendResponse()
    tree.fill_budget(response.budget, batch, record)
    return response


def _read_reservation(node: Node, request: pb.ReserveRequest) -> _Grant:
    if request.HasField("ttl_s"):
        limits.seconds("ttl_s", request.ttl_s, limits.MAX_LEASE_S, low=MIN_TTL_S)
    return _read_grant(node, request)


@handles("reserve", access.holder, prepare=_read_reservation, announce=by_id)
def reserve(batch: Batch, call: Call[pb.ReserveRequest]) -> pb.ReserveResponse:
    request, agent = call.request, call.agent
    record, (amount, payee, calls) = batch.record(request.id), call.prepared
    once = _once(batch, call, record)
    secret = once.earlier_reply()
    if secret is None:
        _check_grant(batch, call, record, "this reservation")
        record.note("reserve", agent, reservations.describe(amount, payee))
        ttl_s = request.ttl_s or DEFAULT_TTL_S
        secret = reservations.reserve(
            batch, record, agent, amount, payee=payee, calls=calls, ttl_s=ttl_s
        ).id.encode()
        once.remember(secret)
    elif leases.attempt_of(record, agent, request.lease_token) is None:
        # A request's id can be guessed, so a repeat shows the secret only to a lease's holder.
        raise leases.not_holder(record, agent, request.lease_token, "spend on")
    response = pb.ReserveResponse(reservation=secret.decode())
    tree.fill_budget(response.budget, batch, record)
    return response


def _read_settlement(node: Node, request: pb.SettleRequest) -> int:
    limits.short("reservation", request.reservation, limits.MAX_NAME)
    if request.HasField("amount_usd") == request.estimated:
        raise invalid("required", "give either amount_usd or estimated")
    limits.within("amount_usd", request.amount_usd, 0, limits.MAX_USD)
    return money.charge(request.amount_usd)


def _announce(batch: Batch, call: Call[pb.SettleRequest]) -> None:
    reservations.expect(batch, call.request.reservation)


def _own_reservation(batch: Batch, call: Call[pb.SettleRequest]) -> Reservation:
    reservation = reservations.find(batch, call.request.reservation)
    if reservation is None or reservation.by_hub:
        detail = "there is no such reservation; give the value that reserve returned"
        raise Refusal(Code.NOT_FOUND, "reservation", detail)
    if call.agent not in ("", reservation.agent):
        detail = f"{quoted(call.agent)} did not make this reservation"
        raise Refusal(Code.FORBIDDEN, "reservation", detail)
    access.act_as(batch, call, reservation.agent)
    return reservation


@handles("settle", access.own_rows, prepare=_read_settlement, announce=_announce)
def settle(batch: Batch, call: Call[pb.SettleRequest]) -> pb.SettleResponse:
    reservation, amount = _own_reservation(batch, call), call.prepared
    record = batch.record(reservation.envelope)
    if call.request.estimated:
        if reservation.charged is None:
            reservations.expire(batch, reservation)
    elif not reservation.settled:
        ledgers = tree.chain(batch, record)
        if call.caller.name and budget.is_beyond_budget(
            ledgers, reservation, amount, record.attempt
        ):
            reputation.add_breach(batch, call.agent, reservation.id, "usage")
        by = OPERATOR_NAME if permissions.oversees(call) else ""
        reservations.settle(batch, reservation, amount, event=reservations.SETTLE, by=by)
    elif amount != reservation.charged:
        detail = f"it was settled at {money.dollars(reservation.charged or 0)}, which stands"
        raise Refusal(Code.DUPLICATE, "reservation", detail)
    response = pb.SettleResponse()
    tree.fill_budget(response.budget, batch, record)
    return response
