"""What the hub serves of the console, with no browser."""

import pytest

from soma_server.settings import Profile, Settings
from soma_server.web import pages
from tests.support import run_cli
from tests.support.callers import MANAGED

PATHS = ["/", "/envelopes/a/b", "/trees", "/agents", "/hub", "/hub/demo/recall", "/hub/verify"]


@pytest.mark.parametrize("settings", [Settings(Profile.PUBLIC, public_requests_per_hour=1)])
def test_pages_are_strict_and_cost_a_visitor_no_request(served):
    for path in PATHS:
        policy = served.http.get(path).raise_for_status().headers["content-security-policy"]
        assert policy.startswith("default-src 'none'") and "unsafe" not in policy
    for name in pages.files():
        served.http.get(f"/console/{pages.version()}/{name}").raise_for_status()
    assert served.http.get(f"/console/{pages.version()}/%2E%2E/pages.py").status_code == 404
    assert [served.http.get("/v1/stats").status_code for _ in range(2)] == [200, 429]


@pytest.mark.parametrize("settings", [MANAGED])
def test_a_managed_hub_shows_a_stranger_only_the_sign_in_page(served):
    assert {served.http.get(path).text for path in PATHS} == {served.http.get("/sign-in").text}
    assert served.http.get("/hub/verify", headers={"authorization": "Bearer x"}).status_code == 401


def test_the_token_command_prints_the_operators_token(home, request):
    assert run_cli("token").exit_code == 1 and not home.exists()
    served = request.getfixturevalue("served")
    headers = {"authorization": f"Bearer {run_cli('token').stdout.strip()}"}
    assert served.http.get("/v1/identity", headers=headers).json()["operator"]
