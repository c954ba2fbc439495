"""An envelope waits with no lease, and is woken by children, an answer or the clock."""

import pytest

from soma import Hub, limits
from tests.service.waiting.helpers import DAY, claimed, delegate, give_up, status
from tests.support import eventually, job, moves, refused
from tests.support.callers import api_of

everywhere = pytest.mark.not_transports("cli")


@everywhere
def test_it_wakes_when_all_its_children_have_ended(hub, other, background):
    parent = claimed(hub, max_attempts=1)
    a, b, unnamed = delegate(hub, parent, "a"), delegate(hub, parent), delegate(hub, parent, "c")
    assert hub.suspend(parent, state={"round": 1}, children=[a, b, a]).status == "waiting"
    hub.complete(unnamed, 0, "helper")
    hub.complete(a, "found", "helper")
    assert hub.get(parent).suspension.children == 1
    assert hub.stats().by_status["waiting"] == 1
    waiting = background(other.claim, parent, "worker", wait_s=60)
    give_up(hub, b, "no data")
    claim = waiting.result(30)
    assert (claim.state, claim.lease.attempt, claim.resumed) == ({"round": 1}, 2, True)
    assert [(c.status, c.result) for c in claim.children[:2]] == [
        ("done", "found"),
        ("failed", None),
    ]
    assert "no data" in claim.children[1].reason
    assert moves(hub, parent) == ["send", "claim", "suspend", "wake", "claim"]


def test_any_wakes_on_the_first_and_an_earlier_suspension_counts_no_more(embedded):
    hub, parent = embedded, claimed(embedded)
    a, b, c = (delegate(hub, parent) for _ in range(3))
    hub.suspend(parent, children=[a, b], any=True, state=1)
    hub.complete(a, 1, "helper")
    hub.claim(parent, "worker")
    hub.suspend(parent, children=[c])
    hub.complete(b, 2, "helper")
    assert status(hub, parent) == "waiting"
    hub.complete(c, 3, "helper")
    assert hub.claim(parent, "worker").state == 1


def test_a_later_event_of_an_ended_child_is_no_second_end(embedded):
    hub, parent = embedded, claimed(embedded)
    a, b = delegate(hub, parent), delegate(hub, parent)
    hub.suspend(parent, children=[a, b])
    token = hub.claim(a, "helper").lease.token
    hub.cancel(a)
    with refused(409):
        hub.complete(a, "late", lease_token=token)
    assert moves(hub, a)[-1] == "late_result"
    assert status(hub, parent) == "waiting"


def test_what_has_happened_already_wakes_it_at_once(embedded, clock):
    hub, parent = embedded, claimed(embedded)
    done, open_ = delegate(hub, parent), delegate(hub, parent)
    hub.complete(done, 1, "helper")
    question = hub.ask(parent, "Go on?").question_id
    hub.answer(question, "yes")
    for met in (
        {"children": [done]},
        {"children": [done, open_], "any": True},
        {"children": [open_], "question_id": question},
        {"children": [open_], "until": clock.now},
    ):
        assert hub.suspend(parent, **met).status == "queued"
        hub.claim(parent, "worker")


def test_suspending_uses_no_attempt_and_lengthens_no_back_off(embedded, clock):
    id = claimed(embedded, max_attempts=2, ttl_s=5)
    for _ in range(25):
        embedded.suspend(id, until=clock.now + 60)
        assert embedded.claim(agent="worker") is None
        clock.advance(60)
        embedded.claim(id, "worker")
    assert embedded.fail(id, interrupted=True).status == "queued"
    embedded.claim(id, "worker")
    assert embedded.fail(id).retry_at == clock.now + 1


def test_the_lease_ends_and_a_repeat_is_harmless(embedded, clock):
    id = embedded.send(job()).id
    token = embedded.claim(id, "worker").lease.token
    for _ in range(2):
        reply = embedded.suspend(id, until=clock.now + 5, lease_token=token, usage={"tokens": 7})
        assert reply.status == "waiting"
    assert embedded.tree(id).nodes[0].usage.reported.tokens == 7
    with refused(409, "state", "waiting"):
        embedded.claim(id, "worker")
    for _ in range(2):
        for call in (embedded.heartbeat, embedded.complete, embedded.fail):
            with refused(409, "lease"):
                call(id, lease_token=token)
        clock.advance(5)
    embedded.claim(id, "worker")
    assert embedded.suspend(id, until=9e9, lease_token=token).status == "claimed"
    with refused(409, "lease", "lease_token is needed"):
        embedded.suspend(id, until=9e9, lease_token="")


def test_work_for_anyone_returns_to_the_agent_that_suspended_it(embedded):
    id = claimed(embedded, to="*")
    embedded.suspend(id, until=0)
    assert embedded.claim(agent="rival") is None
    assert embedded.claim(agent="worker").envelope.id == id


