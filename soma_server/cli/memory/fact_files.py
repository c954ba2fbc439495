"""Reads the facts of a file, in whichever format it has."""

import io
import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import IO, Any, TextIO

from soma.memory.facts import MAX_LABEL
from soma.refusal import Refusal, invalid, quoted
from soma_server.cli.memory import json_items, prose, tables
from soma_server.cli.memory.exports import Exports
from soma_server.cli.memory.members import (
    Entry,
    Omissions,
    entry_of,
    from_cells,
    looks_private,
    renamed,
)

FORMATS = ("jsonl", "json", "text", "markdown", "csv", "tsv")
SUFFIXES = {
    **dict.fromkeys((".md", ".markdown", ".mdc", ".mdx"), "markdown"),
    **dict.fromkeys((".jsonl", ".ndjson"), "jsonl"),
    ".json": "json",
    ".csv": "csv",
    ".tsv": "tsv",
    ".txt": "text",
}
_SAMPLE = 1 << 16
_STARTS_AS_JSON = re.compile(r'\s*(?:\[\s*)?\{\s*"[^\n]*')
# JSON that is taken for text would lose its members, and this one must not be lost.
_PRIVATE_JSON = re.compile(r'^[ \t]*(?:\{[^\n]*)?"private" ?: ?true', re.MULTILINE)
_PRIVATE_PAGE = re.compile(r"""(?im)^private ?[:=] *["']?(?:true|yes)\b""")
# The members under which programs wrap a list of records.
_WRAPPERS = ("facts", "results", "memories", "messages", "entities", "relations", "data", "items")


@dataclass
class Reading:
    """How files are to be read, and what has been left out of them so far."""

    format: str | None = None
    # Each member of a fact that a file has under another name.
    mapped: Mapping[str, str] = field(default_factory=dict)
    omissions: Omissions = field(default_factory=Omissions)


def read_facts(file: IO[bytes], name: str, origin: str, reading: Reading) -> Iterator[Entry]:
    """Yields a seekable file's facts, each checked. They cite `origin`, with their place in it."""
    encoding = json.detect_encoding(file.read(4))
    file.seek(0)
    text = io.TextIOWrapper(file, encoding)
    try:
        yield from _FactFile(text, name, origin, reading).entries()
    except UnicodeError as error:
        raise invalid("encoding", f"{name} is not Unicode; save it as UTF-8 ({error})") from None
    finally:
        if not file.closed:
            text.detach()  # The file stays open for its owner to close.


