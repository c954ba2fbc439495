"""What the operator does to schedules, limits, webhooks and providers in the console."""

import pytest

from soma import Key, Mandate
from tests.console.test_pages import api_calls, as_operator, press, shows
from tests.support import job
from tests.support.receivers import Receiver
from tools.browser import sign_in, visit

pytestmark = pytest.mark.tools


def fill_in(page, opener, confirm, fields=None):
    """Opens a dialog, sets its fields by their labels, and confirms it."""
    press(page, opener)
    dialog = page.get_by_role("dialog")
    for name, value in (fields or {}).items():
        control = dialog.locator(f"[name={name}]")
        (control.set_checked if isinstance(value, bool) else control.fill)(value)
    dialog.get_by_role("button", name=confirm, exact=True).click()
    return dialog


def submit(page, *form):
    fill_in(page, *form).wait_for(state="detached")


def refuses(page, reason, *form):
    fill_in(page, *form).get_by_role("alert").get_by_text(reason).wait_for()
    press(page, "Close")


@pytest.fixture
def opened(page, served):
    as_operator(page, served)
    return lambda path: visit(page, served.url + path)


def test_a_schedule_is_added_run_paused_and_removed(page, opened, operator):
    opened("/schedules")
    form = {"name": "nightly", "cron": "0 3 * * *", "timezone": "Europe/Berlin", "to": "worker"}
    form |= {"goal": "inform", "task": "sum up", "limit": "2"}
    submit(page, "Add a schedule", "Save", form)
    refuses(page, "There is a schedule named", "Add a schedule", "Save", form | {"task": "other"})
    [added] = operator.schedules()
    assert (added.cron, added.timezone) == ("0 3 * * *", "Europe/Berlin")
    assert (added.envelope["task"], added.envelope["mandate"]) == ("sum up", {"max_cost_usd": 2})

    submit(page, "Run now", "Run")
    shows(page, "queued")
    assert page.get_by_role("button", name="Run now").count() == 0  # It could only be refused.
    operator.complete(operator.schedules()[0].last_id)
    submit(page, "Pause", "Pause schedule")
    shows(page, "done")
    assert operator.schedules()[0].paused
    submit(page, "Resume", "Resume schedule")
    assert not operator.schedules()[0].paused
    submit(page, "Remove", "Remove schedule")
    assert operator.schedules() == []


def test_editing_a_schedule_keeps_what_its_form_does_not_show(page, opened, operator):
    work = job(goal="two\nlines", input={"n": [1, None]}, priority=3, capability=["search"])
    work.mandate = Mandate(max_cost_usd=2, max_calls=4)
    before = operator.add_schedule("often", work, every_s=5400, overlap=True).schedule
    opened("/schedules")
    shows(page, "every 90 min")
    page.refusals.add(400)
    refuses(page, "leave the other blank", "Edit", "Save", {"cron": "@daily"})
    submit(page, "Edit", "Save", {"task": "another", "limit": ""})
    [after] = operator.schedules()
    assert after.envelope == before.envelope | {"task": "another", "mandate": {"max_calls": 4}}
    assert (after.every_s, after.overlap, after.next_at) == (5400, True, before.next_at)


def test_a_limit_is_set_edited_paused_and_removed(page, opened, operator):
    opened("/limits")
    form = {"agent": "worker", "budget_usd": "20", "timezone": "Asia/Tokyo", "max_in_flight": "2"}
    submit(page, "Set a limit", "Save", form | {"rate": "5"})
    shows(page, "$20.00 left of $20.00 a day")
    submit(page, "Edit", "Save", {"budget_usd": "0", "rate": ""})
    shows(page, "used up")
    [limit] = operator.limits()
    assert (limit.budget.timezone, limit.max_in_flight, limit.rate) == ("Asia/Tokyo", 2, None)

    submit(page, "Edit", "Save", {"budget_usd": ""})
    submit(page, "Pause", "Pause agent")
    operator.send(job())
    assert operator.claim(agent="worker") is None
    submit(page, "Resume", "Resume agent", {"max_in_flight": "1"})
    assert operator.claim(agent="worker")
    submit(page, "Remove", "Remove limit")
    submit(page, "Set a limit", "Save", {"budget_usd": "50"})
    assert [(each.hub, each.budget.limit_usd) for each in operator.limits()] == [(True, 50)]
    assert page.get_by_role("button", name="Pause").count() == 0


