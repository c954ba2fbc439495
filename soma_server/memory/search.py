"""Picks the few facts worth ranking, fetching a bounded number of postings for each term."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import combinations, pairwise

from soma_server.memory.copies import without_copies
from soma_server.memory.dates import DAY, offset_at
from soma_server.memory.facts import Period
from soma_server.memory.index import Candidate, FactIndex, Postings
from soma_server.memory.question import Question
from soma_server.memory.text import AUTHOR_MARK, is_root, tail_of

_POSTINGS_READ = 1_000
_RARE_TERMS_JOINED = 6
_COMMON_TERMS_JOINED = 4
_CANDIDATES = 120
_SEEDS = 40
_UNRELATED_FACTS = 50
_AUTHOR_WEIGHT = 2.0
_MENTION_SHARE = 0.1
_DATE_WEIGHT = 3.0
_TAIL_SHARE = 0.2
_TAILS_READ = 100
_SHORTEST_PART = 4

REACH = 2
"""How many turns away a neighbour may be."""
TOLD_WITHIN = 7 * DAY
"""How long after a period a fact may still be about it, since people report events late."""


@dataclass(frozen=True, slots=True)
class Terms:
    """The weights of a question's terms, given how rare each is among the reader's facts."""

    weights: dict[str, float]
    unknown: frozenset[str]
    """The terms that no fact contains."""
    names: list[str]
    """The terms that are in some author's name, in the question's order."""


@dataclass(frozen=True, slots=True)
class Pool:
    """Candidates by row, and which of them follow one another in a thread."""

    facts: dict[int, Candidate]
    previous: dict[int, int]
    following: dict[int, int]
    openers: set[int]


def search(index: FactIndex, question: Question, at_least: int) -> tuple[Terms, list[int]]:
    """Returns the terms' weights, and the rows that contain the most weight, best first."""
    size = index.totals().facts
    postings, commonest = {}, {}
    for term, forms in question.forms.items():
        postings[term], commonest[term] = _any_form(index, forms)
    authors = {
        term: found
        for term in question.emphasis
        if not is_root(term) and (found := index.postings(AUTHOR_MARK + term, _POSTINGS_READ)).rows
    }
    weights = {
        term: emphasis * rarity(postings[term].total, size)
        for term, emphasis in question.emphasis.items()
    }
    names = {term for term in weights if term in authors or question.roots.get(term) in authors}
    unknown = {term for term, found in postings.items() if not found.rows} - names
    # An author's name in a fact's text is usually someone else addressing them, so it counts for
    # little, unless the question has nothing but names.
    if names != weights.keys():
        weights |= {name: weights[name] * _MENTION_SHARE for name in names}

    worth = dict(weights)
    for name, found in authors.items():
        postings[AUTHOR_MARK + name] = found
        worth[AUTHOR_MARK + name] = _AUTHOR_WEIGHT
    gains = [(worth[term], rows) for term, rows in _holders(index, postings, commonest).items()]
    for term in sorted(unknown - question.filler):
        gains.append((_TAIL_SHARE * weights[term], _compounds(index, question.forms[term])))
    best = _by_score([*gains, (_DATE_WEIGHT, _dated(index, question))])
    best = without_copies(index, question, best, max(_CANDIDATES, at_least))
    return Terms(weights, frozenset(unknown), list(authors)), best


def _any_form(index: FactIndex, forms: list[str]) -> tuple[Postings, str]:
    """Returns the facts that have any form of a word, and the form that most of them have."""
    found = {form: index.postings(form, _POSTINGS_READ) for form in forms}
    commonest = max(forms, key=lambda form: found[form].total)
    if len(forms) == 1:
        return found[commonest], commonest
    rows = list({row for each in found.values() for row in each.rows})
    unread = found[commonest].total - len(found[commonest].rows)
    return Postings(rows, len(rows) + unread), commonest


def _compounds(index: FactIndex, forms: list[str]) -> set[int]:
    """Returns facts with a long word that may end in this one."""
    stems = {form.partition(".")[0] for form in forms if not is_root(form)}
    tails = {tail_of(s) for s in stems if len(s) >= _SHORTEST_PART and not s[0].isdigit()}
    return {row for tail in tails for row in index.postings(tail, _TAILS_READ).rows}


def _by_score(gains: list[tuple[float, Iterable[int]]]) -> list[int]:
    """Sorts rows by the sum of the gains that list them, with the newest first among equals."""
    scores: dict[int, float] = {}
    for gain, rows in gains:
        for row in rows:
            scores[row] = scores[row] + gain if row in scores else gain
    return sorted(sorted(scores, reverse=True), key=scores.__getitem__, reverse=True)


def gather(index: FactIndex, rows: list[int], also: list[int]) -> Pool:
    """Reads the candidates, with the turns around the best of `rows` and around all of `also`."""
    facts = {fact.row: fact for fact in index.candidates(list({*rows, *also}))}
    following: dict[int, int] = {}
    openers: set[int] = set()
    for row in dict.fromkeys(rows[:_SEEDS] + also):
        if facts[row].thread is not None:
            before, after = index.neighbours(facts[row], REACH)
            turns = [*reversed(before), row, *after]
            following.update(pairwise(turns))
            if len(before) < REACH:
                openers.add(turns[0])
    previous = {later: earlier for earlier, later in following.items()}
    missing = (previous.keys() | following.keys()) - facts.keys()
    if missing:
        facts.update((fact.row, fact) for fact in index.candidates(list(missing)))
    return Pool(facts, previous, following, openers)


def rarity(holders: float, size: int) -> float:
    """Returns BM25's inverse document frequency, as if some unrelated facts were stored too.

    Otherwise, in a small space whose facts share one subject, that subject would have no weight.
    """
    return math.log((size + _UNRELATED_FACTS) / (min(holders, size) + 0.5))


def _holders(
    index: FactIndex, postings: dict[str, Postings], forms: dict[str, str]
) -> dict[str, Iterable[int]]:
    """Returns the rows that are known to contain each term.

    A rare term's list is complete. A common term's list was cut at the limit, so it is extended
    with the rows that could rank highly: those that also contain a rare term or another common one.
    """
    by_rarity = sorted(
        (term for term, found in postings.items() if found.rows and not is_root(term)),
        key=lambda term: postings[term].total,
    )
    common = [term for term in by_rarity if postings[term].total > len(postings[term].rows)]
    rare = [term for term in by_rarity if term not in common][:_RARE_TERMS_JOINED]
    common = common[:_COMMON_TERMS_JOINED]
    filled = {term: set(postings[term].rows) for term in common}
    if rare := [forms.get(term, term) for term in rare]:
        for term in common:
            filled[term].update(index.matching([forms.get(term, term)], rare, _POSTINGS_READ))
    whole: list[set[str]] = []
    for size in range(2, len(common) + 1):
        for together in combinations(common, size):
            # Skip the query if complete results for smaller subsets cover all of these terms, since
            # those results already include every row that it would return.
            if len(set().union(*filter(set(together).issuperset, whole))) == size:
                continue
            rows = index.matching([forms.get(term, term) for term in together], [], _POSTINGS_READ)
            if len(rows) < _POSTINGS_READ:
                whole.append(set(together))
            for term in together:
                filled[term].update(rows)
    return {term: filled.get(term, found.rows) for term, found in postings.items()}


def _dated(index: FactIndex, question: Question) -> set[int]:
    return {
        row
        for start, end in question.periods
        for period in (Period(start, end), Period(end, end + TOLD_WITHIN))
        for row in index.dated(period, _POSTINGS_READ, offset_at(question.zone, start))
    }
