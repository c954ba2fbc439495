"""Takes a request through the gateway's pure steps, to a stand-in with no network."""

import json

from soma_server.gateway.apis import APIS, Meter, Quote
from soma_server.prices import find_rates
from tests.support.provider import KEY

NOW = 1_798_900_000  # 2 January 2027
USD = 10**9
PATHS = ("chat/completions", "responses", "messages")


def body(path, text="Hello", **members):
    said = [{"role": "user", "content": text}]
    return {
        "chat/completions": {"model": "gpt-4o", "messages": said},
        "responses": {"model": "gpt-5", "input": said},
        "messages": {"model": "claude-sonnet-4-6", "max_tokens": 2000, "messages": said},
        "embeddings": {"model": "text-embedding-3-small", "input": text},
    }[path] | members


def quote(path, members, own=None, headers=None, seller=None):
    api = APIS["anthropic" if path.startswith("messages") else "openai"]
    raw = members if isinstance(members, bytes) else json.dumps(members).encode()
    request = api.route("POST", path).parse(raw, headers or {})
    return Quote(request, find_rates(seller or api.name, request.model, NOW, own), api.name)


def read(plan, chunks, status=200, content_type="text/event-stream", cut=False):
    """Returns what the caller gets, and the outcome."""
    meter = Meter(plan, KEY, status, content_type)
    passed = b"".join(map(meter.feed, chunks)) + meter.finish(cut=cut)
    return passed, meter.outcome()


def send(provider, path, plan):
    """Returns the provider's record of the call, and the outcome."""
    call = provider.answer(path, plan.body())
    return call, read(plan, call.chunks, call.status, call.content_type)[1]
