"""Money that was spent is recorded once, and an overspent tree gets no more attempts."""

import pytest

from soma_server.service.budgets import overspending
from tests.support import job, moves, refused

pytestmark = pytest.mark.transports("embedded")
every_transport = pytest.mark.transports(
    "embedded", "socket", "grpc", "aio", "stubs", "http", "cli"
)


def costing(usd):
    return {"external_calls": round(usd * 1000)}


def started(hub, **members):
    id = hub.send(job(**members)).id
    hub.claim(id, members.get("to", "worker"), lease_s=60)
    return id


def below(parent, **members):
    return {"sender": "worker", "to": "helper", "parent_id": parent} | members


def spent(hub, id):
    return hub.get(id).budget.spent_usd


def status(hub, id):
    return hub.get(id).envelope.status


@every_transport
def test_a_failure_beyond_the_limit_is_the_last_attempt(hub):
    id = started(hub, mandate={"max_cost_usd": 0.5})
    assert hub.fail(id, "no luck", usage=costing(2), retry_after_s=0).status == "failed"
    assert hub.claim(agent="worker") is None
    found = hub.get(id)
    assert (found.attempts, found.budget.spent_usd) == (1, 2)
    assert "$2.00" in found.reason and "$0.50" in found.reason and "no luck" in found.reason


def test_a_failure_within_the_limit_is_tried_again(hub):
    id = started(hub, mandate={"max_cost_usd": 0.5})
    assert hub.fail(id, usage=costing(0.3), retry_after_s=0).status == "queued"
    hub.claim(id, "worker")
    assert hub.fail(id, usage=costing(0.3), retry_after_s=0).status == "failed"


def test_waiting_work_ends_with_the_reason_and_running_work_gets_no_second_attempt(hub, clock):
    root = hub.send(job(mandate={"max_cost_usd": 5, "approve_over_usd": 1})).id
    hub.claim(root, "worker")
    spender, lapsing, finishing = (started(hub, **below(root)) for _ in range(3))
    queued, open_to_all = (hub.send(job(**below(root, to=to))).id for to in ("helper", "*"))
    grandchild = hub.send(job(**below(finishing, sender="helper"))).id
    held = hub.send(job(**below(root, mandate={"max_cost_usd": 2}))).id
    hub.complete(spender, usage=costing(6))
    assert hub.complete(finishing, "in time").status == "done"
    clock.advance(61)
    for id in (queued, open_to_all, grandchild, lapsing):
        assert status(hub, id) == "failed"
        assert "no further attempt" in hub.get(id).reason
    assert (status(hub, held), status(hub, root)) == ("cancelled", "claimed")
    assert hub.claim(agent="helper") is None
    assert hub.get(root).budget.reserved_usd == 0


def test_siblings_that_each_kept_to_what_they_were_shown_stop_only_their_branch(hub):
    root = started(hub, mandate={"max_cost_usd": 10})
    branch = started(hub, **below(root, to="worker", mandate={"max_cost_usd": 1}))
    first, second = (started(hub, **below(branch)) for _ in range(2))
    inside, outside = (hub.send(job(**below(parent))).id for parent in (branch, root))
    hub.complete(first, usage=costing(0.8))
    hub.complete(second, usage=costing(0.8))
    assert (status(hub, inside), status(hub, outside)) == ("failed", "queued")
    with refused(403, "amount"):
        hub.send(job(**below(branch)))


def test_usage_that_only_meets_a_reservation_ends_nothing(hub):
    root = started(hub, mandate={"max_cost_usd": 10})
    early = started(hub, **below(root))
    reserving = hub.send(job(**below(root, mandate={"max_cost_usd": 10}))).id
    hub.complete(early, usage=costing(0.01))
    assert status(hub, reserving) == "queued"


@every_transport
@pytest.mark.parametrize("first", ["fail", "complete"])
def test_usage_that_is_reported_after_a_cancellation_counts_once(hub, first):
    root = started(hub, mandate={"max_cost_usd": 10})
    id = started(hub, **below(root, mandate={"max_cost_usd": 3}))
    hub.cancel(id)
    for report in (first, "fail", "complete"):
        with refused(409):
            getattr(hub, report)(id, usage=costing(2))
        assert (spent(hub, id), spent(hub, root)) == (2, 2)
    assert hub.get(root).budget.remaining_usd == 8
    assert moves(hub, id).count("usage") == 1
    assert hub.usage("helper", period="total").rows[0].usage.reported_usd == 2


def test_each_attempt_counts_its_own_usage_however_late(hub, connect, clock):
    id = started(hub)
    clock.advance(61)
    successor = connect()
    successor.claim(id, "worker")
    for _ in range(2):
        with refused(409, "lease"):
            hub.complete(id, "late", usage=costing(2))
    successor.complete(id, "done", usage=costing(2))
    assert spent(hub, id) == 4


@pytest.mark.parametrize(
    ("code", "fault"), [(404, {"artifacts": ["sha256:" + "0" * 64]}), (400, {"facts": [" "]})]
)
def test_a_refused_completion_counts_and_the_next_adds_only_what_is_new(hub, code, fault):
    id = started(hub)
    with refused(code):
        hub.complete(id, "done", usage=costing(2), **fault)
    assert (status(hub, id), spent(hub, id)) == ("claimed", 2)
    hub.complete(id, "done", usage=costing(3))
    assert spent(hub, id) == 3


def test_a_failure_whose_reason_is_refused_still_counts(hub):
    id = started(hub)
    with refused(400, "length"):
        hub.fail(id, "x" * 10_000, usage=costing(2))
    assert (status(hub, id), spent(hub, id)) == ("claimed", 2)


def test_a_result_after_the_same_attempts_failure_does_not_count_its_usage_again(hub):
    id = started(hub)
    hub.fail(id, usage=costing(2))
    hub.complete(id, "after all", usage=costing(2))
    assert spent(hub, id) == 2


def test_late_usage_beyond_the_limit_ends_the_attempt_that_waits(hub, clock):
    id = started(hub, mandate={"max_cost_usd": 0.5})
    clock.advance(61)
    with refused(409):
        hub.fail(id, usage=costing(2))
    assert (status(hub, id), spent(hub, id)) == ("failed", 2)


def test_a_caller_that_made_no_attempt_is_charged_nothing(hub, connect):
    id = hub.send(job(to="*")).id
    hub.claim(id, "worker")
    with refused(403, "holder"):
        connect().fail(id, agent="bystander", usage=costing(2))
    with refused(409, "lease"):
        connect().fail(id, agent="worker", lease_token="a guess", usage=costing(2))
    assert spent(hub, id) == 0


def test_work_that_format_1_left_queued_in_an_overspent_tree_is_not_claimed(hub, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(overspending, "stop_if_over", lambda batch, record: None)
        named, oldest = (started(hub, mandate={"max_cost_usd": 0.5}) for _ in range(2))
        for id in (named, oldest):
            assert hub.fail(id, usage=costing(2), retry_after_s=0).status == "queued"
    sound = hub.send(job()).id
    with refused(409, "state", "failed"):
        hub.claim(named, "worker")
    assert hub.claim(agent="worker").envelope.id == sound
    assert status(hub, oldest) == "failed"
