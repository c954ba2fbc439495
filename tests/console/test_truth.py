"""A page says only what is true, and offers only what can work."""

import subprocess

import pytest

from soma import Key
from soma_server.settings import Profile, Settings
from tests.console.test_pages import as_operator, press, shows
from tests.support import job
from tests.support.callers import MANAGED, OPERATOR_TOKEN
from tests.support.helpers import refused
from tools.browser import sign_in, visit

pytestmark = pytest.mark.tools


def tile(page, label):
    return page.locator(".tile", has=page.get_by_text(label, exact=True)).locator("strong")


def test_a_frozen_hub_is_not_called_live(page, served):
    page.clock.install()
    visit(page, f"{served.url}/envelopes")
    assert page.inner_text(".live") == "Live"
    page.evaluate("() => { fetch = () => new Promise(() => {}); }")
    # In steps, since the pause between two polls grows with the machine's load.
    for _ in range(10):
        if page.inner_text(".live") == "Live":
            page.clock.run_for(4000)
    shows(page, "Waiting for the hub, as of")
    press(page, "Send an envelope")
    for label in ("Goal", "Task"):
        page.get_by_role("dialog").get_by_label(label).fill("something")
    press(page, "Send")
    page.get_by_role("dialog").get_by_text("Waiting for the hub").wait_for()


def test_a_mistyped_name_is_corrected_and_a_worker_is_explained(page, served, operator):
    operator.register("worker", Key())
    visit(page, f"{served.url}/envelopes")
    press(page, "Send an envelope")
    dialog = page.get_by_role("dialog")
    for label, text in (("Goal", "g"), ("Task", "t"), ("To", "wroker")):
        dialog.get_by_label(label, exact=True).fill(text)
    press(page, "Send")
    dialog.get_by_text("soma work --agent=wroker").wait_for()
    dialog.get_by_label("To", exact=True).fill("worker")
    press(page, "Send")
    shows(page, "soma work --agent=worker")
    assert operator.stats().queued == {"wroker": 1, "worker": 1}


def test_a_done_root_follows_its_children_and_cancels_them(page, served, operator):
    for id, parent in (("root", None), ("branch", "root"), ("leaf", "branch")):
        operator.claim(operator.send(job(id=id, sender="worker", parent_id=parent)).id, "worker")
    operator.complete("root", "handed on")
    visit(page, f"{served.url}/envelopes/leaf")
    assert page.get_by_role("link", name="See the tree").get_attribute("href") == "/trees/root"
    visit(page, f"{served.url}/envelopes/root")
    operator.spend("leaf", 0.25)
    shows(page, "$0.25 spent")
    press(page, "Cancel", "Cancel envelope")
    shows(page, "As of")
    assert page.get_by_role("button", name="Cancel").count() == 0
    assert operator.get("leaf").envelope.status == "cancelled"


def test_a_tree_is_red_for_a_refusal_and_not_for_its_spending(page, served, operator):
    limits = {"max_cost_usd": 1, "max_calls": 1}
    operator.claim(operator.send(job(id="root", mandate=limits)).id, "worker")
    operator.claim(operator.send(job(id="child", sender="worker", parent_id="root")).id, "worker")
    operator.spend("child", 0.95)
    visit(page, f"{served.url}/trees/root")
    assert page.locator(":is(.notice, .tile, .node, path)[data-tone=failed]").count() == 0
    with refused(403, "calls"):
        operator.spend("child", 0.01, calls=1)
    operator.complete("child", "enough")
    shows(page, "by the rule calls")
    assert page.locator(".node[data-tone=failed]").get_attribute("href") == "/envelopes/child"


def test_a_timeline_places_each_stretch_in_proportion(page, served, operator):
    operator.send(job(id="root"))
    operator.claim("root", "worker")
    operator.send(job(id="child", sender="worker", parent_id="root", task="the slow part"))
    visit(page, f"{served.url}/trees/root")
    operator.claim("child", "worker")
    operator.emit("child", "line one\nline two")
    operator.spend("child", 0.4)
    operator.complete("child", "done")
    operator.complete("root", "done")
    shows(page, "As of")
    at = {event.move: event.at for event in operator.get("child").history}
    first, last = (operator.get("root").history[index].at for index in (0, -1))
    row = page.locator(".gantt [data-key=child]")
    lane, queued = (row.locator(part).first.bounding_box() for part in (".track", ".phase"))
    share = (at["claim"] - at["send"]) / (last - first)
    assert queued["width"] == pytest.approx(share * lane["width"], abs=3)
    assert (row.locator("code").inner_text(), row.locator(".cost").inner_text()) == (
        "line two",
        "$0.40",
    )
    assert page.inner_text(".gantt [data-key=root] .cost") == "–"


