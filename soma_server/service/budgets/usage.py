"""Metering: prices what work used, draws it from the budget, and reports it."""

import math
import time
from collections import defaultdict
from collections.abc import Callable
from functools import cache
from typing import Any

from soma import limits
from soma.accounting import budget, metering, money
from soma.accounting.metering import RESOURCES, Usage
from soma.accounting.model_usage import ModelSums
from soma.refusal import invalid, nearest, quoted
from soma.v1 import accounts_pb2
from soma.v1 import delegation_pb2 as pb
from soma.wire.mapping import to_json
from soma.work import leases
from soma.work.lifecycle import State
from soma.work.record import Event, Record
from soma_server.service import access
from soma_server.service.access import permissions
from soma_server.service.budgets import models, pricing, reputation, standing, tree
from soma_server.service.engine import results
from soma_server.service.engine.batch import Batch
from soma_server.service.engine.calls import Call, Deferred, Wait, handles
from soma_server.service.engine.snapshot import Snapshot, from_snapshot
from soma_server.store.accounting.accounts import USAGE_COLUMNS

# The event of usage that came with a call that was refused.
USAGE = "usage"
# The hours that the store sums for each period, and how the period is written.
PERIODS = {
    "hour": (1, "%Y-%m-%dT%H"),
    "day": (24, "%Y-%m-%d"),
    "month": (24, "%Y-%m"),
    "total": (2**31, "total"),
}

Sums = defaultdict[str, float]


def _sums() -> Sums:
    return defaultdict(float)


