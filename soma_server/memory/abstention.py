"""Decides whether the facts that were found answer the question, or recall should return none."""

import math
import re
from itertools import pairwise
from operator import mul
from typing import NamedTuple

from soma_server.memory.ranking import Evidence
from soma_server.memory.search import rarity
from soma_server.memory.text import is_root, is_unspaced


class Support(NamedTuple):
    """The signals whose weighted sum is the confidence that the question has an answer."""

    share: float
    """The share of the question's words, by weight, in the top-ranked fact and its neighbours."""
    needed_share: float
    """The same without filler words."""
    thread_share: float
    """The share in its whole thread. Words that are scattered there are no answer."""
    unknown_share: float
    """The share that is in no fact."""
    missing: float
    """Roughly how many words the fact and its neighbours lack, on a log scale like those below."""
    bm25: float
    pieces: float
    phrases: float
    """The most weight of phrases in one of the top `_LEADERS` facts."""
    first_phrases: float
    score: float
    lead: float
    """How far the top score exceeds the score at rank `_FIELD`."""
    gap: float
    """How far it exceeds the second."""
    size: float
    """The number of facts. The more there are, the likelier is a match by chance."""
    dated: float
    """Whether the top-ranked fact dates from a period that the question names."""


# `python -m bench.recall.fit` fits the weights that are not zero. Each threshold is then set so
# that a little over nine in ten real questions are answered.
_NONE = Support._make([0.0] * len(Support._fields))
WEIGHTS = _NONE._replace(
    needed_share=4.89,
    unknown_share=-2.65,
    missing=-1.36,
    bm25=2.61,
    pieces=0.76,
    phrases=1.19,
    lead=1.75,
    gap=-0.71,
    size=-0.62,
)
THRESHOLD = 0.33
# A turn of a conversation says less by itself, and its rivals are on the same subject.
THREAD_WEIGHTS = _NONE._replace(
    share=1.29,
    thread_share=-2.19,
    missing=-3.62,
    first_phrases=4.83,
    score=4.38,
    gap=-0.58,
    size=-1.05,
    dated=1.25,
)
THREAD_THRESHOLD = -0.26

_LEADERS = 5
_FIELD = 10
# Past this size nearly every word is known, and the other signals tell chance from an answer.
_LARGE_SPACE = 20_000
_LARGE_CHAT = 2_000
_WHOLE = 0.9
_FARTHEST_BEHIND = 5.0
# Another form of a word counts as the word if it has the same root, or so many of its pieces.
_ALIKE = 0.6
_ROOT_ALONE = 0.4
# A longer query, such as a whole task, is not about an identifier just because it has one.
_LONGEST_ABOUT_ONE = 8
# The nearness from which a fact is returned for its meaning alone.
_PARAPHRASE = 0.5


def supporting(evidence: Evidence, ranked: list[tuple[int, float]]) -> list[tuple[int, float]]:
    """Returns the facts that score close to the best, or none if nothing supports an answer."""
    if not ranked or asks_for_the_absent(evidence, ranked):
        return []
    near = {row for row, nearness in evidence.nearness.items() if nearness >= _PARAPHRASE}
    if not is_answered(evidence, ranked):
        return [(row, score) for row, score in ranked if row in near]
    first, first_score = ranked[0]
    close = [(row, score) for row, score in ranked if score >= first_score - _FARTHEST_BEHIND]
    known = _asked(evidence, first) - evidence.terms.unknown
    if not known <= evidence.held_by(first):
        return close
    # The best fact contains every word that can be found, so facts with fewer are dropped as noise.
    # A fact in a thread is kept, since its neighbouring turns may supply the missing words.
    return [
        (row, score)
        for row, score in close
        if known <= evidence.held_by(row)
        or row in near
        or evidence.pool.facts[row].thread is not None
    ]


def asks_for_the_absent(evidence: Evidence, ranked: list[tuple[int, float]]) -> bool:
    """Whether the question is about an identifier, or one of a series, that no fact has."""
    question = evidence.question
    asked = _asked(evidence, ranked[0][0])
    words = [term for term in question.emphasis if term in asked]
    if len(asked - question.filler) > _LONGEST_ABOUT_ONE and not any(map(is_unspaced, words)):
        return False
    wanted = [parts & question.emphasis.keys() for parts in question.identifiers]
    leaders = [evidence.pool.facts[row].terms for row, _ in ranked[:_LEADERS]]
    for word, number in pairwise(words):
        # Beside "service 1" and "service 2", the question's "service 9" is an identifier too.
        if number.isdecimal() and not is_unspaced(word) and number not in question.date_terms:
            numbered = re.compile(rf"(?:^| ){re.escape(word)}(?: \S+\*)* (\d+)(?: |$)")
            if len({found for terms in leaders for found in numbered.findall(terms)}) > 1:
                wanted.append(frozenset([number]))
    names = set(evidence.terms.names)
    held = [match.held | names for match in evidence.matches.values()]
    return bool(wanted) and not any(parts <= terms for parts in wanted for terms in held)


