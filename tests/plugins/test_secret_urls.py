"""A secret in a URL is used, and never shown."""

import json
from base64 import b64encode

import httpx
import pytest

from soma import Hub, Key, Mandate
from soma_client.worker import Fail
from soma_server.plugins.opa import OpaEvaluator
from soma_server.settings import Settings
from soma_server.transports.a2a.forward import Forwarder
from tests.service.payments.steps import enrol, send_paid
from tests.support import HubProcess, eventually, free_port, job, on_loop, refused, run_cli
from tests.support.facilitator import Facilitator
from tests.support.history import alter
from tests.support.mock_http import answering

USER = "me:hunter2%2Fx"
BASIC = b64encode(b"me:hunter2/x").decode()


def assert_no_secret(*texts):
    for text in map(str, texts):
        assert "hunter2" not in text and BASIC not in text, text


def test_an_anchor_is_given_its_secrets_and_nothing_shows_them(home):
    with answering(401, lambda request: f"no entry for {request}") as (place, heard):
        env = {"SOMA_ANCHOR_IPFS": f"http://{USER}@{place}/hunter2-path/?key=hunter2-query"}
        with HubProcess(home, env) as process, process.connect() as hub:
            hub.send(job(visibility="shared"))
            [problem] = eventually(lambda: hub.health().problems)
            pages = [httpx.get(process.url + p, trust_env=False) for p in ("/healthz", "/metrics")]
            commands = (["doctor"], ["history", "verify"], ["history", "export"])
            printed = [run_cli(*command, env=env).output for command in commands]
            assert_no_secret(*(page.text for page in pages), *printed, process.log)
    assert_no_secret(alter(home, "SELECT * FROM anchors"))
    assert "HTTP 401: no entry" in problem and "HTTP 401" in printed[1]
    path, authorization = heard[0]
    assert path.startswith("/hunter2-path/api/v0/files/write?key=hunter2-query&arg=")
    assert authorization == f"Basic {BASIC}"


@pytest.mark.parametrize(
    "form",
    [
        "ftp://me:hunter2@{}",
        "me:hunter2@{}",
        "http://me:hunter2/x@{}",
        "http://me:x#hunter2@{}",
        "http://me:hunter2\u2100@{}",
        "http://me:hunter2",
        "ftp://{}/hunter2?key=a@hunter2",
    ],
)
def test_a_url_that_is_refused_is_not_repeated(home, form):
    url = form.format(f"127.0.0.1:{free_port()}")
    names = ("ANCHOR_IPFS", "ANCHOR_NOSTR", "X402_FACILITATOR", "DATABASE", "URL")
    ran = [
        *(run_cli(c, env={f"SOMA_{name}": url}) for name in names for c in ("stats", "doctor")),
        run_cli("peer", "add", "far", url, Key().public_key),
        run_cli("conformance", url),
    ]
    assert [each.exit_code for each in ran] == [1] * len(ran), [each.output for each in ran]
    assert_no_secret(*(each.output for each in ran))
    with pytest.raises(Exception, match="A2A agent") as refusal:
        Forwarder(url)
    assert_no_secret(refusal.value)
    opa = {"SOMA_PLUGINS": "soma_server.plugins.opa:components", "SOMA_OPA_URL": url}
    assert run_cli("send", "--goal", "g", "--task", "t").exit_code == 0
    found = run_cli("doctor", env=opa).output
    assert "did not load" in found
    assert_no_secret(found)


def test_a_peer_is_refused_without_its_path(home):
    ran = run_cli("peer", "add", "far", "http://127.0.0.1:1/hunter2", Key().public_key)
    assert "no gRPC port" in ran.output
    assert_no_secret(ran.output)


def test_opa_is_given_its_password():
    with answering(200, lambda request: json.dumps({"result": True})) as (place, heard):
        opa = OpaEvaluator(f"http://{USER}@{place}/v1/data/soma/decision?key=k")
        assert opa.check({}, Mandate()) == (True, "ok")
    assert heard == [("/v1/data/soma/decision?key=k&strict-builtin-errors=true", f"Basic {BASIC}")]


def test_a_facilitator_is_given_its_password(home):
    with Facilitator() as facilitator:
        url = facilitator.url.replace("//", f"//{USER}@")
        settings = Settings.from_env(facilitator.env | {"SOMA_X402_FACILITATOR": url})
        with Hub(home, settings=settings) as hub:
            enrol(hub)
            send_paid(hub)
    assert facilitator.authorization == f"Basic {BASIC}"
    assert_no_secret(settings)
    with refused(400, "setting", "not both"):
        Settings.from_env(facilitator.env | {"SOMA_X402_FACILITATOR": url, "SOMA_X402_TOKEN": "t"})


def test_a_sender_does_not_learn_an_a2a_agents_secrets():
    with answering(403, str) as (place, heard), pytest.raises(Fail, match="403") as failure:
        on_loop(Forwarder(f"http://{USER}@{place}/hunter2-path")(None))
    assert heard[0] == ("/hunter2-path/.well-known/agent-card.json", f"Basic {BASIC}")
    assert_no_secret(failure.value)
