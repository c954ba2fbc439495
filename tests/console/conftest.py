"""`page` is a tab of real Chromium. An error in its console that was not expected fails a test."""

import re
import subprocess
import time

import pytest

from tests.support import ROOT
from tests.support.callers import inside
from tools.browser import chromium

# A name that is no loopback to the browser, which still reaches only this machine.
PLAIN_HOST = "hub.test"


@pytest.fixture(scope="module")
def browser():
    with chromium(f"--host-resolver-rules=MAP {PLAIN_HOST} 127.0.0.1") as browser:
        yield browser


@pytest.fixture
def page(browser):
    """`page.refusals` are the HTTP statuses that the test provokes. `page.asked` is every URL."""
    page, errors = browser.new_page(), []
    page.refusals, page.asked = set(), []
    page.set_default_timeout(45_000)  # On a loaded machine, a page pauses for 30 s between polls.
    page.on("console", lambda said: said.type in ("error", "warning") and errors.append(said.text))
    page.on("pageerror", lambda error: errors.append(str(error)))
    page.on("request", lambda request: page.asked.append(request.url))
    yield page
    page.context.close()
    expected = "|".join(f"status of {status}" for status in page.refusals) or "$^"
    assert [error for error in errors if not re.search(expected, error)] == []


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_teardown(item):
    """Closes the page before any hub stops, or its next poll would log an error."""
    if page := item.funcargs.get("page"):
        page.context.close()


@pytest.fixture
def clock():
    """The browser's."""
    return time.time


@pytest.fixture
def operator(served):
    return inside(served.engine)


@pytest.fixture(scope="session")
def axe(worker_id):
    folder = ROOT / ".cache" / "axe" / worker_id
    flags = ["--no-save", "--ignore-scripts", "--no-audit", "--no-fund", "--prefer-offline"]
    subprocess.run(["npm", "install", f"--prefix={folder}", *flags, "axe-core@4.14.1"], check=True)
    return (folder / "node_modules" / "axe-core" / "axe.min.js").read_text()
