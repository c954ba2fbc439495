"""Keeps one of several facts with the same text, author, thread and key."""

from collections.abc import Iterator, Sequence
from itertools import islice

from soma_server.memory.facts import Fact
from soma_server.memory.index import FactIndex
from soma_server.memory.question import Question

# At most so many rows are read, however many of them are copies.
_MAX_READ = 5_000


def without_copies(
    index: FactIndex, question: Question, rows: Sequence[int], count: int
) -> list[int]:
    """Returns the first `count` rows that differ, so that copies crowd out no other candidate.

    A copy from a day that the question names is kept beside one from another day.
    """
    kept: dict[object, int] = {}
    for start in range(0, min(len(rows), _MAX_READ), count):
        some = rows[start : start + count]
        found = {each.row: each for each in index.wordings(some)}
        for row in some:
            kept.setdefault((found[row].said, question.names_time(found[row])), row)
        if len(kept) >= count:
            break
    return list(islice(kept.values(), count))


def distinct_facts(
    index: FactIndex, ranked: Sequence[tuple[int, float]], limit: int
) -> Iterator[tuple[Fact, float]]:
    """Yields the facts of ranked rows with their scores, and of copies only the first."""
    seen = set()
    for start in range(0, len(ranked), limit):
        some = ranked[start : start + limit]
        for fact, (_, score) in zip(index.facts([row for row, _ in some]), some, strict=True):
            if (said := (fact.text, fact.author, fact.thread, fact.key)) not in seen:
                seen.add(said)
                yield fact, score
                if len(seen) == limit:
                    return
