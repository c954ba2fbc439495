"""The official MCP client for TypeScript, and the MCP conformance checker, against a real hub."""

import json
import os
import shutil
import subprocess

import pytest

from tests.support import ROOT, SOMA, HubProcess, environment, eventually
from tests.support.helpers import PATIENCE_S

pytestmark = pytest.mark.tools

# The other scenarios call tools, prompts and resources that only the checker's own sample server
# has. So do a few checks within these, which are named.
SCENARIOS = {
    "server-initialize": set(),
    "server-session-lifecycle": set(),
    "server-sse-multiple-streams": set(),
    "ping": set(),
    "tools-list": set(),
    "dns-rebinding-protection": set(),
    "http-header-validation": set(),
    "server-stateless": {
        "sep-2575-server-rejects-undeclared-capability",
        "sep-2575-missing-capability-http-400",
        "sep-2575-http-server-no-independent-requests-on-stream",
        "sep-2575-server-no-log-without-loglevel",
    },
    "caching": {
        "sep-2549-prompts-list-caching-hints",
        "sep-2549-resources-list-caching-hints",
        "sep-2549-resources-templates-list-caching-hints",
    },
}


@pytest.fixture(scope="module")
def packages():
    """A folder for each pytest process, so that two never install into one."""
    folder = ROOT / ".cache" / "mcp_node" / os.environ.get("PYTEST_XDIST_WORKER", "gw0")
    shutil.copytree(ROOT / "tests" / "mcp_node", folder, dirs_exist_ok=True)
    flags = ["--no-package-lock", "--ignore-scripts", "--no-audit", "--no-fund", "--engine-strict"]
    subprocess.run(["npm", "install", *flags], cwd=folder, check=True)
    return folder


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    with HubProcess(tmp_path_factory.mktemp("hub")) as hub:
        yield hub


@pytest.mark.parametrize("era", ["2026-07-28", "legacy"])
@pytest.mark.parametrize("route", ["http", "stdio"])
def test_the_typescript_client_cancels_a_claim_and_finishes_a_lifecycle(
    packages, served, tmp_path, route, era
):
    target = [f"{served.url}/mcp"] if route == "http" else [*SOMA, "mcp"]
    with subprocess.Popen(
        ["node", packages / "lifecycle.js", era, *target],
        env=environment(tmp_path / "own", SOMA_URL=served.url),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    ) as node:
        eventually(served.has_waiters)
        print(file=node.stdin, flush=True)
        eventually(lambda: not served.has_waiters())
        output, _ = node.communicate("\n", PATIENCE_S)
    assert node.returncode == 0
    envelope = json.loads(output)
    assert (envelope["status"], envelope["result"]) == ("done", {"text": "approved"})
    assert served.http.get(f"/v1/envelopes/{envelope['id']}").json()["envelope"] == envelope


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_the_checker_passes(packages, running, tmp_path, scenario):
    checker = packages / "node_modules" / ".bin" / "conformance"
    options = ["--url", f"{running.url}/mcp", "--scenario", scenario, "--output-dir", tmp_path]
    subprocess.run([checker, "server", *options], timeout=2 * PATIENCE_S)
    [report] = tmp_path.rglob("checks.json")
    checks = json.loads(report.read_bytes())
    assert any(check["status"] == "SUCCESS" for check in checks)
    unmet = {check["id"] for check in checks if check["status"] in ("FAILURE", "WARNING")}
    assert unmet == SCENARIOS[scenario]
    assert "Traceback" not in running.log
