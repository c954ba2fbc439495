"""Runs a release's own code to make a home, and reads a hub of any release over HTTP."""

import json
import os
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import httpx
import pytest

from tests.support import ROOT, SOMA, HubProcess, environment
from tests.support.facilitator import Facilitator
from tools import releases

LAUNCH = Path(__file__).with_name("programs") / "launch.py"
LISTS = [
    "/v1/stats",
    "/v1/trees",
    "/v1/trees/root",
    "/v1/usage",
    "/v1/payments",
    "/v1/agents",
    "/v1/reputation",
    "/v1/reputation/evidence",
    "/v1/peers",
    "/v1/spaces?agent=lead",
    "/v1/facts?agent=lead",
    "/v1/facts?agent=worker",
    "/v1/facts?agent=lead&space=billing",
    "/v1/history",
    "/v1/history/export",
    "/v1/history/hubs",
    "/v1/envelopes?limit=1000",
    *(f"/v1/inbox?agent={agent}" for agent in ("worker", "signer", "sleeper", "tester", "host")),
]


class Release:
    def __init__(self, format):
        if not (ROOT / ".git").exists() and not os.environ.get("CI"):
            pytest.skip("a release's code comes from the git history, which this copy lacks")
        self.format = format
        self.tree = releases.source(releases.RELEASES[format])
        launch = [sys.executable, str(LAUNCH), str(self.tree)]
        self.soma = [*launch, "soma_server.cli"]
        self.program = [*launch, f"format_{format}"]


def run(command, home, **settings):
    ran = subprocess.run(
        list(map(str, command)),
        env=environment(home, **settings),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
    )
    assert ran.returncode == 0, ran.stdout + ran.stderr
    return ran.stdout


def operator_token(hub):
    return (hub.home / "operator.token").read_text().strip()


@contextmanager
def paid_hub(home, settings, command=SOMA):
    """A hub that has a facilitator of its own."""
    with (
        Facilitator() as facilitator,
        HubProcess(home, settings | facilitator.env, command=command) as hub,
    ):
        hub.facilitator = facilitator
        yield hub


def fill(release, hub, peer, unreachable):
    """Runs the release's program against a hub, and returns what the program kept."""
    hub.facilitator.faults["settle"].append("insufficient_funds")
    command = [*release.program, "fill", peer.grpc, operator_token(peer), unreachable]
    client = {"SOMA_URL": hub.grpc, "SOMA_TOKEN": operator_token(hub)}
    return json.loads(run(command, hub.home, **client, **hub.facilitator.env))


def read_everything(hub, kept):
    """The reply to each read, by its path."""
    headers = {"Authorization": f"Bearer {operator_token(hub)}"}
    with httpx.Client(base_url=hub.url, headers=headers, trust_env=False) as http:

        def read(paths):
            return {path: http.get(path).raise_for_status().json() for path in paths}

        replies = read(LISTS)
        ids = [each["id"] for each in replies["/v1/envelopes?limit=1000"]["envelopes"]]
        ids = [id for id in ids if not id.startswith("bulk-") or id == "bulk-0"]
        facts = [id for name, id in kept["facts"].items() if name != "forgotten"]
        return (
            replies
            | read(f"/v1/envelopes/{id}" for id in ids)
            | read(f"/v1/history/proofs/{id}" for id in ids)
            | read(f"/v1/facts/{id}?agent=lead" for id in facts)
        )


@dataclass
class OldHome:
    release: Release
    home: Path
    # What a command needs to find its store.
    settings: dict
    peer_home: Path
    backup: Path
    kept: dict
    replies: dict


def make_home(release, folder, settings, unreachable):
    """Its hub is killed at the end, so a SQLite store is left with a log to recover."""
    home, backup = folder / "home", folder / "backup.zip"
    run([*release.program, "past"], home, **settings)
    with (
        paid_hub(home, settings, release.soma) as hub,
        HubProcess(folder / "peer", command=release.soma) as peer,
    ):
        kept = fill(release, hub, peer, unreachable)
        replies = read_everything(hub, kept)
        run([*release.soma, "backup", backup], home, **settings)
    return OldHome(release, home, settings, peer.home, backup, kept, replies)
