"""Measures how well one fact's own words and author match a question."""

import math
import re
from itertools import pairwise
from typing import NamedTuple

from soma_server.memory import lexicon
from soma_server.memory.index import Candidate, Totals
from soma_server.memory.question import Question
from soma_server.memory.search import Terms
from soma_server.memory.text import AUTHOR_MARK, HINT_MARK, is_root, is_unspaced, stems

_SATURATION = 0.9  # BM25's k1
_LENGTH_EFFECT = 0.4  # BM25's b
_PHRASE_GAPS = (-2, -1, 1, 2)
_LONGEST_READ_WHOLE = 10_000

_SHORT_PIECE = 3
_LONG_PIECE = 4
_WORDS_IN_PIECES = 24
_NUMBER = re.compile(r" ([0-9][^ ]*)")

_TIME_TERMS = frozenset(
    term for term in stems(lexicon.TIME_WORDS) if not (is_unspaced(term) and len(term) == 1)
)


class Match(NamedTuple):
    held: frozenset[str]
    """The question's terms that the fact contains."""
    alike: dict[str, float]
    """For each word that it lacks, the share of that word's four-letter pieces that it has."""
    pieces: list[str]
    """The three-letter pieces of the question's words that it has."""
    bm25: float
    phrases: float
    """The weight of term pairs that are adjacent in the question and close together in the fact."""
    author: float
    """The share of the author's name that the question gives."""
    subject: bool
    """Whether the author is the first that the question names."""
    tells_time: bool
    """Whether the fact belongs to a thread and contains a word of time, such as "yesterday"."""
    tells_number: bool
    """Whether the question asks for a number, and the fact has one that the question lacks."""


class Matcher:
    def __init__(self, question: Question, terms: Terms, totals: Totals) -> None:
        self._weights = terms.weights
        self._term_of = {form: term for term, forms in question.forms.items() for form in forms}
        self._term_of |= {term: term for term in question.forms}
        self._names = [AUTHOR_MARK + name for name in terms.names]
        # Scripts without spaces need no phrase matching: their character pairs are terms already.
        words = [term for term in question.emphasis if not is_root(term) and not is_unspaced(term)]
        self._pairs = list(pairwise(words))
        spelt = [word for word in words if word not in terms.names][:_WORDS_IN_PIECES]
        self._long_pieces = {
            word: _pieces(word, _LONG_PIECE) for word in spelt if not any(map(str.isdigit, word))
        }
        self.pieces = {
            piece: question.emphasis[word]
            for word in spelt
            for piece in _pieces(" " + word, _SHORT_PIECE)
        }
        """The emphasis of each three-letter piece of the question's words."""
        self._asks_number = question.asks_number
        self._average_length = totals.length / max(totals.facts, 1)

    def match(self, fact: Candidate) -> Match:
        start = f" {fact.terms[:_LONGEST_READ_WHOLE]} "
        words = start.split()
        forms: dict[str, int] = {}
        for form in filter(self._term_of.__contains__, words):
            forms[form] = forms.get(form, 0) + 1
        if len(fact.terms) > _LONGEST_READ_WHOLE:
            # Past that length, terms are found by substring search, which is faster than splitting.
            padded = f" {fact.terms} "
            forms |= {form: 1 for form in self._term_of.keys() - forms if f" {form} " in padded}
        counts: dict[str, int] = {}
        for form, count in forms.items():
            term = self._term_of[form]
            counts[term] = max(count, counts.get(term, 0))
        alike = {
            word: found / len(pieces)
            for word, pieces in self._long_pieces.items()
            if word not in counts and (found := sum(map(start.__contains__, pieces)))
        }
        pieces = list(filter(start.__contains__, self.pieces))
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
        number = self._asks_number and not forms.keys() >= set(_NUMBER.findall(start))
        return Match(
            frozenset(counts), alike, pieces, bm25, phrases, author, subject, tells_time, number
        )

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
        place = 0
        for word in words:
            place += word[-1] != HINT_MARK
            if word in self._term_of:
                places[self._term_of[word]].add(place)
        return sum(
            min(self._weights[first], self._weights[second])
            for first, second in pairs
            if any(place + gap in places[second] for place in places[first] for gap in _PHRASE_GAPS)
        )


def _pieces(word: str, size: int) -> list[str]:
    """Returns every run of so many letters, by which a word's forms and compounds are known."""
    return [word[start : start + size] for start in range(len(word) - size + 1)]
