"""Cuts Markdown into passages that each can be read alone, with their headings and lead-in."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode as Node

from soma.refusal import invalid
from soma_server.cli.memory import prose

# A passage's line, and its text.
Passages = Iterator[tuple[int, str]]

FRONT_MATTER = re.compile(
    r"\A\s*---[ \t]*\n(?=[\w-]+:).*?\n---[ \t]*$|\A\s*\+\+\+[ \t]*\n.*?\n\+\+\+[ \t]*$",
    re.DOTALL | re.MULTILINE,
)
# Word processors put other spaces around a list's or a heading's mark, and type other bullets.
_ODD_MARK = re.compile(r"^([^\S\n]*)(?:([-+*]|\d+[.)]|#+)[^\S\n\t ]|•[^\S\n])", re.MULTILINE)
_COMMENT = re.compile(r"(?s)\A\s*<!--.*?-->")
_COLON = re.compile(r"[:：][*_]*\Z")
_DEEPEST = 100
_LONGEST_LEAD = 300
_LONGEST_HEADING = 300
_INTRODUCED = ("bullet_list", "ordered_list", "table", "fence", "code_block")


@dataclass
class _Heading:
    level: str
    line: int
    text: str
    # Whether a passage has carried it. One that none carries is a passage itself.
    carried: bool = False


@cache
def _parser() -> MarkdownIt:
    # A passage keeps its inline Markdown, so only blocks are parsed.
    return MarkdownIt("commonmark", {"maxNesting": _DEEPEST}).enable("table").disable("inline")


def passages(text: str) -> Passages:
    """Yields each paragraph, list item, table row and code block."""
    text = FRONT_MATTER.sub(lambda found: "\n" * found[0].count("\n"), text)
    text = _ODD_MARK.sub(lambda mark: f"{' ' * len(mark[1])}{mark[2] or '-'} ", text)
    tokens = _parser().parse(text)
    # The parser drops what lies deeper, and says nothing.
    if any(token.level >= _DEEPEST - 1 for token in tokens):
        raise invalid("nesting", f"lists or quotes are nested about {_DEEPEST // 2} levels deep")
    above: list[_Heading] = []
    section: list[Node] = []

    def under_headings(found: Passages) -> Passages:
        path = " › ".join(h.text[:_LONGEST_HEADING].removesuffix(":") for h in above if h.text)
        for line, said in found:
            for heading in above:
                heading.carried = len(heading.text) <= _LONGEST_HEADING
            yield line, f"{path}: {said}" if path else said

    for block in [*Node(tokens).children, None]:
        if block and block.type != "heading":
            section.append(block)
            continue
        yield from under_headings(_blocks(section, ""))
        section = []
        while above and (block is None or above[-1].level >= block.tag):
            ended = above.pop()
            if ended.text and not ended.carried:
                yield from under_headings((ended.line, part) for part in prose.cut(ended.text))
        if block:
            above.append(_Heading(block.tag, _line(block), _inline(block)))


def _blocks(blocks: Sequence[Node], outer: str, number: str = "") -> Passages:
    """Yields the passages of neighbouring blocks, each after `outer` and its own lead-in."""
    lead = outer
    for place, block in enumerate(blocks):
        if block.type not in ("paragraph", "heading"):
            yield from _introduced(block, lead)
            # A list goes on under another mark, and after an example, so its lead-in does too.
            if not any(each.type.endswith("_list") for each in blocks[place + 1 : place + 2]):
                lead = outer
            continue
        said, following = number + _inline(block), blocks[place + 1 : place + 2]
        number = ""
        announces = bool(_COLON.search(said[-8:]))
        introduces = following and (announces or following[0].type in _INTRODUCED)
        # Only a paragraph that announces with a colon leads another paragraph.
        own = lead if place and blocks[place - 1].type in ("paragraph", "heading") else outer
        carried = introduces and not prose.ends_sentence(said) and _has_text(following[0])
        if carried and len(own) + len(said) <= len(outer) + _LONGEST_LEAD:
            lead = own + _lead(said, announces)
        else:
            yield from ((_line(block), own + part) for part in prose.cut(said))
            lead = outer + _lead(said, announces) if introduces else outer


def _has_text(block: Node) -> bool:
    return any(_COMMENT.sub("", each.content).strip() for each in block.walk() if each.token)


def _lead(said: str, announces: bool) -> str:
    """Returns a paragraph, or the last sentences of a long one, to go before what it introduces."""
    lead = ""
    for sentence in reversed(list(prose.sentences(said))):
        if lead and len(lead) + len(sentence) > _LONGEST_LEAD:
            break
        lead = sentence[-prose.PASSAGE_CHARACTERS :] + lead
    return f"{lead} " if announces or prose.ends_sentence(lead) else f"{lead}: "


def _introduced(block: Node, lead: str) -> Passages:
    lead = lead[-prose.LONGEST_PIECE :]
    if block.type.endswith("_list"):
        for step, item in enumerate(block.children, int(block.attrs.get("start", 1))):
            yield from _blocks(item.children, lead, f"{step}. " * (block.type == "ordered_list"))
    elif block.type == "blockquote":
        yield from _blocks(block.children, lead)
    elif block.type == "table":
        titles, *rows = (row for section in block.children for row in section.children)
        names = list(map(_inline, titles.children))
        if not rows:
            yield _line(block), lead + "; ".join(names)
        for row in rows:
            if said := prose.row_text(zip(names, map(_inline, row.children), strict=True)):
                yield from ((_line(row), lead + part) for part in prose.cut(said))
    else:
        lines = _COMMENT.sub("", block.content).strip().splitlines(keepends=True)
        yield from (
            (_line(block), lead + part) for part in prose.packed(lines, prose.LONGEST_PIECE)
        )


def _line(block: Node) -> int:
    return block.map[0] + 1 if block.map else 1


def _inline(block: Node) -> str:
    """Returns a block's own Markdown, with wrapped lines joined."""
    return " ".join(line.strip() for line in block.children[0].content.split("\n"))
