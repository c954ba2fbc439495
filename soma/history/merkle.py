"""RFC 6962 Merkle trees: roots, inclusion proofs and consistency proofs."""

from collections.abc import Callable, Iterator, Sequence
from hashlib import sha256
from itertools import chain

# A full subtree: its height, and its place among those of that height. A leaf's height is 0.
Place = tuple[int, int]
# A function that returns the hash of a full subtree, given its height and place.
Nodes = Callable[[int, int], bytes]
# The leaves from one index up to, and not including, another.
Span = tuple[int, int]

EMPTY_ROOT = sha256().digest()


def leaf_hash(data: bytes) -> bytes:
    return sha256(b"\0" + data).digest()


def node_hash(left: bytes, right: bytes) -> bytes:
    return sha256(b"\1" + left + right).digest()


def levels(leaves: list[bytes]) -> list[list[bytes]]:
    """Returns the hashes of all full subtrees over these leaf hashes, by height."""
    found = [leaves]
    while len(below := found[-1]) > 1:
        pairs = iter(below)
        # This inlines `node_hash`, to save a function call for each event.
        found.append([sha256(b"\1" + a + b).digest() for a, b in zip(pairs, pairs, strict=False)])
    return found


def places(start: int, end: int) -> Iterator[Place]:
    """Yields the full subtrees that make up a span of a proof, or a whole tree, from the left."""
    while start < end:
        height = (end - start).bit_length() - 1
        yield height, start >> height
        start += 1 << height


def _joined(subtrees: Sequence[bytes]) -> bytes:
    if not subtrees:
        return EMPTY_ROOT
    *others, joined = subtrees
    for left in reversed(others):
        joined = node_hash(left, joined)
    return joined


def span_hash(nodes: Nodes, start: int, end: int) -> bytes:
    return _joined([nodes(*place) for place in places(start, end)])


def _split(start: int, end: int) -> int:
    return start + (1 << (end - start - 1).bit_length() - 1)


def inclusion_spans(index: int, size: int) -> list[Span]:
    """Returns the span of leaves under each hash of a leaf's audit path (section 2.1.1)."""
    spans, start, end = [], 0, size
    while end - start > 1:
        middle = _split(start, end)
        if index < middle:
            spans.append((middle, end))
            end = middle
        else:
            spans.append((start, middle))
            start = middle
    return spans[::-1]


def consistency_spans(old: int, new: int) -> list[Span]:
    """Returns the span of leaves under each hash of a consistency proof (section 2.1.2)."""
    if not 0 < old < new:
        return []
    spans, start, end = [], 0, new
    while end != old:
        middle = _split(start, end)
        if old <= middle:
            spans.append((middle, end))
            end = middle
        else:
            spans.append((start, middle))
            start = middle
    if start:
        spans.append((start, end))
    return spans[::-1]


def inclusion_proofs(nodes: Nodes, indexes: Sequence[int], size: int) -> list[list[bytes]]:
    """Returns an inclusion proof for each leaf. Hashes that proofs share are computed once."""
    paths = [inclusion_spans(index, size) for index in indexes]
    hashes = {span: span_hash(nodes, *span) for span in dict.fromkeys(chain(*paths))}
    return [[hashes[span] for span in path] for path in paths]


def consistency_proof(nodes: Nodes, old: int, new: int) -> list[bytes]:
    return [span_hash(nodes, *span) for span in consistency_spans(old, new)]


def _fits(proof: Sequence[bytes], spans: Sequence[Span]) -> bool:
    return len(proof) == len(spans) and all(len(hash) == len(EMPTY_ROOT) for hash in proof)


def is_included(leaf: bytes, index: int, size: int, root: bytes, proof: Sequence[bytes]) -> bool:
    spans = inclusion_spans(index, size)
    if not (0 <= index < size and _fits(proof, spans)):
        return False
    for (start, _), beside in zip(spans, proof, strict=True):
        leaf = node_hash(beside, leaf) if start < index else node_hash(leaf, beside)
    return leaf == root


def is_consistent(
    old: int, old_root: bytes, new: int, new_root: bytes, proof: Sequence[bytes]
) -> bool:
    """Returns whether the tree of `new` leaves begins with the tree of `old` leaves."""
    spans = consistency_spans(old, new)
    if not (0 <= old <= new and _fits(proof, spans)):
        return False
    if not spans:
        return (old > 0 or old_root == EMPTY_ROOT) and (old < new or old_root == new_root)
    steps = list(zip(spans, proof, strict=True))
    # An old tree that is a full subtree of the new one is left out of the proof.
    before = after = steps.pop(0)[1] if spans[0][1] == old else old_root
    for (start, _), beside in steps:
        if start < old:
            before, after = node_hash(beside, before), node_hash(beside, after)
        else:
            after = node_hash(after, beside)
    return (before, after) == (old_root, new_root)


class Frontier:
    """A growing tree, of which only the right edge is kept."""

    def __init__(self, size: int = 0, nodes: Nodes | None = None) -> None:
        self.size = size
        self._edge = [nodes(*place) for place in places(0, size)] if nodes else []

    def add(self, hash: bytes, height: int = 0) -> dict[Place, bytes]:
        """Appends a leaf or a full subtree. Returns it, and the subtrees that it completes."""
        position = self.size >> height
        self.size += 1 << height
        completed = {(height, position): hash}
        while position & 1:
            hash = node_hash(self._edge.pop(), hash)
            height, position = height + 1, position >> 1
            completed[height, position] = hash
        self._edge.append(hash)
        return completed

    def root(self) -> bytes:
        return _joined(self._edge)
