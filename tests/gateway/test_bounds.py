"""The worst case is never below the stand-in's own bill, however it was tightened."""

import json
import random

import pytest

from soma_server.gateway.apis import fingerprints
from tests.gateway.calls import PATHS, USD, body, quote, send
from tests.support.provider import Provider

CHAT, RESPONSES, MESSAGES = PATHS
OPENAI = ["gpt-4o", "gpt-4o-mini", "gpt-5", "gpt-5.4", "gpt-6.3-astra"]
CLAUDE = ["claude-haiku-4-5", "claude-haiku-5-5", "claude-sonnet-4-6", "claude-opus-5-5"]
URL = "https://example.com/a"
MEDIA = {
    CHAT: [
        {"type": "image_url", "image_url": {"url": URL}},
        {"type": "file", "file": {"file_data": "AA"}},
    ],
    RESPONSES: [
        {"type": "input_image", "image_url": "data:,AA"},
        {"type": "input_file", "file_url": URL},
    ],
    MESSAGES: [
        {"type": "image", "source": {"type": "url", "url": URL}},
        {"type": "document", "source": {"type": "base64", "data": "AA"}},
    ],
}


def random_message(rng, path):
    text = rng.choice(["a", "é", "語", "🙂", '"\n']) * rng.choice([0, 3, 900, 900, 30_000])
    blocks = [{"type": "input_text" if path == RESPONSES else "text", "text": text}]
    if rng.random() < 0.15:
        blocks.append(rng.choice(MEDIA[path]))
    return {"role": "user", "content": blocks}


def random_settings(rng, path):
    model = rng.choice(CLAUDE if path == MESSAGES else OPENAI)
    limit = rng.choice([16, 2000, 16_000])
    function = {"name": "look", "description": "d" * rng.randrange(2000)}
    options = {
        CHAT: [
            {"max_completion_tokens": limit},
            {"n": 3},
            {"tools": [{"type": "function", "function": function}]},
            {"stream_options": {"include_usage": True}, "stream": True},
        ],
        RESPONSES: [
            {"max_output_tokens": limit},
            {"tools": [{"type": "function", **function}]},
            {"tools": [{"type": "web_search"}], "max_tool_calls": 2},
            {"prompt_cache_options": {"ttl": "12h"}},
        ],
        MESSAGES: [
            {"max_tokens": limit},
            {"max_tokens": 16_000, "thinking": {"type": "enabled", "budget_tokens": 9000}},
            {"tools": [function]},
            {"tools": [{"type": "web_search_20250305", "name": "web_search", "max_uses": 2}]},
            {"cache_control": {"type": "ephemeral"}},
            {"cache_control": {"type": "ephemeral", "ttl": "1h"}},
            {"inference_geo": "us"},
        ],
    }[path]
    if model in ("gpt-4o", "gpt-5", "gpt-6.3-astra"):
        options.append({"service_tier": "priority"})
    if model == "claude-opus-5-5":
        options.append({"speed": "fast"})
    settings = body(path, model=model, stream=rng.random() < 0.5)
    for option in options:
        if rng.random() < 0.35:
            settings |= option
    return settings


@pytest.mark.parametrize("path", PATHS)
def test_the_bound_covers_the_bill_and_the_books_equal_it(path):
    rng, billed, tightened, estimated = random.Random(path), 0, 0, 0
    for _ in range(120):
        provider, counts, messages = Provider(), {}, []
        provider.behave(
            output_tokens=rng.choice([None, None, 30]), bytes_per_token=rng.choice([1, 4])
        )
        settings = random_settings(rng, path)
        for _ in range(3):
            messages.append(random_message(rng, path))
            members = settings | {"input" if path == RESPONSES else "messages": messages}
            quoted = quote(path, json.dumps(members, ensure_ascii=False).encode())
            loose = quoted.input_tokens
            quoted.tighten(counts)
            if rng.random() < 0.3 and quoted.can_be_counted:
                quoted.tighten_by_count(provider.answer(*quoted.count_request()).reply)
            tightened += quoted.input_tokens < loose
            available = int(quoted.least * rng.choice([1, 1.1, 3, 1000]))
            plan = quoted.plan(available)
            faults = [{"cut_after": rng.randrange(9)}, {"error_after": 1}, {"status": 504}]
            fault = rng.choice(faults) if rng.random() < 0.25 else {}
            provider.script(fault)
            call, outcome = send(provider, path, plan)
            assert call.status != 400 or b"too long" in call.reply
            assert call.cost <= outcome.cost <= plan.cost <= available
            if not fault:
                assert (outcome.cost, outcome.estimated) == (call.cost, False)
            counts |= outcome.counts
            billed += call.cost > 0
            estimated += outcome.estimated
    assert billed > 300
    assert min(tightened, estimated) > 40


