"""Reads the items of JSON and JSON Lines. A large list or file of lines is never held whole."""

import re
from collections.abc import Iterator
from typing import Any, TextIO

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
    import ijson

    count = 0
    repeated: list[str] = []

    class Members(dict[str, Any]):
        # The parser does not pass on an error that is raised here, so the key is only noted.
        def __setitem__(self, key: str, value: Any) -> None:
            if key in self:
                repeated.append(key)
            super().__setitem__(key, value)

    try:
        for item in ijson.items(_Utf8(file), "item", use_float=True, map_type=Members):
            if repeated:
                raise ValueError(f"the key {quoted(repeated[0])} appears more than once")
            count += 1
            yield item
    except (ijson.JSONError, ValueError) as error:
        cause = str(error).partition("\n")[0]
        raise invalid("json", f"{name} is not valid JSON after item {count:,}: {cause}") from None
