"""What a person does in the console, in each profile."""

import subprocess

import pytest

from soma import Key
from soma_server.settings import Profile, Settings
from tests.service.payments.steps import enrol, finish_paid, payment_when
from tests.support import ServedHub, job
from tests.support.callers import MANAGED, OPERATOR_TOKEN, inside
from tests.support.facilitator import Facilitator
from tests.support.federation import NOWHERE
from tools.browser import sign_in, visit

pytestmark = pytest.mark.tools

MARKUP = "<img src=x onerror=alert(1)><b>bold</b>"
HIDE = """(hidden) => {
    Object.defineProperty(document, "hidden", {value: hidden, configurable: true});
    document.dispatchEvent(new Event("visibilitychange"));
}"""


def as_operator(page, served):
    sign_in(page, served.url, served.engine.node.home.operator_token())


def shows(page, text):
    page.locator("main").get_by_text(text).first.wait_for()


def press(page, *names):
    for name in names:
        page.get_by_role("button", name=name, exact=True).first.press("Enter")


def api_calls(page):
    return [url for url in page.asked if "/v1/" in url]


def test_markup_is_text_and_large_numbers_are_exact(page, served, operator):
    operator.register(MARKUP, Key(), capabilities=[MARKUP], description=MARKUP)
    operator.remember(f"pricing {MARKUP}")
    texts = {"goal": MARKUP, "task": MARKUP, "to": MARKUP, "context_query": "pricing"}
    operator.claim(operator.send(job(id="a/b?", **texts)).id, MARKUP)
    operator.send(job(parent_id="a/b?", sender=MARKUP, **texts))
    operator.complete("a/b?", {MARKUP: 2**64 + 1})
    as_operator(page, served)
    lists = ["/", "/envelopes", "/trees", "/agents", "/hub", "/hub/demo/recall?q=pricing"]
    for path in [*lists, "/trees/a%2Fb%3F", "/envelopes/a%2Fb%3F"]:
        visit(page, served.url + path)
        assert MARKUP in page.text_content("main"), path
        assert page.locator("main img, main b").count() == 0
    shows(page, f'"{MARKUP}": 18446744073709551617')
    press(page, "Check it here")
    shows(page, "The proof verifies")


def test_send_cancel_retry_and_search_by_keyboard(page, served, operator):
    operator.send(job(id="late", task="a needle", created_at=1))
    visit(page, f"{served.url}/envelopes")
    press(page, "Send an envelope")
    for text in ("a goal", "a task"):
        page.keyboard.type(text)
        page.keyboard.press("Tab")
    page.get_by_label("Spending limit").fill("1.5")
    page.keyboard.press("Enter")
    shows(page, "spent of $1.50")
    press(page, "Cancel", "Cancel envelope")
    shows(page, "Why it is cancelled")
    assert operator.get(page.url.rpartition("/")[2]).envelope.status == "cancelled"

    visit(page, f"{served.url}/envelopes")
    page.get_by_label("Search").fill("NEEDLE")
    page.keyboard.press("Enter")
    shows(page, "1 envelope, after looking through all")
    page.get_by_role("link", name="a needle").press("Enter")
    press(page, "Retry", "Retry envelope")
    shows(page, "A retry of")


def test_only_after_signing_in_can_a_browser_approve(page, served, operator):
    for name in ("lead", "worker"):
        operator.create_token(name)
    root = operator.claim(operator.send(job(mandate={"approve_over_usd": 1})).id, "worker")
    child = {"sender": "worker", "parent_id": root.envelope.id, "mandate": {"max_cost_usd": 2}}
    for id in "ab":
        operator.send(job(id=id, **child))
    visit(page, f"{served.url}/decisions")
    shows(page, "Nothing awaits approval")
    as_operator(page, served)
    visit(page, f"{served.url}/decisions")
    press(page, "Approve", "Approve envelope")
    shows(page, "1 waiting")
    press(page, "Decline", "Decline envelope")
    shows(page, "Nothing awaits approval")
    assert [operator.get(id).envelope.status for id in "ab"] == ["declined", "queued"]


