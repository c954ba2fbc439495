"""Decides whether anything found supports an answer, and which facts do."""

import math
from operator import mul
from typing import NamedTuple

from soma_server.memory.ranking import Evidence
from soma_server.memory.search import rarity
from soma_server.memory.text import is_root, is_unspaced


class Support(NamedTuple):
    first_share: float
    """The share of the question's weight that the first fact holds."""
    best_share: float
    """The same for the best of the leading facts."""
    words_held: float
    words_unknown: float
    """Words of the question that no fact holds."""
    lead: float
    """How far the first fact stands above the field."""
    dated: float
    unspaced: float
    """The share of the question in single characters and pairs, which often match by chance."""


# From `python -m bench.recall.fit`.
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
    """Nothing if the question is unsupported, or else the facts that are close to the first."""
    if confidence(evidence, ranked) < THRESHOLD:
        return []
    first, first_score = ranked[0]
    close = [(row, score) for row, score in ranked if score >= first_score - _FARTHEST_BEHIND]
    known = {term for term in _asked(evidence, first) - evidence.terms.unknown if not is_root(term)}
    if not known <= evidence.held_by(first):
        return close
    # Beside a fact with every word, one with fewer is noise, unless a thread supplies the rest.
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
    # Among a few facts, a shared word is seldom chance and a missing one means little.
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
        dated=question.names_time(evidence.pool.facts[first].at),
        unspaced=evidence.weight(filter(is_unspaced, asked)) / (total or 1.0),
    )


def _asked(evidence: Evidence, row: int) -> set[str]:
    """The terms that a fact's text should hold: it need not repeat its author or its date."""
    question = evidence.question
    dated = question.names_time(evidence.pool.facts[row].at)
    return {
        term
        for term in question.emphasis
        if question.roots.get(term, term) not in evidence.terms.names
        and term not in question.frame_terms
        and not (dated and term in question.date_terms)
    }
