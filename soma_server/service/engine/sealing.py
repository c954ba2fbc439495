"""Commits each event as it is written, and keeps the tree over the commitments.

The store has a tree only from the height of a tile upwards. What is lower is hashed again from the
tile's commitments when it is wanted, and so are the last few tiles, which are stored together.
"""

from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache

from soma.history import merkle
from soma.history.checkpoint import broken
from soma.history.commitments import FIRST_LINK, chain, commit, content_hash, salt_of, unnumbered
from soma.refusal import Refusal
from soma.work.lifecycle import Move
from soma.work.record import Event, Record
from soma_server.service.engine.node import Node
from soma_server.store import Transaction
from soma_server.store.driver import Row
from soma_server.store.history import OWN

TILE_HEIGHT = 6
TILE = 1 << TILE_HEIGHT
STORED_TOGETHER = 4 * TILE
TILES_AT_ONCE = 64
_COMPLETE = Move.COMPLETE.value

Seal = Callable[..., bytes]


class Sealer:
    def __init__(self, node: Node) -> None:
        with node.store.read() as tx:
            self.secret = tx.history.secret()

    def row(self, seq: int, at: float, record: Record, event: Event, seal: Seal = commit) -> Row:
        """An event as it is stored. Every move passes here, so it is written for speed."""
        move, status, agent, attempt, reason, output = event
        content = receipt = b""
        if move == _COMPLETE:
            content, receipt = content_hash(reason, output, record.result), record.receipt_hash
        elif reason or output:
            content = content_hash(reason, output, None)
        salt, labels = salt_of(self.secret, seq), (move, status, agent)
        sealed = seal(salt, seq, at, attempt, record.digest, content, receipt, labels)
        return seq, record.seq, at, move, status, agent, attempt, reason, output, content, sealed

    def unnumbered_row(self, seq: int, at: float, record: Record, event: Event) -> Row:
        """An event whose number is provisional, and whose commitment the store completes."""
        return self.row(seq, at, record, event, unnumbered)


@lru_cache(32)
def _levels(link: bytes, commitments: tuple[bytes, ...]) -> list[list[bytes]]:
    """Seals, checkpoints and proofs all want the latest tiles."""
    return merkle.levels(chain(link, commitments))


class MerkleLog:
    """One hub's history as a transaction sees it. It refuses where the store has a hole."""

    def __init__(self, tx: Transaction, hub: str = OWN) -> None:
        self._history = tx.history
        self._hub = hub
        self.size = tx.history.size(hub)
        self._full = self.size - self.size % STORED_TOGETHER
        # The events that the stored tree covers. It trails batches that ran at once.
        self.sealed = min(self._full, TILE * tx.history.count_nodes(hub, TILE_HEIGHT))
        self._tiles: dict[int, list[list[bytes]]] = {}
        self._nodes: dict[merkle.Place, bytes] = {}

    def node(self, height: int, position: int) -> bytes:
        if (position + 1) << height > self.size:
            raise broken(self.size + 1, "is missing: the history's tail is cut")
        if height >= TILE_HEIGHT and (position + 1) << height <= self.sealed:
            return self.stored(height, position)
        if height > TILE_HEIGHT:
            return merkle.node_hash(*(self.node(height - 1, 2 * position + n) for n in (0, 1)))
        tile, place = divmod(position, TILE >> height)
        if tile not in self._tiles:
            self._tiles[tile] = self._hash_tile(tile)
        return self._tiles[tile][height][place]

    def stored(self, height: int, position: int) -> bytes:
        found = self._nodes.get((height, position))
        found = found or self._history.node(self._hub, height, position)
        if found is None:
            raise broken((position << height) + 1, "has lost its part of the tree")
        self._nodes[height, position] = found
        return found

    def link(self, seq: int) -> bytes:
        """The chain up to an event."""
        if seq % TILE or seq > self.sealed:
            return self.node(0, seq - 1)
        return self.stored(0, seq - 1) if seq else FIRST_LINK

    def commitments(self, after: int, last: int) -> list[bytes]:
        rows = self._history.commitments(self._hub, after, last)
        if len(rows) < last - after:
            missing = set(range(after + 1, last + 1)).difference(seq for seq, _ in rows)
            raise broken(min(missing), "is missing")
        return [commitment for _, commitment in rows]

    def _hash_tile(self, tile: int) -> list[list[bytes]]:
        after = tile * TILE
        commitments = self.commitments(after, min(after + TILE, self.size))
        return _levels(self.link(after), tuple(commitments))

    def root(self, size: int) -> bytes:
        return merkle.span_hash(self.node, 0, size)

    def nodes_of_tile(self, tile: int) -> dict[merkle.Place, bytes]:
        """What the store should have for a full tile, given what it has for the earlier ones."""
        return self._nodes_above(tile, self._hash_tile(tile))

    def _nodes_above(self, tile: int, levels: list[list[bytes]]) -> dict[merkle.Place, bytes]:
        height, position, hash = TILE_HEIGHT, tile, levels[TILE_HEIGHT][0]
        nodes = {(0, (tile + 1) * TILE - 1): levels[0][-1], (height, position): hash}
        while position & 1:
            hash = merkle.node_hash(self.stored(height, position - 1), hash)
            height, position = height + 1, position >> 1
            nodes[height, position] = hash
        return nodes

    def grow(self) -> dict[merkle.Place, bytes]:
        """Returns the nodes of the tiles that have filled, and goes on as if they were stored."""
        new: dict[merkle.Place, bytes] = {}
        while self.sealed < self._full:
            last = min(self._full, self.sealed + TILES_AT_ONCE * TILE)
            commitments = self.commitments(self.sealed, last)
            for start in range(0, len(commitments), TILE):
                levels = _levels(self.link(self.sealed), tuple(commitments[start : start + TILE]))
                nodes = self._nodes_above(self.sealed // TILE, levels)
                self._nodes |= nodes
                new |= nodes
                self.sealed += TILE
        return new

    def seal(self) -> None:
        """Stores the nodes of the tiles that have filled."""
        self._history.add_nodes(self._hub, self.grow())


def seal_tiles(tx: Transaction) -> None:
    # A damaged history stops no work. The next checkpoint meets the damage, and reports it.
    with suppress(Refusal):
        MerkleLog(tx).seal()
