"""Finds the facts nearest to a query among all of a reader's. It needs the `embeddings` extra.

Each process keeps a Faiss index with one bit for each dimension of each vector. That picks a
shortlist, and the stored vectors then decide. The store stays the only record, so there is no file
to back up, and every hub that shares a store follows it alike.
"""

import heapq
import threading
from collections.abc import Iterable, Sequence

import faiss
import numpy as np
from numpy.typing import NDArray

from soma_server.memory.embeddings import OnnxEmbedder, unit_rows
from soma_server.memory.index import FactIndex, VectorCount

_NEAREST = 20
_SHORTLIST = 300
# If a window or a tag hides most of the shortlist, so many are tried instead, together with as many
# of the newest facts that it does not hide.
_LONG_SHORTLIST = 5_000


class _Partition:
    """The index of one partition. Forgotten facts stay in it until they are half of it."""

    def __init__(self, embedder: OnnxEmbedder) -> None:
        self._embedder = embedder
        self._lock = threading.Lock()
        self._bits = faiss.IndexBinaryIDMap(faiss.IndexBinaryFlat(-(-embedder.width // 8) * 8))
        self._added: int | None = None
        self._facts = 0

    def shortlist(self, index: FactIndex, count: VectorCount, query: bytes, size: int) -> list[int]:
        with self._lock:
            self._follow(index, count)
            _, rows = self._bits.search(self._signs(query), size)
        return [row for row in dict.fromkeys(rows[0].tolist()) if row >= 0]

    def _follow(self, index: FactIndex, count: VectorCount) -> None:
        """Reads the vectors that were stored since the last search, by whichever process."""
        if self._added is not None and count.added < self._added:
            return  # The index is ahead of this snapshot.
        if self._added is None or self._facts > 2 * count.facts:
            self._bits.reset()
            self._added, self._facts = None, 0
        if self._added != count.added:
            for page in index.added_vectors(self._embedder.name, count.partition, self._added):
                passages = [len(vector) // self._embedder.width for vector in page.values()]
                rows = np.repeat(np.fromiter(page, np.int64), passages)
                self._bits.add_with_ids(self._signs(b"".join(page.values())), rows)
                self._facts += len(page)
            self._added = count.added

    def _signs(self, vectors: bytes) -> NDArray[np.uint8]:
        return np.packbits(unit_rows(vectors, self._embedder.width) > self._embedder.centre, axis=1)


class VectorIndex:
    """One model's index of one store. A partition is read into it when it is first searched."""

    def __init__(self, embedder: OnnxEmbedder) -> None:
        self.embedder = embedder
        self._partitions: dict[int, _Partition] = {}

    def of(self, index: FactIndex, query: str) -> "Comparison":
        return Comparison(self, index, query)

    def shortlist(self, index: FactIndex, query: bytes, size: int) -> list[int]:
        rows = []
        for count in index.vector_counts():
            partition = self._partitions.setdefault(count.partition, _Partition(self.embedder))
            rows += partition.shortlist(index, count, query, size)
        return rows


class Comparison:
    def __init__(self, vectors: VectorIndex, index: FactIndex, query: str) -> None:
        self._vectors = vectors
        self._index = index
        self._embedder = vectors.embedder
        self._query = self._embedder.embed_query(query)
        self._nearness: dict[int, float] = {}

    def nearest(self) -> list[int]:
        found = self._vectors.shortlist(self._index, self._query, _SHORTLIST)
        self._compare(list(self._index.visible(found)))
        if len(self._nearness) < min(_NEAREST, len(found)):
            found = self._vectors.shortlist(self._index, self._query, _LONG_SHORTLIST)
            self._compare(list(self._index.visible(found)))
            self._note(self._index.recent_vectors(self._embedder.name, _LONG_SHORTLIST))
        return heapq.nlargest(_NEAREST, self._nearness, key=lambda row: (self._nearness[row], row))

    def nearness(self, rows: Iterable[int]) -> dict[int, float]:
        rows = set(rows)
        self._compare(list(rows - self._nearness.keys()))
        return {row: self._nearness[row] for row in rows & self._nearness.keys()}

    def _compare(self, rows: Sequence[int]) -> None:
        self._note(self._index.vectors(self._embedder.name, rows))

    def _note(self, vectors: dict[int, bytes]) -> None:
        found = self._embedder.similarities(self._query, list(vectors.values()))
        self._nearness.update(zip(vectors, found, strict=True))
