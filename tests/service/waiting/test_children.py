"""Keyed children exist once, and their ends are read from a cursor."""

import pytest

from tests.service.waiting.helpers import child_of, claimed, delegate, give_up
from tests.support import job, refused

everywhere = pytest.mark.not_transports("cli")


@everywhere
def test_a_key_returns_the_first_child_however_the_repeat_is_worded(hub, clock):
    parent = claimed(hub, mandate={"max_cost_usd": 1, "max_calls": 1})
    first = hub.send(child_of(parent, mandate={"max_cost_usd": 1}), child_key="Zürich 1")
    clock.advance(901)
    [listed] = hub.claim(parent, "worker").children
    reworded = child_of(parent, task="look again", mandate={"max_cost_usd": 1})
    again = hub.send(reworded, child_key="Zürich 1")
    assert (first.repeat, again.repeat, again.id) == (False, True, first.id)
    assert (listed.id, listed.key) == (first.id, "Zürich 1")
    assert [child.task for child in hub.list(parent_id=parent)] == ["review the diff"]


def test_one_batch_may_use_a_key_twice(embedded):
    parent = claimed(embedded)
    sent = embedded.send_many([child_of(parent) for _ in "aba"], child_keys="aba")
    assert [each.repeat for each in sent] == [False, False, True]
    assert sent[0].id == sent[2].id != sent[1].id
    assert delegate(embedded, claimed(embedded), "a") != sent[0].id


def test_a_key_needs_a_parent_and_its_lease(embedded, clock):
    with refused(400, "child_key"):
        embedded.send(job(), child_key="a")
    parent = claimed(embedded)
    child, plain = child_of(parent), child_of(parent)
    embedded.send(child, child_key="a")
    embedded.send(plain)
    with refused(409, "id", "child_key"):
        embedded.send(plain, child_key="b")
    clock.advance(901)
    assert embedded.send(child, child_key="a").repeat
    with refused(409, "lease"):
        delegate(embedded, parent, "a")


@pytest.mark.parametrize(
    ("end", "freed"),
    [
        (lambda hub, id, clock: hub.fail(id, retry_after_s=0), True),
        (lambda hub, id, clock: hub.fail(id, interrupted=True), False),
        (lambda hub, id, clock: hub.suspend(id, until=0), False),
        (lambda hub, id, clock: clock.advance(901), False),
    ],
)
def test_only_a_failed_attempt_frees_the_key_of_a_child_with_no_result(embedded, clock, end, freed):
    hub, parent = embedded, claimed(embedded)
    failed, done, open_ = (delegate(hub, parent, key) for key in ("failed", "done", "open"))
    give_up(hub, failed)
    hub.complete(done, 1, "helper")
    assert delegate(hub, parent, "failed") == failed
    end(hub, parent, clock)
    hub.claim(parent, "worker")
    retried = delegate(hub, parent, "failed")
    assert (retried != failed) == freed
    assert [delegate(hub, parent, key) for key in ("failed", "done", "open")] == [
        retried,
        done,
        open_,
    ]
    # This attempt has awaited that child, so it sees the failure and not a new child.
    give_up(hub, open_)
    assert delegate(hub, parent, "open") == open_


@everywhere
def test_ends_come_in_order_with_results_and_reasons(hub, other, background):
    parent = claimed(hub)
    a, b, c = (delegate(hub, parent, key) for key in "abc")
    hub.complete(delegate(hub, parent), "unkeyed", "helper")
    hub.complete(b, {"n": 2}, "helper")
    give_up(hub, a, "no data")
    page = hub.child_ends(parent)
    assert [(e.id, e.key, e.status, e.result) for e in page.children] == [
        (b, "b", "done", {"n": 2}),
        (a, "a", "failed", None),
    ]
    assert "no data" in page.children[1].reason
    waiting = background(hub.child_ends, parent, cursor=page.cursor, wait_s=60)
    other.complete(c, 3, "helper")
    assert [child.result for child in waiting.result(30).children] == [3]
    following = background(lambda: [child.id for child in hub.follow_children(parent)])
    other.cancel(parent)
    assert following.result(30) == [b, a, c]


def test_a_child_that_expires_on_arrival_has_ended(embedded):
    parent = claimed(embedded)
    child = delegate(embedded, parent, "late", ttl_s=0)
    assert [(c.id, c.status) for c in embedded.child_ends(parent).children] == [(child, "expired")]


def test_large_results_are_paged_and_left_out_of_a_claim(embedded):
    parent = claimed(embedded)
    children = [delegate(embedded, parent, str(n)) for n in range(5)]
    for child in children:
        embedded.complete(child, "x" * 400_000, "helper")
    embedded.suspend(parent, children=children)
    claim = embedded.claim(parent, "worker")
    assert [bool(child.truncated) for child in claim.children] == [False] + [True] * 4
    assert embedded.child_ends(parent).more
    embedded.complete(parent)
    assert [len(child.result) for child in embedded.follow_children(parent)] == [400_000] * 5


@everywhere
def test_a_claim_can_keep_to_one_envelopes_descendants(hub, other, background):
    parent, elsewhere = claimed(hub), claimed(hub)
    delegate(hub, elsewhere, to="worker")
    hub.send(job())
    assert hub.claim(agent="worker", below=parent) is None
    middle = delegate(hub, parent)
    hub.claim(middle, "helper")
    waiting = background(hub.claim, agent="worker", below=parent, wait_s=60)
    leaf = other.send(job(sender="helper", parent_id=middle)).id
    assert waiting.result(30).envelope.id == leaf
