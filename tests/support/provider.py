"""A stand-in model provider that speaks OpenAI's and Anthropic's APIs and keeps its own bill.

    with Provider() as provider:             # in a thread; OpenAI's base URL is `url + "/v1"`
        provider.behave(output_tokens=50)    # from here on
        provider.script({"status": 429}, {"cut_after": 3})    # for the next two calls
        ...
        assert provider.bill <= limit        # nano-dollars

`python -m tests.support.provider [--port N] [--key KEY] [--quiet]` prints its URL and serves. Then
`POST /control` takes `{"behave": {...}, "script": [...]}`, and `GET /control` gives the bill and
the calls. `Provider.answer` gives a reply with no network at all.
"""

import argparse
import asyncio
import json
import threading
from collections import deque
from dataclasses import asdict, dataclass, field, replace

from aiohttp import web

from tests.support import provider_replies as replies
from tests.support.provider_billing import (
    MODELS,
    SEARCH_RESULT_TOKENS,
    PromptCache,
    Tokens,
    count,
    price,
)

KEY = "sk-standin-Zq7Lm2Xv9Rt4Kp8Wn3Hd6Bc"
_MAX_WORDS = 20
_COUNTS = ("messages/count_tokens", "responses/input_tokens")
_EXAMPLES = {"string": "again", "integer": 1, "number": 1, "boolean": True, "array": []}


@dataclass(frozen=True)
class Behaviour:
    # How much the model would write, or None for as much as it may.
    output_tokens: int | None = 20
    bytes_per_token: int = 4
    # It calls a tool that it is offered until the prompt holds so many results. None is for ever.
    tool_rounds: int | None = None
    # The tool to call, if not the first, and its arguments, if not made up from its schema.
    tool: str | None = None
    arguments: dict | None = None
    caching: bool = True
    # An error or a redirect. Only 502 and 504 are billed, as if the model had run behind a proxy.
    status: int = 200
    # Errors quote the key: "whole" or "masked".
    quote_key: str | None = None
    delay_s: float = 0
    event_delay_s: float = 0
    # After so many events it drops the connection, sends an error, or waits for `release()`.
    # The call is billed in full. A reply that is not streamed counts as two events.
    cut_after: int | None = None
    error_after: int | None = None
    hang_after: int | None = None
    # It waits for `release()` before it sends even a status.
    hang: bool = False


@dataclass
class Call:
    path: str
    query: str
    headers: dict[str, str]
    body: bytes
    status: int = 200
    content_type: str = "application/json"
    tokens: Tokens = field(default_factory=Tokens)
    cost: int = 0
    # The reply, in the pieces that are written.
    chunks: list[bytes] = field(default_factory=list)
    hung_up: bool = False

    @property
    def json(self):
        return json.loads(self.body)

    @property
    def reply(self):
        return b"".join(self.chunks)


class _Rejected(Exception):
    def __init__(self, message, status=400):
        self.message, self.status = message, status


