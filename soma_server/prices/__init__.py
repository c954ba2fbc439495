"""What a model's tokens cost, in nano-dollars.

    seller = find_seller("anthropic", "https://api.anthropic.com")
    rates = find_rates(seller, "claude-haiku-4-5", now)
    nanos = rates.cost(Usage(input_tokens=1200, output_tokens=300))

The list is the one bundled with genai-prices. It is loaded on first use, and never updated.
"""

from soma_server.prices.catalog import find_rates, find_seller, reported_rates
from soma_server.prices.own import OwnPrice
from soma_server.prices.rates import Cache, Rates, Usage

__all__ = ["Cache", "OwnPrice", "Rates", "Usage", "find_rates", "find_seller", "reported_rates"]
