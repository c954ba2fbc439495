"""Soma as a stranger gets it: built, and installed in an empty environment outside the checkout."""

import json
import os
import re
import shlex
import shutil
import sys
import tomllib
import zipfile
from types import SimpleNamespace

import httpx
import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from packaging.version import Version

import soma
from soma.extras import missing_extra
from tests.project.test_examples import EXAMPLE, output_of
from tests.support import ROOT, HubProcess, environment
from tests.support.mcp import lifecycle, over_stdio, rpc

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
PYTHONS = ROOT / ".cache" / "tools" / "pythons"
OLDEST, NEWEST = "3.11", "3.14"
UV = [sys.executable, "-m", "uv", "--quiet", "--no-config"]

# As on Windows. Libraries are loaded first, since they would choose parts that are only there.
WITHOUT_POSIX = """
import asyncio, click, functools, grpc, os, platformdirs, select, signal, socket, sys, uvicorn
import importlib.metadata, psutil, tempfile, zoneinfo
socket.socketpair = functools.partial(socket.socketpair, socket.AF_UNIX)
sys.platform = "win32"
sys.modules.update(dict.fromkeys(["fcntl", "grp", "pwd", "resource", "termios", "uvloop"]))
for module, names in {
    os: "fork register_at_fork getuid killpg setsid fchmod fdatasync O_DIRECTORY O_NOFOLLOW",
    select: "poll",
    signal: "SIGHUP SIGKILL SIGUSR1 SIGALRM",
    socket: "AF_UNIX",
}.items():
    for name in names.split():
        delattr(module, name)
from soma_server.cli import main
"""
CLIENTS = """
import asyncio, sys
import soma_client
from soma import Envelope
from soma.v1 import hub_pb2_grpc
from soma_client import aio

async def finish(id):
    async with aio.connect(sys.argv[1]) as hub:
        await hub.complete((await hub.claim(id, "worker")).envelope.id, "finished")

with soma_client.connect(sys.argv[1]) as hub:
    id = hub.send(Envelope(goal="ship", task="review", to="worker")).id
    asyncio.run(finish(id))
    print(hub.wait(id).envelope.result)
"""


def run_the_main_job(python, command, home):
    """From the README's first commands to a result, by the command line and by each client."""
    elsewhere = {"cwd": home.parent, "env": environment(home)}

    def run(*arguments):
        return output_of(*command, *arguments, **elsewhere)

    assert "public key" in run("keygen")
    work = ["--goal", "choose a queue", "--task", "compare three of them", "--budget=2000"]
    id = run("send", "--to=research", *work).strip()
    with HubProcess(home, command=command, cwd=home.parent) as hub:
        assert "compare three of them" in run("claim", "--agent=research")
        run("complete", id, "--text=the second")
        assert run("wait", id) == "the second\n"
        assert python(CLIENTS, hub.grpc, **elsewhere) == "finished\n"
        with httpx.Client(base_url=hub.url, trust_env=False) as browser:
            page = browser.get("/").raise_for_status().text
            linked = re.findall(r'"(/console/[^"]+)"', page)
            assert any(path.endswith(".js") for path in linked)
            assert {browser.get(path).status_code for path in linked} == {200}
        assert hub.stop() == 0
        assert "Traceback" not in hub.log
    assert "approved" in python(EXAMPLE, **elsewhere)


def test_the_main_job_needs_nothing_that_only_posix_has(home):
    def python(code, *arguments, **options):
        return output_of(sys.executable, "-c", WITHOUT_POSIX + code, *arguments, **options)

    run_the_main_job(python, [sys.executable, "-c", WITHOUT_POSIX + "main()"], home)