def test_a_webhook_is_tested_edited_and_removed_and_shows_no_secret(page, opened, operator):
    with Receiver() as receiver:
        url = receiver.url.replace("//", "//user:hunter2@") + "/secret-path"
        secret = operator.add_webhook(url, ["failed"]).secret
        opened("/webhooks")
        fill_in(page, "Test", "Send a test").get_by_text("It was delivered").wait_for()
        press(page, "Close")
        receiver.answer = lambda body: 500
        operator.fail(operator.claim(operator.send(job()).id, "worker").envelope.id, final=True)
        page.locator(".problem").get_by_text("500").wait_for()
        fill_in(page, "Test", "Send a test").get_by_text("It was not delivered").wait_for()
    assert [each for each in (secret, "hunter2", "secret-path") if each in page.content()] == []
    press(page, "Close")
    refuses(page, "at least one", "Edit", "Save", {"failed": False})
    submit(page, "Edit", "Save", {"failed": False, "done": True, "budget": True})
    assert operator.webhooks()[0].on == ["done", "budget"]
    submit(page, "Remove", "Remove webhook")
    assert operator.webhooks() == []


def test_a_provider_is_added_priced_edited_and_removed(page, opened, operator, monkeypatch):
    monkeypatch.setenv("LOCAL_API_KEY", "made-up-key")
    monkeypatch.delenv("ABSENT_API_KEY", raising=False)
    opened("/providers")
    form = {"name": "local", "base_url": "http://127.0.0.1:9/v1", "key_env": "ABSENT_API_KEY"}
    submit(page, "Add a provider", "Save", form | {"shared_ids": "file-1\nfile-2"})
    shows(page, "Its calls are refused")
    submit(page, "Edit", "Save", {"key_env": "LOCAL_API_KEY", "no_replay": True})
    price = {"model": "mine", "input": "3", "output": "15", "cache_read": "0"}
    submit(page, "Set a price", "Save", price)
    shows(page, "$15.00")
    assert "made-up-key" not in page.content() and "refused" not in page.inner_text("main")
    [added] = operator.providers()
    assert (added.no_replay, added.shared_ids) == (True, ["file-1", "file-2"])

    page.locator("td").get_by_role("button", name="Edit").click()
    page.locator("[name=output]").fill("16")
    page.keyboard.press("Enter")
    page.get_by_role("dialog").wait_for(state="detached")
    [kept] = operator.providers()[0].prices
    assert (kept.input, kept.output, kept.cache_read, kept.cache_write) == (3, 16, 0, None)
    page.locator("td").get_by_role("button", name="Remove").click()
    press(page, "Remove price")
    page.get_by_role("dialog").wait_for(state="detached")
    assert operator.providers()[0].prices == []
    submit(page, "Remove", "Remove provider")
    shows(page, "soma providers add anthropic")


def test_an_agent_is_shown_none_of_the_operators_settings(page, served, operator):
    operator.register("worker", Key())
    operator.add_schedule("theirs", job(), every_s=3600)
    sign_in(page, served.url, operator.create_token("worker").token)
    for path in ("limits", "webhooks", "providers"):
        visit(page, f"{served.url}/{path}")
        shows(page, "the operator's to see")
        assert not any(f"/v1/{path}" in url for url in api_calls(page))
        assert page.locator("main button").count() == 0
    visit(page, f"{served.url}/schedules")
    shows(page, "No schedule to show")
