"""The console on a large hub beside a small one, and what an open one costs 64 callers"""

import statistics
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path

from playwright.sync_api import Browser, Page

from bench import bulk, filled, servers, workload
from bench.measure import Options, Round, compare, print_ratios, print_table
from soma import Envelope, Hub
from soma_client.home import Home
from soma_server.demo import brief
from tools.browser import chromium, sign_in, visit
from tools.postgres import Server

SMALL = 1000
# Two of the overview's polls.
SHORTEST_ROUND_S = 6.0
PATHS = [
    *("/", "/envelopes", "/envelopes?query=absent", "/envelopes/root", "/trees", "/trees/root"),
    "/decisions",
    *("/agents", "/agents/planner", "/hub", "/hub/demo/recall?q=pricing", "/hub/verify"),
    "/memory?q=pricing",
]
# These are opened beside as many model calls as envelopes.
BULK_PATHS = [
    *("/spending", "/spending?range=30+days", f"/envelopes/{bulk.TALKATIVE}", "/memory"),
    *("/decisions", f"/trees/{brief.ID}", "/schedules", "/limits", "/webhooks", "/providers"),
]
# Milliseconds from the start of the navigation to the page's last change.
STOPWATCH = """new MutationObserver(() => (window.changedAt = performance.now()))
    .observe(document, {childList: true, subtree: true})"""


def _prepare(home: Path, size: int) -> None:
    """A store of `size` envelopes and as many facts, with an agent and a tree."""
    filled.copy(size, home)
    with Hub(home) as hub:
        hub.register("planner", Home(home).key("planner"))
        hub.remember([f"pricing plan {number} costs {number} dollars" for number in range(20)])
        hub.send(Envelope(workload.GOAL, workload.TASK, id="root", to="planner"))
        hub.claim("root", "planner")
        for _ in range(10):
            hub.send(Envelope(workload.GOAL, workload.TASK, to="helper", parent_id="root"))
        hub.complete("root", workload.RESULT)


def _signed_in(browser: Browser, hub: servers.RunningHub) -> Page:
    page = browser.new_page()
    page.add_init_script(STOPWATCH)
    sign_in(page, hub.url, Home(hub.home).operator_token())
    return page


def _opening_ms(page: Page, url: str) -> float:
    visit(page, url)
    if page.locator("[role=alert]").count():
        raise AssertionError(f"{url} shows an error")
    return float(page.evaluate("changedAt"))


def _callers(page: Page, shown: str, address: str, seconds: float) -> Round:
    page.goto(shown, wait_until="networkidle")
    # Playwright has this thread's event loop.
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(workload.concurrent, address, 64, seconds).result()


def _time_pages(
    browser: Browser, hubs: Sequence[servers.RunningHub], paths: list[str], options: Options
) -> Page:
    """Opens each path on the small hub and the large one in turns. Returns the large one's tab."""
    sides = [(_signed_in(browser, hub), hub.url) for hub in hubs]
    rows = []
    for path in paths:
        turns = [
            [_opening_ms(page, url + path) for page, url in sides] for _ in range(options.rounds)
        ]
        few, many = map(statistics.median, zip(*turns, strict=True))
        rows.append([path, f"{few:.0f}", f"{many:.0f}", f"{many / few:.2f}"])
    print_table(["page", f"ms at {SMALL:,}", f"ms at {options.size:,}", "ratio"], rows)
    sides[0][0].close()
    return sides[1][0]


def work(folder: Path, options: Options) -> None:
    _prepare(folder / "small", SMALL)
    _prepare(folder / "large", options.size)
    with (
        servers.hub(folder / "small") as small,
        servers.hub(folder / "large") as large,
        chromium() as browser,
    ):
        page = _time_pages(browser, (small, large), PATHS, options)
        shown = {"no console": "about:blank", "overview open": large.url}
        figures = compare(
            {name: partial(_callers, page, url, large.grpc) for name, url in shown.items()},
            replace(options, seconds=max(options.seconds, SHORTEST_ROUND_S)),
        )
        print_ratios(figures, [("overview open", "no console")])


def costs(folder: Path, options: Options, *, postgres: bool) -> None:
    with ExitStack() as stack:
        hubs = []
        for name, size in (("small", SMALL), ("large", options.size)):
            server = stack.enter_context(Server()) if postgres else None
            bulk.fill(folder / name, size, server.url if server else "")
            if server:  # or this would happen by itself during the rounds
                server.execute("VACUUM ANALYZE")
                server.execute("CHECKPOINT")
            env = {"SOMA_DATABASE": server.url} if server else {}
            hubs.append(stack.enter_context(servers.hub(folder / name, env)))
        _time_pages(stack.enter_context(chromium()), hubs, BULK_PATHS, options)


def run(options: Options) -> None:
    parts: dict[str, Callable[[Path, Options], None]] = {
        "Work and memory, filled through the hub": work,
        "Costs and settings on SQLite": partial(costs, postgres=False),
        "Costs and settings on PostgreSQL": partial(costs, postgres=True),
    }
    for title, part in parts.items():
        if options.only in title:
            print(f"### {title}\n", flush=True)
            with servers.scratch() as folder:
                part(folder, options)
