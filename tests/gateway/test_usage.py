"""Usage, as each maker's own SDK defines it, is read member by member."""

import anthropic.types
import openai.types
import openai.types.responses
import pytest

from soma_server.prices import Usage
from tests.gateway.calls import body, quote, read

# Each reads 1,000 tokens: 300 from the cache, and 70 into it. It writes 200, and 50 are reasoning.
COMMON = Usage(input_tokens=1000, output_tokens=200, cache_read_tokens=300, reasoning_tokens=50)
CHAT = {
    "prompt_tokens": 1000,
    "completion_tokens": 200,
    "total_tokens": 1200,
    "prompt_tokens_details": {"cached_tokens": 300, "cache_write_tokens": 70, "audio_tokens": 5},
    "completion_tokens_details": {"reasoning_tokens": 50, "audio_tokens": 6},
}
RESPONSE = {
    "input_tokens": 1000,
    "output_tokens": 200,
    "total_tokens": 1200,
    "input_tokens_details": {
        "cached_tokens": 300,
        "cache_write_tokens": 70,
        "cache_write_tokens_details": {"ttl_30m_tokens": 30, "ttl_12h_tokens": 40},
    },
    "output_tokens_details": {"reasoning_tokens": 50},
}
MESSAGE = {
    "input_tokens": 630,
    "output_tokens": 200,
    "cache_read_input_tokens": 300,
    "cache_creation_input_tokens": 70,
    "cache_creation": {"ephemeral_5m_input_tokens": 30, "ephemeral_1h_input_tokens": 40},
    "output_tokens_details": {"thinking_tokens": 50},
    "server_tool_use": {"web_search_requests": 2, "web_fetch_requests": 1},
    "inference_geo": "us",
    "service_tier": "standard",
    "speed": "fast",
}
SPLIT = {"cache_write_tokens": 30, "long_cache_write_tokens": 40}
AUDIO = {"input_audio_tokens": 5, "output_audio_tokens": 6}


@pytest.mark.parametrize(
    ("path", "definition", "usage", "more"),
    [
        (
            "chat/completions",
            openai.types.CompletionUsage,
            CHAT,
            {"cache_write_tokens": 70, **AUDIO},
        ),
        ("responses", openai.types.responses.ResponseUsage, RESPONSE, SPLIT),
        (
            "messages",
            anthropic.types.Usage,
            MESSAGE,
            {**SPLIT, "web_searches": 2, "tier": "fast", "us_only": True},
        ),
    ],
)
def test_usage_is_read_as_the_sdk_defines_it(path, definition, usage, more):
    # A member that a later SDK adds may bear on the bill, so it must fail this test.
    assert usage.keys() == definition.model_fields.keys()
    stated = definition.model_validate(usage, extra="forbid").model_dump_json()
    plan = quote(path, body(path)).plan(None)
    _, outcome = read(plan, [b'{"usage":%b}' % stated.encode()], content_type="application/json")
    assert (outcome.usage, outcome.estimated) == (COMMON._replace(**more), False)
