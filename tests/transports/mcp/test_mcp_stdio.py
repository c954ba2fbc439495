"""`soma mcp`, as a host runs it."""

import asyncio
import json
import subprocess
from contextlib import ExitStack

import pytest

import soma_client
from soma import Hub, Key
from soma_client.home import Home
from soma_client.links.base import Address
from soma_client.links.http import HttpLink
from soma_server.transports.mcp import stdio
from soma_server.transports.mcp.arguments import members_for
from soma_server.transports.mcp.tools import TOOLS
from tests.support import SOMA, environment, eventually, free_port, job, refused
from tests.support.mcp import HELLO, JOB, lifecycle, over_stdio, rpc

pytestmark = pytest.mark.slow


def test_with_no_hub_running_it_opens_the_store(home):
    home.mkdir()
    with over_stdio(home) as host, Hub(home) as hub:
        lifecycle(host)
        waiting = host.start("claim", agent="worker", wait_s=40)
        id = hub.send(job()).id
        assert waiting.result().structured_content["envelope"]["id"] == id


@pytest.mark.parametrize(("address", "mode"), [("url", "legacy"), ("grpc", "auto")])
def test_a_lifecycle_and_a_cancelled_claim_on_a_served_hub(served, tmp_path, address, mode):
    with over_stdio(tmp_path / "own", mode=mode, SOMA_URL=getattr(served, address)) as host:
        lifecycle(host)
        waiting = host.start("claim", agent="worker", wait_s=40)
        eventually(served.has_waiters)
        waiting.cancel()
        eventually(lambda: not served.has_waiters())
        assert host.wait(id=host.send(**JOB)["id"], wait_s=0)["envelope"]["status"] == "queued"


def test_as_an_agent_it_proves_its_key_signs_and_remembers_its_leases(served, tmp_path):
    own = Home(tmp_path / "own")
    with ExitStack() as stack:
        client = stack.enter_context(soma_client.connect(served.url))
        soma_client.connect(served.url).register("worker", own.key("worker"))
        host = stack.enter_context(over_stdio(own.path, "--agent=worker", SOMA_URL=served.url))

        asked = {"goal": "ship", "task": "sign off", "to": "lead", "id": "chosen"}
        assert host.send(**asked) == host.send(**asked)
        assert host.send(**asked | {"task": "another"})["code"] == "duplicate"
        assert client.verify(client.get("chosen").envelope).origin == "sender"
        assert host.send(**JOB)["rule"] == "identity"

        id = client.send(job()).id
        host.claim()
        host.fail(id=id, retry_after_s=0)
        assert host.claim()["lease"]["attempt"] == 2
        assert host.complete(id=id, result="approved", facts=[{"text": "It is sound."}])["fact_ids"]
        assert client.get(id).receipt.agent == "worker"


def test_standard_output_holds_only_the_protocol(home):
    home.mkdir()
    with subprocess.Popen(
        [*SOMA, "mcp"],
        env=environment(home, SOMA_PLUGINS="no_such_plugin:components"),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        encoding="utf-8",
    ) as process:
        for message in (HELLO, rpc("tools/call", 2, name="soma_send", arguments=JOB)):
            print("not JSON", json.dumps(message), sep="\n", file=process.stdin, flush=True)
            while (reply := json.loads(process.stdout.readline())).get("id") != message["id"]:
                assert "error" in reply
        assert reply["result"]["structuredContent"]["ok"]
        process.stdin.close()
        assert (process.stdout.read(), process.wait()) == ("", 0)


def relay(link, tool, **arguments):
    return asyncio.run(stdio._Agent(link).relay(TOOLS[tool], members_for(TOOLS[tool], arguments)))


def test_a_write_whose_reply_is_lost_happens_once(served):
    class LosesEveryOtherReply(HttpLink):
        lost = False

        def _send(self, *arguments):
            answer = super()._send(*arguments)
            self.lost = not self.lost
            if self.lost:
                raise ConnectionResetError
            return answer

    link = LosesEveryOtherReply(Address.parse(served.url), 30)
    first, _ = (relay(link, "soma_send", **JOB).id for _ in range(2))
    assert relay(link, "soma_claim", agent="worker").envelope.id == first
    assert relay(link, "soma_spend", id=first, amount_usd=1).budget.spent_usd == 1
    assert relay(link, "soma_stats").envelopes == 2


def test_when_the_hub_is_down_the_model_is_told_how_to_repeat_safely():
    link = HttpLink(Address.parse(f"http://127.0.0.1:{free_port()}"), 0.01)
    with refused(503, "unreachable", naming="repeat the call with the id '"):
        relay(link, "soma_send", **JOB)


def test_it_proves_a_key_only_to_the_hub_that_is_pinned(served, tmp_path):
    own = Home(tmp_path / "own")
    with soma_client.connect(served.url) as client:
        client.register("worker", own.key("worker"))
    pinned = {"SOMA_URL": served.url, "SOMA_HUB_KEY": Key().public_key}
    with over_stdio(own.path, "--agent=worker", **pinned) as host:
        assert host.inbox().get("rule") == "proof"


def test_inside_a_workers_command_it_acts_under_that_claim(served, tmp_path):
    with soma_client.connect(served.url) as hub:
        id = hub.send(job(mandate={"max_cost_usd": 1})).id
        hub.claim(id, "worker")
        hub.fail(id, retry_after_s=0)
        held = {"SOMA_ENVELOPE_ID": id, "SOMA_LEASE": hub.claim(id, "worker").lease.token}
        with over_stdio(tmp_path, SOMA_URL=served.url, SOMA_AGENT="worker", **held) as host:
            part = {"goal": "ship", "task": "test it", "to": "tester"}
            child, apart = host.send(**part)["id"], host.send(**part, parent_id="")["id"]
            assert [hub.get(each).envelope.parent_id for each in (child, apart)] == [id, None]
            assert host.spend(id=id, amount_usd=0.25)["budget"]["remaining_usd"] == 0.75
            assert id in host._client.instructions


def test_a_revoked_key_does_not_leave_the_model_with_the_operators_rights(home):
    with Hub(home) as hub:
        hub.register("worker", Home(home).key("worker"))
        hub.revoke("worker")
    with over_stdio(home, "--agent=worker") as host:
        assert [host.inbox(agent=name).get("rule") for name in ("worker", "lead")] == ["proof"] * 2