@pytest.mark.parametrize("settings", [MANAGED])
def test_a_managed_hub_takes_a_token_that_no_url_holds(page, served):
    page.refusals = {401}
    visit(page, f"{served.url}/hub/verify")
    assert (page.inner_text("h1"), api_calls(page)) == ("Sign in", [])
    for token, text in (
        ("wrong", "The hub refused this token"),
        (OPERATOR_TOKEN, "integrity only"),
    ):
        page.get_by_label("Token").fill(token)
        page.keyboard.press("Enter")
        shows(page, text)
    with page.expect_download() as saving:
        press(page, "Save as one file")
    assert served.engine.node.key.public_key in saving.value.path().read_text()
    assert not any("operator" in url or "wrong" in url for url in page.asked)
    assert (page.evaluate("localStorage.length"), page.context.cookies()) == (0, [])
    press(page, "Sign out")
    shows(page, "Where to get one")


@pytest.mark.parametrize("settings", [Settings(Profile.PUBLIC, public_requests_per_hour=3)])
def test_a_public_node_is_tried_in_two_requests_and_explains_its_limit(page, served, operator):
    operator.remember([f"pricing plan {n} costs {'very ' * n * 3}little" for n in range(5)])
    page.clock.install()
    visit(page, f"{served.url}/hub/verify")
    visit(page, f"{served.url}/hub")
    page.get_by_label("External calls").fill("1005")
    shows(page, "$4.01224")
    visit(page, f"{served.url}/hub/demo/recall?q=pricing")
    for budget in (0, 9, 20, 33, 50):
        page.get_by_role("slider").fill(str(budget))
        chosen = page.locator("[data-key=Chosen] li p").all_text_contents()
        assert chosen == [f.text for f in operator.recall("pricing", token_budget=budget).facts]
    page.clock.run_for(60_000)
    assert len(api_calls(page)) == 2
    page.refusals = {429}
    visit(page, served.url)
    shows(page, "You have used this hour's requests")


def test_the_storefronts_commands_work_as_shown(page, hub_process):
    with hub_process.connect() as hub:
        hub.register("it's", Key())
        visit(page, f"{hub_process.url}/hub")
        for way in ("curl", "gRPC"):
            press(page, way)
            shown = page.text_content(".command pre")
            subprocess.run(shown, shell=True, check=True, capture_output=True)
        assert hub.stats().queued == {"it's": 2}


def test_the_overview_is_live_but_not_in_a_hidden_tab(page, served, operator):
    page.clock.install()
    visit(page, served.url)
    operator.send(job(to="first"))
    page.clock.run_for(31_000)
    shows(page, "first")
    page.evaluate(HIDE, True)
    page.wait_for_timeout(500)  # for a poll that is under way
    page.get_by_role("link", name="first").focus()
    before = len(api_calls(page))
    operator.send(job(to="second"))
    page.clock.run_for(120_000)
    assert len(api_calls(page)) == before
    page.evaluate(HIDE, False)
    shows(page, "second")
    assert page.evaluate("document.activeElement.textContent") == "first"


def test_withheld_pruned_and_remote_work_have_proofs(page, home):
    with Facilitator() as payee, ServedHub(home, settings=Settings(x402=payee.settings)) as served:
        operator = inside(served.engine)
        operator.complete(operator.send(job(id="old", to="other")).id, "gone")
        operator.prune(0)
        enrol(operator)
        payee.faults["settle"].append("insufficient_funds")
        payment_when(operator, unpaid := finish_paid(operator), "failed")
        operator.add_peer("b", NOWHERE, Key().public_key)
        operator.send(job(id="far", to="worker@b", visibility="shared"))
        as_operator(page, served)
        for id in ("old", unpaid, "far"):
            visit(page, f"{served.url}/envelopes/{id}")
            press(page, "Check it here")
            shows(page, "The proof verifies")
        page.goto("about:blank")
