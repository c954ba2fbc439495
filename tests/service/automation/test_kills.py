"""Ticks and webhooks across real hubs that are killed, and across hubs that share PostgreSQL."""

import math
import random
import threading
import time
from contextlib import ExitStack
from datetime import UTC, datetime

import pytest

from soma import Hub
from soma_server.service.schedules import ticks
from soma_server.settings import Settings
from tests.service.automation.conftest import engine_of
from tests.support import HubProcess, eventually, job

pytestmark = pytest.mark.tools

REPORT = {"goal": "know", "task": "write the report", "to": "worker", "sender": "lead"}
TOKEN = "the-operators-token"


def tick_of(run):
    return datetime.strptime(run.id.split("-")[1], "%Y%m%dT%H%M%SZ").replace(tzinfo=UTC).timestamp()


def test_three_hubs_that_are_killed_in_turn_send_each_tick_once(database, tmp_path):
    env, rng = {"SOMA_DATABASE": database, "SOMA_TOKEN": TOKEN}, random.Random(1)
    with ExitStack() as stack:
        hubs = [stack.enter_context(HubProcess(tmp_path / name, env)) for name in "abc"]
        client = stack.enter_context(hubs[0].connect(token=TOKEN))
        first = client.add_schedule("r", REPORT, every_s=1, overlap=True).schedule.next_at
        for hub in hubs:
            time.sleep(rng.random())
            hub.restart()
        eventually(lambda: len(client.list()) >= 5)
        client.pause_schedule("r")
        runs = client.list(limit=None)[::-1]
        sent_at = [client.get(run.id).history[0].at for run in runs]
    # Each run is for the first tick after the run before it, even if the machine stalled.
    assert [*map(tick_of, runs)] == [first, *(math.floor(at) + 1 for at in sent_at[:-1])]
    assert all(tick_of(run) <= at for run, at in zip(runs, sent_at, strict=True))


@pytest.mark.parametrize(
    ("day", "expected"),
    [
        ("2028-03-26", ["00:30", "01:00"]),
        ("2028-10-29", ["00:30"]),
    ],
    ids=["spring", "autumn"],
)
def test_three_hubs_race_through_daylight_saving_and_clock_steps(
    database, tmp_path, clock, background, day, expected
):
    midnight = clock.now = datetime.fromisoformat(f"{day}T00:00Z").timestamp()
    settings = Settings(database=database)
    with ExitStack() as stack:
        hubs = [
            stack.enter_context(Hub(tmp_path / name, settings=settings, clock=clock))
            for name in "abc"
        ]
        crons = {"fixed": "30 1,2 * * *", "often": "*/15 * * * *"}
        for name, cron in crons.items():
            envelope = REPORT | {"to": name}
            hubs[0].add_schedule(name, envelope, cron=cron, timezone="Europe/Berlin", overlap=True)
        for quarter in [1, 2, 3, 2, 3, 4, 5, 6, 7, 8, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10]:
            clock.now = midnight + 900 * quarter
            for racer in [background(ticks.send_due.round, engine_of(hub)) for hub in hubs]:
                racer.result()
        sent = {name: sorted(map(tick_of, hubs[1].list(to=name))) for name in crons}
    assert sent["often"] == [midnight + 900 * quarter for quarter in range(1, 11)]
    assert [time.strftime("%H:%M", time.gmtime(at)) for at in sent["fixed"]] == expected


def test_no_webhook_is_lost_when_the_hub_is_killed(home, receiver):
    posting, killed = threading.Event(), threading.Event()
    with HubProcess(home, {"SOMA_TOKEN": TOKEN}) as hub, hub.connect(token=TOKEN) as client:
        secret, ids = client.add_webhook(receiver.url, "cancelled").secret, set()

        def cancel_some():
            for sent in client.send_many([job() for _ in range(40)]):
                client.cancel(sent.id)
                ids.add(sent.id)

        # It dies once in the middle of a post that then fails, and twice just after it has replied.
        receiver.answer = lambda body: posting.set() or (killed.wait(60) and 500)
        cancel_some()
        assert posting.wait(30)
        hub.kill()
        receiver.answer = lambda body: 200
        killed.set()
        for _ in range(2):
            hub.restart()
            cancel_some()
        hub.restart()
        eventually(lambda: {each["data"]["id"] for each in receiver.taken(secret)} == ids, 60)
    named = {(each.headers["webhook-id"], each.body) for each in receiver.heard}
    assert len(named) == len(ids) == 120


def test_three_hubs_post_each_message_once(database, tmp_path, receiver):
    settings = Settings(database=database)
    with ExitStack() as stack:
        hubs = [stack.enter_context(Hub(tmp_path / name, settings=settings)) for name in "abc"]
        secret = hubs[0].add_webhook(receiver.url, "cancelled").secret
        ids = [hub.send(job()).id for hub in hubs * 30]
        for hub, id in zip(hubs * 30, ids, strict=True):
            hub.cancel(id)
        eventually(lambda: len(receiver.heard) >= 90 and not hubs[1].webhooks()[0].backlog)
    assert [each["data"]["id"] for each in receiver.taken(secret)] == ids
