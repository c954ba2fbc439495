"""Schedules, on a clock that the test moves."""

import json
import sys
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace
from zoneinfo import ZoneInfo

import pytest

from soma import Envelope, Hub, Key
from soma_server.service.schedules import operations, ticks
from soma_server.settings import Settings
from tests.service.automation.conftest import engine_of
from tests.support import eventually, refused, run_cli

REPORT = {"goal": "know", "task": "write the report", "to": "worker", "sender": "lead"}
BERLIN = ZoneInfo("Europe/Berlin")


@pytest.fixture
def tick(engine, clock):
    def tick(seconds=0):
        clock.advance(seconds)
        ticks.send_due.round(engine)

    return tick


def sent_at(hub):
    return [envelope.created_at for envelope in reversed(hub.list(limit=None))]


@pytest.mark.transports("http")
def test_a_schedule_sends_roots_with_budgets_of_their_own(hub, clock):
    envelope = Envelope(**REPORT, mandate={"max_cost_usd": 2})
    added = hub.add_schedule("Report", envelope, every_s=60).schedule
    assert (added.name, added.next_at) == ("report", clock.now + 60)
    assert added.envelope == REPORT | added.envelope
    for _ in range(2):
        clock.advance(60)
        claim = hub.claim(agent="worker", wait_s=30)
        assert (claim.envelope.sender, claim.envelope.created_at) == ("lead", clock.now)
        assert hub.get(claim.envelope.id).signature_ok
        hub.spend(claim.envelope.id, 2)
        hub.complete(claim.envelope.id, "done")
    [shown] = hub.schedules()
    assert (shown.last_id, shown.last_status) == (claim.envelope.id, "done")
    assert hub.add_schedule("report", shown.envelope, every_s=60).schedule == shown
    assert [hub.remove_schedule("report") for _ in range(2)] == [True, False]


def test_missed_ticks_make_one_run_and_the_beat_is_kept(embedded, clock, tick):
    start = clock.now
    embedded.add_schedule("r", REPORT, every_s=60, overlap=True)
    for seconds in (59, 1, 0, 60 * 50 + 7, 52, 1):
        tick(seconds)
    assert [at - start for at in sent_at(embedded)] == [60, 3067, 3120]


def test_a_tick_is_skipped_while_the_last_run_or_work_below_it_is_open(embedded, tick):
    embedded.add_schedule("r", REPORT, every_s=60)
    tick(60)
    tick(60)
    [run] = embedded.list()
    assert f"skipped: overlap: the last run, {run.id}, is still" in embedded.schedules()[0].problem
    with refused(409, "overlap"):
        embedded.run_schedule("r")
    embedded.claim(run.id, "worker")
    child = embedded.send(Envelope(goal="g", task="t", to="helper", parent_id=run.id)).id
    embedded.complete(run.id, "done")
    tick(60)
    assert "has open work below it" in embedded.schedules()[0].problem
    embedded.cancel(child)
    tick(60)
    assert (len(embedded.list(to="worker")), embedded.schedules()[0].problem) == (2, "")


@pytest.mark.parametrize(
    ("cron", "day", "expected"),
    [
        ("30 2 * * *", (2028, 3, 26), ["03:00 CEST"]),
        ("0,30 2 * * *", (2028, 3, 26), ["03:00 CEST"]),
        ("30 2 * * *", (2028, 10, 29), ["02:30 CEST"]),
        ("30 * * * *", (2028, 3, 26), ["01:30 CET", "03:30 CEST", "04:30 CEST"]),
        ("30 * * * *", (2028, 10, 29), ["01:30 CEST", "02:30 CEST", "02:30 CET"]),
    ],
)
def test_daylight_saving(embedded, clock, tick, cron, day, expected):
    clock.now = datetime(*day, 1, tzinfo=BERLIN).timestamp()
    embedded.add_schedule("r", REPORT, cron=cron, timezone="Europe/Berlin", overlap=True)
    for _ in range(12):
        tick(900)
    times = [f"{datetime.fromtimestamp(at, BERLIN):%H:%M %Z}" for at in sent_at(embedded)]
    assert times == expected


def test_one_that_is_added_in_the_repeated_hour_waits_for_tomorrow(embedded, clock):
    clock.now = datetime(2028, 10, 29, 2, 15, fold=1, tzinfo=BERLIN).timestamp()
    added = embedded.add_schedule("r", REPORT, cron="30 2 * * *", timezone="Europe/Berlin")
    assert added.schedule.next_at == datetime(2028, 10, 30, 2, 30, tzinfo=BERLIN).timestamp()


