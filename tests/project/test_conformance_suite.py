"""The conformance suite itself: that it passes good hubs, fails broken ones, and does no harm."""

import json
import os
import re
import subprocess
import sys
import threading
from contextlib import closing
from dataclasses import asdict
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qsl, urlsplit

import pytest

import soma_client
from examples.small_hub import SmallHub
from soma import Key
from soma_client.links.base import Address
from soma_server.conformance import LEVELS, check, load_level
from soma_server.conformance.over_mcp import OverMcp
from soma_server.conformance.own import OwnHub
from soma_server.conformance.wire import OverGrpc, OverHttp
from soma_server.settings import Profile, Settings
from tests.support import ROOT, free_port, job, run_cli
from tests.support.broken_hubs import BROKEN

CORE = load_level("core")
WIRES = {
    "http": lambda served: (OverHttp, served.url),
    "grpc": lambda served: (OverGrpc, served.grpc),
    "mcp": lambda served: (OverMcp, f"{served.url}/mcp"),
}


@pytest.fixture(params=WIRES)
def wire(request):
    return WIRES[request.param]


@pytest.fixture
def remote(served, wire):
    kind, url = wire(served)
    with closing(kind(Address.parse(url), "")) as hub:
        yield hub


def unpassed(hub, clock, levels=("core",)):
    findings = [f for name in levels for f in check(hub, load_level(name), clock.advance)]
    return {f.case: (f.verdict, f.detail) for f in findings if f.verdict != "passed"}


def test_every_case_quotes_the_section_that_it_cites():
    parts = re.split(r"^## (.*)$", (ROOT / "PROTOCOL.md").read_text(), flags=re.M)
    sections = dict(zip(parts[1::2], parts[2::2], strict=True))
    for case in (case for name in LEVELS for case in load_level(name).cases):
        text = sections.get(case.section) or (ROOT / case.section).read_text()
        assert case.rule in " ".join(text.split()), case.name


def test_the_core_uses_no_member_beyond_plain_soma_1():
    ours = re.findall(r"`(\w+)`†", (ROOT / "PROTOCOL.md").read_text())
    assert "parent_id" in ours
    words = set(re.findall(r"\w+", json.dumps(asdict(CORE))))
    assert not words & {*ours, "context_space", "lease", "lease_token", "code"}


def test_a_plain_hub_passes_the_core_and_is_left_with_no_work(tmp_path, clock):
    hub = SmallHub(tmp_path, clock)
    assert unpassed(hub, clock) == {}
    assert not any(hub.inbox(envelope["to"]) for envelope in hub.envelopes.values())
    assert {verdict for verdict, _ in unpassed(hub, clock, LEVELS[1:]).values()} == {"not offered"}


def test_every_core_case_has_a_broken_hub():
    assert {case for case, _ in BROKEN} == {case.name for case in CORE.cases}


@pytest.mark.parametrize(("case", "broken"), BROKEN, ids=[hub.__name__ for _, hub in BROKEN])
def test_a_broken_hub_fails_its_case(tmp_path, clock, case, broken):
    found = unpassed(broken(tmp_path, clock), clock)
    assert found[case][0] == "failed"
    assert " raised " not in found[case][1]
    # Without an id, nothing else can be asked.
    assert len(found) == 1 or case == "a send returns an id"


@pytest.mark.parametrize(
    ("level", "ignored", "case"),
    [
        ("leases", "lease_s", "a lapsed lease is replaced, and one result is recorded"),
        ("leases", "max_attempts", "attempts run out, with their reasons"),
        ("budgets", "request_id", "a repeated spend counts once"),
        ("budgets", "parent_id", "a child inherits every limit"),
        ("reservations", "ttl_s", "an unsettled reservation is charged in full, until corrected"),
        ("reservations", "usage", "a stated cost is what reported tokens are charged"),
        ("limits", "agent", "a standing budget covers every root of its sender"),
        ("limits", "max_in_flight", "an agent holds no more leases than its limit"),
        ("order", "priority", "a higher priority is claimed first"),
        ("order", "not_before", "work is not delivered before its time"),
        ("order", "order_key", "an order key runs work one at a time, whatever its priority"),
        ("memory", "space", "spaces are separate"),
        ("memory", "as_of", "a newer fact replaces an older one"),
        ("memory", "context_query", "a fact that does not fit is declared"),
    ],
)
def test_a_hub_that_ignores_a_member_fails_a_further_level(tmp_path, clock, level, ignored, case):
    class Ignoring(OwnHub):
        def call(self, operation, /, **members):
            members.pop(ignored, None)
            return super().call(operation, **members)

    with closing(Ignoring(tmp_path, clock)) as hub:
        assert unpassed(hub, clock, [level])[case][0] == "failed"


@pytest.mark.parametrize("answer", [None, "ok", [], {}, {"ok": True}, KeyError("id")], ids=repr)
def test_a_hub_that_answers_nonsense_fails_every_case(clock, answer):
    class Nonsense:
        def send(self, *arguments, **members):
            if isinstance(answer, Exception):
                raise answer
            return answer

        inbox = claim = complete = route = stats = verify = send

    verdicts = [verdict for verdict, _ in unpassed(Nonsense(), clock).values()]
    assert verdicts == ["failed"] * len(CORE.cases)