class _FactFile:
    def __init__(self, text: TextIO, name: str, origin: str, reading: Reading) -> None:
        self._text = text
        self._name = name
        self._origin = origin[-(MAX_LABEL - 12) :]
        self._reading = reading
        self._exports = Exports(name, reading.omissions.skipped)
        # The members that `--map` names, and that no record has had so far.
        self._unseen = set(reading.mapped)
        # Where the record being read is: a line, or an item of a list.
        self._unit, self._number = "", 0

    def entries(self) -> Iterator[Entry]:
        head = self._text.read(_SAMPLE)
        self._text.seek(0)
        if "\0" in head:
            detail = f"{self._name} is not text; `soma artifact put` stores any file"
            raise invalid("encoding", detail)
        format = self._reading.format or _format_of(self._name, head)
        if format in ("csv", "tsv"):
            found = self._table()
        elif format in ("json", "jsonl"):
            found = self._json(lines=format == "jsonl")
        else:
            found = self._markdown() if format == "markdown" else self._plain()
        try:
            yield from filter(None, found)
        except Refusal as refusal:
            detail = refusal.reason.removeprefix(f"{refusal.rule}: ")
            if detail.startswith(self._name):
                raise
            place = self._name + f", {self._unit} {self._number}" * bool(self._number)
            raise invalid(refusal.rule, f"{place}: {detail}") from None
        # A misspelt name in `--map private=…` must not make every fact shared.
        if self._unseen and self._number and format not in ("text", "markdown"):
            source = quoted(self._reading.mapped[min(self._unseen)])
            raise invalid("member", f"{self._name} has no {source}, which --map names")

    def _renamed(self, record: dict[str, Any]) -> dict[str, Any]:
        members = renamed(record, self._reading.mapped)
        self._unseen.difference_update(members)
        return members

    def _entry(self, record: dict[str, Any], *, exported: bool = False) -> Entry | None:
        # A hub's export states the origin of each fact that has one.
        if self._origin and not record.get("origin") and not (exported and "owner" in record):
            mark = ":" if self._unit == "line" else "#"
            cited = {"origin": f"{self._origin}{mark}{self._number}"}
            record = record | cited if "text" in record else record
        return entry_of(record, self._reading.omissions, exported=exported)

    def _plain(self) -> Iterator[Entry | None]:
        self._unit = "line"
        for number, said in prose.plain_passages(self._text):
            self._number = number
            yield self._entry({"text": said})

    def _markdown(self) -> Iterator[Entry | None]:
        from soma_server.cli.memory.markdown import FRONT_MATTER, passages

        self._unit, text = "line", self._text.read()
        front = FRONT_MATTER.match(text)
        private = {"private": True} if front and _PRIVATE_PAGE.search(front[0]) else {}
        for number, said in passages(text):
            self._number = number
            yield self._entry({"text": said, **private})

    def _table(self) -> Iterator[Entry | None]:
        self._unit, mapped = "line", self._reading.mapped
        for number, row in tables.rows(self._text, self._name, mapped.get("text", "text")):
            self._number, cells = number, self._renamed(row)
            if "text" in cells or "text" in mapped:
                yield self._entry(from_cells(cells))
                continue
            # With no column of text, the row is the fact, and each cell is told with its title.
            apart = {n: cells[n] for n in cells if n in mapped or looks_private(n)}
            told = prose.row_text(cell for cell in row.items() if not looks_private(cell[0]))
            for part in prose.cut(told):
                yield self._entry(from_cells(apart | {"text": part}))

    def _json(self, *, lines: bool) -> Iterator[Entry | None]:
        whole = PurePath(self._origin or self._name).name
        for unit, number, item in json_items.items(self._text, self._name, lines=lines):
            self._unit, self._number = unit, number
            yield from self._item(item, whole, {})

    def _item(self, item: Any, thread: str, common: Mapping[str, Any]) -> Iterator[Entry | None]:
        """Reads a text, a fact, a record of another program, or a list of any of these."""
        mapped = self._reading.mapped
        if isinstance(item, str):
            item = {"text": item}
        if isinstance(item, list) and all(isinstance(each, dict) for each in item):
            item = {"items": item}
        if not isinstance(item, dict):
            raise invalid("type", 'a fact is a text, or an object such as {"text": "…"}')
        record = self._renamed(item)
        if "text" not in mapped and (read := self._exports.reader(item)):
            try:
                found = list(read(item, thread))
            except (AttributeError, KeyError, TypeError, ValueError) as error:
                detail = f"it looks like an export, but lacks that shape ({error!r})"
                raise invalid("type", f"{detail}; --map text=NAME reads any object") from None
            stated = {n: v for n, v in record.items() if n in mapped or looks_private(n)}
            yield from (self._entry({**common, **each, **stated}) for each in found)
        elif "text" not in record and (lists := _lists_in(item)):
            # What a wrapper says of privacy holds for all that it wraps.
            common = {**common, **{n: v for n, v in record.items() if looks_private(n)}}
            thread = f"{thread}#{self._number}"
            for inner in (each for name in lists for each in item[name]):
                yield from self._item(inner, thread, common)
        else:
            yield self._entry({**common, **record}, exported=True)


def _lists_in(item: dict[str, Any]) -> list[str]:
    names = [name for name in _WRAPPERS if isinstance(item.get(name), list)]
    # Mem0's graph, which it lists beside its results, repeats them in a shape of its own.
    return ["results"] if "results" in names else names


def _format_of(name: str, head: str) -> str:
    format = SUFFIXES.get(PurePath(name).suffix.lower(), "text")
    if format != "text":
        return format
    if start := _STARTS_AS_JSON.match(head):
        _, brace, rest = start[0].rpartition("}")
        # Words after the last brace are prose that opens with an example.
        if not (brace and rest.lstrip()[:1].isalpha() and '"' not in rest):
            return "json"
    return "jsonl" if _PRIVATE_JSON.search(head) else "text"
