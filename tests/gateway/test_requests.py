"""Requests are vetted, fitted to the money, and otherwise forwarded as they came."""

import json
import random

import pytest

from soma.refusal import Refusal
from soma_server.gateway.apis import MAX_BODY_BYTES, fingerprints
from soma_server.prices import OwnPrice
from tests.gateway.calls import PATHS, USD, body, quote, send
from tests.support.provider import Provider

CHAT, RESPONSES, MESSAGES = PATHS
SEARCH = {"type": "web_search_20250305", "name": "web_search"}


def said(*blocks):
    return [{"role": "user", "content": list(blocks)}]


@pytest.mark.parametrize(
    ("raw", "status", "cause"),
    [
        (b'{"model":"a","max_tokens":1,"max_\\u0074okens":9}', 400, "duplicate key"),
        (b'{"model":"a","messages":[{"content":"a","content":"b"}]}', 400, "duplicate key"),
        (b'{"model":"a","Model":"b"}', 400, "must be spelt model"),
        (b'{"model":"a","n":"8"}', 400, "n must be a whole number"),
        (b'{"model":"a","max_tokens":-1}', 400, "max_tokens must be"),
        (b'{"model":"a","max_tokens":1e999}', 400, "max_tokens must be"),
        (b'{"model":"a","stream":"true"}', 400, "stream must be"),
        (b'{"model":"a\\u001b"}', 400, "model must be"),
        (b'{"model":"a","top_p":NaN}', 400, "not valid JSON"),
        (b"[]", 400, "JSON object"),
        (b"[" * 100_000, 400, "nested too deeply"),
        (b'{"a":[' + b"[]," * 600_000 + b"1]}", 413, "JSON values"),
        (b'{"a":[' + b'"",' * 2_000_000 + b"1]}", 413, "JSON values"),
        (b" " * (MAX_BODY_BYTES + 1), 413, "over the limit"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_malformed_request_is_refused_with_its_cause(raw, status, cause):
    with pytest.raises(Refusal, match=cause) as refused:
        quote(CHAT, raw)
    assert refused.value.status == status


def test_punctuation_in_text_is_not_taken_for_values():
    assert quote(CHAT, body(CHAT, '1,"[\\' * 600_000)).input_tokens > 3_000_000


@pytest.mark.parametrize(
    ("path", "members"),
    [
        (RESPONSES, {"background": True}),
        (RESPONSES, {"tools": [{"type": "code_interpreter"}], "max_tool_calls": 1}),
        (RESPONSES, {"tools": [{"type": "shell", "environment": {"type": "container_auto"}}]}),
        (
            RESPONSES,
            {"input": [{"type": "additional_tools", "tools": [{"type": "image_generation"}]}]},
        ),
        (CHAT, {"models": ["o1-pro"]}),
        (CHAT, {"plugins": [{"id": "web"}]}),
        (MESSAGES, {"fallbacks": "default"}),
        (MESSAGES, {"tools": [{"type": "advisor_20260301", "max_uses": 1}]}),
    ],
)
def test_unseen_spending_is_always_refused(path, members):
    with pytest.raises(Refusal, match="not allowed"):
        quote(path, body(path, **members))


@pytest.mark.parametrize(
    ("path", "members", "advice"),
    [
        (MESSAGES, {"tools": [SEARCH]}, "max_uses"),
        (
            MESSAGES,
            {"messages": said({"type": "tool_addition", "tool": {"definition": SEARCH}})},
            "max_uses",
        ),
        (MESSAGES, {"mcp_servers": [{"name": "a"}]}, "mcp_servers"),
        (MESSAGES, {"speed": "fast"}, "tier 'fast'"),
        (MESSAGES, {"context_management": {"edits": [{"type": "compact_20260112"}]}}, "compact"),
        (RESPONSES, {"tools": [{"type": "web_search"}]}, "max_tool_calls"),
        (RESPONSES, {"tools": [{"type": "brand_new"}]}, "brand_new"),
        (RESPONSES, {"reasoning": {"mode": "pro"}}, "reasoning mode"),
        (CHAT, {"web_search_options": {}}, "web_search_options"),
        (CHAT, {"service_tier": "ultrafast"}, "tier 'ultrafast'"),
        (CHAT, {"modalities": ["text", "audio"]}, "price of audio"),
        (CHAT, {"model": "my model"}, "soma providers price openai 'my model' --input"),
    ],
)
def test_a_call_with_no_bound_is_refused_only_under_a_cap(path, members, advice):
    quoted = quote(path, body(path, **members))
    assert quoted.plan(None).body() is quoted.request.body
    with pytest.raises(Refusal, match=advice):
        quoted.plan(1000 * USD)


def test_a_free_model_does_not_make_a_paid_tool_free():
    with pytest.raises(Refusal, match="web_search_options"):
        quote(CHAT, body(CHAT, web_search_options={}), OwnPrice(0, 0)).plan(USD)


def test_the_providers_ids_are_found_wherever_they_are():
    items = [
        {"id": "a"},
        {"type": "item_reference", "id": "b"},
        {"type": "reasoning", "id": "c", "summary": []},
        {"type": "function_call_output", "output": [{"type": "input_image", "file_id": "d"}]},
        {"type": "reasoning", "id": "carried", "encrypted_content": "x"},
        {"type": "message", "id": "carried", "role": "user", "content": "Hello"},
    ]
    tools = [{"type": "file_search", "vector_store_ids": ["e"]}]
    members = {"previous_response_id": "f", "conversation": {"id": "g"}, "prompt": {"id": "h"}}
    request = quote(RESPONSES, body(RESPONSES, input=items, tools=tools, **members)).request
    assert request.references == set("abcdefgh")
    messages = [
        *said({"type": "file", "file": {"file_id": "a"}}),
        {"role": "", "audio": {"id": "b"}},
    ]
    assert quote(CHAT, body(CHAT, messages=messages)).request.references == set("ab")
    document = {"type": "document", "source": {"type": "file", "file_id": "a"}}
    messages = said(
        {"type": "tool_result", "content": [document]},
        {"type": "tool_use", "id": "own", "input": {"file_id": "own"}},
    )
    members = body(MESSAGES, messages=messages, thread={"previous_message_id": "b"})
    assert quote("messages/count_tokens", members).request.references == set("ab")


def test_an_edit_keeps_every_other_value_byte_for_byte():
    odd = b'[1.10, 1e999, 123456789012345678901234567890, -0, "\\u00e9"]'
    raw = b'{"model":"gpt-4o", "stream":true, "stream_options": {"x": 1.0}, "new": %b}' % odd
    sent = quote(CHAT, raw).plan(USD // 10).body()
    assert odd in sent
    assert b'{"x":1.0,"include_usage":true}' in sent


def test_a_limit_is_lowered_to_what_can_be_paid_but_not_below_the_floor():
    quoted = quote(MESSAGES, body(MESSAGES, max_tokens=60_000))
    assert quoted.plan(USD).body() is quoted.request.body
    plan = quoted.plan(USD // 10)
    assert plan.lowered
    assert 0 <= USD // 10 - plan.cost < 15_000  # less than one more token
    assert plan.reply_headers == {"Soma-Output-Limit": str(json.loads(plan.body())["max_tokens"])}
    assert quoted.plan(quoted.least).limit == 1024
    assert quoted.plan(quoted.least - 1) is None
    small = quote(MESSAGES, body(MESSAGES, max_tokens=50))
    assert not small.plan(small.least).sets_limit
    assert small.plan(small.least - 1) is None


@pytest.mark.parametrize(
    ("model", "own", "usd", "added"),
    [
        ("gpt-4o", None, 2, {}),
        ("gpt-4o", None, 1, {"max_completion_tokens": 16_384}),
        ("mine", OwnPrice(3, 15), 1000, {"max_tokens": 4096}),
        ("mine", OwnPrice(3, 15, max_output=500), 0.01, {"max_tokens": 500}),
        ("mine", OwnPrice(0, 0), 0, {}),
    ],
)
def test_a_request_with_no_limit_gets_one_only_when_it_matters(model, own, usd, added):
    members = body(CHAT, model=model)
    assert json.loads(quote(CHAT, members, own).plan(int(usd * USD)).body()) == members | added


def test_a_lowered_limit_stays_above_the_thinking_budget():
    thinking = {"type": "enabled", "budget_tokens": 31_999}
    quoted = quote(MESSAGES, body(MESSAGES, max_tokens=32_000, thinking=thinking))
    for available in (quoted.least, USD // 4):
        assert send(Provider(), MESSAGES, quoted.plan(available))[0].status == 200


def test_an_image_is_not_counted_by_its_bytes_and_a_document_takes_the_context():
    source = {"type": "base64", "data": "A" * 500_000}
    image = body(MESSAGES, messages=said({"type": "image", "source": source}))
    assert 4784 < quote(MESSAGES, image).input_tokens < 5500
    document = image | {"messages": said({"type": "document", "source": source})}
    document["model"] = "claude-sonnet-4-5"
    assert quote(MESSAGES, document).input_tokens == 200_000
    beta = {"Anthropic-Beta": "context-1m-2025-08-07"}
    assert quote(MESSAGES, document, headers=beta).input_tokens == 1_000_000
    with pytest.raises(Refusal, match="--context"):
        quote(MESSAGES, image | {"model": "mine"}, OwnPrice(1, 1)).plan(USD)


def test_requests_shaped_like_the_coding_agents_fit_two_dollars():
    marked = [{"type": "text", "text": "x" * 50_000, "cache_control": {"type": "ephemeral"}}]
    claude = body(MESSAGES, model="claude-opus-5-6", max_tokens=128_000, system=marked)
    claude["context_management"] = {"edits": [{"type": "clear_thinking_20251015", "keep": "all"}]}
    codex = body(RESPONSES, "x" * 50_000, model="gpt-6.3-astra")
    search = {"type": "web_search", "external_web_access": False}
    searching = codex | {"model": "gpt-5.4", "tools": [search]}
    for path, members in [(MESSAGES, claude), (RESPONSES, codex), (RESPONSES, searching)]:
        provider = Provider()
        provider.behave(output_tokens=None, bytes_per_token=1)
        plan = quote(path, members).plan(2 * USD)
        send(provider, path, plan)
        assert plan.limit > 8000
        assert 0 < provider.bill <= plan.cost <= 2 * USD


def test_members_of_any_shape_are_quoted_or_refused_but_never_crash():
    rng = random.Random(2)
    names = """type role content source output tools tool definition file_id id url data image_url
        audio cache_control ttl max_uses messages input system thinking budget_tokens reasoning
        service_tier speed stream_options prompt variables conversation thread edits name
        context_management prediction modalities environment citations tool_name"""
    words = [*names.split(), "image", "namespace", "tool_reference", "tool_addition", "web_search"]

    def value(depth):
        kind = rng.randrange(4 if depth else 2)
        if kind < 2:
            return rng.choice([words, [None, True, 0, 2, -1.5, 10**30, ""]][kind])
        if kind == 2:
            return [value(depth - 1) for _ in range(rng.randrange(3))]
        return {name: value(depth - 1) for name in ["type", *rng.sample(words, 3)]}

    planned = 0
    for _ in range(3000):
        path = rng.choice([*PATHS, "embeddings"])
        names = [rng.choice(["messages", "input", "tools"]), *rng.sample(words, 2)]
        try:
            quoted = quote(path, body(path, **{name: value(4) for name in names}))
            quoted.tighten(dict.fromkeys(fingerprints.of_prefixes(quoted.request), 10))
            quoted.count_request()
            planned += bool(json.loads(quoted.plan(1000 * USD).body()))
        except Refusal:
            pass
    assert planned > 1000
