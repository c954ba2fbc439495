"""Turns an embedder's cosines into a signal that means the same for every model."""

import heapq
import math
from collections.abc import Iterable

from soma_server.memory.facts import Embedder
from soma_server.memory.index import FactIndex

# There is no vector index, so only this many of the newest vectors are scanned. An older fact is
# compared with the query only if the search by words has found it.
_VECTORS_SCANNED = 5_000
_NEAREST = 20
_LEAST_SPREAD = 0.01


class Meaning:
    """Scores facts by their cosine with one query, in standard deviations above the mean cosine."""

    def __init__(self, index: FactIndex, embedder: Embedder, query: str) -> None:
        self._index = index
        self._embedder = embedder
        self._query = embedder.embed_query(query)
        self._cosines = self._compare(index.recent_vectors(embedder.name, _VECTORS_SCANNED))
        count = max(len(self._cosines), 1)
        self._mean = math.fsum(self._cosines.values()) / count
        variance = math.fsum((c - self._mean) ** 2 for c in self._cosines.values()) / count
        self._spread = max(math.sqrt(variance), _LEAST_SPREAD)

    def nearest(self) -> list[int]:
        return heapq.nlargest(_NEAREST, self._cosines, key=self._cosines.__getitem__)

    def nearness(self, rows: Iterable[int]) -> dict[int, float]:
        """Returns the score of each row, except those that were stored without this model."""
        rows = set(rows)
        unseen = self._index.vectors(self._embedder.name, list(rows - self._cosines.keys()))
        cosines = self._cosines | self._compare(unseen)
        return {row: (cosines[row] - self._mean) / self._spread for row in rows & cosines.keys()}

    def _compare(self, vectors: dict[int, bytes]) -> dict[int, float]:
        cosines = self._embedder.similarities(self._query, list(vectors.values()))
        return dict(zip(vectors, cosines, strict=True))
