"""Deep JSON is refused before it is parsed, whatever Python's recursion limit is."""

import json

import httpx
from hypothesis import given
from hypothesis import strategies as st

from soma.wire import jsontext
from tests.support import HubProcess, refused

TEXTS = st.text('[]{}"\\aé\n')
VALUES = st.recursive(
    TEXTS, lambda inner: st.lists(inner) | st.dictionaries(TEXTS, inner), max_leaves=8
)


def depth(value):
    if isinstance(value, str):
        return 0
    return 1 + max(map(depth, value.values() if isinstance(value, dict) else value), default=0)


@given(VALUES, st.booleans())
def test_only_brackets_outside_strings_count(value, escaped):
    text, levels = json.dumps([value], ensure_ascii=escaped), depth([value])
    assert jsontext.parse(text, "it", levels) == [value]
    with refused(400, "nesting"):
        jsontext.parse(text, "it", levels - 1)


def test_a_hub_with_a_raised_recursion_limit_outlives_a_deep_body(home, tmp_path):
    # As importing eth_account does.
    plugin = "import sys\nsys.setrecursionlimit(100_000)\ncomponents = dict\n"
    (tmp_path / "raises_limit.py").write_text(plugin)
    env = {"SOMA_PLUGINS": "raises_limit:components", "PYTHONPATH": str(tmp_path)}
    headers = {"Content-Type": "application/json", "Accept": "application/json, text/event-stream"}
    with HubProcess(home, env) as hub, httpx.Client(base_url=hub.url, timeout=60) as http:
        for path in ("/v1/messages", "/mcp", "/a2a"):
            assert "64 levels" in http.post(path, content="[" * 900_000, headers=headers).text, path
        assert http.get("/healthz").json()["problems"] == []
