"""Each anchor publishes to its real service, and verification reads it back."""

import json
import subprocess

import pytest

from soma import Hub, Key
from soma.history import merkle
from soma.history.checkpoint import Checkpoint, origin_of
from soma_server.plugins.anchors import arweave, open_anchor
from soma_server.plugins.fetching import fetch
from soma_server.settings import Settings
from tests.plugins.anchors import services
from tests.support import eventually, job, run_cli
from tests.support.history import alter, clone, finished

pytestmark = [pytest.mark.tools, pytest.mark.timeout(600)]
SERVICES = {"ipfs": services.kubo, "nostr": services.relay, "arweave": services.arlocal}


@pytest.fixture(scope="module", params=SERVICES)
def service(request, tmp_path_factory):
    with SERVICES[request.param](tmp_path_factory.mktemp(request.param)) as env:
        yield request.param, env


def published(home, size):
    return eventually(lambda: alter(home, f"SELECT reference FROM anchors WHERE size = {size}"))[0][
        0
    ]


def test_an_anchor_exposes_a_restored_backup(service, home, tmp_path, clock):
    name, env = service
    with Hub(home, settings=Settings.from_env(env), clock=clock) as hub:
        assert hub.verify_history().anchors[0].reason == "checkpoints read back: 0"
        hub.send_many([job(), job(), job()])
        published(home, 3)
        backup = clone(home, tmp_path / "backup")
        finished(hub, 1)
        clock.advance(600)
        reference = published(home, 6)
        health = hub.health()
        assert (health.components.anchor, health.problems) == (name, [])
        note = hub.checkpoint().checkpoint

    ran = run_cli("history", "verify", env=env)
    assert ran.exit_code == 0
    assert f"checkpoints read back: 2; the last is {reference}" in ran.stdout
    url = env[f"SOMA_ANCHOR_{name.upper()}"]
    if name == "ipfs":
        fetch(f"{url}/api/v0/repo/gc", b"")
        assert fetch(f"{url}/api/v0/cat?arg={reference}", b"").decode() == note
    elif name == "arweave":
        assert fetch(f"{url}/{reference}").decode() == note

    restored = {"SOMA_HOME": str(backup)}
    assert run_cli("history", "verify", env=restored).exit_code == 0
    ran = run_cli("history", "verify", env=env | restored)
    assert ran.exit_code == 1
    assert f"anchor {name}: history: event 4 is missing: the tail is cut" in ran.stdout


def test_two_checkpoints_of_one_size_are_both_kept(service):
    (name, env), key = service, Key()
    anchor = open_anchor(name, Settings.from_env(env), key)
    notes = {Checkpoint.sign(key, 1, merkle.leaf_hash(leaf)).note for leaf in (b"a", b"b")}
    for note in notes:
        anchor.append(note)
    assert set(anchor.newest(origin_of(key.public_key))) == notes


@pytest.mark.parametrize("service", ["arweave"], indirect=True)
def test_arweave_js_accepts_a_transaction_and_the_fee_is_capped(service, monkeypatch):
    key, posted = Key(), []
    note = Checkpoint.sign(key, 0, merkle.EMPTY_ROOT).note
    monkeypatch.setattr(arweave, "fetch", lambda *call: posted.extend(call[1:]) or fetch(*call))
    stingy = Settings.from_env(service[1] | {"SOMA_ARWEAVE_MAX_FEE": "1e-9"})
    with pytest.raises(OSError, match="over SOMA_ARWEAVE_MAX_FEE"):
        open_anchor("arweave", stingy, key).append(note)
    open_anchor("arweave", Settings.from_env(service[1]), key).append(note)
    [transaction] = posted
    assert json.loads(subprocess.check_output(**services.node_script("check", transaction)))
