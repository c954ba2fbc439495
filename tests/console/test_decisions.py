"""Answering questions and deciding on held work."""

import pytest

from tests.console.test_pages import as_operator, press, shows
from tests.service.budgets.test_approvals import held_for_its_price
from tests.support import eventually, job
from tools.browser import sign_in, visit

pytestmark = pytest.mark.tools


def counted(page, number):
    page.locator("nav .count").get_by_text(number, exact=True).wait_for()


def test_the_amount_is_shown_and_the_operator_is_named(page, served, operator):
    id = held_for_its_price(operator)
    as_operator(page, served)
    for path in ("/envelopes", f"/trees/{operator.get(id).envelope.parent_id}"):
        visit(page, served.url + path)
        shows(page, "asks for $3.00")
    visit(page, f"{served.url}/envelopes/{id}")
    shows(page, "Awaiting approval of $3.00")
    press(page, "Approve")
    page.get_by_role("dialog").get_by_text("It asks for $3.00. That is the price of").wait_for()
    press(page, "Approve envelope")
    page.locator(".timeline .badge").get_by_text("the operator").wait_for()


def test_a_decline_that_is_confirmed_after_a_colleagues_approval_is_refused(page, served, operator):
    id = held_for_its_price(operator)
    as_operator(page, served)
    visit(page, f"{served.url}/decisions")
    press(page, "Decline")
    operator.approve(id)
    operator.claim(id, "helper")
    page.refusals.add(409)
    press(page, "Decline envelope")
    page.get_by_role("dialog").get_by_text("it was approved").wait_for()
    assert operator.get(id).envelope.status == "claimed"


def test_a_person_answers_their_own_and_a_draft_outlasts_an_update(page, served, operator):
    tokens = {name: operator.create_token(name).token for name in ("lead", "worker", "other")}
    operator.claim(operator.send(job(id="root", mandate={"approve_over_usd": 1})).id, "worker")
    operator.send(job(id="held", sender="worker", parent_id="root", mandate={"max_cost_usd": 2}))
    asked = [
        operator.ask("root", "Ship it?", options=["yes", "no"]),
        operator.ask("root", "Which port?"),
        operator.ask("root", "Which ports?"),
        operator.ask("root", "Is it legal?", to="other"),
    ]
    sign_in(page, served.url, tokens["lead"])
    visit(page, f"{served.url}/decisions")
    counted(page, "4")
    assert "Is it legal?" not in page.inner_text("main")
    assert page.locator(".context").get_by_text("review the diff").count() == 3
    page.get_by_label("Your answer").first.fill("80")
    press(page, "no")
    counted(page, "3")
    press(page, "Answer")
    counted(page, "2")
    page.get_by_label("Your answer").fill("[80,")
    page.get_by_label("It is JSON").check()
    press(page, "Answer")
    shows(page, "That did not work")
    page.get_by_label("Your answer").fill("[80, 443]")
    press(page, "Answer", "Approve", "Approve envelope")
    page.locator("nav .count").wait_for(state="hidden")
    answers = [operator.question(each.question_id).answer for each in asked]
    assert (answers, operator.get("held").envelope.status) == (
        ["no", "80", [80, 443], None],
        "queued",
    )

    page.refusals.add(403)
    sign_in(page, served.url, tokens["other"])
    visit(page, f"{served.url}/decisions")
    shows(page, "Is it legal?")
    assert "review the diff" not in page.inner_text("main")


def test_counts_are_true_and_a_long_list_stays_live_and_keeps_its_place(page, served, operator):
    operator.claim(operator.send(job(id="root", mandate={"approve_over_usd": 1})).id, "worker")
    child = {"sender": "worker", "parent_id": "root", "mandate": {"max_cost_usd": 2}}
    for number in range(131):
        operator.send(job(id=f"held-{number}", **child))
    visit(page, f"{served.url}/decisions")
    shows(page, "131 waiting")
    press(page, "Look further back")
    page.locator("[data-key=held-9]").get_by_role("button", name="Approve").click()
    press(page, "Approve envelope")
    shows(page, "130 waiting")
    operator.approve("held-8")
    shows(page, "129 waiting")
    assert (page.locator("tbody tr").count(), page.inner_text(".live")) == (129, "Live")

    link = page.locator("[data-key=held-10] .titled a")
    link.scroll_into_view_if_needed()
    before = link.bounding_box()
    link.click()
    shows(page, "Awaiting approval")
    page.go_back()
    eventually(lambda: page.evaluate("scrollY"))
    assert link.bounding_box() == before
