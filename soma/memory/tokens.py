"""A conservative estimate of a text's `o200k_base` tokens, made without a vocabulary.

Each character has a cost in sixteenths of a token, at most 16 for each of its UTF-8 bytes. The
count is `ceil((cost + isqrt(2 * (16 * bytes - cost))) / 16)`. The square root is a margin that
weighs most on short texts, which stray furthest from the average.

The weights are fitted to real text, so rare Hangul and made-up words can count low.
"""

from binascii import unhexlify
from functools import cache
from math import isqrt
from zlib import adler32

_ASCII = bytes(range(128))
_NON_ASCII = bytes(range(128, 256))
_UPPER = b"ABCDEFGHIJKLMNOPQRSTUVWXYZ"
_CONTROL = bytes([*range(9), *range(11, 32), 127])

# An ASCII character's cost: its class picks the column, and the class before it picks the row.
# Columns run in the order of the rows. The last is zero because _RANGES prices those characters.
_PAIRS = {
    b"\n":                    (16,  8,  5, 16, 16, 16, 15, 16, 16, 16, 16, 15,  1, 15, 16,  0),
    b" ":                     ( 1,  1,  9,  9,  6,  6,  3,  5, 12,  1, 16,  9,  9,  4, 16,  0),
    b"\t":                    (16,  1, 11, 11,  9, 16,  2, 14, 16, 16, 16, 16, 16, 16, 16,  0),
    b"e":                     (16,  3,  1, 13, 13,  1,  1,  2,  1,  4,  9,  4,  5, 13, 16,  0),
    b"aiou":                  (16, 11, 13,  4,  8,  1,  1,  4, 13, 16, 16, 16, 16, 14, 16,  0),
    b"hlnr":                  (16,  3, 13,  1,  1,  9,  1,  8, 16, 16, 16,  6,  5, 14, 16,  0),
    b"cdst":                  (16,  1,  1,  1,  1,  2,  8, 10, 12, 15, 16,  2, 10, 12, 16,  0),
    b"bfgmpwy":               (16,  5, 16,  1,  3,  6, 11, 12, 16, 16, 16,  8,  7, 16, 16,  0),
    b"jkqvxz":                (16, 16, 16,  1,  5, 16, 16, 16, 16, 16, 16,  1,  1, 16, 16,  0),
    _UPPER:                   (16, 15,  6,  4,  4,  5, 16, 16, 16, 10, 16,  9,  1, 16, 16,  0),
    b"0123456789":            (16, 16, 16, 16, 16, 16, 16, 16, 16, 16, 10, 16, 16, 16, 16,  0),
    b",.":                    (16, 16, 16,  1,  8,  7, 10,  9,  1, 16, 16,  4, 10, 16, 16,  0),
    b"\"'()-/:;=_*#":         (16, 10, 16,  8,  3,  7, 10, 16, 11,  1, 16, 13,  4, 16, 16,  0),
    b"!$%&+<>?@[\\]^`{|}~":   (16, 11, 16, 16, 16, 16, 16, 16, 16, 16, 16, 11, 15, 14, 16,  0),
    _CONTROL:                 (16, 14, 16, 16, 16, 16, 16, 16, 16, 16, 16, 16, 16, 16, 16,  0),
    _NON_ASCII:               (16,  8, 16, 10,  7,  1,  2,  1,  5, 14, 12, 16, 16,  1, 16,  0),
}  # fmt: skip

# Any other character costs 16 a byte, unless it is listed as (first, last, cost).
_RANGES = (
    (0x03AC, 0x03CE, 7),  # Greek, lower case
    (0x0410, 0x042F, 19), (0x0430, 0x044F, 4),  # Cyrillic, upper and lower case
    (0x05D0, 0x05EA, 10), (0x0620, 0x06FF, 9),  # Hebrew, Arabic
    (0x0900, 0x09FF, 7), (0x0B80, 0x0BFF, 7),  # Devanagari and Bengali, Tamil
    (0x0E00, 0x0E7F, 8),  # Thai
    (0x2010, 0x2026, 19),  # dashes and quotes
    (0x3000, 0x3002, 16), (0x300C, 0x300D, 16),  # CJK stops and quotes
    (0xFF08, 0xFF09, 16), (0xFF0C, 0xFF0C, 16), (0xFF1F, 0xFF1F, 16),  # full-width punctuation
    (0x3041, 0x309F, 16), (0x30A0, 0x30FF, 13),  # hiragana, katakana
    (0x4E00, 0x4FFF, 8), (0x5000, 0x69FF, 13), (0x6A00, 0x73FF, 27),  # Han, whose common
    (0x7400, 0x83FF, 15), (0x8800, 0x91FF, 21), (0x9200, 0x9FFF, 29),  # characters cluster
    (0xAC00, 0xD7A3, 12),  # Hangul
)  # fmt: skip

# Han characters cost more unless they are in everyday use in simplified Chinese or Japanese, which
# much of traditional Chinese is not. Everyday use means level 1 of GB 2312 or JIS X 0208, which is
# these rows of their encodings.
_HAN = slice(0x4E00, 0xA000)
_UNCOMMON_HAN = 19
_EVERYDAY_ROWS = {"gb2312": range(0xB0, 0xD8), "euc_jp": range(0xB0, 0xD0)}

# Each byte's class, as a hex digit.
_CLASS = bytes.maketrans(
    b"".join(_PAIRS), b"".join(b"%x" % place * len(chars) for place, chars in enumerate(_PAIRS))
)
_PAIR_COST = bytes(cost for row in _PAIRS.values() for cost in row)

# The sum of this many costs is always less than Adler-32's modulus.
_RUN = 1000


@cache
def _char_costs() -> bytearray:
    """Returns the cost of each code point. The table is built on first use: ASCII needs none."""
    costs = bytearray([32]) * 0x800 + bytes([48]) * 0xF800 + bytes([64]) * 0x100000
    for first, last, cost in _RANGES:
        costs[first : last + 1] = [cost] * (last + 1 - first)
    everyday = costs[: _HAN.stop]
    costs[_HAN] = costs[_HAN].translate(bytes(min(48, n + _UNCOMMON_HAN) for n in range(256)))
    for encoding, rows in _EVERYDAY_ROWS.items():
        spelt = bytes(byte for row in rows for cell in range(0xA1, 0xFF) for byte in (row, cell))
        for point in map(ord, spelt.decode(encoding, "ignore")):
            costs[point] = everyday[point]
    return costs


def _total(costs: bytes) -> int:
    """Sums the costs. The lower half of an Adler-32 is that sum, and far quicker to compute."""
    total = 0
    for start in range(0, len(costs), _RUN):
        total += adler32(costs[start : start + _RUN], 0) & 0xFFFF
    return total


def count_tokens(text: str) -> int:
    """Estimate the tokens in `text`, erring high but never above its UTF-8 length.

    Appending never lowers the count, and joining two texts with a newline adds at most one to
    the sum of their counts, so a packer may add up parts.
    """
    data = text.encode()
    classes = data.translate(_CLASS)
    # Two hex digits make one byte, so the classes, written twice and out of step, give every pair.
    # The first follows a 0, as if a newline, so that a part costs the same alone as it does joined.
    # An f, which is free, fills the pair that is left open.
    digits = (b"0%b%bf" if len(data) % 2 else b"0%bf%b") % (classes, classes)
    cost = _total(unhexlify(digits).translate(_PAIR_COST))
    if not text.isascii():
        cost += _total(data.translate(None, _ASCII).decode().translate(_char_costs()).encode())
    return (cost + isqrt(2 * (16 * len(data) - cost)) + 15) // 16
