"""The TypeScript SDK, from its tarball, against real hubs and what may stand in their place."""

import json
import signal
import subprocess
from base64 import b64encode

import pytest
import trustme

from soma.wire.rpc import RPCS
from soma_client.home import Home
from tests.client import test_later_hubs as later
from tests.client.test_own_hub import secrets_in, stranger_at
from tests.support import ROOT, HubProcess, environment, eventually
from tests.support.helpers import PATIENCE_S
from tests.support.node import SDK

pytestmark = [pytest.mark.tools, pytest.mark.timeout(300)]

SEND = """
import { connect } from "soma-client";
const hub = connect({ timeoutS: Number(process.argv[1]) });
console.log((await hub.send({ goal: "g", task: "a private task" })).id);
"""


def node(project, code, *arguments, env=None):
    command = ["node", "--input-type=module", "--eval", code, *map(str, arguments)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    return subprocess.Popen(command, cwd=project, env=env, text=True, **pipes)


def output_of(process, status=0):
    try:
        output = process.communicate(timeout=2 * PATIENCE_S)[0]
    finally:
        process.kill()
    assert process.returncode == status, output
    return output


def test_the_linter_has_no_objection(project):
    subprocess.run(["npm", "run", "lint"], cwd=SDK, check=True)


def test_its_types_serve_a_strict_program(project):
    options = ["--noEmit", "--strict", "--module", "nodenext", "--types", "node", "types.ts"]
    subprocess.run([SDK / "node_modules/.bin/tsc", *options], cwd=project, check=True)


@pytest.mark.parametrize("form", ["{0.grpc}", "grpc://localhost:{0.grpc_port}", "{0.url}/"])
def test_the_client_works_at_each_form_of_address(project, served, form):
    env = environment(served.home, SOMA_URL=form.format(served), OPERATIONS=str(len(RPCS)))
    env["VECTORS"] = str(ROOT / "schemas/signature-vectors.json")
    subprocess.run(["node", "client.test.js"], cwd=project, env=env, check=True)


def test_the_guides_first_program_runs_and_ends(project, hub_process, home):
    page = (ROOT / "docs/typescript.md").read_text(encoding="utf-8")
    code = page.split("```js\n")[1].split("```")[0]
    env = environment(home, SOMA_URL=hub_process.grpc)
    assert output_of(node(project, code, env=env)) == "HELLO\n"


def test_tls_needs_its_authority_and_a_managed_hub_its_token(project, home, tmp_path):
    authority, pem, ca = trustme.CA(), tmp_path / "hub.pem", tmp_path / "ca.pem"
    authority.issue_cert("localhost").private_key_and_cert_chain_pem.write_to_path(pem)
    authority.cert_pem.write_to_path(ca)
    token = "soma_" + "t" * 40
    settings = {"SOMA_TLS_CERT": str(pem), "SOMA_TLS_KEY": str(pem), "SOMA_TOKEN": token}
    with HubProcess(home, settings | {"SOMA_MANAGED": "1"}) as hub:
        for url in (f"https://localhost:{hub.port}", f"grpcs://localhost:{hub.grpc_port}"):
            env = environment(home, SOMA_URL=url)
            assert "SOMA_CA" in output_of(node(project, SEND, 600, env=env), 1)
            env["SOMA_CA"] = str(ca)
            assert "unauthenticated" in output_of(node(project, SEND, 30, env=env), 1)
            output_of(node(project, SEND, 30, env=env | {"SOMA_TOKEN": token}))


def test_a_wrong_port_is_named(project, served, home):
    for url, advice in [
        (f"http://{served.grpc}", "does not speak HTTP"),
        (f"127.0.0.1:{served.port}", "must be its gRPC port"),
        ("localhost", "neither HOST:PORT"),
    ]:
        assert advice in output_of(node(project, SEND, 2, env=environment(home, SOMA_URL=url)), 1)


@pytest.mark.parametrize("route", ["url", "grpc"])
def test_it_says_nothing_to_another_program_on_its_hubs_port(project, hub_process, home, route):
    address = getattr(hub_process, route)
    env = environment(home, SOMA_URL=address, SOMA_TOKEN=Home(home).operator_token())
    hub_process.stop(signal.SIGKILL)
    with stranger_at(hub_process, address) as heard:
        sending = node(project, SEND, 120, env=env)
        eventually(lambda: len(heard) > 2)
    hub_process.start()
    id = output_of(sending).strip()
    assert not secrets_in(heard)
    with hub_process.connect() as hub:
        assert [envelope.id for envelope in hub.list()] == [id]


def test_what_a_later_hub_sends_is_kept_and_still_verifies(project):
    code = """
    import { verify } from "soma-client";
    import { decode } from "./node_modules/soma-client/dist/wire/binary.js";
    import { fromJson } from "./node_modules/soma-client/dist/wire/mapping.js";
    import { RPCS } from "./node_modules/soma-client/dist/wire/shapes.js";
    const replies = [
      decode(RPCS.get.response, Buffer.from(process.argv[1], "base64")),
      fromJson(RPCS.get.response, JSON.parse(process.argv[2])),
    ];
    const seen = ({ envelope }) => [verify(envelope), envelope.status, envelope.otherMembers];
    console.log(JSON.stringify(replies.map(seen)));
    """
    binary = b64encode(later.over_grpc().SerializeToString()).decode()
    text = json.dumps(
        {"envelope": later.LATER | {"signature": later.SIGNATURE, "status": "dreaming"}}
    )
    assert json.loads(output_of(node(project, code, binary, text))) == [
        [True, state, {"colour": ["red"]}] for state in ("unknown_99", "dreaming")
    ]
