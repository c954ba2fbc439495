"""The resources that work can use, and the built-in rates for them."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from soma import limits

Usage = Mapping[str, float]

# USD for one unit of each resource.
DEFAULT_RATES = {
    "tokens": 0.000015 / 1000,
    "cpu_seconds": 0.00004,
    "bytes_out": 1.2e-7,
    "storage_writes": 2e-6,
    "external_calls": 0.001,
}
RESOURCES = tuple(DEFAULT_RATES)
MAX_USAGE = 10**12


def check_usage(usage: Usage) -> None:
    for resource in RESOURCES:
        limits.within(f"usage.{resource}", usage[resource], 0, MAX_USAGE)


def add(total: Usage, more: Usage) -> dict[str, float]:
    return {resource: total.get(resource, 0) + more.get(resource, 0) for resource in RESOURCES}


@dataclass
class RateMeter:
    rates: Mapping[str, float] = field(default_factory=lambda: DEFAULT_RATES)
    name: str = "rates"

    def quote(self, usage: Usage) -> float:
        return sum(rate * usage.get(resource, 0) for resource, rate in self.rates.items())
