"""Three hubs on one database, with workers that race at each."""

import random
import threading
import time
from collections import defaultdict
from contextlib import ExitStack

import pytest

from tests.support import HubProcess, job

pytestmark = pytest.mark.tools

MOST, RATE, PERIOD_S, ENVELOPES = 3, 20, 0.5, 150


def test_limits_and_order_keys_hold_across_three_hubs(database, tmp_path, background):
    with ExitStack() as stack:
        env = {"SOMA_DATABASE": database, "SOMA_TOKEN": "the-operators-token"}
        processes = [stack.enter_context(HubProcess(tmp_path / name, env=env)) for name in "abc"]
        hubs = [stack.enter_context(each.connect(token=env["SOMA_TOKEN"])) for each in processes]
        hubs[0].set_limit("worker", max_in_flight=MOST, rate=RATE, rate_period_s=PERIOD_S)
        draw, finished = random.Random(1), threading.Event()

        def work(hub, draw):
            while not finished.is_set():
                if claim := hub.claim(agent="worker", wait_s=1):
                    id, holder = claim.envelope.id, {"lease_token": claim.lease.token}
                    time.sleep(draw.choice([0, 0.03]))
                    if draw.random() < 0.2:
                        hub.fail(id, retry_after_s=draw.choice([0, 0.05]), **holder)
                    else:
                        hub.complete(id, **holder)

        workers = [background(work, hubs[n % 3], random.Random(n)) for n in range(12)]
        sent = [
            job(
                order_key=draw.choice([None, *"wxyz"]),
                priority=draw.randint(-2, 2),
                max_attempts=99,
            )
            for _ in range(ENVELOPES)
        ]
        try:
            for envelope in sent:
                envelope.not_before = draw.choice([None, None, time.time() + 0.2])
                draw.choice(hubs).send(envelope)
            assert {hubs[0].wait(envelope.id, 60).envelope.status for envelope in sent} == {"done"}
        finally:
            finished.set()
        for worker in workers:
            worker.result()
        events = [(event, each) for each in sent for event in hubs[1].get(each.id).history]
        assert [limit.in_flight for limit in hubs[2].limits()] == [0]

    running, starts, peak, turns = set(), [], 0, defaultdict(list)
    for event, envelope in sorted(events, key=lambda pair: pair[0].seq):
        if event.move == "claim":
            assert event.at >= (envelope.not_before or 0)
            running.add(envelope.id)
            starts.append(event.at)
            peak = max(peak, len(running))
        elif event.move in ("complete", "fail"):
            running.remove(envelope.id)
        if event.move in ("claim", "complete", "fail"):
            turns[envelope.order_key].append(envelope.id)
    assert peak == MOST
    assert all(a + PERIOD_S <= b for a, b in zip(starts, starts[RATE:], strict=False))
    places = {envelope.id: place for place, envelope in enumerate(sent)}
    for key in "wxyz":
        assert turns[key] == sorted(turns[key], key=places.get), "none began before the last ended"
