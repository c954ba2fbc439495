"""Signers other than Soma's own: wallets, and Sigstore's blob tools."""

import json
import os
import select
import socket
import subprocess
import sys

import pytest
from eth_account import Account

from soma import Hub, Key, eip712
from soma.eip712 import Wallet
from soma_server.settings import Settings
from tests.support import TRANSPORTS, job, refused, run_cli

ACCOUNT = Account.from_key(b"\1" * 32)
WALLET = Wallet.from_key(ACCOUNT.key)
DRAFT = json.dumps({"goal": "ship", "task": "prüfen", "to": "worker", "input": {"share": 1.0}})


@pytest.fixture
def settings():
    return Settings(plugins=("soma_server.plugins.eip712:components",))


@pytest.mark.transports("embedded", "grpc", "http")
def test_a_wallet_signs_an_envelope(hub):
    sent = hub.send(job(input={"city": "Zürich", "share": 1.0}).sign(WALLET))
    found = hub.get(sent.id)
    assert (sent.signature, found.signature_ok) == ("eip712", True)
    assert found.envelope.signature.public_key == ACCOUNT.address
    assert hub.verify(found.envelope).origin == "unknown"
    assert hub.send(job()).signature == "ed25519"


def _mirrored(made):
    s, v = int(made[66:130], 16), int(made[130:], 16)
    return f"{made[:66]}{eip712._ORDER - s:064x}{55 - v:02x}"


@pytest.mark.parametrize(
    "change",
    [
        lambda e: setattr(e, "task", "pay"),
        lambda e: setattr(e, "price_usdc", 5.0),
        lambda e: setattr(e.signature, "public_key", "0x" + "12" * 20),
        lambda e: setattr(e.signature, "public_key", ""),
        lambda e: setattr(e.signature, "signature", "0x" + "00" * 65),
        lambda e: setattr(e.signature, "signature", "no"),
        lambda e: setattr(e.signature, "signature", _mirrored(e.signature.signature)),
        lambda e: setattr(e.signature, "algorithm", "rsa"),
    ],
)
def test_a_changed_envelope_or_signature_is_refused(embedded, change):
    envelope = job().sign(WALLET)
    change(envelope)
    with refused(400, "signature"):
        embedded.send(envelope)
    assert embedded.stats().envelopes == 0


def test_a_hub_without_the_plugin_refuses_a_wallets_signature(home):
    with Hub(home) as hub, refused(400, "signature", "eip712"):
        hub.send(job().sign(WALLET))


def test_a_wallets_signature_does_not_speak_for_a_registered_agent(embedded, served):
    embedded.register("lead", Key())
    with TRANSPORTS["http"](served) as stranger, refused(401, "identity"):
        stranger.send(job().sign(WALLET))


def test_an_outside_wallet_signs_through_the_commands(embedded, settings):
    data = run_cli("canonical", input=DRAFT).stdout_bytes
    typed = json.loads(run_cli("canonical", "--eip712", input=data).stdout)
    assert typed["message"]["task"] == "prüfen"
    made = ACCOUNT.sign_typed_data(full_message=typed).signature.to_0x_hex()
    attach = ("attach", "--algorithm=eip712", f"--signature={made}")
    assert run_cli(*attach, "--public-key=0x" + "12" * 20, input=data).exit_code == 1
    signed = run_cli(*attach, f"--public-key={ACCOUNT.address.lower()}", input=data).stdout
    assert ACCOUNT.address in run_cli("verify", input=signed).stdout
    assert (
        run_cli("send", "-", input=signed, env={"SOMA_PLUGINS": settings.plugins[0]}).exit_code == 0
    )

    proof = run_cli("prove", typed["message"]["id"]).stdout
    assert f"{ACCOUNT.address.lower()} (eip712)" in run_cli("verify", input=proof).stdout
    assert run_cli("canonical", input=proof).stdout_bytes == data
    assert "`soma canonical` fills" in run_cli("canonical", "--eip712", input=DRAFT).stderr


def test_a_missing_library_gives_its_install_line(home, settings, monkeypatch):
    signed = job().sign(WALLET).to_json()
    monkeypatch.setitem(sys.modules, "eth_account.messages", None)
    assert "soma-protocol[eip712]" in run_cli("verify", input=signed).output
    with Hub(home, settings=settings) as hub:
        assert "soma-protocol[eip712]" in hub.health().problems[0]


@pytest.fixture
def cosign(tmp_path, monkeypatch):
    """Runs cosign, and says whether it succeeded. It must not try to reach any service."""
    monkeypatch.chdir(tmp_path)
    with socket.create_server(("127.0.0.1", 0)) as trap:
        proxy = f"http://127.0.0.1:{trap.getsockname()[1]}"
        env = {"PATH": os.environ["PATH"], "HOME": str(tmp_path), "COSIGN_PASSWORD": "test"}
        env |= {"HTTPS_PROXY": proxy, "HTTP_PROXY": proxy}
        yield (
            lambda line: (
                not subprocess.run(["cosign", *line.split()], env=env, timeout=20).returncode
            )
        )
        assert not select.select([trap], [], [], 0)[0]


@pytest.mark.tools
def test_cosign_signs_the_canonical_bytes_and_checks_them_after_a_hub(embedded, cosign, tmp_path):
    run_cli("canonical", "-o", "envelope.bytes", input=DRAFT)
    assert cosign("generate-key-pair")
    assert cosign(
        "sign-blob --key cosign.key --use-signing-config=false --tlog-upload=false"
        " --new-bundle-format=false --output-signature envelope.sig envelope.bytes"
    )
    id = json.loads(run_cli("send", "envelope.bytes", "--json").stdout)["id"]
    shown = run_cli("show", id, "--json").stdout
    check = "verify-blob --key cosign.pub --signature envelope.sig --insecure-ignore-tlog again"
    for text, accepted in (shown, True), (shown.replace("ship", "sink"), False):
        run_cli("canonical", "-o", "again", input=text)
        assert cosign(check) is accepted


@pytest.mark.tools
def test_cosign_checks_an_envelopes_own_signature(home, cosign):
    signed = job(task="prüfen").sign(Key()).to_json()
    check = "verify-blob --key key.pem --signature sig --insecure-ignore-tlog bytes"
    for text, accepted in (signed, True), (signed.replace("ship", "sink"), False):
        run_cli("canonical", "-o", "bytes", "--signature=sig", "--public-key=key.pem", input=text)
        assert cosign(check) is accepted