def is_answered(evidence: Evidence, ranked: list[tuple[int, float]]) -> bool:
    if (verdict := plain_verdict(evidence, ranked)) is not None:
        return verdict
    threaded = evidence.pool.facts[ranked[0][0]].thread is not None
    weights, threshold = (THREAD_WEIGHTS, THREAD_THRESHOLD) if threaded else (WEIGHTS, THRESHOLD)
    return math.fsum(map(mul, weights, support(evidence, ranked))) >= threshold


def plain_verdict(evidence: Evidence, ranked: list[tuple[int, float]]) -> bool | None:
    """Decides what needs no weighing, and so is the same in a space of any size.

    A fact with all that was asked is an answer. One shared word is none, if others are missing.
    """
    question, first = evidence.question, ranked[0][0]
    asked = _asked(evidence, first)
    needed = asked - question.filler or asked
    dated = question.names_time(evidence.pool.facts[first])
    if not needed:
        return True
    most = 0.0
    for row, _ in ranked[:_LEADERS]:
        held = _held(evidence, needed, [row])
        if _weight(evidence, held) >= _WHOLE * evidence.weight(needed):
            return True
        held = _held(evidence, asked, [row, *evidence.turns_around(row)])
        if dated or held.keys() & needed:
            most = max(most, _count(held) + evidence.matches[row].subject)
    return None if dated or most > 1 else False


def support(evidence: Evidence, ranked: list[tuple[int, float]]) -> Support:
    first, first_score = ranked[0]
    facts, match = evidence.pool.facts, evidence.matches[first]
    asked = _asked(evidence, first)
    needed = asked - evidence.question.filler or asked
    total = evidence.weight(asked)
    around = [first, *evidence.turns_around(first), evidence.loaded_before(first)]
    held = _held(evidence, asked, around)
    thread = facts[first].thread
    turns = [row for row, fact in facts.items() if fact.thread == thread] if thread else around
    one_word = rarity(0, evidence.space_size)
    phrases = max(evidence.matches[row].phrases for row, _ in ranked[:_LEADERS])

    def ahead_of(place: int) -> float:
        behind = ranked[place - 1][1] if len(ranked) >= place else 0.0
        return math.log1p(max(0.0, first_score - behind))

    return Support(
        share=_weight(evidence, held) / total,
        needed_share=_weight(evidence, _held(evidence, needed, around)) / evidence.weight(needed),
        thread_share=_weight(evidence, _held(evidence, asked, turns)) / total,
        unknown_share=evidence.weight(evidence.terms.unknown & asked - held.keys()) / total,
        missing=math.log1p(max(0.0, total - _weight(evidence, held)) / one_word),
        bm25=math.log(0.05 + match.bm25 / one_word),
        pieces=math.log1p(sum(map(evidence.pieces.__getitem__, match.pieces)) / one_word),
        phrases=math.log1p(phrases / one_word),
        first_phrases=math.log1p(match.phrases / one_word),
        score=math.log1p(max(0.0, first_score)),
        lead=ahead_of(_FIELD),
        gap=ahead_of(2),
        size=math.log(min(evidence.space_size, _LARGE_CHAT if thread else _LARGE_SPACE)),
        dated=evidence.question.names_time(facts[first]),
    )


def _held(evidence: Evidence, words: set[str], rows: list[int]) -> dict[str, float]:
    """Returns how surely each word is in one of the rows, if it is there in any form."""
    held: dict[str, float] = {}
    for match in (evidence.matches[row] for row in rows if row):
        rooted = {word for root, word in evidence.question.roots.items() if root in match.held}
        for word in words & (match.held | match.alike.keys()):
            share = 1.0 if word in match.held else match.alike[word]
            if share >= _ALIKE or word in rooted:
                held[word] = max(share, _ROOT_ALONE, held.get(word, 0.0))
    return held


def _count(held: dict[str, float]) -> float:
    """Counts words. In a script without spaces, a word is about two characters."""
    return sum(0.5 * (len(term) == 1) if is_unspaced(term) else 1 for term in held)


def _weight(evidence: Evidence, held: dict[str, float]) -> float:
    return math.fsum(evidence.terms.weights[word] * share for word, share in held.items())


def _asked(evidence: Evidence, row: int) -> set[str]:
    """Returns the question's words that the text of a good answer should contain.

    Authors' names, particles, and a date that matches the fact's own are left out.
    """
    question = evidence.question
    dated = question.names_time(evidence.pool.facts[row])
    words = {term for term in question.emphasis if not is_root(term)}
    return {
        term
        for term in words - question.particles or words
        if term not in evidence.terms.names and not (dated and term in question.date_terms)
    }
