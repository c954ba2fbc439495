"""Who may use the operator's keys, and for what."""

import ssl
import subprocess
import sys

import pytest
import trustme

import soma_client
from soma import Key
from soma_client.home import Home
from soma_server.settings import Profile, Settings
from soma_server.transports.private_hub import private_hub
from tests.support import HubProcess, ServedHub, environment, job
from tests.support.callers import MANAGED, OPERATOR_TOKEN, inside
from tests.support.federation import NOWHERE, Puppet, Site, remote
from tests.support.gateway import KEY_ENV, Agent, Gateway, add_providers
from tests.support.provider import KEY


def refusal(reply):
    return reply.status_code, reply.json()["error"]["message"].partition(":")[0]


def test_a_key_is_good_only_under_its_own_live_lease(gateway, provider, clock):
    first = gateway.agent(1)
    token = first.claim.lease.token
    assert token not in first.llm.key
    assert gateway.hub.claim(first.id, "worker", lease_token=token).llm.key == first.llm.key
    clock.advance(901)
    assert refusal(first.post()) == (401, "model_key")
    second = gateway.claim(first.id)
    assert refusal(first.post()) == (401, "model_key")
    assert second.post().status_code == 200
    gateway.hub.complete(second.id)
    assert refusal(second.post()) == (401, "model_key")
    assert len(provider.calls) == 1


def test_nothing_else_is_a_key_and_a_key_is_nothing_else(gateway, provider, served):
    agent = gateway.agent(1)
    key = agent.llm.key
    altered = key[:20] + ("B" if key[20] == "A" else "A") + key[21:]
    for wrong in ("x", KEY, altered, key[:-4], Home().operator_token(), agent.claim.lease.token):
        reply = agent.post(headers={"authorization": f"Bearer {wrong}"})
        assert refusal(reply) == (401, "model_key")
    assert not provider.calls
    assert (
        served.http.get("/v1/stats", headers={"authorization": f"Bearer {key}"}).status_code == 401
    )


def test_revoking_an_agent_ends_its_keys(gateway):
    gateway.hub.register("worker", Key())
    agent = gateway.agent(1)
    gateway.hub.revoke("worker")
    assert refusal(agent.post()) == (401, "model_key")


def test_the_mandate_sees_the_provider_as_payee_and_counts_its_calls(gateway, provider):
    limits = {"allowed_payees": ["worker", "openai"], "max_calls": 1, "approve_over_usd": 0}
    agent = gateway.agent(1, mandate=limits)
    assert refusal(agent.post("messages")) == (403, "payee")
    assert refusal(agent.post("messages/count_tokens", model="m")) == (403, "payee")
    assert agent.post().status_code == 200
    assert refusal(agent.post()) == (403, "calls")
    assert len(provider.calls) == 1


def test_an_attempt_that_fails_for_want_of_money_is_the_last(gateway):
    agent = gateway.agent(0.0001)
    assert refusal(agent.post()) == (402, "amount")
    assert gateway.hub.fail(agent.id, "402").status == "failed"


def test_a_standing_budget_binds_fresh_roots(gateway, provider):
    provider.behave(output_tokens=100)
    gateway.hub.set_limit("lead", budget_usd=0.005, period="day")
    replies = [gateway.agent().post() for _ in range(5)]
    assert replies[0].status_code == 200
    assert refusal(replies[-1]) == (402, "standing_budget")
    assert provider.bill <= 5_000_000


def test_an_id_of_the_providers_is_only_for_the_agent_that_got_it(gateway, provider):
    earlier = gateway.agent(1).post("responses").json()["id"]
    # Without the count that came with the id, a context window would have to be reserved.
    assert gateway.agent(0.01).post("responses", previous_response_id=earlier).status_code == 200
    other = gateway.agent(1, to="other")
    assert refusal(other.post("responses", previous_response_id=earlier)) == (403, "provider_id")
    url = f"{provider.url}/v1"
    gateway.hub.add_provider(
        "openai", base_url=url, key_env=KEY_ENV, shared_ids=[earlier], replace=True
    )
    assert other.post("responses", previous_response_id=earlier).status_code == 200


def test_a_request_may_use_several_ids(gateway):
    agent = gateway.agent(1)
    first, second = (agent.post("responses").json() for _ in range(2))
    said = [*first["output"], *second["output"], {"role": "user", "content": "More"}]
    assert agent.post("responses", input=said).status_code == 200
    other = gateway.agent(1, to="other")
    assert refusal(other.post("responses", input=said)) == (403, "provider_id")


class Policy:
    name = "no-opus"
    seen = []  # noqa: RUF012

    def check(self, action, mandate):
        self.seen.append(action)
        return "opus" not in action.get("model", ""), "too dear"


def components():
    return {"mandate": Policy()}


@pytest.mark.parametrize("settings", [Settings(plugins=(f"{__name__}:components",))])
def test_a_mandate_plugin_sees_the_model(gateway, provider):
    agent = gateway.agent(1)
    assert refusal(agent.post("messages", model="claude-opus-5-5")) == (403, "policy")
    assert agent.post("messages").status_code == 200
    action = Policy.seen[-1]
    assert (action["kind"], action["payee"]) == ("spend", "anthropic")
    assert action["amount"] == agent.calls[0].reserved_usd
    assert len(provider.calls) == 1


