"""A public node and private work never share a store."""

import httpx
import pytest

from soma import Hub
from soma_server.settings import Profile, Settings
from tests.support import HubProcess, job, refused

PUBLIC = {"SOMA_PUBLIC": "1"}
USES = {
    "work": lambda hub: hub.send(job()),
    "agent": lambda hub: hub.create_token("payroll"),
}


@pytest.mark.parametrize("use", USES.values(), ids=USES)
def test_a_used_store_is_not_served_to_the_public(home, use):
    with Hub(home) as own:
        use(own)
    with (
        pytest.raises(RuntimeError, match="its agents, usage and receipts"),
        HubProcess(home, PUBLIC),
    ):
        pass
    with Hub(home) as own:
        assert own.send(job()).id


def test_unless_its_operator_says_so_once(home):
    with Hub(home) as own:
        own.create_token("shown")
    for env in (PUBLIC | {"SOMA_PUBLISH_STORE": "1"}, PUBLIC):
        with HubProcess(home, env) as hub:
            assert "shown" in httpx.get(f"{hub.url}/v1/agents", trust_env=False).text


def test_a_public_nodes_store_takes_no_private_work(home):
    with Hub(home, settings=Settings(Profile.PUBLIC)) as operator:
        operator.create_token("on offer")
    with refused(400, "setting", "belongs to a public node"):
        Hub(home)
    with HubProcess(home, PUBLIC) as hub, hub.connect() as visitor:
        assert visitor.send(job()).id
