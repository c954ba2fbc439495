"""What this process has answered and refused. It is counted in memory, a batch at a time."""

import logging
import threading
import time
from bisect import bisect_left
from collections import Counter, defaultdict, deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from soma import limits
from soma.refusal import Refusal
from soma_server.service.engine.calls import Call
from soma_server.service.engine.node import Node

log = logging.getLogger("soma")

# The upper edges of the histograms' buckets, in seconds.
BOUNDS_S = (0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0, 2.5, 10.0)


class Refused(NamedTuple):
    at: float
    operation: str
    code: str
    rule: str
    agent: str


@dataclass(slots=True)
class Durations:
    # The last is for those beyond every bound.
    counts: list[int] = field(default_factory=lambda: [0] * (len(BOUNDS_S) + 1))
    sum_s: float = 0.0

    def add(self, seconds: float, times: int) -> None:
        self.counts[bisect_left(BOUNDS_S, seconds)] += times
        self.sum_s += seconds * times


class Monitor:
    """Its keys are names that the hub chose, never a caller's, so their number is bounded."""

    def __init__(self, node: Node) -> None:
        self._clock = node.clock
        # Hold it to read what follows.
        self.lock = threading.Lock()
        self.calls = Counter[str]()
        self.durations = defaultdict[str, Durations](Durations)
        # By operation, code and rule.
        self.refusals = Counter[tuple[str, str, str]]()
        self.latest = deque[Refused](maxlen=limits.MAX_PAGE)

    def answered(self, calls: Sequence[Call[Any]]) -> None:
        # Calls that came together share their time, so a full batch is a few groups.
        groups: dict[tuple[str, float], int] = {}
        for call in calls:
            if not call.submitted_at:
                continue  # the hub's own work
            if isinstance(call.outcome, Refusal):
                self.refused(call.rpc.name, call.outcome, call.agent or call.caller.name)
            else:
                # How long a long poll waits says nothing of the hub.
                group = call.rpc.name, 0.0 if call.wait_until else call.submitted_at
                groups[group] = groups.get(group, 0) + 1
        now = time.monotonic()
        with self.lock:
            for (operation, submitted_at), count in groups.items():
                self.calls[operation] += count
                if submitted_at:
                    self.durations[operation].add(now - submitted_at, count)

    def refused(self, operation: str, refusal: Refusal, agent: str = "") -> None:
        kind = (operation, str(refusal.code), refusal.rule)
        note = Refused(self._clock(), *kind, agent)
        with self.lock:
            self.refusals[kind] += 1
            self.latest.append(note)
        log.debug("refused", extra={"fields": note._asdict()})