@pytest.mark.parametrize("step_back", [1, 5], ids=["a little", "far"])
def test_a_clock_that_steps_back_repeats_no_tick(embedded, clock, tick, step_back):
    embedded.add_schedule("r", REPORT, every_s=1800, overlap=True)
    start = clock.now
    for seconds in [1800] * 6 + [-1800 * step_back] + [1800] * (step_back + 1):
        tick(seconds)
    assert sent_at(embedded) == [start + 1800 * n for n in range(1, 8)]


def test_a_clock_that_was_a_year_ahead_stalls_nothing(embedded, clock, tick):
    embedded.add_schedule("r", REPORT, every_s=60, overlap=True)
    year = timedelta(days=365).total_seconds()
    for seconds in (year, -year, 60, 60):
        tick(seconds)
    assert len(embedded.list()) == 2  # The first tick was sent early, and not again.
    assert embedded.schedules()[0].next_at == clock.now + 60


def test_pause_resume_and_run(embedded, clock, tick):
    embedded.add_schedule("r", REPORT, every_s=60, overlap=True)
    assert embedded.pause_schedule("r").paused
    assert embedded.add_schedule("r", REPORT, every_s=30, overlap=True).schedule.paused
    tick(600)
    assert embedded.resume_schedule("r").next_at == clock.now + 30
    tick()
    assert embedded.list() == []
    assert len({embedded.run_schedule("r", request_id="once") for _ in range(2)}) == 1
    assert len(embedded.list()) == 1
    with refused(404, "schedule"):
        embedded.run_schedule("other")


@pytest.mark.parametrize(
    ("members", "naming"),
    [
        ({"cron": "61 * * * *"}, "bad minute"),
        ({"cron": "0 0 3 * * *"}, "five fields"),
        ({"cron": "0 0 31 2 *"}, "bad day-of-month"),
        ({"cron": "0 0 */31 * 1#3"}, "no date matches"),
        ({"cron": "0 0 * * 1L/2"}, "is no schedule"),
        ({"cron": "@daily", "timezone": "Berlin"}, "'Berlin' is no time zone"),
        ({"cron": "@daily", "every_s": 5}, "either cron or every_s"),
        ({"every_s": 0.1}, "every_s"),
        ({"every_s": 5, "timezone": "Asia/Tokyo"}, "goes with cron"),
        ({"every_s": 5, "name": "a b"}, "cannot be named"),
        ({"every_s": 5, "envelope": REPORT | {"parent_id": "x"}}, "parent_id"),
        ({"every_s": 5, "envelope": REPORT | {"not_before": 2e9}}, "not_before"),
        ({"every_s": 5, "envelope": REPORT | {"max_attempts": -1}}, "max_attempts"),
    ],
)
def test_a_bad_schedule_is_refused_by_name(embedded, members, naming):
    with refused(400, naming=naming):
        embedded.add_schedule(**{"name": "r", "envelope": REPORT} | members)
    assert embedded.schedules() == []


@pytest.mark.parametrize("settings", [Settings(quota_per_hour=1)])
def test_a_refused_tick_says_why_and_the_schedule_goes_on(embedded, tick):
    embedded.add_schedule("r", REPORT, every_s=60, overlap=True)
    tick(60)
    tick(60)
    assert embedded.schedules()[0].problem.startswith("refused: quota")
    tick(7200)
    assert len(embedded.list()) == 2


def test_a_policy_is_asked_and_a_tick_outlasts_its_outage(home, clock, monkeypatch):
    down = [True]

    def check(action, mandate):
        if down:
            raise OSError("it is unreachable")
        return action["payee"] != "casino", "no gambling here"

    parts = {"mandate": SimpleNamespace(name="test", check=check)}
    monkeypatch.setitem(sys.modules, "plugged", SimpleNamespace(components=lambda: parts))
    monkeypatch.setattr(sys, "path", sys.path.copy())
    with Hub(home, clock=clock, settings=Settings(plugins=("plugged:components",))) as hub:
        for to in ("casino", "worker"):
            hub.add_schedule(to, REPORT | {"to": to}, every_s=60, overlap=True)
        clock.advance(60)
        ticks.send_due.round(engine_of(hub))
        assert hub.list() == []
        down.clear()
        ticks.send_due.round(engine_of(hub))
        hub.run_schedule("worker")
        assert [each.to for each in hub.list()] == ["worker", "worker"]
        assert "no gambling here" in hub.schedules()[0].problem


