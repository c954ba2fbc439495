"""The entry point of recall, which searches, ranks and abstains on any store's index."""

from collections import Counter
from datetime import UTC, tzinfo
from itertools import chain
from typing import NamedTuple

from soma_server.memory.abstention import supporting
from soma_server.memory.copies import distinct_facts
from soma_server.memory.facts import Fact
from soma_server.memory.index import FactIndex
from soma_server.memory.matching import Matcher
from soma_server.memory.meaning import Meanings
from soma_server.memory.question import read_question, without_names
from soma_server.memory.ranking import Evidence, rank
from soma_server.memory.search import gather, rarity, search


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
    meanings: Meanings | None = None,
    zone: tzinfo = UTC,
) -> list[Recalled]:
    """Returns the facts that best answer a query, best first.

    `now` is what "yesterday" counts from, in `zone`. With `abstain`, only facts that support an
    answer are returned, which may be none.
    """
    if limit < 1:
        return []
    evidence = investigate(index, query, now=now, limit=limit, meanings=meanings, zone=zone)
    ranked = rank(evidence)
    best = supporting(evidence, ranked) if abstain else ranked
    return list(map(Recalled._make, distinct_facts(index, best, limit)))


def investigate(
    index: FactIndex,
    query: str,
    *,
    now: float,
    limit: int,
    meanings: Meanings | None = None,
    zone: tzinfo = UTC,
) -> Evidence:
    """Reads from the store all that ranking and abstention need."""
    question = read_question(query, now, zone, index.languages())
    terms, rows = search(index, question, limit)
    if meanings and question.emphasis:
        # Authors are matched separately, and their names would dominate the query's embedding.
        meaning = meanings.of(index, without_names(query, terms.names))
        pool = gather(index, rows, meaning.nearest())
        nearness = meaning.nearness(pool.facts)
    else:
        pool, nearness = gather(index, rows, []), {}
    totals = index.totals()
    matcher = Matcher(question, terms, totals)
    matches = {row: matcher.match(fact) for row, fact in pool.facts.items()}
    # The index has no pieces, but the candidates include most facts that have a rare one.
    holders = Counter(chain.from_iterable(match.pieces for match in matches.values()))
    pieces = {p: matcher.pieces[p] * rarity(count, totals.facts) for p, count in holders.items()}
    return Evidence(question, terms, pool, matches, pieces, nearness, totals.facts)
