"""Turns text in any language into index terms, in time linear in its length.

Terms are stored with each fact, so a change to their form needs stored facts to be indexed again.
"""

import threading
import unicodedata
from collections.abc import Iterator
from itertools import pairwise

import regex
import Stemmer

from soma_server.memory.lexicon import BASE_FORMS

ROOT_MARK = "*"
AUTHOR_MARK = "@"
TERM_PUNCTUATION = ".+#" + ROOT_MARK + AUTHOR_MARK
"""The only ASCII characters that a term holds beside letters and digits."""

_ROOT_LENGTH = 4
_LONGEST_TERM = 64
_REMEMBERED_CHUNKS = 200_000

_UNSPACED = (
    r"[[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}ー]"
    r"&&[\p{L}\p{M}\p{N}]]"
)
_LETTER = rf"[[\p{{L}}\p{{M}}\p{{N}}]--{_UNSPACED}]"
_RUN = regex.compile(
    rf"(?V1)({_UNSPACED}++)|(\p{{So}})|((?i:[cf]#|c\+\+))(?!{_LETTER})"
    rf"|({_LETTER}++(?:(?:_++|[-.]){_LETTER}++)*+)"
)
_PART = regex.compile(
    r"\p{N}++(?:\.\p{N}++)*+"
    r"|\p{Lu}{2,}+s(?!\p{Ll})"  # URLs
    r"|\p{Lu}+(?!\p{Ll})\p{M}*+"  # the HTTP of HTTPServer
    r"|\p{Lu}?[\p{Ll}\p{Lo}\p{Lm}\p{Lt}\p{M}]++"
)
_CASED_WORD = regex.compile(r"[\p{Lu}\p{Ll}]\p{Ll}++")
_IS_UNSPACED = regex.compile(rf"(?V1){_UNSPACED}")
_INVISIBLE = regex.compile(r"(?V1)[[\p{Cf}\p{Variation_Selector}]--\u200b]")
_NEGATION = regex.compile(r"(?i)\b[a-z]{1,6}n['’]t\b")
_CLITIC = regex.compile(r"(?i)(?<=\w)['’](?:s|m|d|re|ve|ll)\b|(?<=\d),(?=\d{3}(?!\d))")
# Writers often omit these diacritics, so they are dropped. The marks of й, of kana and of Indic
# scripts are kept, because they change the word.
_OPTIONAL_MARKS = regex.compile(r"(?<!и)[\u0300-\u036f]|[\u0591-\u05c7\u064b-\u065f\u0670\u0640]")
_PLAIN_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})
_MARK_FLOOD = regex.compile(r"([\p{M}\uff9e\uff9f]{8})[\p{M}\uff9e\uff9f]++")
_STEMMED_SCRIPTS = {
    "CYRILLIC": "russian",
    "GREEK": "greek",
    "ARABIC": "arabic",
    "ARMENIAN": "armenian",
    "DEVANAGARI": "hindi",
    "TAMIL": "tamil",
}


def analyse(text: str) -> str:
    """Returns the terms of a text, in order, with one space between them."""
    return " ".join(filter(None, map(_terms_of_chunk.__getitem__, text.split())))


def author_terms(author: str) -> list[str]:
    """Returns the terms of an author's name, marked to differ from a mention of it in a text."""
    return [AUTHOR_MARK + term for term in analyse(author).split() if not is_root(term)]


def is_root(term: str) -> bool:
    """Whether a term is a root: a word's first four letters, which link forms with unlike stems."""
    return term.endswith(ROOT_MARK)


def is_unspaced(term: str) -> bool:
    """Whether a term is one or two characters of a script that does not separate its words."""
    return _IS_UNSPACED.match(term) is not None


def normalise(text: str) -> str:
    """Replaces full-width and other compatibility forms, and drops invisible characters."""
    if text.isascii():
        return text
    # Long runs of combining marks are cut first, since normalising them takes quadratic time.
    return unicodedata.normalize("NFKC", _MARK_FLOOD.sub(r"\1", _INVISIBLE.sub("", text)))


def _is_one_word(chunk: str) -> bool:
    """Whether a chunk is a plain word that needs no normalising or splitting, as most are."""
    if not (chunk.isalpha() and chunk[1:].islower()):
        return False
    return chunk.isascii() or (
        _CASED_WORD.fullmatch(chunk) is not None and unicodedata.is_normalized("NFKC", chunk)
    )


class _ChunkTerms(dict[str, str]):
    """A cache of the terms of each chunk, which is a run of text between spaces.

    Most words in a text have been seen before, so the cache is what makes loading fast.
    """

    def __missing__(self, chunk: str) -> str:
        word = chunk.strip(',.!?:;"()')
        if word != chunk:
            terms = self[word]
        elif _is_one_word(word):
            terms = " ".join(_word_terms(word))
        else:
            terms = " ".join(_chunk_terms(word))
        if len(chunk) <= _LONGEST_TERM:
            if len(self) >= _REMEMBERED_CHUNKS:
                self.clear()
            self[chunk] = terms
        return terms


class _Stemmers(threading.local):
    """A Snowball stemmer has state, so each thread needs its own."""

    def __init__(self) -> None:
        self._english = Stemmer.Stemmer("english", 0)
        self._by_script = {
            script: Stemmer.Stemmer(language, 0) for script, language in _STEMMED_SCRIPTS.items()
        }

    def stem(self, word: str) -> str:
        stemmer = self._english
        if not word.isascii():
            script = unicodedata.name(word[0], "").partition(" ")[0]
            stemmer = self._by_script.get(script, stemmer)
        return str(stemmer.stemWord(BASE_FORMS.get(word, word))) or word


_terms_of_chunk = _ChunkTerms()
_stemmers = _Stemmers()


def _chunk_terms(chunk: str) -> Iterator[str]:
    """Yields the terms of a chunk. One item may hold several, separated by spaces."""
    chunk = normalise(chunk)
    if "'" in chunk or "’" in chunk or "," in chunk:
        chunk = _CLITIC.sub("", _NEGATION.sub("not", chunk))
    for unspaced, symbol, language_name, word in _RUN.findall(chunk):
        if unspaced:
            yield _grams(unspaced)
        elif word:
            yield from _compound_terms(word)
        else:
            yield symbol or language_name.lower()


def _grams(run: str) -> str:
    """Returns each character and each adjacent pair, so `abc` gives `a ab b bc c`."""
    return run[0] + "".join([f" {a}{b} {b}" for a, b in pairwise(run)])


def _compound_terms(word: str) -> Iterator[str]:
    """Yields each part and then the whole word, so that maxCost, max_cost and maxcost match."""
    parts = _PART.findall(word)
    for part in parts:
        yield from _word_terms(part)
    if len(parts) > 1:
        yield from _word_terms("".join(parts))[:1]


def _word_terms(word: str) -> list[str]:
    folded = _fold(word)[:_LONGEST_TERM]
    if not folded:
        return []
    if folded[0].isdigit():
        # A version such as 1.4.2 is also indexed as 1.4, so that a search for 1.4 finds it.
        numbers = folded.split(".")
        return [folded, ".".join(numbers[:-1])] if len(numbers) > 2 else [folded]
    stem = _stemmers.stem(folded)
    if len(stem) < _ROOT_LENGTH:
        return [stem]
    return [stem, stem[:_ROOT_LENGTH] + ROOT_MARK]


def _fold(word: str) -> str:
    if word.isascii():
        return word.lower()
    bare = _OPTIONAL_MARKS.sub("", unicodedata.normalize("NFD", word.casefold()))
    return unicodedata.normalize("NFC", bare).translate(_PLAIN_LETTERS)