def test_an_agent_sees_one_scope_and_the_operator_every_agent(page, served, operator):
    token = operator.create_token("idle").token
    operator.send(job(to="nobody"))
    operator.claim(operator.send(job(id="paid")).id, "worker")
    operator.spend("paid", 1.5)
    sign_in(page, served.url, token)
    assert [tile(page, name).inner_text() for name in ("Queued", "In flight")] == ["0", "0"]
    as_operator(page, served)
    assert [tile(page, name).inner_text() for name in ("Queued", "In flight")] == ["1", "1"]
    shows(page, "Spending (UTC)")
    visit(page, f"{served.url}/agents/")
    assert "$1.50" in page.locator("tbody tr").first.inner_text()
    assert "no worker" in page.inner_text("[data-key=nobody]")
    for path, title in (("/hub/", "Storefront"), ("/sign-in/", "Sign in")):
        visit(page, served.url + path)
        assert page.inner_text("h1") == title


def test_a_large_result_is_folded_and_can_be_saved(page, served, operator):
    result = "a line of the result\n" * 10_000
    operator.complete(operator.send(job(id="large")).id, result)
    visit(page, f"{served.url}/envelopes/large")
    card = page.locator("[data-key=Result]")
    assert len(card.inner_text()) < 400
    with page.expect_download() as saving:
        card.get_by_role("button", name="Download").click()
    assert saving.value.path().read_text() == result


def test_recall_shows_what_an_agent_is_handed(page, served, operator):
    operator.remember([f"pricing plan {n} costs {n} dollars" for n in range(30)])
    claim = operator.claim(operator.send(job(context_query="pricing")).id, "worker")
    visit(page, f"{served.url}/hub/demo/recall?q=pricing&budget=2000")
    chosen = page.locator("[data-key=Chosen] li p").all_text_contents()
    assert len(chosen) == claim.context.text.count("Fact") == 20
    assert all(text in claim.context.text for text in chosen)
    shows(page, "More match")


def test_a_links_token_replaces_only_one_that_is_refused(page, served, operator):
    page.refusals = {401}
    visit(page, served.url)
    page.evaluate("sessionStorage.setItem('soma-token', 'from the last demo')")
    with page.expect_request("**/v1/identity"):
        page.goto(f"{served.url}/#token={served.engine.node.home.operator_token()}")
    page.locator(".caller").get_by_text("Operator").wait_for()
    visit(page, f"{served.url}/hub#token={operator.create_token('other').token}")
    assert page.inner_text(".caller bdi") == "Operator"


@pytest.mark.parametrize("settings", [MANAGED])
def test_a_managed_hubs_lines_work_as_copied_and_a_revoked_token_is_told(page, served, operator):
    token = operator.create_token("lead").token
    sign_in(page, served.url, token)
    visit(page, f"{served.url}/hub")
    shows(page, "First export SOMA_TOKEN")
    for way in ("curl", "A2A"):
        press(page, way)
        line = f'SOMA_TOKEN="{OPERATOR_TOKEN}"; {page.text_content(".command pre")}'
        subprocess.run(line, shell=True, check=True, capture_output=True, timeout=20)
    assert operator.stats().queued == {"lead": 2}

    visit(page, f"{served.url}/hub/verify")
    page.refusals = {401}
    operator.revoke("lead")
    press(page, "Save as one file")
    shows(page, "This takes a token")


@pytest.mark.parametrize("settings", [Settings(Profile.PUBLIC)])
def test_a_wait_is_never_told_too_short(page, served):
    page.refusals = {429}
    refusal = {"code": "rate_limited", "rule": "rate", "reason": "", "retry_after_s": 110}
    page.route("**/v1/storefront", lambda route: route.fulfill(status=429, json=refusal))
    visit(page, f"{served.url}/hub")
    shows(page, "within 2 min")
