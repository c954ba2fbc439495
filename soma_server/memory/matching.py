"""Measures how well one fact's own words and author match a question."""

import math
from itertools import pairwise
from typing import NamedTuple

from soma_server.memory import lexicon
from soma_server.memory.index import Candidate, Totals
from soma_server.memory.question import Question
from soma_server.memory.search import Terms
from soma_server.memory.text import AUTHOR_MARK, ROOT_MARK, analyse, is_root, is_unspaced

_SATURATION = 0.9  # BM25's k1
_LENGTH_EFFECT = 0.4  # BM25's b
_PHRASE_GAPS = (-2, -1, 1, 2)
_LONGEST_READ_WHOLE = 10_000

_TIME_TERMS = frozenset(
    term
    for term in analyse(lexicon.TIME_WORDS).split()
    if not is_root(term) and not (is_unspaced(term) and len(term) == 1)
)


class Match(NamedTuple):
    held: frozenset[str]
    """The question's terms that the fact contains."""
    bm25: float
    phrases: float
    """The weight of term pairs that are adjacent in the question and close together in the fact."""
    author: float
    """The share of the author's name that the question gives."""
    subject: bool
    """Whether the author is the first that the question names."""
    tells_time: bool
    """Whether the fact belongs to a thread and contains a word of time, such as "yesterday"."""


class Matcher:
    def __init__(self, question: Question, terms: Terms, totals: Totals) -> None:
        self._weights = terms.weights
        self._wanted = frozenset(terms.weights)
        self._names = [AUTHOR_MARK + name for name in terms.names]
        # Scripts without spaces need no phrase matching: their character pairs are terms already.
        words = [term for term in question.emphasis if not is_root(term) and not is_unspaced(term)]
        self._pairs = list(pairwise(words))
        self._average_length = totals.length / max(totals.facts, 1)

    def match(self, fact: Candidate) -> Match:
        words = fact.terms[:_LONGEST_READ_WHOLE].split()
        counts: dict[str, int] = {}
        for term in filter(self._wanted.__contains__, words):
            counts[term] = counts.get(term, 0) + 1
        if len(fact.terms) > _LONGEST_READ_WHOLE:
            # Past that length, terms are found by substring search, which is faster than splitting.
            padded = f" {fact.terms} "
            counts |= {term: 1 for term in self._wanted - counts.keys() if f" {term} " in padded}
        relative_length = fact.length / self._average_length
        damping = _SATURATION * (1 - _LENGTH_EFFECT + _LENGTH_EFFECT * relative_length)
        bm25 = math.fsum(
            [
                self._weights[term] * count * (1 + _SATURATION) / (count + damping)
                for term, count in counts.items()
            ]
        )
        phrases = self._phrases(words, counts) if self._pairs else 0.0
        author, subject = self._authorship(fact.author_terms.split()) if self._names else (0, False)
        tells_time = fact.thread is not None and not _TIME_TERMS.isdisjoint(words)
        return Match(frozenset(counts), bm25, phrases, author, subject, tells_time)

    def _authorship(self, author: list[str]) -> tuple[float, bool]:
        share = sum(part in self._names for part in author) / len(author) if author else 0.0
        return share, self._names[0] in author

    def _phrases(self, words: list[str], held: dict[str, int]) -> float:
        pairs = [
            (first, second) for first, second in self._pairs if first in held and second in held
        ]
        if not pairs:
            return 0.0
        places: dict[str, set[int]] = {term: set() for term in held}
        for place, word in enumerate([word for word in words if word[-1] != ROOT_MARK]):
            if word in places:
                places[word].add(place)
        return sum(
            min(self._weights[first], self._weights[second])
            for first, second in pairs
            if any(place + gap in places[second] for place in places[first] for gap in _PHRASE_GAPS)
        )
