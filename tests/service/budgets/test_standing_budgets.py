"""A standing budget caps every kind of grant in a period, and holds work back once used up."""

import json
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime

import pytest

from soma import Hub
from soma.accounting.standing import next_period_start
from soma_server.service.budgets import parking
from soma_server.service.work import offers
from tests.service.budgets.test_reservations import Gateway
from tests.support import eventually, job, moves, refused, run_cli
from tests.support.callers import inside
from tests.support.helpers import PATIENCE_S

HUB = ""
SCOPES = pytest.mark.parametrize("name", ["worker", "lead", HUB])
DAY = 86_400


@pytest.fixture
def hub(served, clock):
    clock.now += DAY - clock.now % DAY + 3600  # An hour into a day, so that no test straddles two.
    return inside(served.engine)


def limit(hub, name, usd, period="day"):
    return hub.set_limit(name, hub=name == HUB, budget_usd=usd, period=period)


def used(hub):
    return {each.agent: (each.budget.spent_usd, each.budget.reserved_usd) for each in hub.limits()}


def claimed(hub, agent="worker", **members):
    return hub.claim(hub.send(job(**members)).id, agent).envelope.id


def use_up(hub, name):
    limit(hub, name, 1)
    hub.spend(id := claimed(hub), 1)
    hub.complete(id)


def priced(hub, name, usd):
    hub.import_agents([{"name": name, "cost_per_call": usd}])


@pytest.mark.parametrize(
    ("now", "period", "zone", "renewal"),
    [
        ("2027-01-31T23:59:59Z", "day", "UTC", "2027-02-01T00:00Z"),
        ("2027-01-04T00:00Z", "week", "UTC", "2027-01-11T00:00Z"),
        ("2027-01-03T12:00Z", "week", "UTC", "2027-01-04T00:00Z"),
        ("2027-12-31T12:00Z", "month", "UTC", "2028-01-01T00:00Z"),
        ("2027-01-31T23:30Z", "month", "Europe/Berlin", "2027-02-28T23:00Z"),
        ("2027-03-28T00:00Z", "day", "Europe/Berlin", "2027-03-28T22:00Z"),
    ],
)
def test_periods_begin_at_local_midnight(now, period, zone, renewal):
    start, end = (datetime.fromisoformat(each).timestamp() for each in (now, renewal))
    assert next_period_start(start, period, zone) == end


@SCOPES
def test_a_fresh_root_is_no_way_round_it(hub, name):
    limit(hub, name, 1)
    hub.spend(claimed(hub), 0.5)
    held = hub.reserve(claimed(hub), 0.25)
    id = claimed(hub, mandate={"max_cost_usd": 100})
    for ask in (hub.spend, hub.reserve):
        with refused(403, "standing_budget", "$0.25 remains"):
            ask(id, 0.26)
    hub.settle(held.reservation, 0.125)
    assert used(hub) == {name: (0.625, 0)}


def test_each_kind_of_grant_counts_once_in_each_budget(served, hub):
    for name in (HUB, "lead", "worker", "other"):
        limit(hub, name, 100)
    priced(hub, "worker", 8)
    root = claimed(hub, "lead", to="lead")
    hub.spend(root, 16)  # `lead` is both the holder and the root's sender.
    child = claimed(hub, parent_id=root, mandate={"max_cost_usd": 50})
    gateway = Gateway(served)
    call, tool = gateway.reserve(child, 3), hub.reserve(child, 3).reservation
    assert used(hub) == {HUB: (16, 14), "lead": (16, 14), "other": (0, 0), "worker": (0, 14)}
    assert gateway.room(child) == (36e9, 42e9, True, True, "lead")
    gateway.settle(call, 4)
    hub.settle(tool, 2)
    hub.spend(child, 1)
    hub.complete(child)
    assert used(hub) == {HUB: (31, 0), "lead": (31, 0), "other": (0, 0), "worker": (15, 0)}


def test_what_an_agent_reports_beyond_its_grants_stops_nobody_else(hub):
    for name in (HUB, "lead", "worker"):
        limit(hub, name, 10)
    id = claimed(hub)
    hub.settle(hub.reserve(id, 1).reservation, 500)
    hub.complete(id, usage={"external_calls": 1000})
    assert used(hub) == {HUB: (1, 0), "lead": (1, 0), "worker": (501, 0)}
    assert claimed(hub, "other", to="other")


