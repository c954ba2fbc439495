"""Reads the question sets."""

import json
import random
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


def samples(store: Store, size: int, count: int) -> Iterator[Store]:
    """Small stores: a few facts that some question is about, and as many off-topic questions."""
    chance = random.Random(size)
    asked_about = sorted({min(evidence) for _, evidence in store.questions})
    for _ in range(count):
        kept = sorted(chance.sample(asked_about, size))
        questions = [
            (query, {kept.index(position) for position in evidence})
            for query, evidence in store.questions
            if evidence.issubset(kept)
        ]
        yield store._replace(
            facts=[store.facts[position] for position in kept],
            questions=questions,
            off_topic=chance.sample(store.off_topic, min(len(questions), len(store.off_topic))),
        )
