"""Chooses how each batch runs on a store that several hubs share: reading, shared or alone."""

import logging
import math
import time
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from enum import Enum
from typing import cast

from soma.wire.rpc import RPCS
from soma_server.service.engine.batch import Batch
from soma_server.service.engine.calls import Calls
from soma_server.service.engine.node import Node
from soma_server.service.engine.parallel import ReadingBatch, SharedBatch
from soma_server.service.engine.scheduling.decisions import MAX_READ_AHEAD
from soma_server.service.engine.wiring import Catalog
from soma_server.store.parallel import Conflict, ParallelStore, Plan, RunAgain

log = logging.getLogger("soma")

# After so many conflicts a batch runs alone, where it can meet none.
MAX_CONFLICTS = 3
# The most batches that run alone in a row, after shared ones have kept failing.
MAX_REST = 32
# Claims that have found only locked work for so long wait for their turn instead.
MAX_PASSING_S = 0.25


class Mode(Enum):
    READING = "reading"
    SHARED = "shared"
    ALONE = "alone"


class Run:
    """One batch's way through its attempts."""

    def __init__(self, mode: Mode, plan: Plan) -> None:
        self.mode = mode
        self.plan = plan
        self.conflicts = 0


class Turns:
    """Only the thread that runs the batch may use it."""

    def __init__(self, node: Node) -> None:
        self._node = node
        self.store = cast(ParallelStore, node.store)
        catalog = node.provided(Catalog)
        self._parallel = catalog.parallel
        self._reads = {
            rpc for rpc, each in catalog.handlers.items() if not each.writes and rpc.name in RPCS
        }
        self._failures = self._rest = 0
        self._passed_over: set[Hashable] = set()
        self._passing_since = math.inf

    def split(self, turns: list[Calls]) -> tuple[list[Calls], list[Calls]]:
        """Returns the calls of a batch that may write, and the reads that can follow it.

        A stream's calls start in order, so a read stays before a later write, unless it waits.
        """
        reads = self._reads
        if not any(call.rpc in reads for turn in turns for call in turn):
            return turns, []
        first, then = [], []
        for turn in turns:
            last_write = {call.lane: n for n, call in enumerate(turn) if call.rpc not in reads}
            stay: Calls = []
            follow: Calls = []
            for n, call in enumerate(turn):
                is_free = call.wait_until or n > last_write.get(call.lane, -1)
                (follow if call.rpc in reads and is_free else stay).append(call)
            first.append(stay)
            then.append(follow)
        return [*filter(None, first)], [*filter(None, then)]

    def for_reads(self, turns: list[Calls]) -> Run:
        gets = [call for turn in turns for call in turn if call.rpc.name == "get"]
        return Run(Mode.READING, Plan(ids={call.request.id for call in gets[:MAX_READ_AHEAD]}))

    def for_writes(self, turns: list[Calls], seen_seq: int | None) -> Run:
        plan, parallel = Plan(seen_seq=seen_seq), self._parallel
        if self._rest or time.monotonic() - self._passing_since > MAX_PASSING_S:
            self._rest = max(0, self._rest - 1)
            return Run(Mode.ALONE, plan)
        for turn in turns:
            for call in turn:
                if call.rpc not in parallel:
                    return Run(Mode.ALONE, plan)
                parallel[call.rpc](plan, call)
        return Run(Mode.SHARED, plan)

    def failed(self, run: Run, cause: RunAgain) -> None:
        """Sets how the batch runs next."""
        run.conflicts += isinstance(cause, Conflict)
        if isinstance(cause, Conflict) and run.conflicts < MAX_CONFLICTS:
            return
        log.debug("a batch runs again, alone: %s", cause)
        if run.mode is Mode.SHARED:
            self._rest = min(MAX_REST, 2**self._failures - 1)
            self._failures = min(self._failures + 1, MAX_REST)
        run.mode = Mode.ALONE

    @contextmanager
    def batch(self, run: Run) -> Iterator[Batch]:
        """Its exit is the commit."""
        if run.mode is Mode.READING:
            with self.store.look(run.plan) as tx:
                yield ReadingBatch(self._node, tx)
        elif run.mode is Mode.ALONE:
            with self.store.write() as tx:
                yield self._looking_again(Batch(self._node, tx))
            self._note_passed_over(set())
        else:
            with self.store.share(run.plan) as shared:
                batch = SharedBatch(self._node, shared.tx, shared)
                yield self._looking_again(batch)
            batch.committed()
            self._failures = 0
            self._note_passed_over(batch.passed_over)

    def _looking_again(self, batch: Batch) -> Batch:
        batch.touched |= self._passed_over
        return batch

    def _note_passed_over(self, topics: set[Hashable]) -> None:
        self._passed_over = topics
        self._passing_since = min(self._passing_since, time.monotonic()) if topics else math.inf
