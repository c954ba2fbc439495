"""The options that say when work runs, the limits on work, and why work waits."""

import json
import time

import pytest

from tests.support import run_cli

pytestmark = pytest.mark.usefixtures("home")


def ok(*arguments):
    ran = run_cli(*arguments)
    assert ran.exit_code == 0, ran.output
    return ran.stdout.strip()


SEND = ("send", "--to=worker", "--goal=g", "--task=t")


def shown(id):
    return json.loads(ok("show", id, "--json"))["envelope"]


@pytest.mark.parametrize("at", ["2100-01-01T01:00+01:00", " 2100-01-01 00:00:00z"])
def test_at_takes_iso_8601_with_a_zone(at):
    assert shown(ok(*SEND, "--at", at))["not_before"] == 4102444800


@pytest.mark.parametrize(
    ("options", "naming"),
    [
        (["--at", "2100-10-31T02:30"], "ambiguous"),
        (["--at", "2100-10-31"], "ambiguous"),
        (["--at", "01/02/2100"], "ISO 8601"),
        (["--at", "2100-01-01T00:00Z", "--in", "1m"], "not both"),
        (["--in", "soon"], "--in"),
    ],
)
def test_a_time_that_is_not_clear_is_refused(options, naming):
    ran = run_cli(*SEND, *options)
    assert ran.exit_code and naming in ran.stderr


def test_in_counts_from_the_first_send_of_an_id():
    before = time.time()
    first = shown(ok(*SEND, "--id=later", "--in=10m"))["not_before"]
    assert before + 600 <= first <= time.time() + 600
    assert shown(ok(*SEND, "--id=later", "--in=10m"))["not_before"] == first


@pytest.mark.parametrize(
    ("rate", "listed"),
    [("60/min", "60/min"), ("5 / Second", "5/s"), ("9/10mins", "9/600s"), ("1/d", "1/day")],
)
def test_a_rate_is_read_as_people_write_it(rate, listed):
    assert ok("limits", "set", "worker", "--rate", rate).split()[-1] == listed


@pytest.mark.parametrize("rate", ["60", "1.5/s", "5/ms", "5/month"])
def test_a_rate_that_is_not_clear_is_refused(rate):
    assert "60/min" in run_cli("limits", "set", "worker", "--rate", rate).stderr


def test_show_and_activity_say_why_work_waits():
    first, behind = (ok(*SEND, "--order-key=k") for _ in "ab")
    later, ready = ok(*SEND, "--at=2100-01-01T00:00Z"), ok(*SEND, "--priority", -3)
    assert "no worker of 'worker' is asking" in ok("show", ready)
    ok("limits", "set", "worker", "--max-in-flight=1", "--rate=5/min")
    ok("claim", "--agent=worker")
    assert f"behind earlier work with its order key; {first} has the key" in ok("show", behind)
    assert "not yet due, until 2100-01-01 00:00:00Z" in ok("show", later)
    assert "at its limit of 1 in flight" in ok("show", ready)
    assert "1 over max in flight, 1 not yet due, 1 behind an order key" in ok("activity")

    assert "is idle" in ok("heartbeat", first, "--idle")
    ok("claim", ready, "--agent=worker")
    assert run_cli("heartbeat", first, "--resume").exit_code == 3
    ok("limits", "remove", "worker", "--max-in-flight")
    assert "idle" not in ok("heartbeat", first, "--resume")
    assert ok("limits", "list").split()[-3:] == ["worker", "2", "5/min"]


def test_an_option_in_seconds_takes_a_unit_too():
    assert shown(ok(*SEND, "--ttl=2h"))["ttl_s"] == 7200
    assert run_cli(*SEND, "--wait", "--timeout=0.01s").exit_code == 3
    for option, advice in [("--ttl=soon", "10m"), ("--max-cost=$2", "no $ sign")]:
        ran = run_cli(*SEND, option)
        assert ran.exit_code == 2 and advice in ran.stderr


def test_ctrl_c_says_that_the_work_goes_on(monkeypatch):
    def interrupt(*arguments):
        raise KeyboardInterrupt

    monkeypatch.setattr("soma_server.cli.work.watching._wait_for", interrupt)
    assert "soma cancel slow" in run_cli(*SEND, "--id=slow", "--wait").stderr
    assert shown("slow")["status"] == "queued"