def test_a_price_is_held_for_an_attempt_and_work_waits_for_it(hub):
    limit(hub, "lead", 3)
    priced(hub, "worker", 2)
    first, second = claimed(hub), hub.send(job()).id
    assert hub.claim(agent="worker") is None
    hub.cancel(first)
    assert hub.claim(agent="worker").envelope.id == second
    hub.complete(second)
    assert used(hub) == {"lead": (2, 0)}


def test_a_late_completion_needs_its_price_again(hub, clock):
    limit(hub, "lead", 3)
    priced(hub, "worker", 2)
    late = claimed(hub)
    clock.advance(901)
    hub.complete(claimed(hub))
    with refused(403, "standing_budget"):
        hub.complete(late)
    assert used(hub) == {"lead": (2, 0)}


@SCOPES
@pytest.mark.parametrize("to", ["worker", "*"])
@pytest.mark.parametrize("relief", ["renewal", "raise", "removal"])
def test_work_stays_queued_and_a_waiting_claim_wakes(served, hub, clock, name, to, relief):
    use_up(hub, name)
    id = hub.send(job(to=to, ttl_s=3 * DAY)).id
    assert hub.claim(agent="worker") is None
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(hub.claim, agent="worker", wait_s=PATIENCE_S)
        eventually(lambda: served.engine._waiters)
        assert hub.get(id).envelope.status == "queued"
        if relief == "renewal":
            clock.advance(DAY)
        elif relief == "raise":
            limit(hub, name, 2)
        else:
            assert hub.remove_limit(name, hub=name == HUB)
        assert waiting.result(PATIENCE_S / 2).envelope.id == id


@SCOPES
@pytest.mark.parametrize("by_id", [False, True])
def test_a_raise_in_another_process_wakes_a_claim(served, hub, home, clock, name, by_id):
    use_up(hub, name)
    id = hub.send(job(to="*")).id
    with ThreadPoolExecutor() as pool, Hub(home, clock=clock) as elsewhere:
        waiting = pool.submit(hub.claim, id if by_id else None, "worker", wait_s=PATIENCE_S)
        eventually(lambda: served.engine._waiters)
        limit(elsewhere, name, 2)
        assert waiting.result(PATIENCE_S / 2).envelope.id == id


@SCOPES
def test_a_claim_by_id_says_why_and_until_when(hub, name):
    use_up(hub, name)
    id = hub.send(job()).id
    for _ in range(2):
        with refused(403, "standing_budget", "is used up") as caught:
            hub.claim(id, "worker")
        assert caught.value.retry_after_s == DAY - 3600
    assert moves(hub, id) == ["send", "parked"]


@SCOPES
@pytest.mark.parametrize("hours", [[2, 21.5], [24]])
def test_work_that_is_held_back_outlasts_its_time_to_live(hub, clock, name, hours):
    use_up(hub, name)
    kept, unclaimed = (hub.send(job(ttl_s=3600)).id for _ in range(2))
    ended = hub.send(job(mandate={"expires_at": clock.now + 4000})).id
    for each in hours:
        clock.advance(each * 3600)
        assert hub.get(kept).envelope.status == "queued"
    assert hub.get(ended).envelope.status == "expired"
    assert hub.claim(agent="worker").envelope.id == kept
    clock.advance(3601)
    assert hub.get(unclaimed).envelope.status == "expired"


@pytest.mark.parametrize("to", ["worker", "*"])
def test_held_back_work_is_looked_at_once(hub, monkeypatch, to):
    monkeypatch.setattr(offers, "MAX_RULED_OUT", 20)
    monkeypatch.setattr(parking, "SWEEP_LIMIT", 20)
    use_up(hub, "lead")
    held = [sent.id for sent in hub.send_many([job(to=to) for _ in range(50)])]
    looks, check = [], parking.check_claim

    def look(batch, record, *rest):
        if not batch.shared:  # A shared batch stops at work that it must park, and runs again.
            looks.append(record.id)
        check(batch, record, *rest)

    monkeypatch.setattr(parking, "check_claim", look)
    for _ in range(3):
        id = hub.send(job(to=to, sender="other")).id
        assert hub.claim(agent="worker").envelope.id == id
    assert [id for id in looks if id in held] == held
    limit(hub, "lead", 2)
    assert [hub.claim(agent="worker").envelope.id for _ in held] == held


