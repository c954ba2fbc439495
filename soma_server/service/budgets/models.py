"""The usage of models, as replies show it."""

from collections import defaultdict
from collections.abc import Iterable
from operator import add

from soma import limits
from soma.accounting import money
from soma.accounting.model_usage import ModelSums
from soma.v1 import accounts_pb2

Listed = Iterable[tuple[str, str, ModelSums]]


def shown(listed: Listed) -> list[accounts_pb2.ModelUsage]:
    """Takes each provider and model with some sums, and returns their totals, dearest first."""
    totals = defaultdict[tuple[str, str], ModelSums](ModelSums)
    for provider, model, sums in listed:
        totals[provider, model] = ModelSums(*map(add, totals[provider, model], sums))
    messages = []
    for (provider, model), sums in sorted(totals.items(), key=lambda item: (-item[1].cost, item)):
        counts = {name: int(min(n, limits.MAX_SAFE_INTEGER)) for name, n in sums._asdict().items()}
        del counts["cost"], counts["estimated_cost"]
        messages.append(
            accounts_pb2.ModelUsage(
                provider=provider,
                model=model,
                cost_usd=money.usd(sums.cost),
                estimated_usd=money.usd(sums.estimated_cost),
                **counts,
            )
        )
    return messages


def fill(metered: accounts_pb2.Metered, listed: Listed) -> None:
    listed = list(listed)
    metered.model.extend(shown(listed))
    metered.model_usd = money.usd(sum(sums.cost for _, _, sums in listed))
