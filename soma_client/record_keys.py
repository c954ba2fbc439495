"""Spells the keys of a run's records, for functions and commands alike.

Stored work is found by these keys, so their spelling must never change.
"""

import hashlib
from typing import Any

from soma import canonical
from soma.limits import MAX_KEY
from soma.names import label

DIGEST_CHARACTERS = 32
_ESCAPES = str.maketrans({"%": "%25", "#": "%23", "/": "%2F", ":": "%3A"})


def digest(value: Any) -> str:
    return hashlib.sha256(canonical.encode(value)).hexdigest()[:DIGEST_CHARACTERS]


def escaped(name: str) -> str:
    return label("the name", name, MAX_KEY).translate(_ESCAPES)


def question_name(key: str | None, text: str, options: list[str], to: str | None) -> str:
    return f"ask:{digest([text, options, to]) if key is None else escaped(key)}"


def failure_of(key: str) -> int:
    """Returns the number of a step that failed. XOR combines several, in whatever order."""
    return int(digest(key), 16)


def key_of(name: str, use: int, within: str, failures: int = 0) -> str:
    """Returns the key of a name's n-th use, inside the step whose key is `within`, if any.

    A run that meets other `failures` may count other steps, so it must find none of these records.
    """
    if failures:
        name = f"{name}#{use}:{failures:0{DIGEST_CHARACTERS}x}"
    elif use > 1:
        name = f"{name}#{use}"
    key = (within and f"{within}/") + name
    if len(key) <= MAX_KEY:
        return key
    return f"{key[: MAX_KEY - DIGEST_CHARACTERS - 1]}#{digest(key)}"