def test_a_schedule_has_its_creators_rights_until_they_end(embedded, engine, home, clock, tick):
    token = embedded.register("lead", Key()).token
    with Hub(home, clock=clock, token=token) as lead:
        lead.add_schedule("own", REPORT, every_s=60, overlap=True)
        embedded.add_schedule("operators", REPORT, every_s=1e6)
        assert [each.name for each in lead.schedules()] == ["own"]
        with refused(403, "schedule"):
            lead.add_schedule("operators", REPORT, every_s=1)
    id = embedded.run_schedule("own")
    assert not engine.transact(lambda batch: batch.record(id).by_operator)
    embedded.revoke("lead", tokens_only=True)
    tick(60)
    assert [(each.paused, each.problem[:7]) for each in embedded.schedules()] == [
        (False, ""),
        (True, "stopped"),
    ]
    embedded.revoke("lead")
    with refused(403, "agent", "revoked"):
        embedded.resume_schedule("own")
    tick(1e6)
    assert [each.id for each in embedded.list()] == [id]


def test_a_strangers_schedule_stops_once_the_name_is_registered(embedded, home, clock, tick):
    with Hub(home, clock=clock, token="") as stranger:
        stranger.add_schedule("r", REPORT, every_s=60)
    embedded.register("lead", Key())
    tick(60)
    assert (embedded.list(), embedded.schedules()[0].paused) == ([], True)
    assert not embedded.add_schedule("r", REPORT, every_s=60).schedule.paused


def test_an_agent_has_only_so_many(embedded, home, clock, monkeypatch):
    monkeypatch.setattr(operations, "MAX_SCHEDULES", 1)
    with Hub(home, clock=clock, token="") as stranger:
        for name in ("a", "a"):
            stranger.add_schedule(name, REPORT, every_s=60)
        with refused(403, "schedule", "remove one"):
            stranger.add_schedule("b", REPORT, every_s=60)


def test_many_are_listed_and_sent(embedded, tick):
    for number in range(120):
        embedded.add_schedule(f"r{number}", REPORT, every_s=60)
    tick(60)
    assert len({each.last_id for each in embedded.schedules()} - {None}) == 120


def test_pruning_keeps_what_a_schedule_attaches(embedded, clock):
    ref = embedded.put_artifact(b"the template", "lead")
    embedded.add_schedule("r", REPORT | {"cold_refs": [ref]}, every_s=1e6)
    clock.advance(10)
    assert embedded.prune(0).artifacts == 0
    embedded.remove_schedule("r")
    assert embedded.prune(0).artifacts == 1


def test_a_schedule_keeps_only_what_its_sender_could_attach(embedded, clock):
    anothers = embedded.put_artifact(b"to be erased", "outsider")
    nameless = embedded.put_artifact(b"anyone's")
    embedded.add_schedule("r", REPORT | {"cold_refs": [anothers, nameless]}, every_s=1e6)
    embedded.run_schedule("r")
    embedded.cancel(embedded.schedules()[0].last_id)
    clock.advance(10)
    assert embedded.prune(0).artifacts == 1
    assert embedded.get_artifact(nameless) == b"anyone's"


def test_hubs_on_one_store_send_a_tick_once(embedded, home, clock, background):
    embedded.add_schedule("r", REPORT, every_s=60, overlap=True)
    with Hub(home, clock=clock) as other:
        for _ in range(10):
            clock.advance(60)
            for racer in [
                background(ticks.send_due.round, engine_of(h)) for h in (embedded, other)
            ]:
                racer.result()
    assert len(set(sent_at(embedded))) == len(sent_at(embedded)) == 10


def test_the_commands(served, clock):
    def schedules(*words):
        env = {"SOMA_URL": served.url, "SOMA_ENVELOPE_ID": "not-inherited"}
        ran = run_cli("schedules", *words, env=env)
        assert ran.exit_code == 0, ran.output
        return ran.stdout

    clock.now = datetime(2028, 1, 1, tzinfo=UTC).timestamp()
    timing = ["--cron", "0 3 * * *", "--tz", "Europe/Berlin"]
    options = ["--goal=g", "--task=t", "--to=worker", "--max-cost=2", "--priority=7"]
    assert "2028-01-01 03:00:00 CET" in schedules("add", "nightly", *timing, *options)
    clock.advance(7200)
    eventually(lambda: "nightly-20280101T020000Z" in schedules("list"))
    assert "2028-01-02 03:00:00 CET" in schedules("list")
    [shown] = json.loads(schedules("list", "--json"))["schedules"]
    assert (shown["envelope"]["mandate"], shown["envelope"]["priority"]) == (
        {"max_cost_usd": 2},
        7,
    )
    assert run_cli("schedules", "add", "x", "--every=often", *options).exit_code == 1
