"""Kubo, a Nostr relay and arlocal. Each yields its address, and must talk to loopback only."""

import json
import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import psutil

from soma.host.addresses import is_loopback
from soma_server.plugins.fetching import fetch
from tests.support import ROOT, eventually

ARLOCAL = ROOT / ".cache" / "arlocal" / os.environ.get("PYTEST_XDIST_WORKER", "gw0")
# One of arlocal's packages asks for a fork of avsc, from git, for bundles that are not used here.
PACKAGES = {
    "dependencies": {"arlocal": "1.1.66", "arweave": "1.15.7"},
    "overrides": {"avsc": "5.7.9", "sqlite3": "5.1.7"},
}
RELAY = """
import asyncio, nostr_sdk
async def serve():
    relay = nostr_sdk.LocalRelayBuilder().addr("127.0.0.1").build()
    await relay.run()
    print(await relay.url(), flush=True)
    await asyncio.Event().wait()
asyncio.run(serve())
"""


@contextmanager
def _running(args, **options):
    with subprocess.Popen(args, stdout=subprocess.PIPE, text=True, **options) as process:
        try:
            yield process
            sockets = psutil.Process(process.pid).net_connections()
            ends = {end.ip for socket in sockets for end in (socket.laddr, socket.raddr) if end}
            assert ends and all(map(is_loopback, ends)), ends
        finally:
            process.kill()


@contextmanager
def kubo(folder):
    env = os.environ | {"IPFS_PATH": str(folder), "IPFS_TELEMETRY": "off"}
    # The profiles leave it no bootstrap peers, no discovery, and only free ports of loopback.
    subprocess.run(["ipfs", "init", "--profile=test,autoconf-off"], env=env, check=True)
    with _running(["ipfs", "daemon", "--offline"], env=env) as process:
        assert any("Daemon is ready" in line for line in process.stdout)
        port = eventually((folder / "api").read_text).rpartition("/")[2]
        yield {"SOMA_ANCHOR_IPFS": f"http://127.0.0.1:{port}"}


@contextmanager
def relay(folder):
    with _running([sys.executable, "-c", RELAY]) as process:
        yield {"SOMA_ANCHOR_NOSTR": process.stdout.readline().strip()}


def _install_arlocal():
    stamp = ARLOCAL / "installed"
    if stamp.exists() and stamp.read_text() == str(PACKAGES):
        return
    ARLOCAL.mkdir(parents=True, exist_ok=True)
    (ARLOCAL / "package.json").write_text(json.dumps(PACKAGES))
    quietly = ("--no-package-lock", "--no-audit", "--no-fund", "--ignore-scripts")
    subprocess.run(["npm", "install", *quietly], cwd=ARLOCAL, check=True)
    # Its SQLite binding is compiled against this Node's own headers, so nothing else is fetched.
    prefix = Path(shutil.which("node")).resolve().parents[1]
    build = {
        "npm_config_nodedir": str(prefix),
        "CPATH": str(prefix / "include"),  # conda-forge keeps libuv's headers beside Node's
        "npm_config_build_from_source": "true",
        "CFLAGS": "-O0",
        "CXXFLAGS": "-O0",
    }
    subprocess.run(["npm", "rebuild", "sqlite3"], cwd=ARLOCAL, env=os.environ | build, check=True)
    # npm reports success even when an optional package fails to build.
    subprocess.run(["node", "-e", "require('sqlite3')"], cwd=ARLOCAL, check=True)
    stamp.write_text(str(PACKAGES))


def node_script(*arguments):
    return {
        "args": ["node", Path(__file__).with_name("arlocal.cjs"), *arguments],
        "env": os.environ | {"NODE_PATH": str(ARLOCAL / "node_modules")},
    }


@contextmanager
def arlocal(folder):
    _install_arlocal()
    with _running(**node_script("serve", folder / "db"), cwd=folder) as process:
        started = json.loads(process.stdout.readline())
        url, wallet = f"http://127.0.0.1:{started['port']}", folder / "wallet.json"
        wallet.write_text(json.dumps(started["wallet"]))
        fetch(f"{url}/mint/{started['address']}/{10**12}")
        yield {"SOMA_ANCHOR_ARWEAVE": url, "SOMA_ARWEAVE_WALLET": str(wallet)}