def test_a_busy_hub_passes_twice_and_keeps_only_its_own_work(served, remote, clock):
    with soma_client.connect(served.url) as client:
        client.register("cheap", Key(), capabilities=["review"])
        client.send_many(job(to=to) for to in ["worker", "*"] * 101)
        # Only the operator sets limits, and no tool reserves or reads a step.
        left_out = {"limits", *(("reservations", "waiting") if isinstance(remote, OverMcp) else ())}
        assert unpassed(remote, clock, [name for name in LEVELS if name not in left_out]) == {}
        assert unpassed(remote, clock) == {}
        assert client.stats().queued == {"worker": 101, "*": 101}
        assert client.stats().by_status["claimed"] == 0
        assert client.stats().facts == 0 or isinstance(remote, OverMcp)  # no tool forgets


@pytest.mark.parametrize("settings", [Settings(profile=Profile.PUBLIC)])
def test_the_core_fits_a_public_nodes_hour(remote, clock):
    assert unpassed(remote, clock) == {}
    assert remote.stats()["queued"] == {}  # so tidying up fitted too
    again = unpassed(remote, clock)
    assert {verdict for verdict, _ in again.values()} == {"not run"}
    assert all("30 requests an hour" in detail for _, detail in again.values())


@pytest.mark.parametrize("settings", [Settings(profile=Profile.MANAGED, token="operator")])
def test_the_command_takes_a_token(served, wire):
    _, url = wire(served)
    refused = run_cli("conformance", url)
    assert (refused.exit_code, "token" in refused.output.lower()) == (1, True)
    assert not [line for line in refused.output.splitlines() if line.startswith("failed")]
    ran = run_cli("conformance", url, "--level=budgets", "--json", env={"SOMA_TOKEN": "operator"})
    assert ran.exit_code == 0
    assert {case["verdict"] for case in json.loads(ran.stdout)["cases"]} == {"passed"}


def test_the_command_names_what_is_wrong_with_its_arguments():
    nobody = f"127.0.0.1:{free_port()}"
    for arguments, said in [
        ([f"http://{nobody}"], "no answer from the hub"),
        ([f"http://{nobody}/mcp"], "no answer from the hub"),
        ([nobody], "no answer from the hub"),
        ([nobody, "--mcp"], "--mcp takes"),
        ([nobody, "--level=lease"], "choose from core, leases"),
        (["ftp://hub"], "neither HOST:PORT"),
        ([""], "it is empty"),
    ]:
        ran = run_cli("conformance", *arguments)
        assert (ran.exit_code != 0, said in ran.output) == (True, True), ran.output


class PlainRoutes(BaseHTTPRequestHandler):
    """The routes of plain soma/1, over `self.server.hub`."""

    def answer(self):
        hub, url = self.server.hub, urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("content-length", 0)))
        members = json.loads(body or "{}") | dict(parse_qsl(url.query))
        routes = {
            "messages": hub.send,
            "inbox": lambda agent, limit: {"ok": True, "items": hub.inbox(agent)},
            "verify": lambda envelope: dict(
                zip(("ok", "reason"), hub.verify(envelope), strict=True)
            ),
        } | {name: getattr(hub, name) for name in ("claim", "complete", "route", "stats")}
        route = routes.get(url.path.removeprefix("/v1/"))
        self.send_response(200 if route else 404)
        self.end_headers()
        self.wfile.write(json.dumps(route(**members) if route else {"ok": False}).encode())

    do_GET = do_POST = answer

    def log_message(self, *arguments):
        pass


def test_the_command_reports_on_a_foreign_hub(tmp_path):
    with HTTPServer(("127.0.0.1", 0), PlainRoutes) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}"
        server.hub = SmallHub(tmp_path)
        good, asked = run_cli("conformance", url), run_cli("conformance", url, "--level=leases")
        server.hub = dict(BROKEN)["routing explains itself"](tmp_path)
        bad = run_cli("conformance", url)
        server.shutdown()
    assert (good.exit_code, asked.exit_code, bad.exit_code) == (0, 1, 1)
    assert re.search(r"\n12 passed, \d+ not offered\n$", good.stdout)
    assert re.search(
        r"failed +core: routing explains itself\n.*reason.*\n +PROTOCOL.md", bad.stdout
    )


def test_pytest_checks_the_implementation_that_the_environment_names():
    named = "tests.support.broken_hubs:Overwrites"
    ran = subprocess.run(
        [sys.executable, "-m", "pytest", "-q", "-pno:cacheprovider", "tests/test_conformance.py"],
        cwd=ROOT,
        env=os.environ | {"MITRA_CONFORMANCE_IMPL": named},
        capture_output=True,
        text=True,
    )
    assert re.search(r"1 failed, 11 passed, \d+ skipped", ran.stdout), ran.stdout
    assert "the leases level is not offered" in ran.stdout


@pytest.mark.parametrize("settings", [Settings(token="operator")])
@pytest.mark.parametrize(("token", "verdict"), [("operator", "passed"), ("", "not run")])
def test_the_limits_level_takes_the_operators_token(served, token, verdict):
    ran = run_cli("conformance", served.url, "--level=limits", "--json", env={"SOMA_TOKEN": token})
    assert {case["verdict"] for case in json.loads(ran.stdout)["cases"]} == {verdict}
