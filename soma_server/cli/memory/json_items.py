"""Reads the items of JSON and JSON Lines. A large list or file of lines is never held whole."""

import re
from collections.abc import Iterator
from typing import Any, TextIO

from soma.limits import MAX_NESTING
from soma.refusal import invalid, quoted
from soma.wire import jsontext

# A document up to this many characters is parsed at once, which words its faults better.
_SMALL = 1 << 20
_SEVERAL_VALUES = re.compile(r'\s*[{["][^\n]*[]}"][^\S\n]*\n\s*[^],}\s]')
_ONE_DOCUMENT = re.compile(r"\s*(?:\[|\{\s*\n)")


def items(file: TextIO, name: str, *, lines: bool) -> Iterator[tuple[str, int, Any]]:
    """Yields "line" or "item", its number, and its value. `lines` is what the name suggests."""
    head = file.read(_SMALL)
    file.seek(0)
    if _SEVERAL_VALUES.match(head) or (lines and not _ONE_DOCUMENT.match(head)):
        for number, line in enumerate(file, 1):
            if line := line.strip().removeprefix("\ufeff"):
                place = f"{name}, line {number}, which starts {quoted(line[:20])},"
                yield "line", number, jsontext.parse(line, place)
        return
    if len(head) == _SMALL and head.lstrip().startswith("["):
        found = _streamed(file, name)
    else:
        document = jsontext.parse(file.read(), name) if head.strip() else []
        found = iter(document if isinstance(document, list) else [document])
    for number, item in enumerate(found, 1):
        yield "item", number, item


class _Utf8:
    """Text as the bytes that the streaming parser takes."""

    def __init__(self, file: TextIO) -> None:
        self._file = file

    def read(self, size: int) -> bytes:
        return self._file.read(size // 4).encode()


def _streamed(file: TextIO, name: str) -> Iterator[Any]:
    """Builds each item from the parser's events, to refuse deep nesting and repeated keys.

    The library's own builder allows both, and its memory grows with the square of the depth.
    """
    import ijson

    count, key = 0, ""
    items: list[Any] = []
    inside: list[Any] = []
    try:
        for event, value in ijson.basic_parse(_Utf8(file), use_float=True):
            if event == "map_key":
                if (key := value) in inside[-1]:
                    raise ValueError(f"the key {quoted(key)} appears more than once")
                continue
            if event in ("end_map", "end_array"):
                inside.pop()
            elif not inside:
                inside.append(items)
            else:
                holder = inside[-1]
                if event in ("start_map", "start_array"):
                    inside.append(value := {} if event == "start_map" else [])
                    if len(inside) > MAX_NESTING:
                        raise jsontext.too_deep(name)
                if isinstance(holder, dict):
                    holder[key] = value
                else:
                    holder.append(value)
            if len(inside) == 1 and items:
                count += 1
                yield items.pop()
    except (ijson.JSONError, ValueError) as error:
        cause = str(error).partition("\n")[0]
        raise invalid("json", f"{name} is not valid JSON after item {count:,}: {cause}") from None