@everywhere
def test_bad_conditions_are_refused_by_name_and_the_lease_stands(hub, monkeypatch):
    id, another = claimed(hub), claimed(hub)
    for status_, rule, members in (
        (400, "condition", {}),
        (400, "condition", {"any": True, "until": 1}),
        (403, "child", {"children": [delegate(hub, another)]}),
        (403, "child", {"children": [id]}),
        (404, "id", {"children": ["nothing"]}),
        (403, "question", {"question_id": hub.ask(another, "Go on?").question_id}),
        (404, "question", {"question_id": "nothing"}),
        (413, "size", {"until": 1, "state": "x" * limits.MAX_STEP}),
        (400, "range", {"until": 1.8e12}),
        (400, "range", {"children": ["c"] * 20_001}),
    ):
        with refused(status_, rule):
            hub.suspend(id, **members)
    monkeypatch.setattr(limits, "MAX_SUSPENSIONS", 0)
    with refused(413, "limit", "suspensions"):
        hub.suspend(id, until=1)
    assert moves(hub, id) == ["send", "claim"]


def test_waiting_ends_after_thirty_days_unless_it_has_a_time(embedded, clock):
    hub, bounded, timed = embedded, claimed(embedded), claimed(embedded)
    child = delegate(hub, bounded, ttl_s=99 * DAY)
    hub.suspend(bounded, children=[child])
    hub.suspend(timed, until=clock.now + 40 * DAY)
    clock.advance(30 * DAY - 1)
    assert status(hub, bounded) == "waiting"
    clock.advance(1)
    assert hub.get(bounded).reason == "it was waiting for 30 days"
    assert (status(hub, child), status(hub, timed)) == ("cancelled", "waiting")
    clock.advance(10 * DAY)
    assert status(hub, timed) == "queued"


def test_a_mandate_still_ends_it(embedded, clock):
    id = claimed(embedded, mandate={"expires_at": clock.now + 100})
    embedded.suspend(id, until=clock.now + 200)
    clock.advance(300)
    assert embedded.get(id).reason == "its mandate ended"


def test_a_cancelled_tree_wakes_and_ends_all_that_waits_in_it(embedded, background):
    hub, root = embedded, claimed(embedded, mandate={"max_cost_usd": 1})
    middle = delegate(hub, root, "middle", mandate={"max_cost_usd": 0.5})
    hub.suspend(root, children=[middle])
    hub.claim(middle, "helper")
    question = hub.ask(middle, "Go on?").question_id
    hub.suspend(middle, question_id=question)
    answer = background(hub.wait_for_answer, question)
    watched = background(lambda: [(e.id, e.move) for e in hub.watch(root, tree=True)])
    hub.cancel(root)
    assert answer.result(30).status == "withdrawn"
    assert watched.result(30)[-3:] == [
        (root, "cancel"),
        (middle, "cancel"),
        (middle, "question_withdrawn"),
    ]
    assert (hub.questions(), hub.get(root).budget.reserved_usd) == ([], 0)


def test_an_overspent_tree_ends_what_waits_in_it(embedded):
    hub, root = embedded, claimed(embedded, mandate={"max_cost_usd": 0.01})
    child = delegate(hub, root)
    hub.suspend(root, until=9e9)
    hub.complete(child, 1, "helper", usage={"tokens": 10**9})
    assert status(hub, root) == "failed"


def test_another_process_wakes_each_kind_of_waiting_call(embedded, home, clock, background):
    parent = claimed(embedded)
    child = delegate(embedded, parent, "a")
    question = embedded.ask(parent, "Go on?")
    cursor = embedded.events(parent, tree=True).cursor
    seen = {"return_on": "question", "questions_after": question.question.seq}
    calls = [
        background(embedded.get, parent, wait_s=60, **seen),
        background(embedded.questions, "editor", wait_s=60),
        background(embedded.events, parent, tree=True, cursor=cursor, wait_s=60),
        background(embedded.child_ends, parent, wait_s=60),
        background(embedded.question, question.question_id, wait_s=60),
    ]
    eventually(lambda: len(api_of(embedded)._link._engine._waiters) == len(calls))
    with Hub(home, clock=clock) as another:
        another.claim(child, "helper")
        another.ask(child, "Which?", to="editor")
        assert calls[0].result(30).questions == calls[1].result(30) != []
        assert calls[2].result(30).events[0].move == "claim"
        another.complete(child, 1)
        assert calls[3].result(30).children[0].result == 1
        another.answer(question.question_id, "yes")
        assert calls[4].result(30).answer == "yes"


def test_woken_work_outlasts_a_standing_budget_that_is_used_up(embedded, clock):
    hub, id = embedded, claimed(embedded)
    hub.suspend(id, until=clock.now + 1)
    hub.set_limit("worker", budget_usd=0, period="month")
    clock.advance(1)
    assert status(hub, id) == "queued"
    clock.advance(8 * DAY)
    assert status(hub, id) == "queued"
