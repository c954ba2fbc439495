"""Reads a query: the terms worth looking for, how much each counts, and the dates it names."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from datetime import UTC, tzinfo
from itertools import pairwise

from soma_server.memory import lexicon
from soma_server.memory.dates import find_periods, offset_at
from soma_server.memory.facts import Period
from soma_server.memory.index import Candidate, Wording
from soma_server.memory.text import analyse, is_root, is_unspaced, normalise

# A query can be a whole document. These keep its cost bounded.
LONGEST_QUERY = 4_000
_MAX_TERMS = 160
_MAX_PERIODS = 12

_ROOT_EMPHASIS = 0.4
_PAIR_EMPHASIS = 0.5
_HIRAGANA_EMPHASIS = 0.4

_STOP_WORDS = frozenset(lexicon.STOP_WORDS)
_WORD = re.compile(r"(?<![\w./-])[^\W\d_]+(?:['’][a-z]+)?(?![\w/+#-]|\.\w)")
_QUESTION_WORDS = re.compile("|".join(lexicon.UNSPACED_QUESTION_WORDS))
_ASKS_WHEN = re.compile(lexicon.ASKS_WHEN)
_FRAME = re.compile(r"\b(name|kind|type|sort)s? of\b")
_HIRAGANA = re.compile("[\u3041-\u309f]+")


@dataclass(frozen=True, slots=True)
class Question:
    emphasis: dict[str, float]
    """Each term in order of appearance, with its weight before that is scaled by its rarity."""
    roots: dict[str, str]
    """The word that each root came from."""
    date_terms: frozenset[str]
    """Terms that are only part of a date. A fact from that date need not contain them."""
    frame_terms: frozenset[str]
    """Filler such as the "name" of "the name of". A match on it is no evidence of an answer."""
    periods: list[Period]
    asks_when: bool
    zone: tzinfo = UTC
    """The asker's time zone, which also decides the day of a fact that has no offset."""

    def names_time(self, fact: Candidate | Wording, grace: float = 0.0) -> bool:
        """Whether a fact's local time is in one of the periods, or within `grace` seconds after."""
        if not self.periods:
            return False
        offset = offset_at(self.zone, fact.at) if fact.utc_offset_s is None else fact.utc_offset_s
        return any(start <= fact.at + offset < end + grace for start, end in self.periods)


def read_question(query: str, now: float, zone: tzinfo = UTC) -> Question:
    query = " ".join(normalise(query[:LONGEST_QUERY]).split())[:LONGEST_QUERY]
    content = _QUESTION_WORDS.sub(" ", _WORD.sub(_unless_stop_word, query))
    terms = list(dict.fromkeys(analyse(content).split() or analyse(query).split()))[:_MAX_TERMS]
    lowered = query.lower()
    periods, undated = find_periods(lowered, now + offset_at(zone, now))
    date_terms = set(analyse(lowered).split()) - set(analyse(undated).split()) if periods else ()
    return Question(
        emphasis={term: _emphasis(term) for term in terms},
        roots={root: word for word, root in pairwise(terms) if is_root(root)},
        date_terms=frozenset(date_terms),
        frame_terms=frozenset(analyse(" ".join(_FRAME.findall(lowered))).split()),
        periods=periods[:_MAX_PERIODS],
        asks_when=_ASKS_WHEN.search(lowered) is not None,
        zone=zone,
    )


def without_names(query: str, names: Collection[str]) -> str:
    """Removes the words whose terms are in `names` from the query, unless none would be left."""
    words = query[:LONGEST_QUERY].split()
    return " ".join(
        [word for word in words if analyse(word).partition(" ")[0] not in names] or words
    )


def _unless_stop_word(found: re.Match[str]) -> str:
    word = found[0]
    # A stop word is kept if its capitals suggest a name: "IT", "WHO", or "Will" in mid-sentence.
    mid_sentence = found.string[: found.start()].rstrip()[-1:].islower()
    capitalised = word.isupper() or (word.istitle() and mid_sentence)
    if len(word) > 1 and capitalised and not found.string.isupper():
        return word
    bare = word.lower().replace("ё", "е").replace("’", "'")
    return " " if bare.partition("'")[0] in _STOP_WORDS or bare.endswith("n't") else word


def _emphasis(term: str) -> float:
    if is_root(term):
        return _ROOT_EMPHASIS
    if not is_unspaced(term):
        return 1.0
    # Hiragana counts for less because it mostly spells grammar. So does a pair of characters,
    # because each of the two is already a term.
    emphasis = _HIRAGANA_EMPHASIS if _HIRAGANA.fullmatch(term) else 1.0
    return emphasis * (_PAIR_EMPHASIS if len(term) > 1 else 1.0)
