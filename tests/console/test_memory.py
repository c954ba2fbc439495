"""Browsing and changing facts in the console."""

import pytest

from soma import Key
from tests.console.test_managing import fill_in, submit
from tests.console.test_pages import as_operator, press, shows
from tests.support import job
from tools.browser import sign_in, visit

pytestmark = pytest.mark.tools


def texts(page):
    page.wait_for_selector("main:has(.memory):not(:has([aria-busy=true]))")
    return page.locator(".memory .text").all_inner_texts()


def follow(page, name):
    with page.expect_navigation():
        page.get_by_role("link", name=name).first.click()


def test_a_fact_is_added_corrected_and_forgotten(page, served, operator):
    as_operator(page, served)
    visit(page, f"{served.url}/memory")
    form = {"text": "The plan costs $35.", "space": "shop", "tags": "pricing, plans"}
    fill_in(page, "Add a fact", "Add", form | {"origin": "handbook.md:5"})
    page.wait_for_url("**/memory?space=shop")
    shows(page, "from handbook.md:5")
    submit(page, "Correct", "Save", {"text": "The plan costs $40."})
    assert page.inner_text(".successor a") == "The plan costs $40."
    [current] = operator.recall("What does the plan cost?", space="shop").facts
    assert (current.text, current.tags) == ("The plan costs $40.", ["pricing", "plans"])

    follow(page, "replaces an earlier fact")
    assert texts(page) == ["The plan costs $40.", "The plan costs $35."]
    follow(page, "Show the whole space")
    submit(page, "Forget", "Forget fact")
    assert (texts(page), page.locator(".successor").count()) == (["The plan costs $35."], 0)
    assert [fact.replaced_by for fact in operator.facts(space="shop")] == [None]


def test_a_space_is_paged_searched_and_narrowed(page, served, operator):
    operator.remember("Widgets are red.", origin="colours.md:1", tags=["paint"])
    operator.remember("Gadgets are blue.", origin="colours.md:2")
    operator.remember([f"Filler {number}" for number in range(26)])
    operator.send(job(id="survey"))
    operator.complete("survey", facts=["Sales rose."])
    visit(page, f"{served.url}/memory")
    assert (texts(page)[0], len(texts(page))) == ("Sales rose.", 25)
    assert page.get_by_role("link", name="survey").get_attribute("href") == "/envelopes/survey"
    press(page, "Show earlier facts")
    follow(page, "colours.md:1")
    assert texts(page) == ["Gadgets are blue.", "Widgets are red."]
    follow(page, "paint")
    assert texts(page) == ["Widgets are red."]
    with page.expect_navigation():
        page.get_by_role("searchbox").fill("gadget")
        page.keyboard.press("Enter")
    assert texts(page)[0] == "Gadgets are blue."


def test_a_private_fact_stays_private_and_only_its_owner_may_forget(page, served, operator):
    operator.register("worker", Key())
    operator.remember("Shared by another.", "lead")
    operator.remember("Another's secret.", "lead", private=True)
    operator.remember("My note.", "worker", private=True)
    sign_in(page, served.url, operator.create_token("worker").token)
    visit(page, f"{served.url}/memory")
    assert texts(page) == ["My note.", "Shared by another."]
    assert page.get_by_role("button", name="Forget").count() == 1
    submit(page, "Correct", "Save", {"text": "My better note."})
    assert [fact.text for fact in operator.facts()] == ["Shared by another."]

    as_operator(page, served)
    visit(page, f"{served.url}/memory")
    follow(page, "private worker")
    assert texts(page) == ["My better note.", "My note.", "Shared by another."]
