"""The series of `/metrics` that are about money."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime

from prometheus_client.core import GaugeMetricFamily, Metric

from soma.v1 import limits_pb2
from soma.v1.delegation_pb2 import UsageRequest, UsageResponse

# Callers choose the names of agents and models, so only the dearest get a label. The rest are
# summed under `OTHERS`, which is not a valid agent's name.
MAX_LABELS = 100
OTHERS = "@others"
HUB = "@hub"
_OF_MODELS = {
    "cost_usd": "What calls through the gateway were charged this month.",
    "estimated_usd": "The part of that which is a bound, and not the provider's own count.",
    "calls": "Calls through the gateway this month.",
    "input_tokens": "The tokens that they read.",
    "output_tokens": "The tokens that they wrote.",
}
_OF_STANDING_BUDGETS = {
    "limit_usd": "What a standing budget grants in one period.",
    "spent_usd": "What has been spent of it in this period.",
    "remaining_usd": "What it may still grant.",
}

Labels = tuple[str, ...]


def this_month(now: float) -> UsageRequest:
    """A scrape reads one month at most, however old the store is."""
    today = datetime.fromtimestamp(now, UTC)
    since = datetime(today.year, today.month, 1, tzinfo=UTC).timestamp()
    return UsageRequest(since=since, period="total")


def spending(usage: UsageResponse) -> Iterator[Metric]:
    """These are gauges, since a late settlement can lower an estimate."""
    agents: dict[Labels, dict[str, float]] = {
        (row.agent,): {
            "model": row.usage.model_usd,
            "spend": row.spent_usd,
            "usage": row.usage.reported_usd,
            "price": row.prices_usd,
        }
        for row in usage.rows
    }
    meaning = "What budgets paid for an agent's work this month, in UTC."
    spent = GaugeMetricFamily("soma_month_spent_usd", meaning, labels=["agent", "kind"])
    for labels, kinds in _dearest(agents, ("model", "spend", "usage", "price")).items():
        for kind, amount in kinds.items():
            spent.add_metric([*labels, kind], amount)
    yield spent

    models = defaultdict[Labels, dict[str, float]](lambda: defaultdict(float))
    for used in (used for row in usage.rows for used in row.usage.model):
        for member in _OF_MODELS:
            models[used.provider, used.model][member] += getattr(used, member)
    named = _dearest(models, ("cost_usd",))
    for member, meaning in _OF_MODELS.items():
        name = f"soma_month_model_{member}"
        family = GaugeMetricFamily(name, meaning, labels=["provider", "model"])
        for labels, sums in named.items():
            family.add_metric(labels, sums[member])
        yield family


def _dearest(
    sums: dict[Labels, dict[str, float]], money: Iterable[str]
) -> dict[Labels, dict[str, float]]:
    ranked = sorted(sums, key=lambda labels: -sum(sums[labels][member] for member in money))
    kept = {labels: sums[labels] for labels in ranked[:MAX_LABELS]}
    for labels in ranked[MAX_LABELS:]:
        others = kept.setdefault((OTHERS,) * len(labels), defaultdict(float))
        for member, amount in sums[labels].items():
            others[member] += amount
    return kept


def standing_budgets(listed: limits_pb2.ListLimitsResponse) -> Iterator[Metric]:
    for member, meaning in _OF_STANDING_BUDGETS.items():
        family = GaugeMetricFamily(f"soma_standing_budget_{member}", meaning, labels=["agent"])
        for limit in listed.limits:
            if limit.HasField("budget"):
                family.add_metric([limit.agent or HUB], getattr(limit.budget, member))
        yield family
