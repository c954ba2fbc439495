"""Scores candidate facts by a weighted sum of signals.

Scores are log-odds, and can be compared only within one recall.
"""

import heapq
import math
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain
from operator import mul
from statistics import fmean
from typing import NamedTuple

from soma_server.memory.matching import Match
from soma_server.memory.question import Question
from soma_server.memory.search import TOLD_WITHIN, Pool, Terms
from soma_server.memory.text import HINT_MARK, is_unspaced


class Signals(NamedTuple):
    """What is known about one candidate. A turn is one fact of a thread, or conversation."""

    bm25: float
    coverage: float
    """The weight of the question's terms that the fact contains, with no penalty for length."""
    alike: float
    """The weight of the words that it lacks, as far as it has their pieces."""
    pieces: float
    """The weight of the three-letter pieces of the question's words that it has."""
    pairs: float
    """The weight of its pairs of characters, which a negative weight keeps from counting twice."""
    length: float
    phrases: float
    tells_number: float
    continues: float
    """The weight of the terms that it lacks, and that the passage loaded before it has."""
    answers: float
    """The BM25 score of the previous turn, if that turn is a question that this one may answer."""
    lead_in: float
    """The weight of the question's terms that the previous turn contains and this fact lacks."""
    nearby: float
    """The same for the two turns on each side."""
    echo: float
    """The BM25 scores of the next turn and of the turn two back, usually by the same speaker."""
    thread: float
    """How far the best BM25 score in the thread exceeds this fact's."""
    in_thread: float
    """The weight of the terms that it lacks, and that other turns of its thread have."""
    author: float
    subject: float
    dated: float
    """The fact is from a period that the question names."""
    tells_time: float
    """The question is about a time, and the fact speaks of one."""
    asks: float
    """The fact is a turn that asks a question."""
    opens: float
    """The fact is the first turn of its thread, which often holds the new information."""
    meaning: float
    """The fact's similarity to the question, according to the embedding model."""
    meaning_nearby: float
    """The same, summed over the two turns before and the one after."""
    # These compare the fact with those that lead by the signals above.
    distinctive: float = 0.0
    """The weight of its terms, each shared out among the leaders that have it."""
    related: float = 0.0
    """How many rare words a turn shares with the leaders, apart from those of the question."""


# The weights are those of `python -m bench.recall.fit`, rounded. Those of words are between its
# fit to all candidates and a fit to the leading ones alone, whose order matters most.
WEIGHTS = Signals(
    bm25=2.1,
    coverage=1.7,
    alike=2.2,
    pieces=0.4,
    pairs=-1.3,
    length=-0.4,
    phrases=0.2,
    tells_number=1.1,
    continues=2.0,
    answers=1.3,
    lead_in=0.8,
    nearby=1.1,
    echo=0.6,
    thread=1.0,
    in_thread=0.4,
    author=1.75,
    subject=0.95,
    dated=3.2,
    tells_time=2.25,
    asks=-0.66,
    opens=0.9,
    meaning=0.0,
    meaning_nearby=0.0,
    distinctive=1.5,
    related=0.45,
)
# A model sees much of what the signals of words do, so they count for less beside it.
MODEL_WEIGHTS = WEIGHTS._replace(
    bm25=1.06,
    coverage=2.03,
    alike=1.19,
    pieces=-0.11,
    length=-0.24,
    tells_number=1.95,
    answers=0.77,
    echo=0.02,
    thread=0.41,
    meaning=5.02,
    meaning_nearby=1.35,
    distinctive=0.41,
)

_TYPICAL_BEST = 5.0
_LEADERS = 10
_LEADERS_RELATED = 5
# A word that more candidates have relates none of them to another.
_MOST_HOLDERS = 12
_LONGEST_RELATED = 2_000
# What separates an importance of 1 from one of 0. It is less than one matching word is worth.
_IMPORTANCE_WEIGHT = 1.0


@dataclass(frozen=True, slots=True)
class Evidence:
    """Everything that ranking and abstention know about one question and its candidate facts."""

    question: Question
    terms: Terms
    pool: Pool
    matches: dict[int, Match]
    pieces: dict[str, float]
    nearness: dict[int, float]
    space_size: int

    @property
    def signal_weights(self) -> Signals:
        return MODEL_WEIGHTS if self.nearness else WEIGHTS

    def weight(self, terms: Iterable[str]) -> float:
        # An exact sum does not depend on a set's order, which differs between processes.
        return math.fsum(map(self.terms.weights.__getitem__, terms))

    def turns_around(self, row: int) -> tuple[int, int, int, int]:
        """Returns the two rows before a fact and the two after it in its thread, or 0 for none."""
        before = self.pool.previous.get(row, 0)
        after = self.pool.following.get(row, 0)
        return self.pool.previous.get(before, 0), before, after, self.pool.following.get(after, 0)

    def loaded_before(self, row: int) -> int:
        """Returns the candidate that was stored just before one without a thread, or else 0.

        It counts only if it has the same time, as the passages of one document do.
        """
        fact, before = self.pool.facts[row], self.pool.facts.get(row - 1)
        return before.row if before and fact.thread is None and before.at == fact.at else 0

    def held_by(self, *rows: int) -> frozenset[str]:
        return frozenset().union(*[self.matches[row].held for row in rows if row])


