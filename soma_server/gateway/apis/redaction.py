"""Keeps a provider's key out of what its replies pass on."""

import re
from functools import lru_cache
from urllib.parse import quote

_REDACTED = b"[redacted]"
# A shorter key is a placeholder such as `none`, and removing that word would damage replies.
_MIN_KEY_LENGTH = 8
# So much of a key's start or end is removed from an error even with no mask beside it.
_FRAGMENT_LENGTH = 12
_MASK = rb"(?:(?<![*.])[*.]{3,}+|(?:\xe2\x80[\xa2\xa6]|\\u202[26]){1,256}+|[xX]{4,256}+)"
_has_mask = re.compile(rb"[*.]{3}|\xe2\x80|\\u202|[xX]{4}").search


def redact(data: bytes, key: str | None, *, error: bool) -> bytes:
    """Removes the key from a whole body, event or header value.

    An error also loses the key's start and end, as in `sk-ab****wxyz`. Other replies do not, since
    a model may well write `sk-...` itself.
    """
    if key is None or len(key) < _MIN_KEY_LENGTH:
        return data
    for spelling in _spellings(key):
        data = data.replace(spelling, _REDACTED)
    if not error:
        return data
    whole = key.encode()
    if whole[:_FRAGMENT_LENGTH] in data or whole[-_FRAGMENT_LENGTH:] in data:
        for length in range(len(whole) - 1, _FRAGMENT_LENGTH - 1, -1):
            data = data.replace(whole[:length], _REDACTED).replace(whole[-length:], _REDACTED)
    return _masked(whole).sub(_REDACTED, data) if _has_mask(data) else data


@lru_cache(maxsize=64)
def _spellings(key: str) -> frozenset[bytes]:
    """The key as it is, and as JSON or a URL may escape it."""
    return frozenset(text.encode() for text in (key, key.replace("/", "\\/"), quote(key, safe="")))


@lru_cache(maxsize=64)
def _masked(key: bytes) -> re.Pattern[bytes]:
    lengths = range(_FRAGMENT_LENGTH - 1, 1, -1)
    start = b"|".join(re.escape(key[:length]) for length in lengths)
    end = b"|".join(re.escape(key[-length:]) for length in lengths)
    return re.compile(rb"\b(?:%b)%b(?:%b)?|%b(?:%b)(?!\w)" % (start, _MASK, end, _MASK, end))
