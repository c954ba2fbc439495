"""Managed hubs and public nodes: privacy, quotas, rate limits, proxies and TLS."""

import ssl
from dataclasses import replace
from types import SimpleNamespace

import grpc
import httpx
import pytest
import trustme

import soma_client
from soma import Hub, Key
from soma.v1 import hub_pb2_grpc, work_pb2
from soma_server.settings import Profile, Settings
from tests.support import HubProcess, job, refused, soma
from tests.support.callers import MANAGED, OPERATOR_TOKEN, enrolled, inside, stored

pytestmark = pytest.mark.transports("socket", "http")
PUBLIC = Settings(Profile.PUBLIC)


def on(*settings):
    return pytest.mark.parametrize("settings", settings, ids=lambda each: each.profile)


@pytest.fixture
def operator(served):
    return inside(served.engine)


@pytest.fixture
def agent(connect, operator):
    """Registers an agent, and gives a client that has its key."""
    return lambda name, **offer: connect(**enrolled(operator, name, **offer))


@on(Settings(), MANAGED)
def test_private_work_is_not_read_or_completed_by_others(agent, home):
    lead, worker, outsider = agent("lead"), agent("worker"), agent("outsider")
    id = lead.send(job()).id
    lease = worker.claim(id).lease.token
    assert (outsider.list(), outsider.list(to="worker"), outsider.usage().rows) == ([], [], [])
    assert not outsider.stats().queued
    before = stored(home)
    for attempt in (
        lambda: outsider.get(id),
        lambda: outsider.tree(id),
        lambda: outsider.inbox("worker"),
        lambda: outsider.complete(id, "mine"),
        lambda: outsider.complete(id, "mine", "worker", lease_token=lease),
        lambda: outsider.spend(id, 1, lease_token=lease),
        lambda: outsider.send(job(sender="outsider", parent_id=id), lease_token=lease),
    ):
        with refused(403):
            attempt()
    assert stored(home) == before
    assert [each.id for each in worker.list()] == [each.id for each in lead.list()] == [id]


@on(MANAGED)
def test_work_for_anyone_is_private_from_those_who_may_not_claim_it(agent, home):
    lead, able = agent("lead"), agent("able", capabilities=["review"], cost_per_call=0.10)
    id = lead.send(job(to="*", capability=["review"], price_usdc=0.10)).id
    for unable in (agent("unskilled"), agent("dear", capabilities=["review"], cost_per_call=0.11)):
        assert (unable.inbox(), unable.list()) == ([], [])
        before = stored(home)
        for attempt in (unable.get, unable.decline, unable.claim, unable.complete):
            with refused(403):
                attempt(id)
        assert stored(home) == before
    assert able.get(id).envelope.id == id
    assert able.decline(id).status == able.decline(id).status == "queued"


@on(MANAGED)
def test_a_signature_alone_does_not_send_on_a_managed_hub(hub, agent, operator):
    signed = job().sign(enrolled(operator, "lead")["key"])
    with refused(401, "token"):
        hub.send(signed)
    with refused(403, "identity"):
        agent("worker").send(signed)


@on(Settings(Profile.MANAGED))
def test_a_managed_hub_with_no_token_is_not_opened_by_an_empty_one(served, home):
    before = stored(home)
    for header in ("Bearer", "", "Bearer None", "Basic Og=="):
        reply = served.http.post(
            "/v1/messages", json=job().to_send(), headers={"authorization": header}
        )
        assert (reply.status_code, reply.json()["rule"]) == (401, "token")
    assert stored(home) == before


@on(replace(MANAGED, max_body=2000))
def test_the_body_limit_is_a_setting(connect):
    hub = connect(token=OPERATOR_TOKEN)
    hub.send(job(input="x" * 1000))
    with refused(413):
        hub.send(job(input="x" * 2000))


def test_a_quota_counts_accepted_envelopes_by_sender_and_survives_a_restart(home, clock):
    options = {"settings": Settings.from_env({"SOMA_QUOTA_PER_HOUR": "2"}), "clock": clock}
    first = job()
    with Hub(home, **options) as hub:
        hub.send(first)
        hub.send(first)
        with refused(403):
            hub.send(job(mandate={"allowed_payees": ["another"]}))
        assert [getattr(each, "rule", "") for each in hub.send_many([job(), job()])] == [
            "",
            "quota",
        ]
    with Hub(home, **options) as hub:
        with refused(429, "quota") as caught:
            hub.send(job(sender="LEAD"))
        hub.send(first)
        hub.send(job(sender="another"))
        clock.advance(caught.value.retry_after_s - 1)
        with refused(429, "quota"):
            hub.send(job())
        clock.advance(1)
        hub.send(job())


@on(Settings(quota_per_hour=2), replace(MANAGED, quota_per_hour=2))
def test_nobody_can_use_up_a_registered_agents_quota(hub, agent):
    lead, worker = agent("lead"), agent("worker")
    received = worker.get(lead.send(job()).id).envelope
    for client in (hub, worker):
        client.send_many([job(), job().sign(Key()), received, received])
    assert lead.send(job()).id
    with refused(429, "quota"):
        lead.send(job())


