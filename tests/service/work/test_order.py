"""When work runs: its priority, its `not_before` and its order key."""

import pytest

from soma import Key
from soma_server.service.engine import batch
from soma_server.store.queue import Queue
from tests.support import job, moves, refused


def send(hub, *envelopes):
    return [sent.id for sent in hub.send_many(envelopes)]


def drain(hub, agent="worker", **options):
    """Claims all that is offered, and ends none of it."""
    return [claim.envelope.id for claim in iter(lambda: hub.claim(agent=agent, **options), None)]


@pytest.fixture
def rows_read(monkeypatch):
    """The records that claims' queries return from now on."""
    read, records = [], Queue._records

    def counted(*arguments):
        read.extend(found := records(*arguments))
        return found

    return lambda: monkeypatch.setattr(Queue, "_records", counted) or read


def test_the_three_members_are_signed_and_kept_through_every_transport(hub, clock):
    envelope = job(priority=-7, not_before=clock.now + 60.5, order_key="Zürich").sign(Key())
    found = hub.get(hub.send(envelope).id)
    assert found.envelope.canonical_bytes() == envelope.canonical_bytes()
    assert (found.signature_ok, found.priority) == (True, -7)
    assert (found.wait_reason.reason, found.wait_reason.until) == ("not_due", clock.now + 60.5)


def test_higher_is_claimed_first_then_older_whether_addressed_or_open(embedded):
    terms = [("worker", -100), ("*", None), ("worker", 0), ("*", 100), ("worker", 100), ("*", -1)]
    ids = send(embedded, *(job(to=to, priority=priority) for to, priority in terms))
    assert embedded.activity().total.oldest_age_s == 0
    assert drain(embedded) == [ids[n] for n in (3, 4, 1, 2, 5, 0)]


@pytest.mark.parametrize("priority", [9, 3, None, -3, -9])
def test_new_open_work_is_found_among_what_an_agent_has_ruled_out(embedded, priority):
    for id in send(embedded, *(job(to="*", priority=p) for p in (9, 0, -9))):
        embedded.decline(id, agent="worker")
    for _ in range(2):
        assert drain(embedded) == []
        assert [embedded.send(job(to="*", priority=priority)).id] == drain(embedded)


def test_a_child_inherits_its_priority_beside_the_envelope(embedded):
    root = embedded.send(job(to="lead", priority=50)).id
    embedded.claim(root, "lead")
    plain, own, heir = send(embedded, job(), job(parent_id=root, priority=0), job(parent_id=root))
    found = embedded.get(heir)
    assert (found.priority, found.envelope.priority) == (50, None)
    assert drain(embedded, below=root) == [heir, own]
    assert drain(embedded) == [plain]


@pytest.mark.parametrize(
    ("members", "rule", "naming"),
    [
        ({"priority": 101}, "range", "from -100 to 100"),
        ({"not_before": 1.8e12}, "range", "not milliseconds"),
        ({"order_key": " "}, "name", "order_key is empty"),
        ({"order_key": "k" * 257}, "length", "256"),
        ({"order_key": "k", "to": " * "}, "order_key", "needs an addressee"),
    ],
)
def test_bad_members_are_refused_by_name(embedded, members, rule, naming):
    with refused(400, rule, naming):
        embedded.send(job(**members))


def test_work_is_not_taken_in_any_way_before_its_time_and_lives_from_then(embedded, clock):
    first, second = send(embedded, *(job(not_before=clock.now + 9000, ttl_s=10) for _ in "ab"))
    clock.advance(8999)
    assert (drain(embedded), embedded.inbox("worker")) == ([], [])
    with refused(409, "not_before", "1.0 s") as caught:
        embedded.claim(first, "worker")
    assert caught.value.retry_after_s == 1
    with refused(409, "not_before"):
        embedded.complete(first, "early")
    clock.advance(10)
    assert embedded.claim(agent="worker").envelope.id == first
    clock.advance(1)
    assert moves(embedded, second) == ["send", "release", "expire"]


def test_a_time_in_the_past_delays_nothing_and_shortens_no_life(embedded, clock):
    sent = embedded.send(job(not_before=clock.now - 9000))
    assert drain(embedded) == [sent.id]


def test_a_waiting_claim_gets_delayed_work_when_it_is_due(embedded, clock, background):
    id = embedded.send(job(not_before=clock.now + 60)).id
    waiting = background(embedded.claim, agent="worker", wait_s=30)
    clock.advance(60)
    assert waiting.result().envelope.id == id


def test_work_that_ends_before_its_time_is_warned_of(embedded, clock):
    sent = embedded.send(job(not_before=clock.now + 60, mandate={"expires_at": clock.now + 30}))
    assert "before its not_before" in sent.warnings[-1]


def test_a_created_at_in_the_future_names_not_before(embedded, clock):
    assert (
        "not_before is what delays" in embedded.send(job(created_at=clock.now + 600)).warnings[-1]
    )
    assert "not_before" not in str(embedded.send(job(created_at=clock.now + 5)).warnings)
    with refused(400, "range", "not_before"):
        embedded.send(job(created_at=clock.now + 2 * 86_400))


