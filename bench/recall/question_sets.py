"""Reads the question sets."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple


class Store(NamedTuple):
    file: str
    tuned_on: bool
    facts: list[dict[str, Any]]
    questions: list[tuple[str, set[int]]]
    off_topic: list[str]


def read_stores(folder: Path) -> Iterator[Store]:
    """Weights are fitted on the first half of each file's stores, rounded up."""
    for path in sorted(folder.glob("*.json")):
        stores = json.loads(path.read_text(encoding="utf-8"))["stores"]
        for position, store in enumerate(stores):
            yield Store(
                file=path.stem,
                tuned_on=position < len(stores) / 2,
                facts=store["facts"],
                questions=[
                    (asked["query"], set(asked["evidence"])) for asked in store["questions"]
                ],
                off_topic=store["off_topic"],
            )
