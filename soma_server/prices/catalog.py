"""Finds a model's rates, in the operator's own prices or in the list of genai-prices."""

import math
import re
from collections.abc import Mapping
from datetime import UTC, datetime
from decimal import Decimal
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any

from soma.accounting.money import NANO
from soma_server.prices import limits
from soma_server.prices.own import MAX_MODEL_NAME, OwnPrice
from soma_server.prices.rates import STANDARD, Rates, Sheet

if TYPE_CHECKING:
    from genai_prices.types import ModelInfo, Provider

# Listed prices change at midnight UTC, and off-peak ones on the hour or the half hour.
_PERIOD_S = 1800
# What OpenAI and Anthropic ask for a thousand searches, where the list is silent.
_WEB_SEARCH_USD, _FILE_SEARCH_USD = Decimal(10), Decimal("2.5")
# A model that bills one of these has costs which token counts do not show.
_UNMETERED = ("output_image_mtok", "output_video_mtok", "output_citation_mtok", "audio_hours")
# These models search on every call, for a fee that is not listed.
_ALWAYS_SEARCHES = re.compile(r"-search-(preview|api)|:online$")


@cache
def _sellers() -> "dict[str, Provider]":
    from genai_prices.data import providers  # This takes a quarter of a second.

    return {provider.id: provider for provider in providers}


@lru_cache(maxsize=256)
def find_seller(name: str, base_url: str) -> str | None:
    """Whose list applies to a provider: that of its address, or else that of its name.

    So a proxy added as `openai` has OpenAI's prices. One added as `local` has none, since
    nothing says what it charges for a model that it calls `gpt-4o`.
    """
    for seller in _sellers().values():
        if re.match(rf"(?:{seller.api_pattern})(?:(?<=[/.:])|[/:]|$)", base_url):
            return seller.id
    return name if name in _sellers() else None


