"""Reads the rows of CSV and TSV, as spreadsheets and people write them."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import TextIO

from soma.limits import MAX_BODY
from soma.refusal import invalid, quoted

_SEPARATORS = ",;\t|"
_STATED_SEPARATOR = re.compile(r'"?sep=(.)"?\s*')
_SAMPLED_ROWS = 30


def rows(file: TextIO, name: str, text_column: str) -> Iterator[tuple[int, dict[str, str]]]:
    """Yields each row's line, and its cells by their titles. Rows above the header are left out."""
    csv.field_size_limit(MAX_BODY)
    sample = list(islice(file, _SAMPLED_ROWS))
    stated = _STATED_SEPARATOR.fullmatch(sample[0]) if sample else None
    usual = "\t" if name.lower().endswith(".tsv") else ","
    layouts = {each: _header(sample, each, text_column) for each in usual + _SEPARATORS}
    separator = stated[1] if stated else max(layouts, key=lambda each: layouts[each][:2])
    above = _header(sample, separator, text_column)[2]
    file.seek(0)
    reader = csv.reader(file, delimiter=separator, strict=True, skipinitialspace=True)
    titles: list[str] = []
    line = 1
    try:
        for place, row in enumerate(reader):
            cells = [cell.strip() for cell in row]
            if place == above:
                titles = _titles(cells, name)
            elif place > above and any(cells) and cells != titles and cells != ["```"]:
                if any(cells[len(titles) :]):
                    detail = (
                        f"has more cells than the header; quote a text with {separator!r} in it"
                    )
                    raise invalid("type", f"{name}, line {line}, {detail}")
                yield line, dict(zip(titles, cells, strict=False))
            line = reader.line_num + 1
    except csv.Error as error:
        detail = "a quoted cell must be closed, and a quote inside it doubled"
        raise invalid("type", f"{name}, line {line}: {error}; {detail}") from None


def _header(sample: list[str], separator: str, text_column: str) -> tuple[bool, int, int]:
    """Finds the header: whether it names the text, its width, and how many rows are above it."""
    found: list[list[str]] = []
    with suppress(csv.Error):
        for row in csv.reader(sample, delimiter=separator, skipinitialspace=True):
            found.append([cell.strip().casefold() for cell in row if cell.strip()])
    widths = Counter(len(cells) for cells in found if cells)
    # A title or a note fills one cell. The header is the first row that is as wide as most.
    width = max(widths, key=lambda each: (widths[each], each), default=0)
    for place, cells in enumerate(found):
        if text_column.casefold() in cells:
            return True, len(cells), place
        if len(cells) >= width > 1:
            return False, width, place
    return False, width, next((place for place, cells in enumerate(found) if cells), 0)


def _titles(cells: list[str], name: str) -> list[str]:
    while cells and not cells[-1]:
        cells.pop()
    titles = [cell or f"column {number}" for number, cell in enumerate(cells, 1)]
    for title, count in Counter(map(str.casefold, titles)).most_common(1):
        if count > 1:
            raise invalid("member", f"{name} has two columns named {quoted(title)}")
    return titles
