"""The inbox, waits, lists and counts, through every transport."""

from itertools import islice

import pytest

from soma.work.lifecycle import State
from tests.support import job, refused


def ids(items):
    return [item.envelope.id for item in items]


def test_reading_an_inbox_consumes_nothing(hub):
    for id, to in [("z", "worker"), ("theirs", "other"), ("a", "*")]:
        hub.send(job(id=id, to=to))
    items = hub.inbox("worker")
    assert ids(items) == ["z", "a"]
    assert all(item.signature_ok and item.envelope.verify()[0] for item in items)
    assert hub.inbox("worker") == items
    assert hub.inbox("worker", limit=1) == items[:1]
    assert hub.stats().by_status["queued"] == 3


@pytest.mark.transports("embedded", "grpc")
def test_an_inbox_and_a_list_longer_than_a_page_come_whole(hub):
    sent = [s.id for s in hub.send_many(job(to=("worker", "*")[n % 2]) for n in range(1100))]
    assert ids(hub.inbox("worker")) == sent
    assert [envelope.id for envelope in hub.list(limit=None)] == sent[::-1]
    assert [envelope.id for envelope in hub.list(limit=1001)] == sent[::-1][:1001]
    assert len(hub.list()) == 100


@pytest.mark.not_transports("cli")
def test_an_inbox_larger_than_a_grpc_message_comes_whole(hub):
    sent = [hub.send(job(input="x" * 900_000)).id for _ in range(6)]
    assert ids(hub.inbox("worker")) == sent
    assert len(hub.list()) == 6


@pytest.mark.transports("embedded", "grpc")
def test_a_mass_expiry_shows_at_once(hub, clock):
    hub.send_many(job(ttl_s=10) for _ in range(1200))
    hub.send(job(id="alive"))
    clock.advance(11)
    assert hub.stats().by_status["expired"] == 1200
    assert ids(hub.inbox("worker")) == ["alive"]


@pytest.mark.transports("embedded")
def test_a_mass_lapse_shows_at_once_in_the_inbox(hub, clock):
    hub.send_many(job() for _ in range(700))
    hub.claim_many("worker", 700, lease_s=10)
    last = hub.send(job(to="other")).id
    hub.claim(last, "other", lease_s=11)
    clock.advance(12)
    assert ids(hub.inbox("other")) == [last]


@pytest.mark.not_transports("cli")
def test_a_subscription_gives_the_backlog_and_then_new_work(hub, background):
    hub.send(job(id="backlog"))
    items = hub.subscribe("worker")
    assert next(items).envelope.id == "backlog"
    live = background(lambda: ids(islice(items, 2)))
    for id, to in [("theirs", "other"), ("mine", "worker"), ("anyones", "*")]:
        hub.send(job(id=id, to=to))
    assert live.result() == ["mine", "anyones"]


@pytest.mark.not_transports("cli")
def test_a_subscription_resumes_after_its_cursor(hub):
    sent = [hub.send(job()).id for _ in range(3)]
    cursor = hub.inbox("worker")[0].cursor
    assert ids(islice(hub.subscribe("worker", cursor=cursor), 2)) == sent[1:]
    with refused(400, "cursor"):
        next(hub.subscribe("worker", cursor="yesterday"))


@pytest.mark.not_transports("cli")
@pytest.mark.parametrize("cause", ["lapse", "fail", "pass"])
def test_work_that_is_queued_again_comes_after_any_cursor(hub, clock, background, cause):
    hub.send_many([job(id="again", to="*"), job(id="later")])
    cursor = hub.inbox("worker")[-1].cursor
    hub.claim("again", "other", lease_s=30)
    resumed = background(next, hub.subscribe("worker", cursor=cursor))
    {"lapse": hub.heartbeat, "fail": hub.fail, "pass": hub.decline}[cause]("again")
    clock.advance(31)
    assert resumed.result().envelope.id == "again"
    assert hub.claim(agent="worker").envelope.id == "again"


def test_a_waiting_claim_is_woken_by_a_send(hub, other, background):
    claim = background(hub.claim, agent="worker", wait_s=600)
    other.send(job(id="theirs", to="other"))
    other.send(job(id="mine"))
    assert claim.result().envelope.id == "mine"


def test_a_waiting_claim_is_woken_by_the_end_of_a_back_off(hub, other, clock, background):
    id = other.send(job()).id
    other.claim(id, "worker")
    other.fail(id, retry_after_s=60)
    claim = background(hub.claim, id, "worker", wait_s=600)
    other.stats()
    clock.advance(60)
    assert claim.result().lease.attempt == 2


@pytest.mark.not_transports("cli")
def test_each_waiting_claim_of_a_pool_gets_its_own_envelope(hub, background):
    claims = [background(hub.claim, agent="worker", wait_s=600) for _ in range(8)]
    sent = hub.send_many(job(to=("worker", "*")[n % 2]) for n in range(8))
    assert sorted(ids(claim.result() for claim in claims)) == sorted(s.id for s in sent)


def test_a_wait_that_runs_out_changes_nothing(hub):
    id = hub.send(job()).id
    assert hub.claim(agent="idle", wait_s=0.01) is None
    assert hub.get(id, wait_s=0.01).envelope.status == "queued"
    with pytest.raises(TimeoutError, match="still queued"):
        hub.wait(id, timeout=0.01)


@pytest.mark.parametrize("end", ["done", "failed", "declined", "cancelled", "expired"])
def test_a_waiter_is_woken_by_every_kind_of_end(hub, other, clock, background, end):
    id = other.send(job(max_attempts=1)).id
    waiter = background(hub.get, id, wait_s=600)
    if end != "expired":
        other.claim(id, "worker")
    {
        "done": other.complete,
        "failed": other.fail,
        "declined": other.decline,
        "cancelled": other.cancel,
        "expired": lambda id: clock.advance(3601),
    }[end](id)
    closed = waiter.result()
    assert closed.envelope.status == end
    assert bool(closed.reason) == (end != "done")


def test_a_list_is_newest_first_and_its_filters_combine(hub):
    hub.send_many([job(id="a"), job(id="b", to="*"), job(id="c", sender="boss"), job(id="d")])
    hub.complete("a", "result")
    hub.claim("d", "worker")

    def listed(**filters):
        return "".join(envelope.id for envelope in hub.list(**filters))

    assert (listed(), listed(limit=2)) == ("dcba", "dc")
    assert (listed(status="done"), listed(status="queued"), listed(status="held")) == (
        "a",
        "cb",
        "",
    )
    assert (listed(to="*"), listed(to="worker", sender="lead")) == ("b", "da")
    assert hub.list(status="done")[0].result == "result"


def test_stats_count_every_state_even_at_zero(hub):
    nothing = dict.fromkeys(State, 0)
    empty = hub.stats()
    assert (empty.envelopes, empty.by_status, empty.queued) == (0, nothing, {})
    hub.send_many([job(id="a"), job(id="b"), job(to="Worker"), job(to="*")])
    hub.complete("a")
    hub.claim("b", "worker")
    counts = hub.stats()
    assert counts.envelopes == 4
    assert counts.by_status == nothing | {"done": 1, "claimed": 1, "queued": 2}
    assert counts.queued == {"worker": 1, "*": 1}
