"""Cuts prose into passages that are short enough to rank and to pack."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby

PASSAGE_CHARACTERS = 1000
# A sentence or a line of code that is longer still is cut wherever it must be.
LONGEST_PIECE = 4000

_SENTENCE_END = re.compile(r"""[.!?…؟।]["'”’»)*_]*\s+|[。！？][」』）]*\s*""")
# An initial, or an abbreviation that a name or a number usually follows.
_ABBREVIATION = re.compile(r"(?:\b[^\W\d_]|\b(?:Mrs?|Ms|Dr|Prof|St|No|Nr|vs|Fig|approx))\.\s+\Z")
_ENDS_SENTENCE = re.compile(r"""[.!?…؟।。！？]["'”’»)*_]*\Z""")
_BULLET = re.compile(r"(?:[-+*•]|\d+[.)])\s+")
_WRAPPED_WIDTHS = range(40, 121)


def sentences(text: str) -> Iterator[str]:
    """Yields each sentence with the space after it, so that they join up to the text again."""
    start = 0
    for found in _SENTENCE_END.finditer(text):
        end = found.end()
        if not (
            text[end : end + 1].islower() or _ABBREVIATION.search(text[max(0, end - 12) : end])
        ):
            yield text[start:end]
            start = end
    if start < len(text):
        yield text[start:]


def ends_sentence(text: str) -> bool:
    return _ENDS_SENTENCE.search(text[-8:]) is not None


def packed(pieces: Iterable[str], size: int) -> Iterator[str]:
    """Joins neighbouring pieces for as long as they fit in `size` characters."""
    passage = ""
    for piece in (part for whole in pieces for part in _within_limit(whole)):
        if passage.strip() and len(passage) + len(piece) > size:
            yield passage.rstrip()
            passage = ""
        passage += piece
    if passage.strip():
        yield passage.rstrip()


def _within_limit(piece: str) -> Iterator[str]:
    start = 0
    while len(piece) - start > LONGEST_PIECE:
        end = piece.rfind(" ", start, start + LONGEST_PIECE) + 1 or start + LONGEST_PIECE
        yield piece[start:end]
        start = end
    yield piece[start:]


def cut(text: str) -> Iterable[str]:
    if len(text) <= PASSAGE_CHARACTERS:
        return [text]
    return packed(sentences(text), PASSAGE_CHARACTERS)


def row_text(cells: Iterable[tuple[str, str]]) -> str:
    """Words a table's row, given as titles and cells, so that it can be read without the header."""
    return "; ".join(f"{title}: {cell}" if title else cell for title, cell in cells if cell)


def plain_passages(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    """Yields each line of plain text with its number, joining the lines of a wrapped paragraph.

    A line that ends in a colon is repeated before each of the bullets that follow it.
    """
    lead = ""
    numbered = ((n, line.strip().removeprefix("\ufeff")) for n, line in enumerate(lines, 1))
    for _, block in groupby(numbered, key=lambda each: bool(each[1])):
        for number, line in _unwrapped(block):
            bullet = _BULLET.match(line) if lead else None
            if bullet:
                yield from ((number, f"{lead} {part}") for part in cut(line[bullet.end() :]))
            else:
                parts = list(cut(line))
                lead = parts[-1] if line.endswith((":", "：")) else ""
                yield from ((number, part) for part in parts)


def _unwrapped(block: Iterator[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    """Joins lines that break off within a sentence, provided that the sentence then ends."""
    held: list[tuple[int, str]] = []
    for number, line in block:
        if held and (_BULLET.match(line) or len(held[-1][1]) not in _WRAPPED_WIDTHS):
            yield from held
            held = []
        if line:
            held.append((number, line))
        if ends_sentence(line):
            if any(later[0].islower() for _, later in held[1:]):
                held = [(held[0][0], " ".join(text for _, text in held))]
            yield from held
            held = []
    yield from held
