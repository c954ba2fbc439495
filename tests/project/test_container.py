"""The commands of the Dockerfile and of compose.yaml, run outside any container."""

import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest
import yaml

import soma_client
from tests.support import ROOT, eventually, free_port, job, refused
from tools import postgres as database_tool

pytestmark = pytest.mark.tools

TOKEN = "the-operators-token"
DOCKERFILE = (ROOT / "Dockerfile").read_text()
SERVICES = yaml.safe_load((ROOT / "compose.yaml").read_text())["services"]


def instructions(word, text=DOCKERFILE):
    return re.findall(rf"^{word} (.*)", text, re.MULTILINE)


def build(stage, source):
    source.mkdir()
    admitted = re.findall(r"^!(.*)", (ROOT / ".dockerignore").read_text(), re.MULTILINE)
    for *names, target in map(str.split, instructions("COPY", stage)):
        for name in names:
            assert name in admitted
            copy = shutil.copytree if (ROOT / name).is_dir() else shutil.copy
            copy(ROOT / name, source / target)
    env = os.environ | dict(each.split("=") for each in instructions("ARG", stage))
    # The libraries are borrowed from this environment, since test_install.py installs them all.
    env |= {"PATH": f"{Path(sys.executable).parent}:{env['PATH']}", "PIP_NO_DEPS": "1"}
    for command in instructions("RUN", stage):
        subprocess.run(command, shell=True, check=True, cwd=source, env=env)
    shutil.rmtree(source)


def test_the_image_serves_a_managed_hub_on_postgresql(tmp_path, postgres, database):
    root = tmp_path
    port, grpc_port = free_port(), free_port()
    places = {
        "/opt/soma": root / "opt",
        "/var/lib/soma": root / "data",
        "0.0.0.0": "127.0.0.1",
        "8765": port,
        "8766": grpc_port,
        "$PATH": os.defpath,
        "postgresql://soma@database:5432/soma": database.replace(f":{database_tool.PASSWORD}", ""),
        "5432": postgres.port,
    }

    def moved(text):
        return re.sub("|".join(map(re.escape, places)), lambda found: str(places[found[0]]), text)

    _, build_stage, image = re.split(r"^FROM .*", moved(DOCKERFILE), flags=re.MULTILINE)
    build(build_stage, root / "src")
    [libraries] = (root / "opt").glob("lib/*/site-packages")
    (libraries / "borrowed.pth").write_text(sysconfig.get_path("purelib"))

    chosen = {"SOMA_TOKEN": TOKEN, "POSTGRES_PASSWORD": database_tool.PASSWORD}
    env = dict(each.split("=", 1) for each in instructions("ENV", image))
    for name, value in SERVICES["hub"]["environment"].items():
        env[name] = re.sub(r"\${(\w+):\?.*}", lambda found: chosen[found[1]], moved(value))
    assert all(map(int, instructions("USER", image)[0].split(":")))

    def passes(check, **options):
        return subprocess.run(["sh", "-c", check], cwd=root, **options).returncode == 0

    programs = Path(database_tool.command("pg_isready")[-1]).parent
    assert passes(f"{programs}/{moved(SERVICES['database']['healthcheck']['test'])}")
    health_check = instructions("HEALTHCHECK", image)[0].partition(" CMD ")[2]
    command = json.loads(instructions("CMD", image)[0])
    with subprocess.Popen(command, env=env, cwd=root) as server:
        try:
            eventually(lambda: server.poll() is not None or passes(health_check, env=env))
            url = f"http://127.0.0.1:{port}"
            with soma_client.connect(url, token=TOKEN) as hub:
                id = hub.claim(hub.send(job()).id, "worker").envelope.id
                assert hub.complete(id, "done").status == "done"
            with soma_client.connect(url) as stranger, refused(401):
                stranger.stats()
            assert passes("soma stats", env=env)
        finally:
            server.terminate()
    assert server.returncode == 0
    assert not (root / "data" / "home" / "soma.db").exists()
