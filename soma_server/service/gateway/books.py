"""Reserves the cost of a model call, settles it, and stores a record of the call."""

import time
from collections.abc import Mapping
from operator import add, sub
from typing import NamedTuple

import orjson

from soma.accounting import budget, model_usage, money
from soma.accounting.budget import Ledger
from soma.accounting.model_usage import ModelSums
from soma.accounting.reservation import Reservation
from soma.v1 import gateway_pb2 as pb
from soma.work.lifecycle import State
from soma.work.record import Event, Record
from soma_server.gateway.keys import bad_key
from soma_server.prices import Usage
from soma_server.service import access
from soma_server.service.budgets import reservations, tree
from soma_server.service.engine import views
from soma_server.service.engine.batch import Batch, closing_of
from soma_server.service.engine.calls import Call, Deferred, Wait, by_id, handles, internal
from soma_server.service.engine.snapshot import Snapshot, from_snapshot
from soma_server.service.gateway import replies
from soma_server.store.accounting.model_calls import Hour, ModelCall, Outcomes
from soma_server.store.accounting.model_replies import Reply
from soma_server.store.driver import Row

# The hub that runs a call keeps renewing its reservation. If that hub is killed, the reservation
# is charged in full at most this much later.
RESERVATION_TTL_S = 60.0
RENEW_EVERY_S = 15.0


class InFlight(NamedTuple):
    envelope_id: str
    reservation: str


class Settlement(NamedTuple):
    envelope_id: str
    reservation: str
    cost: int
    usage: Usage = Usage()
    estimated: bool = False
    http_status: int = 0
    # The digest of each id that the reply gave out, with the tokens that it holds, if known.
    ids: Mapping[bytes, int | None] = {}
    # The request and its reply, if that is to be kept for replay.
    exchanged: tuple[replies.Asked, Reply] | None = None


class _Rows:
    """What one batch's settlements write."""

    def __init__(self, batch: Batch) -> None:
        self.calls: dict[tuple[int, int], ModelCall] = {}
        self.corrected: list[tuple[int, int]] = []
        self.hours: dict[Hour, tuple[ModelSums, Outcomes]] = {}
        self.ids: list[Row] = []
        self._tx = batch.tx
        batch.at_end(self._write)

    def _write(self) -> None:
        if self.corrected:
            self._tx.model_calls.remove(self.corrected)
        self._tx.model_calls.add(list(self.calls.values()))
        self._tx.model_calls.add_to_hours(self.hours)
        if self.ids:
            self._tx.providers.add_ids(self.ids)


def reserve(batch: Batch, record: Record, agent: str, provider: str, model: str, cost: int) -> str:
    """Reserves an amount that has passed `reservations.check`. Returns the reservation's id."""
    ledgers = tree.chain(batch, record)
    budget.post_in_flight(ledgers, cost)
    number = _next_number(ledgers[0])
    return reservations.reserve(
        batch,
        record,
        agent,
        cost,
        payee=provider,
        calls=1,
        ttl_s=RESERVATION_TTL_S,
        by_hub=True,
        detail=orjson.dumps((number, batch.now, model)).decode(),
    ).id


def _next_number(ledger: Ledger) -> int:
    return ledger.calls + ledger.replayed + 1


def note_replay(batch: Batch, record: Record, agent: str, provider: str, model: str) -> None:
    """Lists a call that got a recorded reply. It counts towards no limit and no sum."""
    ledger = tree.chain(batch, record)[0]
    number = _next_number(ledger)
    ledger.replayed += 1
    budget.note_gateway_use(ledger, record.attempt)
    call = (record.seq, number, record.attempt, agent, provider, model, batch.now, 0.0, 200)
    batch.part(_Rows).calls[record.seq, number] = ModelCall(
        *call, 0, 0, 0, 0, 0, 0, 0, 0, replayed=1
    )
    reason = f"{money.dollars(0)} to {provider} for {model}: replayed"
    record.events.append(
        Event(reservations.MODEL_CALL, record.status, agent, record.attempt, reason)
    )
    tree.save(batch, record)


def _announce(batch: Batch, call: Call[InFlight | Settlement]) -> None:
    reservations.expect(batch, call.request.reservation, call.request.envelope_id)


@internal("watch_model_call", announce=_announce)
def watch(batch: Batch, call: Call[InFlight]) -> Wait:
    """Renews a call's reservation until it is abandoned, and refuses if the work is called off."""
    record = batch.record(call.request.envelope_id)
    if record.closed and record.status is not State.DONE:
        raise bad_key(f"this call was ended, since {record.id} is {record.status}")
    reservation = reservations.find(batch, call.request.reservation)
    if reservation and reservation.expires_at < batch.now + RESERVATION_TTL_S - RENEW_EVERY_S / 2:
        reservations.extend(batch, reservation, RESERVATION_TTL_S)
    call.wait_until = time.monotonic() + RENEW_EVERY_S
    return Wait((closing_of(record.id),))