@on(PUBLIC)
def test_a_public_node_stores_only_what_is_public(hub, home):
    for members in ({}, {"visibility": "shared"}):
        sent = hub.send(job(**members).to_send())
        assert any("now public" in warning for warning in sent.warnings)
        found = hub.get(sent.id)
        assert (found.envelope.visibility, found.signature_ok) == ("public", True)
    before = stored(home)
    for envelope in (job(visibility="private"), job(visibility="shared").sign(Key())):
        with refused(403, "visibility"):
            hub.send(envelope)
    assert stored(home) == before


@on(PUBLIC)
def test_a_public_node_hides_what_another_profile_left_in_its_store(hub, home):
    with Hub(home) as earlier:
        private = earlier.send(job()).id
    public = hub.send(job(visibility="public")).id
    assert [each.id for each in hub.list()] == [public]
    assert [item.envelope.id for item in hub.inbox("worker")] == [public]
    for attempt in (
        hub.get,
        hub.tree,
        hub.complete,
        hub.cancel,
        lambda id: hub.claim(id, "worker"),
    ):
        with refused(403, "visibility"):
            attempt(private)
    assert hub.claim(agent="worker").envelope.id == public


@on(PUBLIC)
def test_a_public_node_takes_thirty_requests_an_hour(hub, served, clock):
    for _ in range(30):
        hub.stats()
    with refused(429, "rate"):
        hub.stats()
    assert served.http.get("/v1/stats").headers["retry-after"] == "3600"
    assert served.http.get("/livez").status_code == 200
    clock.advance(3600)
    assert hub.stats().envelopes == 0


def _admitted_over_http(served, forwarded_for):
    return served.http.get("/v1/stats", headers={"x-forwarded-for": forwarded_for}).is_success


def _admitted_over_grpc(served, forwarded_for):
    with grpc.insecure_channel(served.grpc, [("grpc.enable_http_proxy", 0)]) as channel:
        stats = hub_pb2_grpc.HubServiceStub(channel).Stats
        asked = stats.future(work_pb2.StatsRequest(), metadata=[("x-forwarded-for", forwarded_for)])
        return asked.code() is grpc.StatusCode.OK


def behind(proxies):
    env = {"SOMA_PUBLIC": "1", "SOMA_PUBLIC_REQUESTS_PER_HOUR": "1"}
    return Settings.from_env(env | {"SOMA_TRUSTED_PROXIES": proxies})


@pytest.mark.parametrize("admitted", [_admitted_over_http, _admitted_over_grpc])
@pytest.mark.parametrize(
    ("settings", "second", "is_another_client"),
    [
        (behind(""), "2001:db8:2::1", False),
        (behind("198.51.100.0/24"), "2001:db8:2::1", False),
        (behind("127.0.0.1"), "2001:db8:2::1", True),
        (behind("127.0.0.1"), "2001:db8:1::2", False),
        (behind("127.0.0.1"), "192.0.2.9, 2001:db8:1::1", False),
        (behind("127.0.0.1, 198.51.100.0/24"), "2001:db8:1::1, 198.51.100.7", False),
    ],
)
def test_forwarding_headers_count_only_behind_a_named_proxy(
    served, admitted, second, is_another_client
):
    assert admitted(served, "2001:db8:1::1")
    assert admitted(served, second) is is_another_client


def test_a_real_hub_ignores_forwarding_headers_by_default(home):
    with (
        HubProcess(home, {"SOMA_PUBLIC": "1", "SOMA_PUBLIC_REQUESTS_PER_HOUR": "1"}) as process,
        httpx.Client(base_url=process.url, trust_env=False, verify=False) as http,
    ):
        admitted = [_admitted_over_http(SimpleNamespace(http=http), f"192.0.2.{n}") for n in (1, 2)]
    assert admitted == [True, False]


def test_tls_serves_both_ports_and_nothing_in_clear(home, tmp_path):
    authority, ca = trustme.CA(), str(tmp_path / "ca.pem")
    authority.cert_pem.write_to_path(ca)
    trustme.CA().cert_pem.write_to_path(unrelated := str(tmp_path / "unrelated.pem"))
    issued = authority.issue_cert("127.0.0.1")
    issued.cert_chain_pems[0].write_to_path(cert := str(tmp_path / "cert.pem"))
    issued.private_key_pem.write_to_path(key := str(tmp_path / "key.pem"))
    env = {"SOMA_TLS_CERT": cert, "SOMA_TLS_KEY": key, "SOMA_MANAGED": "1", "SOMA_TOKEN": "secret"}

    with HubProcess(home, env) as process:
        assert process.url.startswith("https://") and process.grpc.startswith("grpcs://")
        for address in (process.url, process.grpc):
            with soma_client.connect(address, token="secret", ca=ca) as hub:
                assert hub.get(hub.send(job()).id).signature_ok
            clear = address.replace("s://", "://")
            for options in ({"address": address, "ca": unrelated}, {"address": clear}):
                with (
                    soma_client.connect(token="secret", timeout=0.2, **options) as hub,
                    pytest.raises(soma_client.Unreachable),
                ):
                    hub.stats()
        trusting = ssl.create_default_context(cafile=ca)
        assert (
            httpx.get(f"{process.url}/healthz", verify=trusting, trust_env=False).status_code == 401
        )

    ran = soma(home, "serve", "--port=0", "--grpc-port=0", env=env | {"SOMA_TLS_KEY": ca})
    assert ran.returncode == 1 and "no PEM certificate and its key" in ran.stderr
