"""Deciding on held work in the console."""

import pytest

from tests.console.test_pages import as_operator, press, shows
from tests.service.budgets.test_approvals import held_for_its_price
from tools.browser import visit

pytestmark = pytest.mark.tools


def test_the_amount_is_shown_and_the_operator_is_named(page, served, operator):
    id = held_for_its_price(operator)
    as_operator(page, served)
    for path in ("/envelopes", f"/trees/{operator.get(id).envelope.parent_id}"):
        visit(page, served.url + path)
        shows(page, "asks for $3.00")
    visit(page, f"{served.url}/envelopes/{id}")
    shows(page, "Awaiting approval of $3.00")
    press(page, "Approve")
    page.get_by_role("dialog").get_by_text("It asks for $3.00.").wait_for()
    press(page, "Approve envelope")
    page.locator(".timeline .badge").get_by_text("the operator").wait_for()


def test_a_decline_that_is_confirmed_after_a_colleagues_approval_is_refused(page, served, operator):
    id = held_for_its_price(operator)
    as_operator(page, served)
    visit(page, f"{served.url}/trees")
    press(page, "Decline")
    operator.approve(id)
    operator.claim(id, "helper")
    page.refusals.add(409)
    press(page, "Decline envelope")
    page.get_by_role("dialog").get_by_text("it was approved").wait_for()
    assert operator.get(id).envelope.status == "claimed"