def test_on_a_managed_hub_an_agents_root_needs_a_standing_budget(provider, home, monkeypatch):
    monkeypatch.setenv(KEY_ENV, KEY)
    with (
        ServedHub(home, settings=MANAGED) as served,
        Gateway(served.url, provider, OPERATOR_TOKEN) as gateway,
    ):
        token = gateway.hub.register("lead", Key()).token
        assert gateway.agent(1).post().status_code == 200
        lead = gateway.enter_context(soma_client.connect(served.url, token=token))
        root = gateway.claim(lead.send(job(mandate={"max_cost_usd": 1000})).id)
        child = gateway.agent(sender="worker", parent_id=root.id)
        gateway.hub.set_limit("worker", budget_usd=1, period="day")
        for agent in (root, child):
            reply = agent.post()
            assert reply.status_code == 402
            assert "soma limits set lead --budget" in reply.json()["error"]["message"]
        gateway.hub.set_limit("lead", budget_usd=1, period="day")
        assert child.post().status_code == 200


def test_the_operators_retry_of_an_agents_root_needs_one_too(provider, home, monkeypatch):
    monkeypatch.setenv(KEY_ENV, KEY)
    with (
        ServedHub(home, settings=MANAGED) as served,
        Gateway(served.url, provider, OPERATOR_TOKEN) as gateway,
    ):
        hub, token = gateway.hub, gateway.hub.register("lead", Key()).token
        lead = gateway.enter_context(soma_client.connect(served.url, token=token))
        for sender, status in ((lead, 402), (hub, 200)):
            first = gateway.claim(sender.send(job(mandate={"max_cost_usd": 1000})).id)
            hub.fail(first.id, "no model", final=True)
            assert gateway.claim(hub.retry(first.id).id).post().status_code == status


def test_a_peers_root_needs_a_standing_budget(provider, home, monkeypatch):
    monkeypatch.setenv(KEY_ENV, KEY)
    with Site(home) as site, Gateway(site.url, provider) as gateway:
        peer = Puppet(site, Key())
        gateway.hub.add_peer("b", NOWHERE, peer.key.public_key)
        peer.hand_over(arrived := remote(to="worker@a", mandate={"max_cost_usd": 1}))
        agent = gateway.claim(arrived.id)
        assert "soma limits set lead@b --budget" in agent.post().json()["error"]["message"]
        gateway.hub.set_limit("lead@b", budget_usd=1, period="day")
        assert agent.post().status_code == 200


def test_a_public_node_has_no_gateway(home):
    with ServedHub(home, settings=Settings(Profile.PUBLIC)) as served:
        hub = inside(served.engine)
        hub.add_provider("openai", base_url="http://127.0.0.1:1")
        assert hub.claim(hub.send(job(visibility="public")).id, "worker").llm is None
        assert refusal(served.http.post("/llm/openai/v1/responses")) == (403, "provider")


def test_a_claim_gives_the_urls_by_which_its_caller_came(gateway, served):
    def urls(**headers):
        members = {"id": gateway.hub.send(job()).id, "agent": "worker"}
        return served.http.post("/v1/claim", json=members, headers=headers).json()["llm"][
            "base_urls"
        ]

    assert urls() == {
        "anthropic": f"{served.url}/llm/anthropic",
        "openai": f"{served.url}/llm/openai/v1",
    }
    proxied = urls(host="localhost:8443", **{"x-forwarded-proto": "https"})
    assert proxied["anthropic"] == "https://localhost:8443/llm/anthropic"


@pytest.mark.parametrize("settings", [Settings(gateway_url="https://hub.example/soma")])
def test_the_operator_can_state_the_url(gateway):
    assert gateway.agent().llm.base_urls["openai"] == "https://hub.example/soma/llm/openai/v1"


def test_a_claim_over_grpc_with_tls_leads_to_the_gateway(provider, home, tmp_path):
    authority, pem, ca = trustme.CA(), tmp_path / "hub.pem", tmp_path / "ca.pem"
    authority.issue_cert("localhost").private_key_and_cert_chain_pem.write_to_path(pem)
    authority.cert_pem.write_to_path(ca)
    env = {KEY_ENV: KEY, "SOMA_TLS_CERT": str(pem), "SOMA_TLS_KEY": str(pem)}
    with HubProcess(home, env) as process:
        address, token = f"grpcs://localhost:{process.grpc_port}", Home().operator_token()
        with soma_client.connect(address, token=token, ca=str(ca)) as hub:
            add_providers(hub, provider)
            claim = hub.claim(hub.send(job()).id, "worker")
            with Agent(hub, claim, ssl.create_default_context(cafile=ca)) as agent:
                assert agent.post().status_code == 200
                assert agent.spent == provider.bill


def test_the_private_hub_has_the_gateway(provider, home, monkeypatch):
    monkeypatch.setenv(KEY_ENV, KEY)
    with private_hub(Home(), Settings()) as url, Gateway(url, provider) as gateway:
        agent = gateway.agent(1)
        assert agent.post("messages", stream=True).status_code == 200
        assert agent.spent == provider.bill


def test_a_hub_loads_the_gateway_only_when_it_is_called(home):
    heavy = {"aiohttp", "genai_prices", "jiter", "msgspec"}
    program = f"import sys, soma_server.serve; print({heavy} & set(sys.modules))"
    assert (
        subprocess.check_output([sys.executable, "-c", program], env=environment(home))
        == b"set()\n"
    )