class Tally:
    """One batch's usage, by agent and then by the store's columns."""

    def __init__(self, batch: Batch) -> None:
        self.of = defaultdict[str, Sums](_sums)
        batch.at_end(lambda: batch.tx.accounts.add_usage(int(batch.now // 3600), self.of))


def reported(request: Any) -> Usage:
    """The usage in a request, checked. Empty if it has none."""
    if not request.HasField("usage"):
        return {}
    usage = to_json(request.usage)
    metering.check_usage(usage)
    return usage


def measured(record: Record, result_bytes: int) -> dict[str, float]:
    """The hub's own work: goal and task handed over, the result kept, and each move written."""
    return {
        "tokens": record.hot_tokens * record.attempt,
        # The size of a short result would give it away.
        "bytes_out": result_bytes if results.released(record) else 0,
        "storage_writes": 1 + record.attempt + len(record.ended) + (record.status is State.DONE),
    }


def draw(
    batch: Batch,
    call: Call[Any],
    record: Record,
    attempt: int,
    usage: Usage,
    cost: int,
    *,
    proved: bool,
) -> int | None:
    """Records an attempt's usage, even beyond the budget. The caller then saves the tree.

    A report is the attempt's total, so only what it adds to an earlier one counts. Returns the cost
    of that, or None if it adds nothing. `proved` says that it is the agent's word.
    """
    ledgers = tree.chain(batch, record)
    ledger = ledgers[0]
    counted_cost, *amounts = ledger.reports.get(str(attempt)) or [0] * (1 + len(RESOURCES))
    counted = dict(zip(RESOURCES, amounts, strict=True))
    totals = metering.resources_of(usage)
    added = {each: max(0, totals[each] - counted[each]) for each in RESOURCES}
    if str(attempt) in ledger.reports and not any(added.values()) and cost <= counted_cost:
        return None
    ledger.reports[str(attempt)] = [max(cost, counted_cost), *metering.add(counted, added).values()]
    ledger.usage = metering.add(ledger.usage, added)
    cost = max(0, cost - int(counted_cost))
    if budget.report(ledgers, cost, latest=attempt == record.attempt) and not record.pruned:
        record.note("overrun", call.agent, f"usage of {money.dollars(cost)} is beyond the budget")
        if proved:
            reputation.add_breach(batch, call.agent, f"{record.id}\n{attempt}", "usage")
    # Nothing granted this, so no budget but the agent's own takes its word for it.
    standing.spend(batch, standing.named(batch, call.agent), cost)
    sums = batch.part(Tally).of[call.agent]
    sums["reported_cost"] += cost
    for resource, used in added.items():
        sums[resource] += used
    return cost


def draw_refused(batch: Batch, call: Call[Any], usage: Usage) -> None:
    """Records the usage in a `complete` or `fail` that is refused, since the money is spent."""
    record, agent = batch.record(call.request.id), call.agent
    attempt = leases.attempt_of(record, agent, call.request.lease_token)
    if not (usage and attempt):
        return
    cost = pricing.cost_of(batch, call, record, usage)
    added = draw(batch, call, record, attempt, usage, cost, proved=call.caller.name == agent)
    if added is None:
        return
    if not record.pruned:  # or nothing would erase the event
        record.events.insert(0, Event(USAGE, record.status, agent, attempt, money.dollars(added)))
    tree.save(batch, record)


def count_release(batch: Batch, record: Record) -> None:
    """The size of a result that was withheld."""
    if record.holder:
        batch.part(Tally).of[record.holder]["measured_bytes"] += results.stored_size(record)


def count_completion(batch: Batch, record: Record, agent: str) -> None:
    sums, work = batch.part(Tally).of[agent], measured(record, results.stored_size(record))
    sums["completed"] += 1
    if record.ledger:
        sums["prices"] += record.ledger.price
    sums["measured_tokens"] += work["tokens"]
    sums["measured_bytes"] += work["bytes_out"]
    sums["measured_writes"] += work["storage_writes"]


def fill_metered(shown: accounts_pb2.Metered, told: Usage, cost: float, own: Usage) -> None:
    """All but the price of what was measured, which `priced` adds."""
    for message, usage in ((shown.reported, told), (shown.measured, own)):
        for resource in RESOURCES:
            used = min(usage.get(resource, 0), limits.MAX_SAFE_INTEGER)
            setattr(message, resource, used if resource == "cpu_seconds" else int(used))
    shown.reported_usd = money.usd(cost)


def priced(batch: Batch, call: Call[Any], read: Callable[[Snapshot], Any], listed: str) -> Any:
    """As `from_snapshot`, for a response whose list `listed` has a `usage` in each item."""
    node, reading = batch.node, from_snapshot(batch, call, read)
    if isinstance(reading, Wait):
        return reading

    def work() -> Any:
        response = reading.work()
        price = cache(
            lambda *used: pricing.quote_measured(node, dict(zip(RESOURCES, used, strict=True)))
        )
        for item in getattr(response, listed):
            own = (getattr(item.usage.measured, resource) for resource in RESOURCES)
            item.usage.measured_usd = money.usd(price(*own))
        return response

    # A slow meter must not hold the few threads that every other read needs.
    return call.ask("report", work) if "meter" in node.plugins.parts else Deferred(work)


@handles("usage", access.own_rows)
def report(batch: Batch, call: Call[pb.UsageRequest]) -> Any:
    request = call.request
    period = request.period.lower() or "day"
    if period not in PERIODS:
        raise invalid("type", f"period cannot be {quoted(period)}; {nearest(period, PERIODS)}")
    hours, spelling = PERIODS[period]
    since = limits.seconds("since", request.since, limits.MAX_UNIX_S)
    until = request.until if request.HasField("until") else limits.MAX_UNIX_S
    end_hour = math.ceil(limits.seconds("until", until, limits.MAX_UNIX_S) / 3600)

    def label_of(span: int) -> str:
        return time.strftime(spelling, time.gmtime(span * hours * 3600))

    def read(view: Snapshot) -> pb.UsageResponse:
        totals = defaultdict[tuple[str, str], Sums](_sums)
        by_model = defaultdict[tuple[str, str], list[tuple[str, str, ModelSums]]](list)
        wanted = call.agent, int(since // 3600), end_hour, hours
        for span, agent, *values in view.tx.accounts.usage(*wanted):
            if permissions.acts_as(view, call.caller, agent):
                sums = totals[label_of(span), agent]
                for column, value in zip(USAGE_COLUMNS, values, strict=True):
                    sums[column] += value
        for span, agent, provider, model, *values in view.tx.model_calls.usage(*wanted):
            if permissions.acts_as(view, call.caller, agent):
                totals.setdefault((label_of(span), agent), _sums())
                by_model[label_of(span), agent].append((provider, model, ModelSums(*values)))
        node = view.node
        rates = {} if "meter" in node.plugins.parts else node.settings.rates
        response = pb.UsageResponse(rates=rates)
        for (label, agent), sums in sorted(totals.items()):
            row = response.rows.add(agent=agent, period=label, completed=int(sums["completed"]))
            row.spent_usd = money.usd(sums["spent"])
            row.prices_usd = money.usd(sums["prices"])
            own = {
                "tokens": sums["measured_tokens"],
                "bytes_out": sums["measured_bytes"],
                "storage_writes": sums["measured_writes"],
            }
            fill_metered(row.usage, sums, sums["reported_cost"], own)
            models.fill(row.usage, by_model[label, agent])
        return response

    return priced(batch, call, read, "rows")
