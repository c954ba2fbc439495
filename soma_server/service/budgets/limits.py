"""The operator's calls that set, list and remove limits."""

import secrets

from soma import limits
from soma.accounting import money
from soma.accounting.standing import HUB, PERIODS, StandingBudget, next_period_start, time_zone
from soma.names import ANYONE, address
from soma.refusal import invalid, nearest, quoted
from soma.v1 import limits_pb2 as pb
from soma_server.service import access
from soma_server.service.budgets import standing
from soma_server.service.engine.batch import Batch
from soma_server.service.engine.calls import Call, handles
from soma_server.service.engine.node import Node


def _read_name(node: Node, request: pb.SetLimitRequest | pb.RemoveLimitRequest) -> str:
    if bool(request.agent) == request.hub:
        raise invalid("required", "give either agent or hub")
    name = HUB if request.hub else address("agent", request.agent)
    if name == ANYONE:
        raise invalid("name", "agent cannot be '*'; to limit all agents together, give hub")
    return name


def _read_limit(node: Node, request: pb.SetLimitRequest) -> str:
    if not (request.HasField("budget_usd") and request.period):
        raise invalid("required", "a limit needs budget_usd and period")
    limits.within("budget_usd", request.budget_usd, 0, limits.MAX_USD)
    if request.period.lower() not in PERIODS:
        advice = nearest(request.period, PERIODS)
        raise invalid("type", f"period cannot be {quoted(request.period)}; {advice}")
    if request.timezone:
        time_zone(limits.short("timezone", request.timezone, limits.MAX_NAME))
    return _read_name(node, request)


@handles("set_limit", access.operator, prepare=_read_limit)
def set_limit(batch: Batch, call: Call[pb.SetLimitRequest]) -> pb.SetLimitResponse:
    request, name = call.request, call.prepared
    amount, period = money.allowance(request.budget_usd), request.period.lower()
    budget = next(iter(standing.named(batch, name)), None)
    timezone = request.timezone or (budget.timezone if budget else "UTC")
    renews_at = next_period_start(batch.now, period, timezone)
    if budget is None:
        id = secrets.randbits(53)
        budget = StandingBudget(name, id, amount, period, timezone, batch.now, renews_at)
        batch.part(standing.Budgets).add(budget)
    else:
        standing.reopen(batch, budget, held_work_back=budget.used_up)
        budget.amount, budget.period = amount, period
        budget.timezone, budget.renews_at = timezone, renews_at
    standing.announce_change(batch)
    return pb.SetLimitResponse(limit=_shown(budget))


@handles("list_limits", access.operator)
def list_limits(batch: Batch, call: Call[pb.ListLimitsRequest]) -> pb.ListLimitsResponse:
    budgets = standing.named(batch, *batch.tx.standing.names())
    return pb.ListLimitsResponse(limits=map(_shown, budgets))


@handles("remove_limit", access.operator, prepare=_read_name)
def remove_limit(batch: Batch, call: Call[pb.RemoveLimitRequest]) -> pb.RemoveLimitResponse:
    found = standing.named(batch, call.prepared)
    for budget in found:
        standing.reopen(batch, budget, held_work_back=False)
        batch.part(standing.Budgets).remove(budget.name)
        standing.announce_change(batch)
    return pb.RemoveLimitResponse(removed=bool(found))


def _shown(budget: StandingBudget) -> pb.Limit:
    shown = pb.StandingBudget(
        limit_usd=money.usd(budget.amount),
        period=budget.period,
        timezone=budget.timezone,
        spent_usd=money.usd(budget.spent),
        reserved_usd=money.usd(budget.reserved),
        remaining_usd=money.usd(budget.remaining),
        renews_at=budget.renews_at,
    )
    return pb.Limit(agent=budget.name, hub=budget.name == HUB, budget=shown)
