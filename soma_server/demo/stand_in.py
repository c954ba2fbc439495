"""A stand-in for a model provider, which speaks just enough of OpenAI's Chat Completions.

It also takes the sample webhook's messages.
"""

import json
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

from soma import Hub
from soma.v1.models import Llm

PROVIDER = "sample"
LARGE, MEDIUM, SMALL = "sample-large", "sample-medium", "sample-small"
# Input and output, in USD for a million tokens.
PRICES = {LARGE: (15, 75), MEDIUM: (3, 15), SMALL: (1, 5)}
# The reply to this prompt states no usage, so the hub has to estimate its cost.
UNMETERED = "Sum it up, and leave out the bill."

TOKENS_A_SECOND = 250


class StandIn(ThreadingHTTPServer):
    # While the past is made up, this moves its clock on by the time that a reply takes.
    wait: Callable[[float], None] | None = None

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.server_port}/v1"

    def add_to(self, hub: Hub) -> None:
        hub.add_provider(PROVIDER, api="openai", base_url=self.url)
        for model, (input, output) in PRICES.items():
            hub.set_model_price(PROVIDER, model, input=input, output=output)


class _Model(BaseHTTPRequestHandler):
    """It bills for all the output that a request allows, as a rambling model would."""

    server: StandIn

    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers["content-length"]))
        request = json.loads(body)
        length = request.get("max_tokens", 100)
        if self.server.wait:
            self.server.wait(length / TOKENS_A_SECOND)
        message = {"role": "assistant", "content": "Sample answer: there is much more to learn."}
        reply = {
            "object": "chat.completion",
            "model": request.get("model"),
            "choices": [{"index": 0, "message": message, "finish_reason": "length"}],
            "usage": {
                "prompt_tokens": len(body) // 4,
                "completion_tokens": length,
            },
        }
        if UNMETERED.encode() in body:
            del reply["usage"]
        data = json.dumps(reply).encode()
        self.send_response(200)
        self.send_header("content-type", "application/json")
        self.send_header("content-length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_: object) -> None:
        pass


def call(llm: Llm | None, prompt: str, model: str, max_tokens: int) -> bool:
    """Calls the stand-in through the gateway, as any SDK would. Returns whether it was let."""
    assert llm is not None
    url = urlsplit(f"{llm.base_urls[PROVIDER]}/chat/completions")
    messages = [{"role": "user", "content": prompt}]
    body = json.dumps({"model": model, "messages": messages, "max_tokens": max_tokens})
    headers = {"authorization": f"Bearer {llm.key}", "content-type": "application/json"}
    with closing(HTTPConnection(url.netloc)) as gateway:
        gateway.request("POST", url.path, body, headers)
        reply = gateway.getresponse()
        reply.read()
        return reply.status == 200


@contextmanager
def serving() -> Iterator[StandIn]:
    with StandIn(("127.0.0.1", 0), _Model) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
