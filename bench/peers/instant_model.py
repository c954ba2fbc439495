"""A model provider that answers at once. A stream gets a word each second until it is closed."""

import asyncio
import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import cast

import httptools
import uvloop

from bench import servers

MODEL = "gpt-4o"
_COMMON = {"id": "chatcmpl-1", "created": 1, "model": MODEL}
_MESSAGE = {"role": "assistant", "content": "word " * 100}
_REPLY = _COMMON | {
    "object": "chat.completion",
    "choices": [{"index": 0, "message": _MESSAGE, "finish_reason": "stop"}],
    "usage": {"prompt_tokens": 500, "completion_tokens": 100, "total_tokens": 600},
}
_CHUNK = _COMMON | {
    "object": "chat.completion.chunk",
    "choices": [{"index": 0, "delta": {"content": "word "}, "finish_reason": None}],
}
_BODY = json.dumps(_REPLY).encode()
_EVENT = b"data: %b\n\n" % json.dumps(_CHUNK).encode()
_OK = b"HTTP/1.1 200 OK\r\ncontent-type: "
_WHOLE = _OK + b"application/json\r\ncontent-length: %d\r\n\r\n%b" % (len(_BODY), _BODY)
_STREAM = _OK + b"text/event-stream\r\ntransfer-encoding: chunked\r\n\r\n"


class _Connection(asyncio.Protocol):
    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        self._parser = httptools.HttpRequestParser(self)
        self._streams = False

    def data_received(self, data: bytes) -> None:
        self._parser.feed_data(data)

    def on_header(self, name: bytes, value: bytes) -> None:
        self._streams |= (name.lower(), value) == (b"accept", b"text/event-stream")

    def on_message_complete(self) -> None:
        self._transport.write(_STREAM if self._streams else _WHOLE)
        if self._streams:
            self._say_a_word()

    def _say_a_word(self) -> None:
        if not self._transport.is_closing():
            self._transport.write(b"%x\r\n%b\r\n" % (len(_EVENT), _EVENT))
            asyncio.get_running_loop().call_later(1, self._say_a_word)


@contextmanager
def running() -> Iterator[str]:
    """Yields its base URL."""
    port = servers.free_port()
    with servers.process([sys.executable, "-m", __name__, str(port)]):
        servers.await_port(port)
        yield f"http://127.0.0.1:{port}/v1"


async def _serve(port: int) -> None:
    loop = asyncio.get_running_loop()
    await (await loop.create_server(_Connection, "127.0.0.1", port, backlog=2048)).serve_forever()


if __name__ == "__main__":
    uvloop.run(_serve(int(sys.argv[1])))
