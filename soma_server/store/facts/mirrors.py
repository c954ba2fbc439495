"""The files that a space mirrors, and the facts that each of them gave."""

import hashlib
from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

from soma.memory.facts import NewFact
from soma_server.memory.facts import PreparedFact
from soma_server.store.driver import Sql
from soma_server.store.facts.rows import add_facts, erase
from soma_server.store.facts.terms import TermIndex

_STORED = """
SELECT row, at, origin, text, author, thread, key, tags, importance, utc_offset, private
FROM facts {facts_by_file} JOIN fact_partitions USING (partition) WHERE file = ? ORDER BY row
"""
# The path itself, and what continues it with a slash, which sorts just before "0".
_BELOW = """
SELECT path, digest FROM mirrored_files
WHERE mirror = :mirror AND path >= :first AND path < :end AND path > :after
  AND (path = :first OR path >= :inside)
ORDER BY path LIMIT :limit
"""


class File(NamedTuple):
    """A file as it now is. With no digest, it is gone."""

    path: str
    digest: str
    facts: Sequence[PreparedFact]


class Mirrors:
    """What one agent mirrors in one space."""

    def __init__(self, sql: Sql, terms: TermIndex, space: str, owner: str, public: bool) -> None:
        self._sql = sql
        self._terms = terms
        self._space, self._owner, self._public = space, owner, public
        self._mirror = _hashed(space, owner, str(public))

    def digests(self, path: str, after: str, limit: int) -> list[tuple[str, str]]:
        """Returns the paths and digests of the file at `path`, or of the files below it."""
        bounds = {"first": path, "inside": f"{path}/", "end": f"{path}0", "after": after}
        return self._sql.rows(_BELOW, {"mirror": self._mirror, "limit": limit, **bounds})

    def update(self, files: Sequence[File], now: float, erasures: int) -> tuple[int, int, int]:
        """Mirrors whole files in order, and stops once it has erased `erasures` facts.

        Returns how many files it mirrored, and how many facts it added and erased.
        """
        added: list[tuple[PreparedFact, str]] = []
        listed, done, erased = [], 0, 0
        for file in files:
            if erased >= erasures:
                break
            name = _hashed(self._mirror, file.path)
            new, gone = self._compare(name, file.facts)
            for row in gone:
                erase(self._sql, self._terms, row)
            added += [(fact, name) for fact in new]
            done, erased = done + 1, erased + len(gone)
            listed.append((self._mirror, file.path, name, file.digest))
        unlist = "DELETE FROM mirrored_files WHERE file = ?"
        self._sql.write("mirrored_files", unlist, [(row[2],) for row in listed])
        columns = ("mirror", "path", "file", "digest")
        self._sql.insert("mirrored_files", columns, [row for row in listed if row[3]])
        add_facts(
            self._sql,
            self._terms,
            self._space,
            self._owner,
            [fact for fact, _ in added],
            now=now,
            source=None,
            public=self._public,
            withheld=False,
            files=[name for _, name in added],
        )
        return done, len(added), erased

    def _compare(
        self, name: str, facts: Sequence[PreparedFact]
    ) -> tuple[list[PreparedFact], list[int]]:
        """Returns the facts that are new and the rows that are gone. One that moved is updated."""
        stored: defaultdict[tuple[Any, ...], list[tuple[int, float, str]]] = defaultdict(list)
        query = _STORED.format(facts_by_file=self._sql.indexed_by("facts_by_file"))
        for row, at, origin, *content in reversed(self._sql.rows(query, (name,))):
            stored[tuple(content)].append((row, at, origin))
        new, moved = [], []
        for prepared in facts:
            fact = prepared.fact
            same = stored.get(_content(fact))
            if same and fact.at in (None, same[-1][1]):
                row, _, origin = same.pop()
                if origin != (fact.origin or None):
                    moved.append((fact.origin or None, row))
            else:
                new.append(prepared)
        if moved:
            self._sql.update("facts", ("origin",), "row", moved)
        return new, [row for same in stored.values() for row, _, _ in same]


def _content(fact: NewFact) -> tuple[Any, ...]:
    labels = (fact.author, fact.thread, fact.key, "\n".join(fact.tags))
    stated = (label or None for label in labels)
    return (fact.text, *stated, fact.importance, fact.utc_offset_s, fact.private)


def _hashed(*parts: str) -> str:
    return hashlib.blake2b(repr(parts).encode(), digest_size=16).hexdigest()
