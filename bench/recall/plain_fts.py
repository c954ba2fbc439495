"""The baseline: one FTS5 table, the question's words joined by OR, ordered by BM25."""

import re
from collections.abc import Sequence

import apsw


class PlainFts:
    def __init__(self, path: str) -> None:
        self._connection = apsw.Connection(path)
        self._connection.pragma("journal_mode", "wal")
        self._connection.pragma("synchronous", "full")
        self._connection.pragma("cache_size", -64_000)
        self._connection.execute(
            "CREATE VIRTUAL TABLE IF NOT EXISTS plain"
            " USING fts5 (text, tokenize = 'porter unicode61')"
        )

    def add(self, texts: Sequence[str]) -> None:
        with self._connection:
            self._connection.executemany("INSERT INTO plain VALUES (?)", zip(texts))

    def search(self, query: str) -> list[int]:
        """The positions of the ten best texts."""
        words = " OR ".join(f'"{word}"' for word in re.findall(r"\w+", query))
        found = self._connection.execute(
            "SELECT rowid - 1 FROM plain WHERE plain MATCH ? ORDER BY rank LIMIT 10",
            (words or '""',),
        )
        return [position for (position,) in found]
