"""The price of usage, in nano-dollars."""

import math
from collections.abc import Mapping
from typing import Any

from soma import limits
from soma.accounting import metering, money
from soma.accounting.metering import RateMeter, Usage
from soma.work import leases
from soma.work.record import Record
from soma_server import prices
from soma_server.service.budgets.providers import Providers
from soma_server.service.engine.batch import Batch
from soma_server.service.engine.calls import Call
from soma_server.service.engine.node import Node


def _price(quote: Any) -> float:
    if isinstance(quote, bool) or not 0 <= float(quote) < math.inf:
        raise ValueError(f"{quote!r} is no price")
    return min(float(quote), limits.MAX_USD)


def _quote(node: Node, resources: Usage, rates: Mapping[str, float]) -> int:
    """It may block, if there is a meter plugin."""
    if "meter" in node.plugins.parts:
        return money.charge(node.plugins.call("meter", lambda part: _price(part.quote(resources))))
    return money.charge(_price(RateMeter(rates).quote(resources)))


def quote_measured(node: Node, resources: Usage) -> int:
    """Prices the hub's own work."""
    settings = node.settings
    return _quote(node, resources, {**settings.rates, "tokens": settings.measured_token_rate})


def _model_cost(batch: Batch, model: str, used: prices.Usage) -> int | None:
    """Prices a model's tokens by the operator's own price, or else by the list.

    If several providers have a price for it and its name does not say which, the dearest applies.
    """
    candidates = []
    for provider in batch.part(Providers).named.values():
        name = model.removeprefix(f"{provider.name}/").removeprefix(f"{provider.name}:")
        if own := provider.prices.get(name):
            candidates.append(prices.find_rates(None, name, batch.now, own))
    candidates = candidates or [prices.reported_rates(model, batch.now)]
    return max((rates.cost(used) for rates in candidates if rates), default=None)


def cost_of(batch: Batch, call: Call[Any], record: Record, usage: Usage) -> int:
    """Prices the usage that the caller reports for its attempt. It may ask a plugin."""
    attempt = leases.attempt_of(record, call.agent, call.request.lease_token)
    used_gateway = record.ledger is not None and attempt in record.ledger.gateway_attempts
    model_cost, tokens_left = _price_tokens(batch, usage, used_gateway=used_gateway)
    node, rest = batch.node, metering.resources_of(usage) | {"tokens": tokens_left}
    if "meter" in node.plugins.parts:
        return model_cost + call.ask("quote", lambda: _quote(node, rest, {}))
    return model_cost + _quote(node, rest, node.settings.rates)


def _price_tokens(batch: Batch, usage: Usage, *, used_gateway: bool) -> tuple[int, float]:
    """Returns the cost that a report states or implies, and the tokens left for the plain rate."""
    if "cost_usd" in usage:
        return money.charge(usage["cost_usd"]), 0
    itemized = metering.itemized_tokens(usage) if usage.get("model") else 0
    # The gateway has charged the calls that bare tokens most likely count.
    bare = 0 if used_gateway else metering.resources_of(usage)["tokens"] - itemized
    used = prices.Usage(usage.get("input_tokens", 0), usage.get("output_tokens", 0))
    cost = _model_cost(batch, usage["model"], used) if itemized else None
    if cost is None:
        return 0, itemized + bare
    return min(cost, money.allowance(limits.MAX_USD)), bare