def rank(evidence: Evidence) -> list[tuple[int, float]]:
    """Returns rows with their scores, best first, and the newest first among equals."""
    facts, weights = evidence.pool.facts, evidence.signal_weights
    scored = [
        (sum(map(mul, weights, found)) + _standing(facts[row].importance), facts[row].at, row)
        for row, found in signals(evidence).items()
    ]
    return [(row, score) for score, _, row in sorted(scored, reverse=True)]


def _standing(importance: float | None) -> float:
    return 0.0 if importance is None else _IMPORTANCE_WEIGHT * (importance - 0.5)


def signals(evidence: Evidence) -> dict[int, Signals]:
    question, facts, matches = evidence.question, evidence.pool.facts, evidence.matches
    # Word scores are divided by the square root of the best one, which only partly normalises them.
    # So a strong match of words outweighs signals such as author and date, and a weak one does not.
    best = max((match.bm25 for match in matches.values()), default=0.0)
    scale = math.sqrt(best * _TYPICAL_BEST) or 1.0
    bm25 = {row: match.bm25 / scale for row, match in matches.items()} | {0: 0.0}
    best_in_thread: dict[str, float] = {}
    in_thread: defaultdict[str, set[str]] = defaultdict(set)
    for row, fact in facts.items():
        if fact.thread is not None:
            in_thread[fact.thread] |= matches[row].held
            best_in_thread[fact.thread] = max(best_in_thread.get(fact.thread, 0.0), bm25[row])
    weights = evidence.terms.weights
    pairs = {term for term in weights if len(term) == 2 and is_unspaced(term)}
    # A fact without a vector, like a missing turn, is taken to be as near as the average.
    average = fmean(evidence.nearness.values()) if evidence.nearness else 0.0
    nearness = {row: near - average for row, near in evidence.nearness.items()}

    def added_by(turns: Iterable[int], match: Match) -> float:
        return evidence.weight(evidence.held_by(*turns) - match.held) / scale

    def signals_of(row: int) -> Signals:
        fact, match = facts[row], matches[row]
        around = earlier, before, after, _ = evidence.turns_around(row)
        return Signals(
            bm25=bm25[row],
            coverage=evidence.weight(match.held) / scale,
            alike=math.fsum([weights[w] * share**2 for w, share in match.alike.items()]) / scale,
            pieces=sum(map(evidence.pieces.__getitem__, match.pieces)) / scale,
            pairs=evidence.weight(match.held & pairs) / scale if pairs else 0.0,
            length=math.log(fact.length),
            phrases=match.phrases / scale,
            tells_number=match.tells_number,
            continues=added_by([last], match) if (last := evidence.loaded_before(row)) else 0.0,
            answers=bm25[before] if before and facts[before].asks else 0.0,
            lead_in=added_by([before], match) if before else 0.0,
            nearby=added_by(around, match) if before or after else 0.0,
            echo=bm25[earlier] + bm25[after],
            thread=0.0 if fact.thread is None else best_in_thread[fact.thread] - bm25[row],
            in_thread=0.0
            if fact.thread is None
            else evidence.weight(in_thread[fact.thread] - match.held) / scale,
            author=match.author,
            subject=match.subject,
            dated=question.names_time(fact),
            tells_time=match.tells_time
            and (question.asks_when or question.names_time(fact, TOLD_WITHIN)),
            asks=fact.asks and fact.thread is not None,
            opens=row in evidence.pool.openers,
            meaning=nearness.get(row, 0.0),
            meaning_nearby=sum(nearness.get(turn, 0.0) for turn in around[:3]) if nearness else 0.0,
        )

    found = {row: signals_of(row) for row in facts}
    by = evidence.signal_weights
    leaders = heapq.nlargest(_LEADERS, found, key=lambda r: (sum(map(mul, by, found[r])), r))
    holders = Counter(term for row in leaders for term in matches[row].held)
    shared_out = {term: weight / (holders[term] + 1) / scale for term, weight in weights.items()}
    related = _related(evidence, leaders[:_LEADERS_RELATED])
    return {
        row: Signals._make(
            (
                *each[:-2],
                math.fsum(map(shared_out.__getitem__, matches[row].held)),
                related.get(row, 0.0),
            )
        )
        for row, each in found.items()
    }


def _related(evidence: Evidence, leaders: list[int]) -> dict[int, float]:
    """Finds turns on the leaders' subject, which an answer that spans several turns needs."""
    words = {
        row: {t for t in fact.terms[:_LONGEST_RELATED].split() if t[-1] != HINT_MARK}
        for row, fact in evidence.pool.facts.items()
        if fact.thread is not None
    }
    holders = Counter(chain.from_iterable(words.values()))
    gains: defaultdict[int, float] = defaultdict(float)
    for place, leader in enumerate(leaders):
        rare = {
            word: math.log(len(words) / holders[word]) / (place + 2)
            for word in words.get(leader, set()) - evidence.terms.weights.keys()
            if 1 < holders[word] <= _MOST_HOLDERS
        }
        for row in words.keys() - {leader}:
            if shared := rare.keys() & words[row]:
                gains[row] += math.fsum(map(rare.__getitem__, shared))
    return {row: math.log1p(gain) for row, gain in gains.items()}
