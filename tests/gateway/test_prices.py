"""Rates are found under the names that clients send, and price usage as providers bill it."""

import math
import random
import subprocess
import sys
from datetime import UTC, datetime

import genai_prices
import pytest
from genai_prices.data import providers

from soma_server.prices import OwnPrice, Usage, find_rates, find_seller, reported_rates
from tests.gateway.calls import NOW, USD

M = 1_000_000


@pytest.mark.parametrize(
    ("seller", "model", "usage", "usd"),
    [
        ("openai", "gpt-4o-2024-08-06", Usage(M, M, cache_read_tokens=M // 2), 11.875),
        ("openai", "gpt-4o-2024-05-13", Usage(M), 5),
        ("openai", "GPT-5", Usage(0, M, reasoning_tokens=M // 2), 10),
        ("openai", "gpt-5", Usage(M, tier="priority"), 2.5),
        ("openai", "gpt-5", Usage(M, tier="flex"), 0.625),
        ("openai", "gpt-5", Usage(web_searches=3, file_searches=2), 0.035),
        ("openai", "gpt-5.4", Usage(272_000), 0.68),
        ("openai", "gpt-5.4", Usage(272_001, M), 23.860005),
        ("openai", "gpt-6.3-astra", Usage(1000, long_cache_write_tokens=1000), 0.016),
        ("openai", "gpt-audio", Usage(M, M, input_audio_tokens=M, output_audio_tokens=M), 96),
        ("anthropic", "claude-haiku-4-5-20251001", Usage(M, cache_write_tokens=M), 1.25),
        ("anthropic", "claude-haiku-4-5", Usage(M, long_cache_write_tokens=M), 2),
        ("anthropic", "claude-opus-5-5", Usage(M, tier="fast", us_only=True), 8.8),
        ("openrouter", "anthropic/claude-sonnet-4.5:floor", Usage(1000), 0.003),
        ("openrouter", "openai/gpt-5.2-20251211", Usage(M), 1.75),
    ],
)
def test_usage_costs_what_the_provider_bills(seller, model, usage, usd):
    assert find_rates(seller, model, NOW).cost(usage) == round(usd * USD)


def test_every_listed_model_agrees_with_the_lists_own_arithmetic():
    rng, when, compared = random.Random(1), datetime.fromtimestamp(NOW, UTC), 0
    for provider in providers:
        for model in provider.models:
            if (rates := find_rates(provider.id, model.id, NOW)) is None:
                continue
            fresh, read, written, output = (rng.randrange(150_000) for _ in range(4))
            usage = Usage(fresh + read + written, output, read, written)
            theirs = genai_prices.Usage(**dict(list(usage._asdict().items())[:4]))
            listed = genai_prices.calc_price(
                theirs, model.id, provider_id=provider.id, genai_request_timestamp=when
            )
            assert 0 <= rates.cost(usage) - math.ceil(listed.total_price * USD) <= 1, model.id
            compared += 1
    assert compared > 1000


@pytest.mark.parametrize(
    ("seller", "model"),
    [
        ("openai", "my-model"),
        ("openai", "gpt-4o-search-preview"),
        ("openai", "gpt-image-1"),
        ("openai", "whisper-1"),
        ("openrouter", "openrouter/auto"),
        ("openrouter", "openai/gpt-4o:online"),
        ("openrouter", "openai/gpt-4o:nitro"),
        (None, "gpt-4o"),
    ],
)
def test_an_unknown_or_partly_known_price_is_none(seller, model):
    assert find_rates(seller, model, NOW) is None


@pytest.mark.parametrize(
    ("name", "url", "seller"),
    [
        ("work", "https://api.openai.com/v1", "openai"),
        ("openai", "https://openrouter.ai/api/v1", "openrouter"),
        ("anthropic", "http://127.0.0.1:8080", "anthropic"),
        ("local", "http://127.0.0.1:8080/v1", None),
        ("other", "https://api.openai.com.example/v1", None),
    ],
)
def test_a_seller_is_known_by_address_and_then_by_name(name, url, seller):
    assert find_seller(name, url) == seller


def test_the_operators_price_wins_and_keeps_the_listed_limits():
    rates = find_rates("openai", "gpt-4o", NOW, OwnPrice(1, 2, cache_read=0.1))
    assert rates.cost(Usage(3 * M, M, M, M)) == round((1 + 0.1 + 1.25 + 2) * USD)
    assert (rates.context, rates.max_output) == (128_000, 16_384)
    assert find_rates(None, "tiny", NOW, OwnPrice(0.0001, 0)).cost(Usage(1)) == 1


def test_a_price_changes_on_its_date():
    change = datetime(2025, 6, 10, tzinfo=UTC).timestamp()
    costs = [find_rates("openai", "o3", now).cost(Usage(M)) for now in (change - 1, change)]
    assert costs == [10 * USD, 2 * USD]


def test_a_reported_model_needs_no_provider():
    for name in ("gpt-4o", "openai:gpt-4o", "openai/gpt-4o", "openrouter/openai/gpt-4o"):
        assert reported_rates(name, NOW).cost(Usage(M)) == 2.5 * USD
    assert reported_rates("my-model", NOW) is None


def test_prices_load_neither_the_list_nor_the_gateway_until_needed():
    script = (
        "import sys, soma_server.prices as p;"
        "p.find_rates(None, 'mine', 0, p.OwnPrice(1, 2));"
        "print([m for m in sys.modules if 'genai' in m or 'gateway' in m])"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "[]\n"
