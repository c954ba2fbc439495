"""How the stand-in provider counts and bills. It shares nothing with the hub's pricing."""

import hashlib
import json
import math
from dataclasses import dataclass
from fractions import Fraction


@dataclass(frozen=True)
class Model:
    """USD for a million tokens. `long` is a prompt length and the two multipliers beyond it."""

    input: str
    cached: str
    output: str
    max_output: int
    context: int
    reasons: bool = False
    bills_writes: bool = False
    image_tokens: int = 1_445
    long: tuple[int, str, str] | None = None
    fast: str | None = None


def _claude(*prices, context=1_000_000, max_output=128_000, **more):
    return Model(*prices, max_output, context, bills_writes=True, image_tokens=4_784, **more)


_LONG = (272_000, "2", "1.5")
MODELS = {
    "stand-in": Model("3", "3", "15", 8_192, 200_000),
    "gpt-4o": Model("2.5", "1.25", "10", 16_384, 128_000, fast="1.7"),
    "gpt-4o-mini": Model("0.15", "0.075", "0.6", 16_384, 128_000, image_tokens=48_169),
    "gpt-5": Model("1.25", "0.125", "10", 128_000, 400_000, reasons=True, fast="2"),
    "gpt-5.4": Model("2.5", "0.25", "15", 128_000, 1_050_000, True, False, 12_000, _LONG),
    "gpt-6.3-astra": Model("8", "0.4", "40", 128_000, 1_050_000, True, True, 36_000, _LONG, "2"),
    "text-embedding-3-small": Model("0.02", "0.02", "0", 0, 8_192),
    "claude-haiku-4-5": _claude("1", "0.1", "5", context=200_000, max_output=64_000),
    "claude-haiku-5-5": _claude("0.1", "0.01", "0.5", long=(100_000, "5", "5")),
    "claude-sonnet-4-6": _claude("3", "0.3", "15"),
    "claude-opus-5-5": _claude("4", "0.2", "20", fast="2"),
    "claude-opus-5-6": _claude("4", "0.2", "20"),
}
DOCUMENT_TOKENS = 30_000
SEARCH_RESULT_TOKENS = 20_000
_UNREAD = ("type", "role", "id", "cache_control", "prompt_cache_breakpoint")


@dataclass
class Tokens:
    """One call's use. The first four do not overlap, and `output` includes `reasoning`."""

    fresh: int = 0
    cached: int = 0
    written: int = 0
    written_long: int = 0
    output: int = 0
    reasoning: int = 0
    searches: int = 0
    fast: bool = False
    us_only: bool = False

    @property
    def input(self):
        return self.fresh + self.cached + self.written + self.written_long


def price(model, tokens):
    """In nano-dollars, rounded up."""
    reading = Fraction(model.cached) * tokens.cached + Fraction(model.input) * (
        tokens.fresh + Fraction(5, 4) * tokens.written + 2 * tokens.written_long
    )
    writing = Fraction(model.output) * tokens.output
    if model.long and tokens.input > model.long[0]:
        reading, writing = reading * Fraction(model.long[1]), writing * Fraction(model.long[2])
    usd = (reading + writing) / 10**6
    if tokens.fast:
        usd *= Fraction(model.fast)
    if tokens.us_only:
        usd *= Fraction(11, 10)
    return math.ceil((usd + Fraction(tokens.searches, 100)) * 10**9)


def count(value, model, bytes_per_token):
    """The tokens in any part of a prompt. Every image is as large as the model allows."""
    if isinstance(value, str):
        return math.ceil(len(value.encode()) / bytes_per_token)
    if isinstance(value, list):
        return sum(count(item, model, bytes_per_token) for item in value)
    if not isinstance(value, dict):
        return 0 if value is None else 1
    if value.get("type") in ("image", "image_url", "input_image"):
        return model.image_tokens
    if value.get("type") in ("document", "file", "input_file"):
        return DOCUMENT_TOKENS
    read = [item for name, item in value.items() if name not in _UNREAD]
    return 4 * ("role" in value) + count(read, model, bytes_per_token)


class PromptCache:
    """Remembers whole prompts, and finds the longest one that a new prompt starts with."""

    def __init__(self):
        self._tokens = {}

    def read_and_write(self, parts, tokens):
        digest, found = hashlib.sha256(), 0
        for part in parts:
            digest.update(json.dumps(_unmarked(part)).encode())
            found = self._tokens.get(digest.digest(), found)
        self._tokens[digest.digest()] = tokens
        return min(found, tokens)


def _unmarked(value):
    if isinstance(value, dict):
        return {name: _unmarked(item) for name, item in value.items() if name != "cache_control"}
    return [_unmarked(item) for item in value] if isinstance(value, list) else value
