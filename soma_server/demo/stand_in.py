"""A stand-in for a model provider, which speaks just enough of OpenAI's Chat Completions."""

import json
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

PROVIDER, MODEL = "sample", "sample-large"
# In USD for a million tokens.
INPUT_PRICE, OUTPUT_PRICE = 15, 75


class _Model(BaseHTTPRequestHandler):
    """It bills for all the output that a request allows, as a rambling model would."""

    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers["content-length"]))
        message = {"role": "assistant", "content": "Sample answer: there is much more to learn."}
        reply = {
            "object": "chat.completion",
            "model": MODEL,
            "choices": [{"index": 0, "message": message, "finish_reason": "length"}],
            "usage": {
                "prompt_tokens": len(body) // 4,
                "completion_tokens": json.loads(body).get("max_tokens", 100),
            },
        }
        data = json.dumps(reply).encode()
        self.send_response(200)
        self.send_header("content-type", "application/json")
        self.send_header("content-length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_: object) -> None:
        pass


@contextmanager
def serving() -> Iterator[str]:
    """Yields its base URL, on loopback."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Model) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/v1"
        finally:
            server.shutdown()
