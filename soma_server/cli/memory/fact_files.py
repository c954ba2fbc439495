"""Reads facts from JSON Lines, JSON, text and Markdown."""

import re
from collections.abc import Callable, Iterator
from pathlib import PurePath
from typing import TYPE_CHECKING, Any, NamedTuple

from soma.memory.facts import checked
from soma.refusal import Refusal, invalid, quoted
from soma.v1 import facts_pb2
from soma.wire import jsontext
from soma.wire.mapping import from_json

if TYPE_CHECKING:
    from markdown_it.tree import SyntaxTreeNode

# The facts of a file. Each has its location, and its text or its members.
Found = Iterator[tuple[str, Any]]

_SUFFIXES = {".jsonl": "jsonl", ".ndjson": "jsonl", ".json": "json", ".md": "markdown"}
_SUFFIXES[".markdown"] = "markdown"
_TABLES = (".csv", ".tsv")
_LINE_END = re.compile(r"\r\n?")
_FRONT_MATTER = re.compile(r"\A\s*---[ \t]*\n(?=[\w-]+:).*?\n---[ \t]*$", re.DOTALL | re.MULTILINE)
_LIST_MARK = re.compile(r"\A\s*(?:[-+*]|\d+[.)])\s*")
# An export has these members too. They are dropped, since the new store computes them again.
_DERIVED = ("score", "replaced_by", "source")


class Entry(NamedTuple):
    """A fact from a file. One from an export also has its id, space and owner."""

    members: dict[str, Any]
    id: str | None = None
    space: str | None = None
    owner: str | None = None


def read_facts(name: str, text: str, format: str | None) -> list[Entry]:
    """Returns a file's facts. All are checked first, so that one bad line stores nothing."""
    if "\0" in text:
        raise invalid("encoding", f"{name} is not text; `soma artifact put` stores any file")
    text = _LINE_END.sub("\n", text)
    entries = []
    for place, found in READERS[format or _format_of(name, text)](text, name):
        try:
            entries.append(_entry(found))
        except Refusal as refusal:
            detail = refusal.reason.removeprefix(f"{refusal.rule}: ")
            raise invalid(refusal.rule, f"{name}, {place}: {detail}") from None
    if not entries:
        raise invalid("required", f"{name} holds no facts")
    return entries


def _format_of(name: str, text: str) -> str:
    suffix = PurePath(name).suffix.lower()
    if suffix in _TABLES:
        raise invalid("type", f"{name} is a table; give JSON Lines, or --format text for its rows")
    # JSON that is taken for text would lose its members, `private` among them.
    looks_like_json = re.match(r'\s*(\[\s*)?\{\s*"', text) or re.search(r'"text" ?:', text)
    return _SUFFIXES.get(suffix, "json" if looks_like_json else "text")


def _entry(found: Any) -> Entry:
    if isinstance(found, str):
        found = {"text": found}
    elif not isinstance(found, dict):
        raise invalid("type", 'a fact is a text, or an object such as {"text": "…"}')
    members = {k: v for k, v in found.items() if v is not None and k not in _DERIVED}
    kept = {name: members.pop(name) for name in Entry._fields[1:] if name in members}
    checked(from_json(facts_pb2.NewFact, members))
    if type(kept.get("id")) is int:
        kept["id"] = str(kept["id"])
    from_json(facts_pb2.Fact, kept)
    return Entry(members, **kept)


def _lines(text: str, name: str) -> Found:
    # Not `splitlines`, which also cuts at separators that JSON allows inside a string.
    for number, line in enumerate(text.split("\n"), 1):
        if line := line.strip().removeprefix("\ufeff"):
            yield f"line {number}", line


def _json_lines(text: str, name: str) -> Found:
    if text.lstrip().startswith("["):
        yield from _document(text, name)
        return
    for place, line in _lines(text, name):
        yield place, jsontext.parse(line, f"{name}, {place}, which starts {quoted(line[:20])},")


def _json(text: str, name: str) -> Found:
    has_several = re.search(r"\}[ \t]*\n\s*\{", text)
    return (_json_lines if has_several else _document)(text, name)


def _document(text: str, name: str) -> Found:
    """Reads one fact, a list of facts, or an object that has such a list as `facts`."""
    document = jsontext.parse(text, name)
    if isinstance(document, dict):
        document = document["facts"] if document.keys() == {"facts"} else document
    for number, item in enumerate(document if isinstance(document, list) else [document], 1):
        yield f"item {number}", item


def _markdown(text: str, name: str) -> Found:
    """Yields each paragraph, list item, table row and code block, prefixed with its heading."""
    from markdown_it import MarkdownIt
    from markdown_it.tree import SyntaxTreeNode

    text = _FRONT_MATTER.sub(lambda found: "\n" * found[0].count("\n"), text)
    lines, heading = text.split("\n"), ""
    for block in SyntaxTreeNode(MarkdownIt("commonmark").enable("table").parse(text)).children:
        if block.type == "heading":
            heading = _inline(block).removesuffix(":")
            continue
        for part, said in _parts(block, lines):
            if said and part.map:
                yield f"line {part.map[0] + 1}", f"{heading}: {said}" if heading else said


def _parts(block: "SyntaxTreeNode", lines: list[str]) -> Iterator[tuple["SyntaxTreeNode", str]]:
    if block.type.endswith("_list"):
        for item in block.children:
            plain = [child.type for child in item.children] == ["paragraph"]
            first, end = item.map or (0, 0)
            source = "\n".join(line.rstrip() for line in lines[first:end] if line.strip())
            yield item, _inline(item.children[0]) if plain else _LIST_MARK.sub("", source)
    elif block.type == "table":
        titles, *rows = (row for section in block.children for row in section.children)
        for row in rows:
            cells = zip(map(_inline, titles.children), map(_inline, row.children), strict=True)
            yield row, "; ".join(f"{t}: {cell}" if t else cell for t, cell in cells if cell)
    elif block.type == "blockquote":
        for quoted_block in block.children:
            yield from _parts(quoted_block, lines)
    elif block.type in ("paragraph", "heading"):
        yield block, _inline(block)
    else:
        yield block, re.sub(r"(?s)\A\s*<!--.*?-->", "", block.content).strip()


def _inline(block: "SyntaxTreeNode") -> str:
    """Returns a block's own Markdown, with wrapped lines joined."""
    return " ".join(line.strip() for line in block.children[0].content.split("\n"))


READERS: dict[str, Callable[[str, str], Found]] = {
    "jsonl": _json_lines,
    "json": _json,
    "text": _lines,
    "markdown": _markdown,
}
