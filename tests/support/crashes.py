"""Traffic that records what the hub acknowledged, and the guarantees to check it against.

An unanswered call may have committed, so only acknowledgements are held against the hub.
"""

import itertools
import json
import random
import threading
import time
from collections import defaultdict
from dataclasses import asdict, dataclass, field

from soma import Refusal
from soma.work.lifecycle import CLOSED
from soma_client import Unreachable
from soma_client.links.base import unless_refused
from tests.support.helpers import PATIENCE_S, eventually, job

LEASE_S = 0.25


@dataclass
class Acknowledged:
    sends: list = field(default_factory=list)
    # The id, attempt and token of each.
    claims: list = field(default_factory=list)
    # The id, attempt and expiry of each claim and renewal.
    leases: list = field(default_factory=list)
    # The id and attempt of each.
    failures: list = field(default_factory=list)
    # The id and result of each. No two attempts give the same result.
    completions: list = field(default_factory=list)
    cancellations: list = field(default_factory=list)


class Traffic:
    """A sender and two workers for each of `connects`, on threads, until the block ends.

    A refusal whose status is not `expected` is an error.
    """

    def __init__(self, connects, seed=0, expected=(409,)):
        self.expected = expected
        self.acknowledged = Acknowledged()
        self.errors = []
        self._ending = threading.Event()
        self._threads = [
            threading.Thread(target=self._run, args=(step, connect, f"{seed}-{n}"), daemon=True)
            for n, (connect, step) in enumerate(
                itertools.product(connects, (self._send, self._work, self._work))
            )
        ]

    def __enter__(self):
        for thread in self._threads:
            thread.start()
        return self

    def __exit__(self, *error):
        self._ending.set()
        for thread in self._threads:
            thread.join(PATIENCE_S)

    def let_complete(self, count):
        """Returns once so many more completions have been acknowledged."""
        done = self.acknowledged.completions
        wanted = len(done) + count
        eventually(lambda: len(done) >= wanted or self.errors)
        assert not self.errors

    def _run(self, step, connect, seed):
        chance = random.Random(seed)
        with connect() as hub:
            while not self._ending.is_set():
                try:
                    step(hub, chance)
                except Unreachable:
                    pass
                except Exception as error:
                    if not (isinstance(error, Refusal) and error.status in self.expected):
                        self.errors.append(error)
                        return

    def _send(self, hub, chance):
        sent = hub.send_many(job(max_attempts=100) for _ in range(chance.randint(1, 3)))
        self.acknowledged.sends += [each.id for each in sent if not isinstance(each, Refusal)]
        for outcome in sent:
            unless_refused(outcome)
        if chance.random() < 0.05:
            hub.cancel(sent[0].id)
            self.acknowledged.cancellations.append(sent[0].id)

    def _work(self, hub, chance):
        claim = hub.claim(agent="worker", lease_s=LEASE_S, wait_s=0.05)
        if claim is None:
            return
        record, id, lease = self.acknowledged, claim.envelope.id, claim.lease
        record.claims.append((id, lease.attempt, lease.token))
        record.leases.append((id, lease.attempt, lease.expires_at))
        self._use(hub, claim, chance)
        roll = chance.random()
        if roll < 0.1:
            hub.fail(id, "by chance", retry_after_s=0)
            record.failures.append((id, lease.attempt))
            return
        if roll < 0.2:
            record.leases.append((id, lease.attempt, hub.heartbeat(id).lease.expires_at))
        elif roll < 0.21:
            time.sleep(1.2 * LEASE_S)  # so that it races the next holder
        hub.complete(id, lease.token)
        record.completions.append((id, lease.token))

    def _use(self, hub, claim, chance):
        """What a worker does with a claim before it ends it."""


def no_acknowledged_write_is_lost(acknowledged, stored):
    assert not set(acknowledged.sends) - stored.keys(), "sends were lost"
    for move, attempts in (("claim", acknowledged.claims), ("fail", acknowledged.failures)):
        for id, attempt, *_ in attempts:
            history = {(event.move, event.attempt) for event in stored[id].history}
            assert (move, attempt) in history, f"{id} lost the {move} of attempt {attempt}"
    for id, result in acknowledged.completions:
        assert stored[id].envelope.result == result, f"{id} lost its result"
    for id in acknowledged.cancellations:
        assert stored[id].envelope.status == "cancelled", f"{id} lost its cancellation"


def no_envelope_has_two_results(acknowledged, stored):
    results = defaultdict(set)
    for id, result in acknowledged.completions:
        results[id].add(result)
    for id, found in stored.items():
        assert len(results[id]) <= 1, f"{id} acknowledged two results"
        assert sum(event.move == "complete" for event in found.history) <= 1, f"{id} has two"


def live_leases_never_overlap(acknowledged, stored):
    tokens = {}
    for id, attempt, token in acknowledged.claims:
        assert tokens.setdefault((id, attempt), token) == token, f"{id} has two holders"
    # By the order of events and each lease's last renewal, which hold when the clock steps too.
    expiries = {(id, attempt): expires_at for id, attempt, expires_at in acknowledged.leases}
    for (id, attempt), expires_at in expiries.items():
        ended = False
        for event in stored[id].history:
            if event.attempt == attempt:
                ended |= event.move == "fail" or (event.move == "lapse" and event.at >= expires_at)
            assert ended or event.attempt <= attempt, f"{id} was claimed under a lease"


def every_state_matches_its_history(acknowledged, stored):
    for id, found in stored.items():
        assert found.signature_ok, f"{id} does not verify"
        assert [event.move for event in found.history].count("send") == 1, f"{id} was sent twice"
        states = [event.status for event in found.history]
        assert states[-1] == found.envelope.status, f"{id} moved without an event"
        assert len(CLOSED.intersection(states)) <= 1, f"{id} closed twice"


GUARANTEES = [
    no_acknowledged_write_is_lost,
    no_envelope_has_two_results,
    live_leases_never_overlap,
    every_state_matches_its_history,
]


def read_everything(hub):
    return {envelope.id: hub.get(envelope.id) for envelope in hub.list(limit=None)}


def check(traffic, hub, record_path):
    """Holds the hub to every guarantee. The record is kept, for whoever must explain a failure."""
    record_path.write_text(json.dumps(asdict(traffic.acknowledged)))
    assert not traffic.errors
    stored = read_everything(hub)
    for guarantee in GUARANTEES:
        guarantee(traffic.acknowledged, stored)
    assert hub.stats().envelopes == len(stored)
