"""Every page of a crowded hub on PostgreSQL. `--screenshots FOLDER` keeps pictures of them."""

from urllib.parse import quote

import pytest

from soma_server.demo import stand_in
from soma_server.settings import Settings
from tests.console import crowded, looks
from tests.console.crowded import FOREIGN, IDLE, MARKUP
from tests.console.test_pages import press, shows
from tests.support.facilitator import Facilitator
from tests.support.federation import Site
from tools.browser import visit

pytestmark = pytest.mark.tools

# Each view's path, a text that it must show, and any buttons to press first.
VIEWS = {
    "overview": ("/", "A queue has no worker"),
    "send": ("/envelopes?status=held", "Spending limit", "Send an envelope"),
    "decisions": ("/decisions", "2 waiting"),
    "approval": ("/envelopes/held", "It asks for $370,370.34", "Approve"),
    "envelopes": ("/envelopes", "after looking through all"),
    "running": ("/envelopes/running", "the first part"),
    "failed": ("/envelopes/failed", "Attempt 2"),
    "large": ("/envelopes/large", "What was dropped"),
    "pruned": ("/envelopes/pruned", "were erased"),
    "withheld": ("/envelopes/{withheld}", "Withheld until"),
    "outbound": ("/envelopes/outbound", "Remote work"),
    "inbound": ("/envelopes/inbound", "From a peer"),
    "trees": ("/trees", "refused: amount"),
    "tree": ("/trees/root", "Dearest envelope"),
    "agents": ("/agents", "no worker"),
    "agent": (f"/agents/{quote(FOREIGN, safe='')}", "Identity"),
    "unregistered": (f"/agents/{IDLE}", "Its queue has no worker"),
    "spending": ("/spending", "used up"),
    "schedules": ("/schedules", "paused"),
    "schedule-form": ("/schedules", "Cron expression", "Edit"),
    "limits": ("/limits", "used up"),
    "webhooks": ("/webhooks", "up to date"),
    "providers": ("/providers", "Its calls are refused"),
    "memory": (f"/memory?space={crowded.LONG}&agent={quote(FOREIGN, safe='')}", "replaced by"),
    "storefront": ("/hub", "$1,000.00 a call"),
    "recall": ("/hub/demo/recall?q=pricing", "3 facts found"),
    "verify": ("/hub/verify", "integrity only"),
    "sign-in": ("/sign-in", "soma token"),
}


@pytest.fixture(scope="module")
def site(schemas, tmp_path_factory):
    home, clock = tmp_path_factory.mktemp("crowded") / "home", crowded.Past()
    with Facilitator() as payee:
        settings = Settings(x402=payee.settings, database=schemas.url_for(home))
        with Site(home, clock, settings) as site, stand_in.serving() as models:
            site.ids = crowded.fill(site, clock, payee, models)
            yield site


@pytest.mark.parametrize("name", VIEWS)
def test_nothing_overlaps_or_scrolls_sideways_and_axe_is_clean(page, axe, site, name, pytestconfig):
    path, text, *buttons = VIEWS[name]
    token = site.engine.node.home.operator_token()
    page.add_init_script(f"sessionStorage.setItem('soma-token', '{token}')")
    visit(page, site.url + path.format(**site.ids))
    press(page, *buttons)
    page.get_by_text(text).first.wait_for()
    folder = pytestconfig.getoption("screenshots")
    assert looks.faults(page, axe, folder and f"{folder}/{name}") == {}
    assert page.locator("main b, main [onerror]").count() == 0, f"{MARKUP} became markup"


def test_the_check_finds_each_kind_of_fault(page, site):
    visit(page, f"{site.url}/hub")
    shows(page, "$1,000.00")
    page.evaluate("""() => {
        const style = (selector) => document.querySelector(selector).style;
        style(".lead").marginTop = "-28px";
        style("h1").width = "3000px";
        style(".offer .figure").marginLeft = "-60px";
        style("output").cssText = "display: block; width: 20px; overflow-wrap: anywhere";
    }""")
    found = "\n".join(page.evaluate(looks.FAULTS))
    for kind in ("overlaps", "scrolls sideways", "leaves its box", "breaks"):
        assert kind in found