@pytest.mark.parametrize(
    "extra", sorted(PROJECT["optional-dependencies"].keys() - {"dev", "bench"})
)
def test_an_install_line_names_the_libraries_of_its_extra(extra):
    named = shlex.split(missing_extra("it", extra).partition(": pip install ")[2])
    assert [*map(Requirement, named)] == [
        *map(Requirement, PROJECT["optional-dependencies"][extra])
    ]


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """A repository of the checkout as it stands, its sdist, and a wheel built from that."""
    folder = tmp_path_factory.mktemp("built")
    listed = output_of("git", "ls-files", "-zco", "--exclude-standard", cwd=ROOT).split("\0")
    files = [name for name in listed if (ROOT / name).is_file()]
    source = folder / "source"
    for name in files:
        (source / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, source / name)
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@localhost"]
    for step in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "Copy"]):
        output_of(*git, *step, cwd=source)
    output_of(*UV, "build", "--python", sys.executable, "--out-dir", folder, source)
    [wheel], [sdist] = folder.glob("*.whl"), folder.glob("*.tar.gz")
    return SimpleNamespace(files=files, wheel=wheel, sdist=sdist, git=f"git+{source.as_uri()}")


@pytest.mark.tools
def test_the_wheel_holds_every_file_of_every_package_and_no_other(built):
    named = (name.removeprefix("gen/python/") for name in built.files)
    wanted = {name for name in named if name.startswith(("soma/", "soma_client/", "soma_server/"))}
    with zipfile.ZipFile(built.wheel) as wheel:
        assert {name for name in wheel.namelist() if ".dist-info/" not in name} == wanted
    assert {"soma/py.typed", "soma_client/py.typed", "soma_server/py.typed"} <= wanted


def install(folder, version, *arguments):
    """Returns the folder of programs of a new environment."""
    output_of(*UV, "venv", "--seed", "--python", PYTHONS / version / "bin" / "python", folder)
    output_of(*UV, "pip", "install", "--compile-bytecode", "--python", folder, *arguments)
    return folder / "bin"


def check_installed(programs, home):
    def python(code, *arguments, **options):
        return output_of(programs / "python", "-c", code, *arguments, **options)

    command = [str(programs / "soma")]
    assert output_of(*command, "--version") == f"soma, version {soma.__version__}\n"
    assert "/v1/messages" in json.loads(output_of(*command, "schema", "openapi"))["paths"]
    typing = {"_SOMA_COMPLETE": "bash_complete", "COMP_WORDS": "soma history ex", "COMP_CWORD": "2"}
    assert output_of(*command, env=os.environ | typing) == "plain,export\n"
    run_the_main_job(python, command, home)
    (own := home.with_name("for-mcp")).mkdir()
    with over_stdio(own, command=command, cwd=home.parent) as host:
        lifecycle(host)


@pytest.mark.tools
@pytest.mark.timeout(600)
@pytest.mark.parametrize(("kind", "version"), [("sdist", NEWEST), ("git", OLDEST)])
def test_an_install_from_source_works(built, kind, version, home, tmp_path):
    check_installed(install(tmp_path / "venv", version, getattr(built, kind)), home)


@pytest.mark.tools
@pytest.mark.timeout(600)
def test_the_lowest_versions_allowed_work_on_the_oldest_python(built, home, tmp_path):
    assert PROJECT["requires-python"] == f">={OLDEST}"
    lowest = ["--resolution=lowest-direct", *PROJECT["dependencies"]]
    programs = install(tmp_path / "venv", OLDEST, built.wheel, *lowest)
    listed = json.loads(output_of(programs / "pip", "list", "--format=json"))
    held = {canonicalize_name(package["name"]): Version(package["version"]) for package in listed}
    for needed in map(Requirement, PROJECT["dependencies"]):
        [bound] = (each for each in needed.specifier if each.operator == ">=")
        assert held[needed.name] == Version(bound.version), needed
    check_installed(programs, home)


@pytest.mark.tools
@pytest.mark.timeout(600)
def test_a_wheel_works_on_the_newest_python_and_so_does_an_install_line(built, home, tmp_path):
    programs = install(tmp_path / "venv", NEWEST, built.wheel)
    check_installed(programs, home)

    def ask():
        with HubProcess(home, command=[programs / "soma"], cwd=tmp_path) as hub:
            headers = {"a2a-version": "1.0"}
            return httpx.post(
                f"{hub.url}/a2a", json=rpc("ListTasks"), headers=headers, trust_env=False
            ).json()

    pip, *arguments = shlex.split(ask()["reason"].rpartition(": ")[2])
    output_of(programs / pip, *arguments)
    assert "result" in ask()
