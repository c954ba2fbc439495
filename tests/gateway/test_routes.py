"""Only the listed routes are served, at the addresses that each API's SDK uses."""

import pytest

from soma.refusal import Refusal
from soma_server.gateway.apis import APIS

OPENAI, ANTHROPIC = APIS["openai"], APIS["anthropic"]


@pytest.mark.parametrize(
    "call",
    [
        "POST batches",
        "GET responses/resp_1",
        "POST messages",
        "DELETE models/a",
        "GET models/../files",
    ],
)
def test_other_routes_are_refused(call):
    with pytest.raises(Refusal, match="the gateway serves"):
        OPENAI.route(*call.split())


def test_models_and_counts_are_free():
    assert OPENAI.route("GET", "models/openai/gpt-4.1").free
    assert ANTHROPIC.route("POST", "messages/count_tokens").free
    assert not ANTHROPIC.route("POST", "messages").free


def test_addresses_take_each_sdks_form():
    assert OPENAI.url("http://a/v1", "responses") == "http://a/v1/responses"
    for base in ("http://a", "http://a/v1/"):
        assert ANTHROPIC.url(base, "messages", "beta=true&n=9") == "http://a/v1/messages?beta=true"


def test_the_callers_key_is_found_where_either_sdk_puts_it():
    headers = [{"x-api-key": "k"}, {"authorization": "Bearer k"}, {"authorization": "Basic k"}]
    assert [OPENAI.caller_key(each) for each in headers] == ["k", "k", None]
