"""When checkpoints are published, and what an anchor's troubles do."""

import socket
import sys

import pytest

from soma import Hub
from soma.history.checkpoint import Checkpoint
from soma_server.settings import Settings
from tests.support import eventually, free_port, job, refused
from tests.support.history import alter, clone, finished

PARTS = {}


class Notebook:
    name = "notebook"

    def __init__(self):
        self.notes, self.tries, self.down, self.verdict = [], 0, False, (True, "all is well")

    def append(self, checkpoint):
        self.tries += 1
        if self.down:
            raise ConnectionError("secret detail")
        self.notes.append(checkpoint)
        return f"page {len(self.notes)}"

    def verify_chain(self, origin, check):
        for note in self.notes:
            assert note.startswith(origin)
            check(note)  # whose objections it ignores
        return self.verdict


def components():
    return PARTS


@pytest.fixture
def notebook():
    PARTS["anchor"] = Notebook()
    return PARTS["anchor"]


@pytest.fixture
def settings(notebook):
    return Settings(plugins=(f"{__name__}:components",))


def await_state(home, condition):
    eventually(lambda: alter(home, f"SELECT 1 FROM anchors WHERE {condition}"))


def test_a_hub_has_no_anchor_unless_it_is_given_one(home):
    with Hub(home) as hub:
        assert hub.health().components.anchor == "local"
        assert hub.verify_history().anchors == []


def test_a_plugin_changes_the_verdict(embedded, notebook, home, tmp_path, settings):
    backup = clone(home, tmp_path / "backup")
    embedded.send(job())
    await_state(home, "size = 1")
    assert embedded.health().components.anchor == "notebook"
    verdict = embedded.verify_history()
    assert (verdict.ok, verdict.anchors[0].reference) == (True, "page 1")
    with Hub(backup, settings=settings) as restored:
        assert "anchor notebook: history: event 1 is missing" in restored.verify_history().reason

    notebook.verdict = (False, "a page is torn out")
    assert embedded.verify_history().reason == "anchor notebook: a page is torn out"
    notebook.verdict = "yes"
    assert "cannot be read" in embedded.verify_history().reason
    notebook.verdict, notebook.notes = (True, "all is well"), []
    assert "does not give back the checkpoint of 1" in embedded.verify_history().reason


def test_hubs_on_one_store_publish_once_an_interval(embedded, notebook, home, clock, settings):
    with Hub(home, settings=settings, clock=clock) as second:
        embedded.send(job())
        await_state(home, "size = 1")
        for hub in (embedded, second):
            finished(hub, 20)
        clock.advance(settings.anchor_every_s)
        await_state(home, "size = 121")
    assert [Checkpoint.read(note).size for note in notebook.notes] == [1, 121]


def test_a_failure_shows_and_is_tried_again_later(embedded, notebook, home, clock):
    notebook.down = True
    embedded.send(job())
    for failures, pause_s in enumerate((1, 2, 4), 1):
        await_state(home, f"failures = {failures} AND due_at = {clock.now + pause_s}")
        [problem] = eventually(lambda: embedded.health().problems)
        assert "'notebook' failed with ConnectionError" in problem and "secret" not in problem
        notebook.down = failures < 3
        clock.advance(pause_s)
    eventually(lambda: not embedded.health().problems)
    assert (notebook.tries, len(notebook.notes)) == (4, 1)


def test_an_anchor_that_hangs_delays_nothing(notebook, home, clock):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        env = {
            "SOMA_ANCHOR_IPFS": f"http://127.0.0.1:{silent.getsockname()[1]}",
            "SOMA_PLUGINS": f"{__name__}:components",
        }
        with Hub(home, settings=Settings.from_env(env), clock=clock) as hub:
            hub.send(job(to="other"))
            with silent.accept()[0]:
                assert hub.prove(finished(hub, 1)[0])
                eventually(lambda: notebook.notes)
                assert hub.health().problems == []  # so the request is still unanswered
            assert eventually(lambda: hub.health().problems)[0].startswith("anchor ipfs: ")
            assert hub.health().components.anchor == "ipfs, notebook"


@pytest.mark.parametrize(
    ("kind", "scheme", "naming"),
    [("ipfs", "http", "refused"), ("nostr", "ws", "refused"), ("arweave", "http", "_WALLET")],
)
def test_an_anchor_that_is_down_shows_and_fails_verification(home, kind, scheme, naming):
    env = {f"SOMA_ANCHOR_{kind.upper()}": f"{scheme}://127.0.0.1:{free_port()}"}
    with Hub(home, settings=Settings.from_env(env)) as hub:
        finished(hub, 1)
        [problem] = eventually(lambda: hub.health().problems)
        assert problem.startswith(f"anchor {kind}: ") and naming in problem
        verdict = hub.verify_history()
        assert (verdict.ok, verdict.events) == (False, 3)
        assert naming in verdict.reason


@pytest.mark.parametrize(
    ("kind", "scheme", "library"),
    [("nostr", "ws", "nostr_sdk"), ("arweave", "http", "cryptography.hazmat.primitives.hashes")],
)
def test_a_missing_library_gives_its_install_line(home, monkeypatch, kind, scheme, library):
    monkeypatch.setitem(sys.modules, library, None)
    monkeypatch.delitem(sys.modules, f"soma_server.plugins.anchors.{kind}", raising=False)
    env = {f"SOMA_ANCHOR_{kind.upper()}": f"{scheme}://127.0.0.1:{free_port()}"}
    with Hub(home, settings=Settings.from_env(env)) as hub:
        assert f"soma-protocol[{kind}]: pip install" in eventually(lambda: hub.health().problems)[0]


@pytest.mark.parametrize(
    "address", ["127.0.0.1:5001", "file:///tmp", "http://", "http://[", "ws://a"]
)
def test_a_bad_address_is_refused_at_start(address):
    with refused(400, "setting", "SOMA_ANCHOR_IPFS"):
        Settings.from_env({"SOMA_ANCHOR_IPFS": address})
