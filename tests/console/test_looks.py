"""Every page, empty and as `soma demo --serve` fills it: wide and light, then narrow and dark."""

import json
import subprocess
from pathlib import Path

import pytest

import soma_client
from tests.support import SOMA, environment, eventually
from tools.browser import sign_in, visit

pytestmark = pytest.mark.tools

EMPTY = {
    "/": "soma send --to research",
    "/envelopes": "No envelopes to show",
    "/trees": "Nothing awaits approval",
    "/agents": "No peer is pinned",
    "/hub": "No agent is registered",
    "/hub/demo/recall": "Memory abstains",
    "/sign-in": "soma token",
}
FULL = {
    "/": "archivist",
    "/envelopes?status=failed": "whale song",
    "/envelopes/sample-paid": "What was dropped",
    "/trees": "buy the full market survey",
    "/trees/sample-runaway": "has run up to its limit",
    "/agents": "8 breaches",
    "/agents/eager": "Asked for more than its budget",
    "/hub": "$0.04 a call",
    "/hub/demo/recall?q=pricing": "left",
    "/hub/verify": "integrity only",
}


def inspect(page, axe, url, texts):
    for path, text in texts.items():
        visit(page, url + path)
        page.get_by_text(text).first.wait_for()
        page.evaluate(axe)
        for scheme, width in (("light", 1440), ("dark", 360)):
            page.emulate_media(color_scheme=scheme)
            page.set_viewport_size({"width": width, "height": 900})
            found = page.evaluate("axe.run({preload: false, resultTypes: ['violations']})")
            faults = [
                (fault["id"], fault["nodes"][0]["html"])
                for fault in found["violations"]
                if fault["impact"] in ("serious", "critical")
            ]
            assert faults == [], (path, scheme)
            assert page.evaluate("document.documentElement.scrollWidth") <= width, path
    assert all(asked.startswith((url, "data:")) for asked in page.asked)


def test_an_empty_hub(page, axe, served):
    sign_in(page, served.url, served.engine.node.home.operator_token())
    inspect(page, axe, served.url, EMPTY)


def test_the_demo_fills_every_page_and_leaves_nothing_behind(page, axe, home):
    line = [*SOMA, "demo", "--serve", "--json"]
    with subprocess.Popen(line, env=environment(home), stdout=subprocess.PIPE) as demo:
        try:
            ready = json.loads(demo.stdout.readline())
            with soma_client.connect(ready["grpc"]) as hub:
                eventually(lambda: hub.stats().by_status["failed"] == 9)
            sign_in(page, ready["url"], ready["token"])
            inspect(page, axe, ready["url"], FULL)
        finally:
            demo.terminate()
    assert (demo.returncode, Path(ready["home"]).exists(), home.exists()) == (0, False, False)
