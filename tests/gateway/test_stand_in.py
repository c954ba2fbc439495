"""The official SDKs accept all that the stand-in sends, checked strictly against their types."""

import json
import subprocess
import sys

import anthropic
import httpx
import openai
import pytest

from soma.refusal import Code, Refusal
from soma_server.gateway.apis import APIS
from tests.gateway.calls import PATHS, body
from tests.support import ROOT, eventually
from tests.support.provider import KEY, Provider

CHAT, RESPONSES, MESSAGES = PATHS
OPTIONS = {"api_key": KEY, "max_retries": 0, "_strict_response_validation": True}
SCHEMA = {"type": "object", "properties": {"q": {"type": "string"}}, "required": ["q"]}
FUNCTION = {"name": "look", "parameters": SCHEMA}


@pytest.fixture
def provider():
    with Provider() as provider:
        yield provider


@pytest.fixture
def gpt(provider):
    with openai.OpenAI(base_url=f"{provider.url}/v1", **OPTIONS) as client:
        yield client


@pytest.fixture
def claude(provider):
    with anthropic.Anthropic(base_url=provider.url, **OPTIONS) as client:
        yield client


@pytest.mark.parametrize("tools", [[], [{"type": "function", "function": FUNCTION}]])
def test_chat_completions(gpt, provider, tools):
    members = body(CHAT, "word " * 1000, model="gpt-5", tools=tools)
    whole = gpt.chat.completions.create(**members)
    *chunks, last = gpt.chat.completions.create(
        **members, stream=True, stream_options={"include_usage": True}
    )
    assert chunks[-1].choices[0].finish_reason == ("tool_calls" if tools else "stop")
    assert last.usage.prompt_tokens_details.cached_tokens == whole.usage.prompt_tokens
    assert last.usage.completion_tokens_details.reasoning_tokens == 10
    assert provider.bill == whole.usage.prompt_tokens * (1250 + 125) + 40 * 10_000


@pytest.mark.parametrize(
    "tools", [[], [{"type": "function", **FUNCTION}], [{"type": "web_search"}]]
)
def test_responses(gpt, tools):
    whole = gpt.responses.create(**body(RESPONSES, tools=tools))
    with gpt.responses.stream(**body(RESPONSES, tools=tools)) as stream:
        streamed = stream.get_final_response()
    assert [item.type for item in streamed.output] == [item.type for item in whole.output]
    assert (streamed.output_text, streamed.usage) == (whole.output_text, whole.usage)


def test_messages_call_a_tool_until_told_to_stop(claude, provider):
    provider.behave(tool_rounds=1)
    tools = [{"name": "look", "input_schema": SCHEMA}]
    members = body(MESSAGES, tools=tools, thinking={"type": "adaptive"})
    with claude.messages.stream(**members) as stream:
        use = stream.get_final_message().content[-1]
    assert claude.messages.create(**members).content[-1].input == use.input == {"q": "again"}
    result = {"type": "tool_result", "tool_use_id": use.id, "content": "found"}
    members["messages"].append({"role": "user", "content": [result]})
    with claude.messages.stream(**members) as stream:
        assert stream.get_final_text() == "né " * 10


def test_embeddings_models_and_counts(gpt, claude, provider):
    said = [{"role": "user", "content": "four"}]
    assert claude.messages.count_tokens(model="stand-in", messages=said).input_tokens == 5
    assert gpt.responses.input_tokens.count(model="stand-in", input=said).input_tokens == 5
    assert [m.id for m in gpt.models.list()] == [m.id for m in claude.models.list()]
    assert provider.bill == 0
    assert len(gpt.embeddings.create(**body("embeddings", ["a", "b"])).data) == 2
    assert provider.bill == 40


def test_output_limits_are_honoured_and_checked(gpt, claude, provider):
    provider.behave(output_tokens=None)
    assert gpt.chat.completions.create(**body(CHAT, max_tokens=7)).usage.completion_tokens == 7
    for members in ({"max_tokens": 16_385}, {"model": "gpt-5", "max_tokens": 7}):
        with pytest.raises(openai.BadRequestError):
            gpt.chat.completions.create(**body(CHAT, **members))
    with pytest.raises(anthropic.BadRequestError):
        claude.messages.create(
            **body(MESSAGES, thinking={"type": "enabled", "budget_tokens": 2000})
        )


def test_faults_reach_the_client(gpt, provider):
    provider.script({"status": 429}, {"error_after": 2}, {"cut_after": 2}, {"status": 307})
    with pytest.raises(openai.RateLimitError) as limited:
        gpt.chat.completions.create(**body(CHAT))
    assert (limited.value.response.headers["retry-after"], provider.bill) == ("7", 0)
    with pytest.raises(openai.APIError, match="trouble"):
        list(gpt.chat.completions.create(**body(CHAT, stream=True)))
    post = {"json": body(CHAT, stream=True), "headers": {"authorization": f"Bearer {KEY}"}}
    with pytest.raises(httpx.RemoteProtocolError):
        httpx.post(f"{provider.url}/v1/{CHAT}", **post)
    assert httpx.post(f"{provider.url}/v1/{CHAT}", **post).is_redirect


def test_a_hanging_stream_goes_on_when_released_and_notices_a_hang_up(gpt, provider):
    provider.behave(hang_after=1)
    with gpt.chat.completions.create(**body(CHAT, stream=True)) as stream:
        next(stream)
        provider.release()
        assert len(list(stream)) == 21
    with gpt.chat.completions.create(**body(CHAT, stream=True)) as stream:
        next(stream)
    eventually(lambda: provider.calls[-1].hung_up)


def test_it_runs_as_a_process_of_its_own():
    command = [sys.executable, "-m", "tests.support.provider"]
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, text=True) as process:
        try:
            url = process.stdout.readline().strip()
            httpx.post(f"{url}/control", json={"behave": {"output_tokens": 100}})
            httpx.post(f"{url}/v1/messages", json=body(MESSAGES), headers={"x-api-key": KEY})
            seen = httpx.get(f"{url}/control").json()
        finally:
            process.kill()
    assert seen["bill"] == 6 * 3000 + 100 * 15_000
    assert seen["calls"][0]["headers"]["x-api-key"] == KEY


def test_a_refusal_has_each_sdks_error_shape():
    refusal = Refusal(Code.PAYMENT_REQUIRED, "budget", "nothing is left")
    theirs = anthropic.types.ErrorResponse.model_validate_json(
        APIS["anthropic"].error_body(refusal)
    )
    assert (theirs.error.type, theirs.error.message) == ("billing_error", refusal.reason)
    error = json.loads(APIS["openai"].error_body(refusal))["error"]
    assert openai.types.ErrorObject.model_validate(error).message == refusal.reason
