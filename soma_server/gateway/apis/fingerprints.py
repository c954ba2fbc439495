"""Hashes by which a call finds the provider's count for the call that it continues."""

import hashlib

from soma_server.gateway.apis.body import encode
from soma_server.gateway.apis.request import Request

# How many messages a turn may add and still be matched with the turn before it.
_LOOK_BACK = 64
# These members add no tokens, and may differ from one turn to the next.
_INCIDENTAL = frozenset(
    {"max_tokens", "max_completion_tokens", "max_output_tokens", "stream", "stream_options"}
    | {"metadata", "client_metadata", "user", "prompt_cache_key", "temperature", "diagnostics"}
)


def _start(request: Request, length: int) -> "hashlib._Hash":
    settings = {
        name: value
        for name, value in request.members.items()
        if name not in _INCIDENTAL and name != request.CONVERSATION
    }
    digest = hashlib.sha256(encode(settings))
    # Without its closing bracket, a list is a prefix of every longer one.
    digest.update(memoryview(encode(request.conversation[:length]))[:-1])
    return digest


def of_prompt(request: Request) -> bytes:
    return _start(request, len(request.conversation)).digest()


def of_prefixes(request: Request) -> dict[bytes, int]:
    """The fingerprints that earlier turns would have had, each with its number of messages."""
    first = max(1, len(request.conversation) - _LOOK_BACK)
    digest = _start(request, first)
    prefixes = {digest.digest(): first}
    for length, message in enumerate(request.conversation[first:], first + 1):
        digest.update(b"," + encode(message))
        prefixes[digest.digest()] = length
    return prefixes
