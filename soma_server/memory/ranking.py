"""Scores candidate facts by a weighted sum of signals.

Scores are log-odds, and can be compared only within one recall.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from operator import mul
from typing import NamedTuple

from soma_server.memory.matching import Match
from soma_server.memory.question import Question
from soma_server.memory.search import TOLD_WITHIN, Pool, Terms


class Signals(NamedTuple):
    """What is known about one candidate. A turn is one fact of a thread, or conversation."""

    bm25: float
    coverage: float
    """The weight of the question's terms that the fact contains, with no penalty for length."""
    phrases: float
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
    meaning_overlap: float
    """BM25 again, when a model is used. Its negative weight keeps words from counting twice."""


# The weights are fitted by `python -m bench.recall.fit`.
WEIGHTS = Signals(
    bm25=2.14,
    coverage=1.86,
    phrases=0.22,
    answers=1.34,
    lead_in=0.79,
    nearby=1.14,
    echo=0.55,
    thread=0.97,
    author=1.75,
    subject=0.95,
    dated=3.12,
    tells_time=2.20,
    asks=-0.66,
    opens=0.96,
    meaning=0.50,
    meaning_nearby=0.13,
    meaning_overlap=-0.66,
)

_TYPICAL_BEST = 5.0
# What separates an importance of 1 from one of 0. It is less than one matching word is worth.
_IMPORTANCE_WEIGHT = 1.0


@dataclass(frozen=True, slots=True)
class Evidence:
    """Everything that ranking and abstention know about one question and its candidate facts."""

    question: Question
    terms: Terms
    pool: Pool
    matches: dict[int, Match]
    nearness: dict[int, float]
    space_size: int

    def weight(self, terms: Iterable[str]) -> float:
        # An exact sum does not depend on a set's order, which differs between processes.
        return math.fsum(map(self.terms.weights.__getitem__, terms))

    def turns_around(self, row: int) -> tuple[int, int, int, int]:
        """Returns the two rows before a fact and the two after it in its thread, or 0 for none."""
        before = self.pool.previous.get(row, 0)
        after = self.pool.following.get(row, 0)
        return self.pool.previous.get(before, 0), before, after, self.pool.following.get(after, 0)

    def held_by(self, *rows: int) -> frozenset[str]:
        return frozenset().union(*[self.matches[row].held for row in rows if row])


def rank(evidence: Evidence) -> list[tuple[int, float]]:
    """Returns rows with their scores, best first, and the newest first among equals."""
    facts = evidence.pool.facts
    scored = [
        (sum(map(mul, WEIGHTS, found)) + _standing(facts[row].importance), facts[row].at, row)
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
    for row, fact in facts.items():
        if fact.thread is not None:
            best_in_thread[fact.thread] = max(best_in_thread.get(fact.thread, 0.0), bm25[row])
    nearness = evidence.nearness

    def added_by(turns: Iterable[int], match: Match) -> float:
        return evidence.weight(evidence.held_by(*turns) - match.held) / scale

    def signals_of(row: int) -> Signals:
        fact, match = facts[row], matches[row]
        around = earlier, before, after, _ = evidence.turns_around(row)
        return Signals(
            bm25=bm25[row],
            coverage=evidence.weight(match.held) / scale,
            phrases=match.phrases / scale,
            answers=bm25[before] if before and facts[before].asks else 0.0,
            lead_in=added_by([before], match) if before else 0.0,
            nearby=added_by(around, match) if before or after else 0.0,
            echo=bm25[earlier] + bm25[after],
            thread=0.0 if fact.thread is None else best_in_thread[fact.thread] - bm25[row],
            author=match.author,
            subject=match.subject,
            dated=question.names_time(fact),
            tells_time=match.tells_time
            and (question.asks_when or question.names_time(fact, TOLD_WITHIN)),
            asks=fact.asks and fact.thread is not None,
            opens=row in evidence.pool.openers,
            meaning=nearness.get(row, 0.0),
            meaning_nearby=sum(nearness.get(turn, 0.0) for turn in around[:3]) if nearness else 0.0,
            meaning_overlap=bm25[row] + bm25[earlier] + bm25[after] if nearness else 0.0,
        )

    return {row: signals_of(row) for row in facts}
