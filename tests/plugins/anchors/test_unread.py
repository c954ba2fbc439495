"""An anchor that could not be read whole fails the check of the history."""

import json
import threading
from contextlib import contextmanager

import pytest
from websockets.sync.server import serve

from soma import Hub, Key
from soma_server.plugins.anchors import arweave, nostr, open_anchor
from soma_server.settings import Settings
from tests.support import eventually, job, run_cli
from tests.support.facilitator import JsonServer
from tests.support.history import alter, clone
from tests.support.mock_http import answering


class Relay:
    """Keeps notes. `ending` is what follows them in its answer to a query."""

    def __init__(self):
        self.events, self.ending, self.authorization = [], "EOSE", None

    def talk(self, socket):
        self.authorization = socket.request.headers.get("authorization")
        for kind, first, *_ in map(json.loads, socket):
            if kind == "EVENT":
                self.events.append(first)
                socket.send(json.dumps(["OK", first["id"], True, ""]))
            elif kind == "REQ" and self.ending == "EOSE":
                for reply in [*(["EVENT", first, e] for e in self.events), ["EOSE", first]]:
                    socket.send(json.dumps(reply))
            elif kind == "REQ" and self.ending == "CLOSED":
                socket.send(json.dumps(["CLOSED", first, "rate-limited: slow down"]))
            elif kind == "REQ" and self.ending == "hang up":
                return


@contextmanager
def running_relay():
    relay = Relay()
    with serve(relay.talk, "127.0.0.1", 0) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        relay.url = f"ws://127.0.0.1:{server.socket.getsockname()[1]}"
        yield relay


@pytest.mark.parametrize(
    ("ending", "cause"),
    [("CLOSED", "slow down"), ("silence", "cannot be read"), ("hang up", "cannot be read")],
)
def test_a_relay_cannot_hide_a_rollback_by_not_answering(
    home, tmp_path, monkeypatch, ending, cause
):
    Hub(home).close()
    backup = clone(home, tmp_path / "backup")
    with running_relay() as relay:
        env = {"SOMA_ANCHOR_NOSTR": relay.url}
        with Hub(home, settings=Settings.from_env(env)) as hub:
            hub.send(job())
            eventually(lambda: alter(home, "SELECT 1 FROM anchors WHERE size = 1"))
        env["SOMA_HOME"] = str(backup)
        assert "event 1 is missing" in run_cli("history", "verify", env=env).stdout
        relay.ending = ending
        if ending == "silence":
            monkeypatch.setattr(nostr, "TIMEOUT_S", 0.2)
        ran = run_cli("history", "verify", env=env)
    assert (ran.exit_code, cause in ran.stdout) == (1, True), ran.stdout


def test_a_gateway_whose_query_failed_is_not_empty():
    reply = {"errors": [{"message": "timed out"}], "data": {"transactions": {"edges": []}}}
    anchor = object.__new__(arweave.ArweaveAnchor)  # reading takes no wallet
    with JsonServer(lambda path, body: (200, reply)) as gateway:
        anchor._url, anchor.address = gateway.url, "owner"
        with pytest.raises(OSError, match="timed out"):
            anchor.newest("soma/0")


def test_a_proxys_missing_page_is_not_an_empty_folder():
    with answering(404, lambda request: "file does not exist") as (place, _):
        settings = Settings.from_env({"SOMA_ANCHOR_IPFS": f"http://{place}"})
        with pytest.raises(OSError, match="HTTP 404"):
            open_anchor("ipfs", settings, Key()).newest("soma/0")


def test_a_relay_is_given_the_password(home):
    with running_relay() as relay:
        env = {"SOMA_ANCHOR_NOSTR": relay.url.replace("//", "//me:p%40ss@")}
        assert run_cli("send", "--goal", "g", "--task", "t").exit_code == 0
        assert run_cli("history", "verify", env=env).exit_code == 0
    assert relay.authorization == "Basic bWU6cEBzcw=="