def find_rates(
    seller: str | None, model: str, now: float, own: OwnPrice | None = None
) -> Rates | None:
    """The rates at Unix time `now`, or None if unknown. `own` takes precedence over the list."""
    if len(model) > MAX_MODEL_NAME:
        return None
    if own is not None:
        return _own_rates(seller, model, own)
    return _listed_rates(seller, model, int(now // _PERIOD_S))


def reported_rates(model: str, now: float) -> Rates | None:
    """The rates of a model that a worker names with no provider.

    A bare name has its maker's prices. `openai:gpt-4o` and `openai/gpt-4o` name the seller, and
    other names with a slash are OpenRouter's.
    """
    if len(model) > MAX_MODEL_NAME:
        return None
    found = (find_rates(seller, name, now) for seller, name in _readings(model.lower()))
    return next(filter(None, found), None)


@lru_cache(maxsize=1024)
def _readings(model: str) -> tuple[tuple[str, str], ...]:
    prefix, *rest = re.split(r"[:/]", model, maxsplit=1)
    readings = [(prefix, rest[0])] if rest and prefix in _sellers() else []
    if "/" in model:
        return (*readings, ("openrouter", model))
    makers = (s.id for s in _sellers().values() if s.model_match and s.model_match.is_match(model))
    return (*readings, *((maker, model) for maker in makers))


@lru_cache(maxsize=1024)
def _listing(seller: str | None, model: str) -> "ModelInfo | None":
    if seller is None or seller not in _sellers():
        return None
    # OpenRouter's `:floor` picks the cheapest host. Its other suffixes can cost more.
    name = model.removesuffix(":floor")
    return _sellers()[seller].find_model(name, all_providers=list(_sellers().values()))


def _context(listing: "ModelInfo | None") -> int | None:
    window = listing.context_window if listing else None
    # The list rounds some windows of 1,047,576 or 1,050,000 tokens down to a million.
    return 1_050_000 if window == 1_000_000 else window


@lru_cache(maxsize=1024)
def _own_rates(seller: str | None, model: str, own: OwnPrice) -> Rates:
    stated = {
        "input_mtok": own.input,
        "output_mtok": own.output,
        "cache_read_mtok": own.cache_read,
        "cache_write_mtok": own.cache_write,
        "cache_write_1h_mtok": own.long_cache_write,
    }
    prices = {key: Decimal(str(usd)) for key, usd in stated.items() if usd is not None}
    prices.setdefault("cache_write_mtok", prices["input_mtok"] * Decimal("1.25"))
    listing = _listing(seller, model)
    return Rates(
        tiers={STANDARD: _sheets(prices)},
        seller=None,
        prices_audio=True,
        context=own.context or _context(listing),
        max_output=own.max_output or (limits.max_output(model) if listing else None),
        safe_output=own.max_output or limits.safe_output(model),
        image_tokens=limits.image_tokens(model),
    )


@lru_cache(maxsize=1024)
def _listed_rates(seller: str | None, model: str, period: int) -> Rates | None:
    listing = _listing(seller, model)
    if listing is None or _ALWAYS_SEARCHES.search(model.lower()):
        return None
    when = datetime.fromtimestamp(period * _PERIOD_S, UTC)

    def prices(context: dict[str, str] | None = None) -> dict[str, Any]:
        listed = vars(listing.get_prices(when, context))
        return {key: price for key, price in listed.items() if price is not None}

    standard = prices()
    if "input_mtok" not in standard and not model.endswith(":free"):
        return None
    if any(unit in standard for unit in _UNMETERED):
        return None
    # Usage does not always part images from text, so a rate of their own cannot be applied.
    if standard.get("input_image_mtok") not in (None, standard.get("input_mtok")):
        return None
    tiers = {
        tier: _sheets(prices(variant.when))
        for variant in listing.price_variants or ()
        if variant.constraint is None or variant.constraint.active(when)
        for option, tier in variant.when.items()
        if option in ("service_tier", "speed")
    }
    return Rates(
        tiers={**tiers, STANDARD: _sheets(standard)},
        seller=seller,
        prices_audio="input_audio_mtok" in standard,
        context=_context(listing),
        max_output=limits.max_output(model),
        safe_output=limits.safe_output(model),
        image_tokens=limits.image_tokens(model),
    )


def _sheets(prices: Mapping[str, Any]) -> tuple[Sheet, ...]:
    """One sheet for each prompt length at which some price changes."""
    steps = {step.start for price in prices.values() for step in getattr(price, "tiers", ())}
    return tuple(_sheet(prices, above) for above in sorted({0, *steps}, reverse=True))


def _sheet(prices: Mapping[str, Any], above: int) -> Sheet:
    def rate(key: str, default: int = 0) -> int:
        price = prices.get(key)
        if price is None:
            return default
        if not isinstance(price, Decimal):
            reached = [step.price for step in price.tiers if step.start <= above]
            price = reached[-1] if reached else price.base
        return math.ceil(price * NANO)

    reading, writing = rate("input_mtok"), rate("output_mtok")
    # The list omits OpenAI's 12-hour writes. Like Anthropic's 1-hour ones, they cost double.
    long_write = max(2 * reading, rate("cache_write_mtok")) if rate("cache_write_mtok") else reading
    return Sheet(
        above=above,
        input=reading,
        output=writing,
        cache_read=rate("cache_read_mtok", reading),
        cache_write=rate("cache_write_mtok", reading),
        long_cache_write=rate("cache_write_1h_mtok", long_write),
        input_audio=rate("input_audio_mtok", reading),
        output_audio=rate("output_audio_mtok", writing),
        reasoning=rate("output_reasoning_mtok", writing),
        web_search=1000 * rate("web_searches_kcount", int(_WEB_SEARCH_USD * NANO)),
        file_search=1000 * rate("storage_searches_kcount", int(_FILE_SEARCH_USD * NANO)),
        request=1000 * rate("requests_kcount"),
    )
