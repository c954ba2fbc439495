"""The arithmetic of a bill. Every rate is in nano-dollars for a million tokens or uses."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

MILLION = 1_000_000
STANDARD = "standard"


class Cache(IntEnum):
    """The dearest cache write that a request can cause."""

    NONE = 0
    SHORT = 1  # 5 minutes at Anthropic, 30 at OpenAI
    LONG = 2  # 1 hour at Anthropic, 12 at OpenAI


class Usage(NamedTuple):
    """What a call used. The first two are totals, which include the token counts after them."""

    input_tokens: int = 0
    output_tokens: int = 0
    cache_read_tokens: int = 0
    cache_write_tokens: int = 0
    long_cache_write_tokens: int = 0  # These are not also in `cache_write_tokens`.
    input_audio_tokens: int = 0
    reasoning_tokens: int = 0
    output_audio_tokens: int = 0
    web_searches: int = 0
    file_searches: int = 0
    tier: str = STANDARD
    us_only: bool = False


class Sheet(NamedTuple):
    """The rates of one service tier, for prompts of more than `above` tokens."""

    above: int
    input: int
    output: int
    cache_read: int
    cache_write: int
    long_cache_write: int
    input_audio: int
    output_audio: int
    reasoning: int
    web_search: int
    file_search: int
    request: int


class Ceiling(NamedTuple):
    """The dearest rates that a request can incur."""

    input: int
    output: int
    tool_use: int
    request: int


def to_nanos(millionths: int) -> int:
    """Rounds a sum of counts times rates up to whole nano-dollars."""
    return -(-millionths // MILLION)


def _regional(rate: int, us_only: bool) -> int:
    """Anthropic adds a tenth to every token for inference that stays in the US."""
    return -(-rate * 11 // 10) if us_only else rate


@dataclass(frozen=True, slots=True)
class Rates:
    """One model's prices and limits. A limit of None is unknown."""

    # Each service tier's sheets, for the longest prompts first.
    tiers: Mapping[str, tuple[Sheet, ...]]
    # Whose list the prices are from, or None for the operator's own.
    seller: str | None
    prices_audio: bool
    context: int | None
    max_output: int | None
    # An output limit that the model accepts, even where its maximum is unknown.
    safe_output: int
    image_tokens: int | None

    def _sheet(self, tier: str, input_tokens: int) -> Sheet:
        sheets = self.tiers.get(tier) or self.tiers[STANDARD]
        for sheet in sheets:
            if input_tokens > sheet.above:
                return sheet
        return sheets[-1]

    def cost(self, usage: Usage) -> int:
        """The bill in nano-dollars. A tier that is not listed costs the standard rates."""
        sheet = self._sheet(usage.tier, usage.input_tokens)
        tokens = _split(
            usage.input_tokens,
            sheet.input,
            (usage.input_audio_tokens, sheet.input_audio),
            (usage.long_cache_write_tokens, sheet.long_cache_write),
            (usage.cache_write_tokens, sheet.cache_write),
            (usage.cache_read_tokens, sheet.cache_read),
        ) + _split(
            usage.output_tokens,
            sheet.output,
            (usage.output_audio_tokens, sheet.output_audio),
            (usage.reasoning_tokens, sheet.reasoning),
        )
        fees = usage.web_searches * sheet.web_search + usage.file_searches * sheet.file_search
        return to_nanos(_regional(tokens, usage.us_only) + fees + sheet.request)

    def ceiling(
        self, input_tokens: int, tier: str, cache: Cache, audio: bool, us_only: bool
    ) -> Ceiling:
        """For a prompt of up to `input_tokens`. A provider may fall back to the standard tier."""
        sheets = self.tiers[STANDARD] + (() if tier == STANDARD else self.tiers.get(tier, ()))
        reading = writing = tool_use = request = 0
        for sheet in sheets:
            if input_tokens >= sheet.above:
                writes = (sheet.cache_write, sheet.long_cache_write)[:cache]
                reading = max(reading, sheet.input, sheet.cache_read, *writes)
                writing = max(writing, sheet.output, sheet.reasoning)
                if audio:
                    reading = max(reading, sheet.input_audio)
                    writing = max(writing, sheet.output_audio)
                tool_use = max(tool_use, sheet.web_search, sheet.file_search)
                request = max(request, sheet.request)
        return Ceiling(_regional(reading, us_only), _regional(writing, us_only), tool_use, request)


def _split(total: int, rate: int, *parts: tuple[int, int]) -> int:
    """Prices each part at its own rate and the rest at `rate`. No token is counted twice."""
    cost = 0
    for count, own_rate in parts:
        if count:
            count = min(count, total)
            cost += count * own_rate
            total -= count
    return cost + total * rate
