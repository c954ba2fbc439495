"""Decides whether the facts that were found answer the question, or recall should return none."""

import math
from operator import mul
from typing import NamedTuple

from soma_server.memory.ranking import Evidence
from soma_server.memory.search import rarity
from soma_server.memory.text import is_root, is_unspaced


class Support(NamedTuple):
    """The signals whose weighted sum is the confidence that the question has an answer."""

    first_share: float
    """The share of the question's terms, by weight, that the top-ranked fact contains."""
    best_share: float
    """The largest such share among the top `_LEADERS` facts."""
    words_held: float
    """The most words of the question that one of those facts contains, on a log scale."""
    words_unknown: float
    """Roughly how many words of the question appear in no fact."""
    lead: float
    """How far the top score exceeds the score at rank `_FIELD`, on a log scale."""
    dated: float
    """Whether the top-ranked fact dates from a period that the question names."""
    unspaced: float
    """The share of the question in single characters and pairs, which often match by chance."""


# The weights and the threshold are fitted by `python -m bench.recall.fit`.
WEIGHTS = Support(
    first_share=2.13,
    best_share=1.55,
    words_held=0.92,
    words_unknown=-0.69,
    lead=1.98,
    dated=1.26,
    unspaced=-1.39,
)
THRESHOLD = 4.26

_LEADERS = 5
_FIELD = 10
_MAX_UNKNOWN = 3.0
_WHOLE = 0.9
_ORDINARY_SPACE = 250
_SMALL_SPACE_CREDIT = 0.4
_FARTHEST_BEHIND = 5.0


def supporting(evidence: Evidence, ranked: list[tuple[int, float]]) -> list[tuple[int, float]]:
    """Returns the facts that score close to the best, or none if the confidence is too low."""
    if confidence(evidence, ranked) < THRESHOLD:
        return []
    first, first_score = ranked[0]
    close = [(row, score) for row, score in ranked if score >= first_score - _FARTHEST_BEHIND]
    known = {term for term in _asked(evidence, first) - evidence.terms.unknown if not is_root(term)}
    if not known <= evidence.held_by(first):
        return close
    # The best fact contains every word that can be found, so facts with fewer are dropped as noise.
    # A fact in a thread is kept, since its neighbouring turns may supply the missing words.
    return [
        (row, score)
        for row, score in close
        if known <= evidence.held_by(row) or evidence.pool.facts[row].thread is not None
    ]


def confidence(evidence: Evidence, ranked: list[tuple[int, float]]) -> float:
    if not ranked:
        return -math.inf
    found = support(evidence, ranked)
    if found.best_share >= _WHOLE:
        return math.inf
    if not found.words_held and not found.dated:
        return -math.inf
    # A small space gets a bonus: there, a matching word is seldom a coincidence, and it is normal
    # for some of the question's words to appear nowhere.
    smallness = max(0.0, math.log(_ORDINARY_SPACE / evidence.space_size))
    return math.fsum(map(mul, WEIGHTS, found)) + _SMALL_SPACE_CREDIT * smallness


def support(evidence: Evidence, ranked: list[tuple[int, float]]) -> Support:
    question, terms = evidence.question, evidence.terms
    first, first_score = ranked[0]
    asked = _asked(evidence, first)
    held = [evidence.held_by(row) & asked for row, _ in ranked[:_LEADERS]]
    total = evidence.weight(asked)
    shares = [evidence.weight(some) / total if total else 1.0 for some in held]
    words = [math.fsum(question.emphasis[t] for t in some if not is_root(t)) for some in held]
    unknown = evidence.weight(terms.unknown & asked) / rarity(0, evidence.space_size)
    field_score = ranked[_FIELD - 1][1] if len(ranked) >= _FIELD else 0.0
    return Support(
        first_share=shares[0],
        best_share=max(shares),
        words_held=math.log1p(2 * max(words)),
        words_unknown=min(unknown, _MAX_UNKNOWN),
        lead=math.log1p(max(0.0, first_score - field_score)),
        dated=question.names_time(evidence.pool.facts[first]),
        unspaced=evidence.weight(filter(is_unspaced, asked)) / (total or 1.0),
    )


def _asked(evidence: Evidence, row: int) -> set[str]:
    """Returns the question's terms that the text of a good answer should contain.

    Authors' names, filler such as "kind of", and a date that matches the fact's own are left out.
    """
    question = evidence.question
    dated = question.names_time(evidence.pool.facts[row])
    return {
        term
        for term in question.emphasis
        if question.roots.get(term, term) not in evidence.terms.names
        and term not in question.frame_terms
        and not (dated and term in question.date_terms)
    }
