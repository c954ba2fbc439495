"""Limits from the model makers' documentation, which the price list lacks.

In each table the first pattern that matches the start of a model's name decides.
"""

import re

_MAX_OUTPUT = {
    r"gpt-3\.5-turbo|gpt-4-(turbo|vision|\d{4}-preview)|gpt-4o-2024-05-13": 4_096,
    r"gpt-4(-0314|-0613)?$": 8_192,
    r"(chat)?gpt-4o|gpt-audio|gpt-5[.\d]*-chat": 16_384,
    r"gpt-4\.1|o1-preview": 32_768,
    r"o1-mini": 65_536,
    r"o[134]": 100_000,
    r"gpt-5-pro": 272_000,
    r"gpt-5(\.[1245])?(-|$)": 128_000,
}
# These families accept at least so much, though some of their models accept more.
_SAFE_OUTPUT = {r"gpt-[56](?!.*chat|\.3$)": 128_000, r"claude-(?!2|3|v1)": 32_000}
_ALWAYS_SAFE_OUTPUT = 4_096

# OpenAI counts up to 8 tiles and a base, or up to 30,000 patches times the model's multiplier.
_IMAGE_TOKENS = {
    r"claude-": 4_784,
    r"gpt-4o-mini": 48_169,
    r"(chat)?gpt-4o|gpt-4-turbo|gpt-4\.1(?!-mini|-nano)|o[13]": 1_445,
    r"gpt-4\.1|o4-mini|gpt-5.*-nano": 73_801,
    r"gpt-[56]": 36_001,
}


def _look_up(table: dict[str, int], model: str) -> int | None:
    name = model.lower().rpartition("/")[2].removeprefix("ft:")
    return next((value for pattern, value in table.items() if re.match(pattern, name)), None)


def max_output(model: str) -> int | None:
    return _look_up(_MAX_OUTPUT, model)


def safe_output(model: str) -> int:
    return max_output(model) or _look_up(_SAFE_OUTPUT, model) or _ALWAYS_SAFE_OUTPUT


def image_tokens(model: str) -> int | None:
    """The most that one image can count as."""
    return _look_up(_IMAGE_TOKENS, model)
