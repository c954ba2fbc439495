"""The entry point of recall, which searches, ranks and abstains on any store's index."""

from datetime import UTC, tzinfo
from typing import NamedTuple

from soma_server.memory.abstention import supporting
from soma_server.memory.copies import distinct_facts
from soma_server.memory.facts import Embedder, Fact
from soma_server.memory.index import FactIndex
from soma_server.memory.matching import Matcher
from soma_server.memory.meaning import Meaning
from soma_server.memory.question import read_question, without_names
from soma_server.memory.ranking import Evidence, rank
from soma_server.memory.search import gather, search


class Recalled(NamedTuple):
    fact: Fact
    score: float
    """Higher is better. Scores compare only within one recall, and can be negative."""


def recall(
    index: FactIndex,
    query: str,
    *,
    now: float,
    limit: int = 10,
    abstain: bool = True,
    embedder: Embedder | None = None,
    zone: tzinfo = UTC,
) -> list[Recalled]:
    """Returns the facts that best answer a query, best first.

    `now` is what "yesterday" counts from, in `zone`. With `abstain`, only facts that support an
    answer are returned, which may be none.
    """
    if limit < 1:
        return []
    evidence = investigate(index, query, now=now, limit=limit, embedder=embedder, zone=zone)
    ranked = rank(evidence)
    best = supporting(evidence, ranked) if abstain else ranked
    return list(map(Recalled._make, distinct_facts(index, best, limit)))


def investigate(
    index: FactIndex,
    query: str,
    *,
    now: float,
    limit: int,
    embedder: Embedder | None = None,
    zone: tzinfo = UTC,
) -> Evidence:
    """Reads from the store all that ranking and abstention need."""
    question = read_question(query, now, zone)
    terms, rows = search(index, question, limit)
    if embedder and question.emphasis:
        # Authors are matched separately, and their names would dominate the query's embedding.
        meaning = Meaning(index, embedder, without_names(query, terms.names))
        pool = gather(index, rows, meaning.nearest())
        nearness = meaning.nearness(pool.facts)
    else:
        pool, nearness = gather(index, rows, []), {}
    totals = index.totals()
    matcher = Matcher(question, terms, totals)
    matches = {row: matcher.match(fact) for row, fact in pool.facts.items()}
    return Evidence(question, terms, pool, matches, nearness, totals.facts)