@pytest.mark.parametrize("texts", ["語" * 500, ["a", "", "b"], [1, 2, 3], [[1] * 900, [2]]])
def test_embeddings_are_bounded_and_never_limited(texts):
    provider, quoted = Provider(), quote("embeddings", body("embeddings", texts))
    provider.behave(bytes_per_token=1)
    plan = quoted.plan(quoted.least)
    call, outcome = send(provider, "embeddings", plan)
    assert call.body is quoted.request.body
    assert 0 < call.cost == outcome.cost <= plan.cost
    assert quoted.plan(quoted.least - 1) is None


def turn(*texts, **members):
    blocks = [{"type": "text", "text": text} for text in texts]
    blocks[-1]["cache_control"] = {"type": "ephemeral"}
    messages = [{"role": "user", "content": [block]} for block in blocks]
    return quote(MESSAGES, body(MESSAGES, messages=messages, **members))


def test_only_a_true_continuation_is_tightened_though_its_cache_marker_moves():
    long = "word " * 20_000
    counts = send(Provider(), MESSAGES, turn(long).plan(USD))[1].counts
    later = [turn(long, "More"), turn(long + "!", "More"), turn(long, "More", system="Be brief")]
    for quoted in later:
        quoted.tighten(counts)
    assert [quoted.input_tokens < 26_000 for quoted in later] == [True, False, False]


def test_a_count_of_a_trimmed_prompt_is_not_kept():
    edits = {"edits": [{"type": "clear_tool_uses_20250919"}]}
    assert not send(Provider(), MESSAGES, turn("a", context_management=edits).plan(USD))[1].counts


def test_a_deferred_tool_counts_when_a_later_turn_loads_it():
    tools = [{"name": "big", "description": "d" * 50_000, "defer_loading": True}]
    loads = {"type": "tool_result", "content": [{"type": "tool_reference", "tool_name": "big"}]}
    members = body(MESSAGES, tools=tools)
    first = fingerprints.of_prompt(quote(MESSAGES, members).request)
    members["messages"].append({"role": "user", "content": [loads]})
    quoted = quote(MESSAGES, members)
    quoted.tighten({first: 100})
    assert 50_000 < quoted.input_tokens < 55_000


def test_an_earlier_response_takes_the_context_window_until_its_count_is_known():
    provider = Provider()
    _, first = send(provider, RESPONSES, quote(RESPONSES, body(RESPONSES, "a" * 40_000)).plan(USD))
    quoted = quote(RESPONSES, body(RESPONSES, previous_response_id="resp_1"))
    assert quoted.request.references < first.ids
    assert quoted.input_tokens == 400_000
    quoted.tighten(first.counts)
    call, _ = send(provider, RESPONSES, quoted.plan(USD))
    assert 10_000 < call.tokens.input <= quoted.input_tokens < 11_000


@pytest.mark.parametrize("reply", [b"", b"<html>", b'{"input_tokens":0}', b'{"input_tokens":"1"}'])
def test_a_failed_count_changes_nothing(reply):
    quoted = turn("a" * 9000)
    quoted.tighten_by_count(reply)
    assert quoted.input_tokens > 9000