def test_open_work_that_one_agent_cannot_afford_stays_open_to_others(hub):
    limit(hub, "lead", 1)
    priced(hub, "dear", 2)
    first, second = (hub.send(job(to="*")).id for _ in range(2))
    assert hub.claim(agent="dear") is None
    assert hub.claim(agent="cheap").envelope.id == first
    limit(hub, "lead", 2)
    assert hub.claim(agent="dear").envelope.id == second


@SCOPES
def test_an_attempt_that_it_refused_is_put_off_until_there_is_enough(hub, clock, name):
    limit(hub, name, 1)
    id = claimed(hub, max_attempts=1, ttl_s=60)
    hub.spend(id, 0.75)
    clock.advance(100)
    with refused(403, "standing_budget"):
        hub.spend(id, 0.5)
    assert hub.fail(id).status == "queued"
    clock.advance(600)
    assert hub.claim(agent="worker") is None
    clock.advance(DAY)
    assert hub.claim(agent="worker").envelope.id == id


def test_a_reservation_is_charged_to_the_period_in_which_it_ends(hub, clock):
    limit(hub, HUB, 10)
    id = claimed(hub)
    expired, lasting = (hub.reserve(id, 4, ttl_s=ttl).reservation for ttl in (5, DAY))
    clock.advance(5)
    assert used(hub) == {HUB: (4, 4)}
    clock.advance(DAY - 3600)
    assert used(hub) == {HUB: (0, 4)}
    hub.settle(lasting, 3)
    hub.settle(expired, 1)  # What an earlier period gets back is not this one's to spend.
    assert used(hub) == {HUB: (3, 0)}


def test_a_budget_that_is_set_again_holds_no_earlier_reservation(hub):
    limit(hub, "lead", 10)
    secret = hub.reserve(claimed(hub), 4).reservation
    hub.remove_limit("lead")
    limit(hub, "lead", 10)
    hub.settle(secret, 1)
    assert used(hub) == {"lead": (0, 0)}


@pytest.mark.parametrize(
    ("members", "naming"),
    [
        ({"agent": None}, "agent or hub"),
        ({"hub": True}, "agent or hub"),
        ({"agent": "*"}, "give hub"),
        ({"agent": "Hub"}, "--hub"),
        ({"budget_usd": -1}, "budget_usd"),
        ({"budget_usd": None}, "budget_usd"),
        ({"period": "moth"}, "month"),
        ({"timezone": "Mars/Olympus"}, "time zone"),
        ({"timezone": "Europe"}, "time zone"),
    ],
)
def test_a_bad_limit_is_refused(embedded, members, naming):
    with refused(400, naming=naming):
        embedded.set_limit(**{"agent": "a", "budget_usd": 1, "period": "day"} | members)
    assert embedded.limits() == []


def test_the_commands_set_list_and_remove(home):
    def soma(*words):
        return run_cli("limits", *words, env={"SOMA_HOME": str(home)})

    assert "No limits" in soma("list").stdout
    soma("set", "--hub", "--budget", "500/month")
    soma("set", "Lead@b", "--budget", "$2.5/week", "--tz", "Asia/Tokyo")
    soma("set", "lead@b", "--budget", "3/week")
    _, first, second = (line.split() for line in soma("list").stdout.splitlines())
    assert first[:5] == ["(hub)", "$500.00/month", "$0.00", "$0.00", "$500.00"]
    assert (second[:2], second[-1]) == (["lead@b", "$3.00/week"], "Asia/Tokyo")
    assert "500/month" in soma("set", "a", "--budget", "500").stderr
    assert "is removed" in soma("remove", "--hub").stdout
    assert [each["agent"] for each in json.loads(soma("list", "--json").stdout)["limits"]] == [
        "lead@b"
    ]
