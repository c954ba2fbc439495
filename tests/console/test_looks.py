"""Every page, empty and as `soma demo --serve` fills it."""

import json
import re
import subprocess
from pathlib import Path

import pytest

import soma_client
from soma import Key
from soma.accounting.metering import RESOURCES
from tests.console.looks import FAULTS
from tests.support import SOMA, environment, eventually, job
from tools.browser import sign_in, visit

pytestmark = pytest.mark.tools

EMPTY = {
    "/": "soma providers add anthropic",
    "/spending": "soma work --agent=research",
    "/schedules": "soma schedules add",
    "/limits": "soma limits set",
    "/webhooks": "No webhook is set",
    "/providers": "soma providers add anthropic",
    "/memory": "soma remember",
    "/envelopes": "No envelopes to show",
    "/decisions": "Nothing awaits approval",
    "/trees": "No work has been delegated",
    "/agents": "No peer is pinned",
    "/hub": "No agent is registered",
    "/hub/demo/recall": "Memory abstains",
    "/sign-in": "soma token",
}
FULL = {
    "/": "archivist",
    "/envelopes?status=failed": "whale song",
    "/envelopes/sample-paid": "What was dropped",
    "/decisions": "buy the full market survey",
    "/trees/sample-runaway": "by the rule amount",
    "/agents": "no worker",
    "/agents/eager": "Asked for more than its budget",
    "/trees/sample-brief": "translate the five best reviews",
    "/spending": "sample-medium",
    "/schedules": "nightly-reviews",
    "/limits": "left of $500.00",
    "/webhooks": "up to date",
    "/providers": "none failed",
    "/memory": "replaced by",
    "/hub": "$0.04 a call",
    "/hub/demo/recall?q=pricing": "left",
    "/hub/verify": "integrity only",
}


def inspect(page, url, texts):
    """test_layout.py has the other widths, and axe."""
    page.set_viewport_size({"width": 360, "height": 900})
    for path, text in texts.items():
        visit(page, url + path)
        page.get_by_text(text).first.wait_for()
        assert page.evaluate(FAULTS) == [], path
    assert all(asked.startswith((url, "data:")) for asked in page.asked)


def test_an_empty_hub(page, served):
    sign_in(page, served.url, served.engine.node.home.operator_token())
    inspect(page, served.url, EMPTY)


def test_the_demo_fills_every_page_and_leaves_nothing_behind(page, home):
    line = [*SOMA, "demo", "--serve", "--json"]
    with subprocess.Popen(line, env=environment(home), stdout=subprocess.PIPE) as demo:
        try:
            ready = json.loads(demo.stdout.readline())
            with soma_client.connect(ready["grpc"]) as hub:
                eventually(lambda: hub.stats().by_status["failed"] == 9)
                [called] = hub.get("sample-runaway").model_usage
                assert called.calls == 7 and 0.9 < called.cost_usd <= 1
            visit(page, ready["console"])
            assert (page.url, page.inner_text(".caller bdi")) == (f"{ready['url']}/", "Operator")
            inspect(page, ready["url"], FULL)
        finally:
            demo.terminate()
    assert (demo.returncode, Path(ready["home"]).exists(), home.exists()) == (0, False, False)


@pytest.mark.parametrize(("levels", "width"), [(4, 1200), (12, 1200), (64, 1200), (4, 360)])
def test_a_tree_fits_the_window(page, served, operator, levels, width):
    for level in range(levels):
        parent = str(level - 1) if level else None
        operator.send(job(id=str(level), sender="worker", parent_id=parent))
        operator.claim(str(level), "worker")
    page.set_viewport_size({"width": width, "height": 900})
    visit(page, f"{served.url}/trees/0")
    boxes = [node.bounding_box() for node in page.locator(".node").all()]
    frame = page.locator(".canvas").bounding_box()
    assert len({(box["x"], box["y"]) for box in boxes}) == levels
    assert min(box["width"] for box in boxes) > 150
    assert max(box["x"] + box["width"] for box in boxes) < frame["x"] + frame["width"]


def test_one_of_a_thing_is_in_the_singular(page, served, operator):
    operator.register("worker", Key())
    operator.remember("pricing")
    operator.send(job(id="one"))
    operator.complete("one", "done", usage=dict.fromkeys(RESOURCES, 1))
    sign_in(page, served.url, served.engine.node.home.operator_token())
    paths = ["", "envelopes", "envelopes/one", "trees/one", "agents", "agents/worker", "hub"]
    for path in [*paths, "hub/demo/recall?q=pricing"]:
        visit(page, f"{served.url}/{path}")
        assert (
            re.findall(r"(?<![\d.,])1 (?:[a-zA-Z]+ )?[a-z]{3,}s\b", page.inner_text("main")) == []
        )