class Provider:
    """With `key=None` it takes any key. With `record=False` it keeps only the bill."""

    def __init__(self, key=KEY, *, port=0, record=True):
        self.key, self.port = key, port
        self.models = dict(MODELS)
        self.behaviour = Behaviour()
        self.calls = deque(maxlen=None if record else 0)
        self.bill = 0
        self.open_calls = 0
        self._number = 0
        self._script = deque()
        self._cache = PromptCache()
        self._stored = {}

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    def behave(self, **changes):
        self.behaviour = replace(self.behaviour, **changes)

    def script(self, *changes):
        """Each of the next paid calls departs from the usual behaviour by one of `changes`."""
        self._script.extend(changes)

    def release(self):
        """Lets the calls that are hanging go on."""
        self._loop.call_soon_threadsafe(self._release)

    def answer(self, path, body, headers=None, query="", behaviour=None):
        """Bills and records one POST, and returns it as a `Call`."""
        behaviour = behaviour or self._next_behaviour(path)
        call = Call(path, query, headers or {}, body)
        try:
            self._answer(call, behaviour)
        except _Rejected as rejected:
            call.status, call.content_type = rejected.status, "application/json"
            kind = "invalid_request_error" if rejected.status < 429 else "api_error"
            call.chunks = [json.dumps(replies.error(path, rejected.message, kind)).encode()]
        self.bill += call.cost
        self.calls.append(call)
        return call

    def _next_behaviour(self, path):
        if self._script and path in replies.WHOLE:
            return replace(self.behaviour, **self._script.popleft())
        return self.behaviour

    def _trouble(self, behaviour):
        key = self.key or ""
        shown = {"whole": key, "masked": f"{key[:8]}{'*' * 20}{key[-4:]}"}.get(behaviour.quote_key)
        return f"Incorrect API key provided: {shown}." if shown else "The model is having trouble."

    def _answer(self, call, behaviour):
        path = call.path
        if path not in (*replies.WHOLE, *_COUNTS):
            raise _Rejected(f"There is no route {path}.", 404)
        sent = call.headers.get("authorization", "")
        if path.startswith("messages"):  # Anthropic's clients use either header.
            sent = call.headers.get("x-api-key", sent)
        if call.headers and self.key and sent.removeprefix("Bearer ") != self.key:
            raise _Rejected("Incorrect API key provided.", 401)
        try:
            request = call.json
            model = self.models[request["model"]]
        except ValueError:
            raise _Rejected("The body is not JSON.") from None
        except KeyError:
            raise _Rejected("The model does not exist.", 404) from None
        parts, prompt = self._read_prompt(request, model, behaviour)
        if path in _COUNTS:
            if request.keys() & {"max_tokens", "max_output_tokens", "stream", "metadata"}:
                raise _Rejected("Extra inputs are not permitted.")
            call.chunks = [b'{"object":"response.input_tokens","input_tokens":%d}' % prompt]
            return
        if behaviour.status not in (200, 502, 504):
            raise _Rejected(self._trouble(behaviour), behaviour.status)
        answer = self._generate(call, request, model, behaviour, parts, prompt)
        call.tokens, call.cost = answer.tokens, price(model, answer.tokens)
        if behaviour.status != 200:
            raise _Rejected(self._trouble(behaviour), behaviour.status)
        self._write(call, answer, behaviour)

    def _read_prompt(self, request, model, behaviour):
        conversation = request.get("messages") or request.get("input") or []
        parts = [request.get(name) for name in ("model", "tools", "system", "instructions")]
        parts += conversation if isinstance(conversation, list) else [conversation]
        tokens = count(parts[1:], model, behaviour.bytes_per_token) + 300 * bool(parts[1])
        if earlier := request.get("previous_response_id"):
            if earlier not in self._stored:
                raise _Rejected(f"Previous response with id '{earlier}' not found.")
            tokens += self._stored[earlier]
        if model.max_output and tokens > model.context:
            raise _Rejected("The prompt is too long.")
        return parts, max(tokens, 1)

    def _generate(self, call, request, model, behaviour, parts, prompt):
        self._number += 1
        limit = _output_limit(call.path, request, model)
        wanted = behaviour.output_tokens
        output = limit if wanted is None else min(wanted, limit)
        thinks = model.reasons or (request.get("thinking") or {}).get("type") in (
            "enabled",
            "adaptive",
        )
        choices = request.get("n") or 1
        tokens = Tokens(fresh=prompt, output=output * choices)
        tokens.reasoning = output // 2 * choices if thinks else 0
        fast = request.get("speed") == "fast" or request.get("service_tier") in ("priority", "fast")
        tokens.fast = fast and model.fast is not None
        tokens.us_only = request.get("inference_geo") == "us"
        if behaviour.caching and prompt >= 1024 and call.path != "embeddings":
            self._use_cache(call, model, parts, tokens)
        tokens.searches = _searches(request)
        for done in range(1, tokens.searches + 1):
            tokens.fresh += min(model.context, prompt + done * SEARCH_RESULT_TOKENS)
        if call.path == "responses":
            self._stored[f"resp_{self._number}"] = prompt + output
        truncated = wanted is None or wanted > limit
        tool, arguments = (None, {}) if truncated else _tool_call(request, parts, behaviour)
        words = ["né "] * min(output - tokens.reasoning // choices, _MAX_WORDS)
        return replies.Answer(self._number, request, tokens, words, tool, arguments, truncated)

    def _use_cache(self, call, model, parts, tokens):
        if call.path == "messages" and b'"cache_control"' not in call.body:
            return
        tokens.cached = self._cache.read_and_write(parts, tokens.fresh)
        tokens.fresh -= tokens.cached
        if model.bills_writes and (b'"1h"' in call.body or b'"12h"' in call.body):
            tokens.fresh, tokens.written_long = 0, tokens.fresh
        elif model.bills_writes:
            tokens.fresh, tokens.written = 0, tokens.fresh

    def _write(self, call, answer, behaviour):
        failing, trouble = behaviour.error_after is not None, self._trouble(behaviour)
        if answer.request.get("stream") and call.path in replies.EVENTS:
            call.content_type = "text/event-stream; charset=utf-8"
            call.chunks = list(replies.EVENTS[call.path](answer))
            if failing:
                call.chunks[behaviour.error_after :] = [replies.error_event(call.path, trouble)]
        else:
            reply = (
                replies.error(call.path, trouble) if failing else replies.WHOLE[call.path](answer)
            )
            whole = json.dumps(reply).encode()
            call.chunks = [whole[: len(whole) // 2], whole[len(whole) // 2 :]]
        call.chunks = call.chunks[: behaviour.cut_after]

    async def _post(self, request):
        path = request.match_info["path"]
        body = await request.read()
        behaviour = self._next_behaviour(path)
        headers = {name.lower(): value for name, value in request.headers.items()}
        call = self.answer(path, body, headers, request.query_string, behaviour)
        self.open_calls += 1
        try:
            return await self._send(request, call, behaviour)
        except (asyncio.CancelledError, ConnectionError):
            call.hung_up = True
            raise
        finally:
            self.open_calls -= 1

    async def _send(self, request, call, behaviour):
        headers = {
            "Content-Type": call.content_type,
            "X-Request-Id": f"req_{self._number}",
            "OpenAI-Organization": "org-stand-in",
            "Set-Cookie": "session=stand-in",
        }
        if call.status == 429:
            headers["Retry-After"] = "7"
        if 300 <= call.status < 400:
            headers["Location"] = f"{self.url}/v1/redirected"
        if behaviour.delay_s:
            await asyncio.sleep(behaviour.delay_s)
        if behaviour.hang:
            await self._released.wait()
        whole = behaviour.cut_after is None and behaviour.hang_after is None
        if whole and call.content_type == "application/json":
            return web.Response(status=call.status, body=call.reply, headers=headers)
        response = web.StreamResponse(status=call.status, headers=headers)
        await response.prepare(request)
        for index, chunk in enumerate(call.chunks):
            if index == behaviour.hang_after:
                await self._released.wait()
            if behaviour.event_delay_s:
                await asyncio.sleep(behaviour.event_delay_s)
            await response.write(chunk)
        if behaviour.cut_after is not None:
            request.transport.close()
        return response

    async def _models(self, request):
        headers = {name.lower(): value for name, value in request.headers.items()}
        self.calls.append(Call(request.path[4:], request.query_string, headers, b""))
        if name := request.match_info.get("name"):
            return web.json_response(replies.model_entry(name))
        data = [replies.model_entry(name) for name in self.models]
        return web.json_response({"object": "list", "data": data, "has_more": False})

    async def _control(self, request):
        if request.method == "POST":
            orders = await request.json()
            self.behave(**orders.get("behave", {}))
            self.script(*orders.get("script", []))
            if orders.get("release"):
                self._release()
        calls = [
            asdict(call) | {"body": call.body.decode(errors="replace"), "chunks": len(call.chunks)}
            for call in self.calls
        ]
        return web.json_response({"bill": self.bill, "open_calls": self.open_calls, "calls": calls})

    def _release(self):
        self._released.set()
        self._released = asyncio.Event()

    async def _start(self):
        self._released = asyncio.Event()
        app = web.Application(client_max_size=64 * 1024 * 1024)
        app.router.add_post("/v1/{path:.+}", self._post)
        app.router.add_get("/v1/models", self._models)
        app.router.add_get("/v1/models/{name:.+}", self._models)
        app.router.add_route("*", "/control", self._control)
        self._runner = web.AppRunner(
            app, access_log=None, handler_cancellation=True, shutdown_timeout=0.1
        )
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", self.port, backlog=2048).start()
        self.port = self._runner.addresses[0][1]

    def __enter__(self):
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        asyncio.run_coroutine_threadsafe(self._start(), self._loop).result()
        return self

    def __exit__(self, *_):
        asyncio.run_coroutine_threadsafe(self._runner.cleanup(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()


def _output_limit(path, request, model):
    """Checks the limit as the real providers do."""
    if path == "embeddings":
        return 0
    if path == "chat/completions":
        if request.get("stream_options") and not request.get("stream"):
            raise _Rejected("'stream_options' is only allowed when 'stream' is enabled.")
        old, new = request.get("max_tokens"), request.get("max_completion_tokens")
        if old is not None and (model.reasons or new is not None):
            raise _Rejected("'max_tokens' is not supported here. Use 'max_completion_tokens'.")
        limit, least = old if new is None else new, 1
    elif path == "responses":
        limit, least = request.get("max_output_tokens"), 16
    else:
        limit, least = request.get("max_tokens"), 0
        if limit is None:
            raise _Rejected("max_tokens: Field required")
        budget = (request.get("thinking") or {}).get("budget_tokens")
        if budget is not None and not 1024 <= budget < limit:
            raise _Rejected("thinking.budget_tokens must be at least 1024, and below max_tokens.")
    if limit is None:
        return model.max_output
    if type(limit) is not int or not least <= limit <= model.max_output:
        raise _Rejected(f"The output limit must be from {least} to {model.max_output}.")
    return limit


def _searches(request):
    """It searches as often as it may, and 30 times if there is no limit."""
    for tool in request.get("tools") or []:
        if tool.get("type", "").startswith("web_search"):
            return tool.get("max_uses") or request.get("max_tool_calls") or 30
    return 0


def _tool_call(request, parts, behaviour):
    offered = [
        tool.get("function", tool)
        for tool in request.get("tools") or []
        if tool.get("type") in (None, "function", "custom")
    ]
    offered = [tool for tool in offered if behaviour.tool in (None, tool["name"])]
    if not offered or request.get("tool_choice") in ("none", {"type": "none"}):
        return None, {}
    if behaviour.tool_rounds is not None:
        prompt = json.dumps(parts[4:])
        marks = ('"role": "tool"', '"type": "tool_result"', '"type": "function_call_output"')
        if sum(map(prompt.count, marks)) >= behaviour.tool_rounds:
            return None, {}
    schema = offered[0].get("parameters") or offered[0].get("input_schema") or {}
    made_up = {
        name: _EXAMPLES.get(str(schema["properties"][name].get("type")), {})
        for name in schema.get("required", [])
    }
    return offered[0]["name"], made_up if behaviour.arguments is None else behaviour.arguments


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Serves a stand-in model provider on loopback.")
    parser.add_argument("--port", type=int, default=0)
    parser.add_argument("--key", default=KEY)
    parser.add_argument("--quiet", action="store_true", help="keep the bill, but not the calls")
    options = parser.parse_args()
    with Provider(options.key, port=options.port, record=not options.quiet) as provider:
        print(provider.url, flush=True)
        threading.Event().wait()
