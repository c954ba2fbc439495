"""The resources that work can use, and the built-in rates for them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from soma import limits

# Each resource's amount. A worker's report may also have the `MODEL_MEMBERS`.
Usage = Mapping[str, Any]

# USD for one unit of each resource.
DEFAULT_RATES = {
    # Tokens of an unnamed model are priced as a dear one's, which errs toward the cap.
    "tokens": 15e-6,
    "cpu_seconds": 0.00004,
    "bytes_out": 1.2e-7,
    "storage_writes": 2e-6,
    "external_calls": 0.001,
}
RESOURCES = tuple(DEFAULT_RATES)
# USD for one token of the text that the hub itself hands over.
MEASURED_TOKEN_RATE = 1.5e-8
MODEL_MEMBERS = ("cost_usd", "model", "input_tokens", "output_tokens")
MAX_USAGE = 10**12


def check_usage(usage: Usage) -> None:
    for member in (*RESOURCES, "input_tokens", "output_tokens"):
        limits.within(f"usage.{member}", usage.get(member, 0), 0, MAX_USAGE)
    limits.within("usage.cost_usd", usage.get("cost_usd", 0), 0, limits.MAX_USD)
    limits.short("usage.model", usage.get("model", ""), limits.MAX_NAME)


def itemized_tokens(usage: Usage) -> int:
    return int(usage.get("input_tokens", 0) + usage.get("output_tokens", 0))


def resources_of(usage: Usage) -> dict[str, float]:
    """Returns each resource's amount in a report. `tokens` includes the input and output ones."""
    return add(usage, {}) | {"tokens": max(usage.get("tokens", 0), itemized_tokens(usage))}


def add(total: Usage, more: Usage) -> dict[str, float]:
    return {resource: total.get(resource, 0) + more.get(resource, 0) for resource in RESOURCES}


@dataclass
class RateMeter:
    rates: Mapping[str, float] = field(default_factory=lambda: DEFAULT_RATES)
    name: str = "rates"

    def quote(self, usage: Usage) -> float:
        return sum(rate * usage.get(resource, 0) for resource, rate in self.rates.items())
