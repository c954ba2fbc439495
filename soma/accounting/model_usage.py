"""What calls through the gateway used, summed by model."""

from operator import add
from typing import NamedTuple

# A ledger is rewritten on every call, so it names only so many models.
MAX_MODELS = 64
OTHER_MODELS = "/(other)"

# The fields of `ModelSums` as a list, by `provider/model`. No provider's name has a slash.
ByModel = dict[str, list[int]]


class ModelSums(NamedTuple):
    """Money is in nano-dollars."""

    calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    cache_read_tokens: int = 0
    cache_write_tokens: int = 0
    reasoning_tokens: int = 0
    cost: int = 0
    # The part of `cost` that is a bound.
    estimated_cost: int = 0


def add_to(totals: ByModel, provider: str, model: str, more: ModelSums) -> None:
    name = f"{provider}/{model}"
    if name not in totals and len(totals) >= MAX_MODELS:
        name = OTHER_MODELS
    totals[name] = list(map(add, totals.get(name) or ModelSums(), more))


def listed(totals: ByModel) -> list[tuple[str, str, ModelSums]]:
    """Each provider and model, with its sums."""
    parted = ((name.partition("/"), sums) for name, sums in totals.items())
    return [(provider, model, ModelSums(*sums)) for (provider, _, model), sums in parted]