@internal("settle_model_call", announce=_announce, writes=True)
def settle(batch: Batch, call: Call[Settlement]) -> None:
    settlement = call.request
    reservation = reservations.find(batch, settlement.reservation)
    if reservation is None:
        return  # This is a repeat.
    record = batch.record(settlement.envelope_id)
    kept = _keep(batch, record, reservation, settlement, corrects=reservation.charged)
    if settlement.exchanged:
        replies.keep(batch, record, reservation, kept.number, *settlement.exchanged)
    said = f"{kept.input_tokens} tokens in, {kept.output_tokens} out"
    if not 200 <= kept.http_status < 300:
        said = f"status {kept.http_status}" if kept.http_status else "no reply"
    reason = f"{money.dollars(kept.cost)} to {kept.provider} for {kept.model}: {said}"
    reservations.settle(
        batch, reservation, kept.cost, reason=reason, estimated=bool(kept.estimated)
    )


def on_expiry(batch: Batch, record: Record, reservation: Reservation) -> None:
    """Records a call whose hub was killed or cut off. Its reservation has been charged in full."""
    unknown = Settlement(record.id, reservation.id, reservation.amount, estimated=True)
    _keep(batch, record, reservation, unknown, corrects=None)
    tree.save(batch, record)


def _keep(
    batch: Batch,
    record: Record,
    reservation: Reservation,
    settlement: Settlement,
    *,
    corrects: int | None,
) -> ModelCall:
    """Records a call and its usage. `corrects` is an earlier estimate to replace, if any."""
    number, started_at, model = orjson.loads(reservation.detail)
    agent, provider, usage = reservation.agent, reservation.payee or "", settlement.usage
    cost, estimated = settlement.cost, settlement.estimated
    tokens = (
        usage.input_tokens,
        usage.output_tokens,
        usage.cache_read_tokens,
        usage.cache_write_tokens + usage.long_cache_write_tokens,
        usage.reasoning_tokens,
    )
    call = ModelCall(
        *(record.seq, number, reservation.attempt, agent, provider, model, started_at),
        *(max(0.0, batch.now - started_at), settlement.http_status, *tokens),
        *(cost, reservation.amount, int(estimated)),
    )
    rows = batch.part(_Rows)
    sums = ModelSums(1, *tokens, cost, cost if estimated else 0)
    ledgers = tree.chain(batch, record)
    if corrects is None:
        budget.post_in_flight(ledgers, -reservation.amount)
    else:
        sums = ModelSums(*map(sub, sums, ModelSums(1, cost=corrects, estimated_cost=corrects)))
        rows.corrected.append((record.seq, number))
    for ledger in ledgers:
        model_usage.add_to(ledger.models, provider, model, sums)
    hour = (int(started_at // 3600), agent, provider, model)
    summed, before = rows.hours.get(hour) or (ModelSums(), Outcomes())
    # An estimate that is corrected was counted as a call with no reply.
    failed = before.failed + (not 200 <= call.http_status < 300) - (corrects is not None)
    outcomes = Outcomes(failed, batch.now, call.http_status)
    rows.hours[hour] = ModelSums(*map(add, summed, sums)), outcomes
    if not record.pruned:  # Nothing would erase these again.
        rows.calls[record.seq, number] = call
        rows.ids += [(id, provider, agent, held, record.seq) for id, held in settlement.ids.items()]
    return call


@handles("list_model_calls", access.reader, announce=by_id)
def list_model_calls(batch: Batch, call: Call[pb.ListModelCallsRequest]) -> Deferred | Wait:
    request = call.request
    seq = batch.record(request.id).seq
    after, limit = views.page_start(request.cursor, 0), views.page_limit(request)

    def read(view: Snapshot) -> pb.ListModelCallsResponse:
        found = view.tx.model_calls.of(seq, after, limit + 1)
        page = pb.ListModelCallsResponse(cursor=request.cursor, more=len(found) > limit)
        for stored in found[:limit]:
            members = stored._asdict()
            del members["envelope"]
            page.cursor = str(members.pop("number"))
            for name in ("cost", "reserved"):
                members[f"{name}_usd"] = money.usd(members.pop(name))
            members |= {"estimated": bool(stored.estimated), "replayed": bool(stored.replayed)}
            page.calls.add(**members)
        return page

    return from_snapshot(batch, call, read)