@pytest.mark.parametrize("delay_s", [5, 50])
def test_held_work_keeps_its_time_and_its_turn(embedded, clock, delay_s):
    root = embedded.send(job(to="lead", mandate={"max_cost_usd": 9, "approve_over_usd": 1})).id
    embedded.claim(root, "lead")
    terms = {"parent_id": root, "order_key": "k"}
    dear = job(**terms, mandate={"max_cost_usd": 2}, not_before=clock.now + delay_s)
    held, _ = send(embedded, dear, job(**terms))
    clock.advance(10)
    assert (drain(embedded), embedded.get(held).envelope.status) == ([], "held")
    embedded.approve(held)
    if delay_s > 10:
        assert drain(embedded) == []
        clock.advance(40)
    assert drain(embedded) == [held]


def test_a_key_outranks_priority_and_stays_taken_through_back_off_and_waiting(embedded, clock):
    first, second = send(embedded, job(order_key="k"), job(order_key="k", priority=100))
    assert drain(embedded) == [first]
    embedded.fail(first, retry_after_s=5)
    assert drain(embedded) == []
    clock.advance(5)
    assert drain(embedded) == [first]
    embedded.suspend(first, until=clock.now + 5)
    for take in (lambda: embedded.claim(second, "worker"), lambda: embedded.complete(second)):
        with refused(409, "order_key"):
            take()
    waits = embedded.get(second).wait_reason
    assert (waits.reason, waits.behind, waits.until) == ("order_key", first, None)
    clock.advance(5)
    assert drain(embedded) == [first]
    embedded.complete(first)
    assert drain(embedded) == [second]


def test_a_key_is_shared_only_by_one_sender_and_one_addressee(embedded):
    others = [job(order_key="K"), job(order_key="k", sender="ann"), job()]
    ids = send(embedded, job(order_key="k"), *others, job(order_key="k", to="WORKER"))
    elsewhere = embedded.send(job(order_key="k", to="other")).id
    assert (drain(embedded), drain(embedded, "other")) == (ids[:-1], [elsewhere])


def test_a_child_may_not_queue_behind_its_own_ancestor(embedded):
    root = embedded.send(job(sender="worker", order_key="k")).id
    embedded.claim(root, "worker")
    middle = embedded.send(job(sender="worker", parent_id=root)).id
    embedded.claim(middle, "worker")
    with refused(400, "order_key", root):
        embedded.send(job(sender="worker", parent_id=middle, order_key="k"))
    assert embedded.stats().envelopes == 2


def test_a_line_goes_on_past_more_expired_work_than_one_batch_ends(embedded, clock, monkeypatch):
    monkeypatch.setattr(batch, "SWEEP_LIMIT", 7)
    send(embedded, *(job(order_key="k", ttl_s=5 + n % 3) for n in range(400)))
    last = embedded.send(job(order_key="k")).id
    clock.advance(10)
    assert drain(embedded) == [last]
    embedded.complete(last)
    assert embedded.stats().by_status["expired"] == 400
    assert [embedded.send(job(order_key="k")).id] == drain(embedded)


def test_a_line_that_a_budget_held_back_keeps_its_work_and_its_order(embedded, clock):
    embedded.set_limit("worker", budget_usd=0, period="month")
    ids = send(embedded, *(job(order_key="k", ttl_s=60) for _ in range(3)))
    embedded.cancel(ids[0])
    clock.advance(61)
    assert embedded.activity().total.wait_reasons == {"budget": 1, "order_key": 1}
    embedded.set_limit("worker", budget_usd=1, period="month")
    for id in ids[1:]:
        assert drain(embedded) == [id]
        embedded.complete(id)


def test_a_claim_reads_nothing_that_it_cannot_take(embedded, clock, rows_read):
    embedded.claim(embedded.send(job(order_key="k")).id, "worker")
    kinds = [{"order_key": "k"}, {"not_before": clock.now + 60}, {"cost_usdc": 5}]
    send(embedded, *(job(**members) for members in kinds * 20))
    cheap, plain = send(embedded, job(cost_usdc=1), job())
    read = rows_read()
    assert drain(embedded) == [plain]
    assert drain(embedded, payment={"amount": 1, "asset": "USDC"}) == [cheap]
    assert [record.id for record in read] == [plain, cheap]
    assert embedded.activity().total.wait_reasons == {"order_key": 20, "not_due": 20, "unpaid": 20}


def test_ready_work_says_whether_anyone_is_there_to_take_it(embedded, clock):
    def reasons():
        return embedded.get(second).wait_reason.reason, embedded.activity().total.wait_reasons

    first, second = send(embedded, job(), job())
    assert reasons() == ("no_worker", {"no_worker": 2})
    embedded.claim(first, "worker")
    clock.advance(600)
    assert reasons() == ("backlog", {"backlog": 1})
    assert embedded.get(first).wait_reason is None
    asking = embedded.send(job(to="*", capability=["law"])).id
    assert "capability 'law'" in embedded.get(asking).wait_reason.detail
