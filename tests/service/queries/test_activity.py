"""Activity shows open work and refusals, each caller's own."""

import pytest

from tests.support import job, refused
from tests.support.callers import enrolled, inside


def figures(activity):
    return [(a.agent, a.queued, a.oldest_age_s, a.in_flight, a.held) for a in activity.agents]


def test_depth_age_and_work_in_flight(hub, clock):
    first = hub.send(job()).id
    clock.advance(10)
    hub.send_many([job(), job(), job(to="*"), job(to="*", capability=["sql"])])
    clock.advance(5)
    assert figures(hub.activity()) == [("worker", 3, 15, 0, 0), ("*", 2, 5, 0, 0)]
    hub.claim(first, "worker")
    hub.claim(None, "other")
    assert figures(hub.activity()) == [
        ("worker", 2, 5, 1, 0),
        ("*", 1, 5, 0, 0),
        ("other", 0, 0, 1, 0),
    ]
    top = hub.activity(limit=1)
    assert (len(top.agents), top.total.queued, top.total.in_flight) == (1, 3, 2)


@pytest.mark.transports("grpc")
def test_each_caller_sees_its_own(hub, served, connect, clock):
    operator = inside(served.engine)
    worker = connect(**enrolled(operator, "worker"))
    id = operator.send(job()).id
    operator.send(job(to="free"))
    with refused(409):
        worker.heartbeat(id)
    with refused(400):
        hub.send(job(task=" "))

    def seen(caller):
        found = caller.activity()
        return [a.agent for a in found.agents], [(r.operation, r.rule) for r in found.refusals]

    assert seen(worker) == (["worker"], [("heartbeat", "state")])
    assert seen(hub) == (["free"], [("send", "required")])
    assert seen(operator) == (["free", "worker"], [("send", "required"), ("heartbeat", "state")])
    assert worker.activity().refusals[0].at == clock.now
