"""Two real hubs, killed and cut off under load. `--kills 200` makes a longer run."""

import random
import time
from contextlib import ExitStack
from dataclasses import replace

import pytest

from soma.work.lifecycle import CLOSED
from tests.support import HubProcess, crashes, eventually
from tests.support.federation import Relay, remote

pytestmark = pytest.mark.slow

# A try that a kill has cut short is left alone for up to a minute.
DRAINING_S = 120


class Crossing(crashes.Traffic):
    """Each hub's sender addresses the other hub's workers."""

    def __init__(self, connects):
        super().__init__(connects)
        self.quiet = False

    def _send(self, hub, chance):
        time.sleep(0.02)  # or the workers would never catch up
        if self.quiet:
            return
        jobs = [remote(to="worker@other", max_attempts=100) for _ in range(chance.randint(1, 3))]
        ids = [outcome.id for outcome in hub.send_many(jobs)]
        self.acknowledged.sends += ids
        if chance.random() < 0.1:
            time.sleep(chance.uniform(0, 0.01))
            if hub.cancel(ids[0]).status == "cancelled":
                self.acknowledged.cancellations.append(ids[0])


def is_drained(hub):
    counts = hub.stats().by_status
    return not (hub.peers()[0].outbox or counts["queued"] or counts["claimed"])


def check_crossings(home, away):
    """`home` and `away` are all that each hub holds."""
    sent = {id: found for id, found in home.items() if found.history[0].agent == "lead"}
    arrived = {id: found for id, found in away.items() if found.history[0].agent == "lead@other"}
    left = {id for id, found in sent.items() if found.attempts}
    assert left == arrived.keys(), "an envelope was lost or made up"
    for id, found in sent.items():
        assert found.envelope.status in (CLOSED if id in left else {"cancelled"})
        if id in left:
            theirs = arrived[id].envelope
            same = replace(found.envelope, **{name: getattr(theirs, name) for name in _THEIR_OWN})
            assert same == theirs, f"{id} differs between the hubs"


_THEIR_OWN = ("claimed_by", "claimed_at", "routing", "assigned_to")


@pytest.mark.timeout(0)  # the run is as long as it is asked to be
def test_every_envelope_crosses_once_and_every_outcome_comes_back(tmp_path, pytestconfig):
    chance = random.Random(6)
    with ExitStack() as stack:
        hubs = [stack.enter_context(HubProcess(tmp_path / name)) for name in "ab"]
        relays = [stack.enter_context(Relay(hub.grpc_port)) for hub in hubs]
        tokens = [(hub.home / "operator.token").read_text().strip() for hub in hubs]
        clients = [
            stack.enter_context(h.connect(token=t)) for h, t in zip(hubs, tokens, strict=True)
        ]
        for near, far in ((0, 1), (1, 0)):
            clients[near].add_peer("other", relays[far].grpc, clients[far].health().public_key)

        with Crossing([hub.connect for hub in hubs]) as traffic:
            for _ in range(max(1, pytestconfig.getoption("kills") // 4)):
                faults = [(kind, side) for kind in ("kill", "cut") for side in (0, 1)]
                for kind, side in chance.sample(faults, len(faults)):
                    traffic.let_complete(chance.randint(5, 40))
                    # First replies are lost, so that the fault leaves a parcel in doubt.
                    relay = chance.choice(relays) if kind == "kill" else relays[side]
                    relay.lose_replies()
                    time.sleep(chance.uniform(0, 0.08))
                    if kind == "kill":
                        hubs[side].kill()
                    relay.cut()
                    time.sleep(chance.uniform(0, 0.15))
                    relay.mend()
                    if kind == "kill":
                        hubs[side].start()
            traffic.let_complete(20)
            traffic.quiet = True
            time.sleep(0.2)  # for a send that is under way
            eventually(lambda: all(map(is_drained, clients * 2)), DRAINING_S)

        assert not traffic.errors
        stored = [crashes.read_everything(client) for client in clients]
        for home, away in (stored, stored[::-1]):
            check_crossings(home, away)
            crashes.every_state_matches_its_history(traffic.acknowledged, home)
        # Claims and results are held against the hub that executed each envelope.
        executed = {id: found for held in stored for id, found in held.items()}
        executed |= {id: f for held in stored for id, f in held.items() if f.envelope.routing}
        for guarantee in crashes.GUARANTEES:
            guarantee(traffic.acknowledged, executed)
        for client in clients:
            assert client.verify_history().ok
            assert not client.histories()[0].conflicts
        assert "Traceback" not in hubs[0].log + hubs[1].log
