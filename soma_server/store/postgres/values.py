"""Converts between Python's values and PostgreSQL's binary forms."""

from collections.abc import Callable, Sequence
from decimal import Decimal
from struct import Struct
from typing import Any

BYTEA, INT8, TEXT, FLOAT8, NUMERIC = 17, 20, 25, 701, 1700
ARRAY_OF = {BYTEA: 1001, INT8: 1016, TEXT: 1009, FLOAT8: 1022}

_INT, _FLOAT, _LENGTH = Struct("!q").pack, Struct("!d").pack, Struct("!i").pack
_SIZED = {INT8: Struct("!iq").pack, FLOAT8: Struct("!id").pack}
_ARRAY_HEAD = Struct("!5i").pack
_NULL = _LENGTH(-1)


def text_bytes(text: str) -> bytes:
    """Escapes NUL, which PostgreSQL's text cannot hold, and keeps sort order and prefixes."""
    return text.encode().replace(b"\1", b"\1\2").replace(b"\0", b"\1\1")


def stored_text(text: str) -> str:
    return text.replace("\1\1", "\0").replace("\1\2", "\1")


def stored_number(number: Decimal) -> int | float:
    """Converts a decimal, which is what PostgreSQL returns for a sum of integers."""
    return int(number) if number.as_tuple().exponent == 0 else float(number)


_ENCODERS: dict[int, Callable[[Any], bytes]] = {
    INT8: _INT,
    FLOAT8: _FLOAT,
    TEXT: text_bytes,
    BYTEA: bytes,
}
_TYPES = {int: INT8, float: FLOAT8, str: TEXT, bytes: BYTEA, bytearray: BYTEA, memoryview: BYTEA}


def type_of(value: Any) -> int:
    kind = type(value)
    return _TYPES.get(kind) or next(_TYPES[base] for base in kind.__mro__ if base in _TYPES)


def encode(value: Any) -> tuple[int, bytes | None]:
    """Returns a parameter's type and bytes. As in SQLite, its value decides the type."""
    if type(value) is str:  # the usual case, so it is written for speed
        return TEXT, text_bytes(value)
    if value is None:
        return 0, None
    if isinstance(value, list | tuple):
        kind = type_of(value[0])
        return ARRAY_OF[kind], array(kind, value)
    kind = type_of(value)
    return kind, _ENCODERS[kind](value)


def scalars(kinds: Sequence[int], row: Sequence[Any]) -> list[bytes | None]:
    """Encodes a row's values in the types of its columns."""
    pairs = zip(kinds, row, strict=True)
    return [None if value is None else _ENCODERS[kind](value) for kind, value in pairs]


def array(kind: int, items: Sequence[Any]) -> bytes:
    # Most columns hold one value again and again. Equal floats can differ in the sign of zero.
    if items.count(items[0]) == len(items) and (kind != FLOAT8 or items[0] != 0):
        elements = _elements(kind, items[:1]) * len(items)
    elif kind == TEXT:
        distinct = list(set(items))
        known = dict(zip(distinct, _elements(kind, distinct), strict=True))
        elements = list(map(known.__getitem__, items))
    else:
        elements = _elements(kind, items)
    return _ARRAY_HEAD(1, 1, kind, len(items), 1) + b"".join(elements)


def _elements(kind: int, items: Sequence[Any]) -> list[bytes]:
    if sized := _SIZED.get(kind):
        return [_NULL if item is None else sized(8, item) for item in items]
    if kind == TEXT:
        items = [None if item is None else text_bytes(item) for item in items]
    return [_NULL if item is None else _LENGTH(len(item)) + item for item in items]
