"""A price that the operator sets."""

from typing import NamedTuple

MAX_MODEL_NAME = 256


class OwnPrice(NamedTuple):
    """An operator's price, in USD for a million tokens.

    Unless stated, a cache read costs as much as input, and a cache write 1.25 times as much, or
    twice for a long-lived one. That is the most that OpenAI and Anthropic ask.
    """

    input: float
    output: float
    cache_read: float | None = None
    cache_write: float | None = None
    long_cache_write: float | None = None
    context: int | None = None
    max_output: int | None = None
