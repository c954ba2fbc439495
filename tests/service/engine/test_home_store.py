"""A home knows its store, and every way in reaches that store or refuses."""

import json
import re
import shutil
import subprocess
import tomllib

import pytest
from mcp import Client, StdioServerParameters

from soma import Hub, Refusal
from soma_client.home import Home
from soma_server.cli.connection import running_hub
from soma_server.settings import Settings
from tests.support import ROOT, SOMA, job, run_cli
from tests.support.served import on_loop
from tools.postgres import PASSWORD

pytestmark = [pytest.mark.sqlite, pytest.mark.slow]
SEND = ["send", "--to=worker", "--goal=g", "--task=t"]


def soma(home, *words, **env):
    return run_cli(*words, env={"SOMA_HOME": str(home), **env})


def opened(home, url=""):
    return Hub(home, settings=Settings(database=url))


def ids_in(home, url=""):
    with opened(home, url) as hub:
        return {envelope.id for envelope in hub.list()}


def forget_binding(home):
    """Leaves a home as format 1 did."""
    (home / "store.json").unlink(missing_ok=True)


@pytest.fixture(params=["sqlite", pytest.param("postgres", marks=pytest.mark.tools)])
def elsewhere(request, tmp_path, monkeypatch):
    """The URL of an empty store outside the home."""
    if request.param == "sqlite":
        return f"sqlite://{tmp_path}/elsewhere.db"
    monkeypatch.setenv("PGPASSWORD", PASSWORD)
    return request.getfixturevalue("database")


@pytest.fixture
def moved(home, elsewhere):
    with opened(home) as hub:
        hub.send(job(id="before"))
    assert soma(home, "migrate", "--to", elsewhere).exit_code == 0
    with opened(home, elsewhere) as hub:
        hub.send(job(id="after"))
    return elsewhere


def test_commands_and_the_embedded_hub_reach_the_store_without_the_setting(home, elsewhere):
    opened(home, elsewhere).close()
    sent = {soma(home, *SEND).stdout.strip()}
    with Hub(home) as hub:
        sent.add(hub.send(job()).id)
    assert ids_in(home, elsewhere) == sent
    assert not Home(home).store.exists()


def test_a_backup_and_the_doctor_follow_a_migration(home, moved, tmp_path):
    assert soma(home, "backup", tmp_path / "backup").exit_code == 0
    assert soma(tmp_path / "new", "restore", tmp_path / "backup").exit_code == 0
    assert ids_in(tmp_path / "new") == {"before", "after"}
    examined = soma(home, "doctor")
    assert examined.exit_code == 0 and str(Home(home).store) not in examined.stdout


def test_the_usual_home_is_not_backed_up_in_place_of_the_hub_at_a_url(served, tmp_path):
    env = {"SOMA_HOME": None, "HOME": str(tmp_path), "XDG_DATA_HOME": None}
    assert run_cli(*SEND, env=env).exit_code == 0
    ran = run_cli("backup", tmp_path / "backup", env=env | {"SOMA_URL": served.url})
    assert ran.exit_code == 1 and "SOMA_HOME" in ran.stderr
    assert not (tmp_path / "backup").exists()


def test_a_restore_goes_to_the_homes_store_or_nowhere(home, moved, tmp_path):
    soma(home, "backup", tmp_path / "backup")
    assert "not empty" in soma(home, "restore", "--replace", tmp_path / "backup").stderr
    fresh = {"SOMA_DATABASE": f"sqlite://{tmp_path}/fresh.db"}
    assert soma(home, "restore", "--replace", tmp_path / "backup", **fresh).exit_code == 0
    id = soma(home, *SEND).stdout.strip()
    assert ids_in(home, fresh["SOMA_DATABASE"]) == {"before", "after", id}


@pytest.mark.parametrize(
    "words",
    [SEND, ["backup", "{}/backup"], ["doctor"], ["keygen"], ["migrate", "--to=sqlite://{}/x"]],
    ids=lambda words: words[0],
)
def test_a_setting_that_disagrees_with_the_home_is_refused(home, tmp_path, words):
    opened(home).close()
    other = f"sqlite://{tmp_path}/other.db"
    ran = soma(home, *(word.format(tmp_path) for word in words), SOMA_DATABASE=other)
    assert ran.exit_code == 1 and f"belongs to the store {Home(home).store}" in ran.output
    assert [path.name for path in tmp_path.iterdir()] == ["home"]


def test_it_is_refused_beside_a_running_hub_too_and_its_password_is_not_shown(hub_process, home):
    ran = soma(home, *SEND, SOMA_DATABASE="postgresql://soma:hunter@2@127.0.0.1:1/soma")
    assert ran.exit_code == 1 and "belongs to" in ran.stderr and "2@" not in ran.stderr
    assert "stop it first" in soma(home, "use-store", "sqlite:").stderr


def test_another_home_cannot_go_on_with_a_store_that_was_migrated(home, elsewhere, tmp_path):
    opened(home, elsewhere).close()
    sibling, target = shutil.copytree(home, tmp_path / "sibling"), f"sqlite://{tmp_path}/next.db"
    assert soma(home, "migrate", "--to", target).exit_code == 0
    for words in (SEND, ["backup", tmp_path / "backup"], ["use-store", elsewhere]):
        assert f"was migrated to {target}" in soma(sibling, *words).stderr
    assert soma(sibling, "use-store", target).exit_code == 0
    id = soma(sibling, *SEND).stdout.strip()
    assert ids_in(home) == {id}


def test_a_home_can_go_back_to_the_store_that_it_left(home, moved):
    assert soma(home, "use-store", "--reopen", "sqlite:").exit_code == 0
    assert ids_in(home) == {"before"}


def test_a_store_that_has_gone_or_was_swapped_is_not_taken_for_the_homes(home, tmp_path):
    opened(home).close()
    Home(home).store.unlink()
    assert "there is no store" in soma(home, *SEND).stderr
    assert soma(home, "doctor").exit_code == 1
    opened(tmp_path / "other").close()
    shutil.copy(Home(tmp_path / "other").store, home)
    assert "does not hold the store" in soma(home, *SEND).stderr
    assert soma(home, "use-store", "sqlite:").exit_code == soma(home, *SEND).exit_code == 0


def test_a_home_can_be_moved_with_its_own_file(home, tmp_path):
    id = soma(home, *SEND, SOMA_DATABASE=f"sqlite://{home}/soma.db").stdout.strip()
    assert ids_in(home.rename(tmp_path / "renamed")) == {id}


def test_a_home_from_format_1_whose_store_is_elsewhere_asks_for_it_once(home, elsewhere):
    opened(home, elsewhere).close()
    forget_binding(home)
    assert "set SOMA_DATABASE" in soma(home, *SEND).stderr
    sent = {soma(home, *SEND, **env).stdout.strip() for env in ({"SOMA_DATABASE": elsewhere}, {})}
    assert ids_in(home, elsewhere) == sent


def test_a_home_from_format_1_leaves_its_file_only_for_a_store_that_it_has_used(
    home, moved, tmp_path
):
    forget_binding(home)
    with pytest.raises(Refusal, match="soma migrate"):
        opened(home, f"sqlite://{tmp_path}/empty.db")
    assert ids_in(home, moved) == ids_in(home) == {"before", "after"}


@pytest.mark.tools
def test_the_home_keeps_no_password_and_says_where_to_give_it(home, database):
    opened(home, f"{database}&sslpassword=sesame").close()
    kept = b"".join(path.read_bytes() for path in home.iterdir())
    assert PASSWORD.encode() not in kept and b"sesame" not in kept
    ran = soma(home, *SEND)
    assert ran.exit_code == 1 and "PGPASSWORD" in ran.stderr
    respelt = database.replace("postgresql:", "postgres:") + "&application_name=mine"
    assert soma(home, *SEND, SOMA_DATABASE=respelt).exit_code == 0
    assert not Home(home).store.exists()


@pytest.mark.parametrize(
    ("other", "same"),
    [
        ("postgres://ops:a?b#c@LOCALHOST:5432/soma?sslmode=require", True),
        ("postgresql://db2,127.0.0.1/soma?options=-csearch_path%3Dsoma", True),
        ("postgresql:///?host=127.0.0.1&dbname=soma", True),
        ("postgresql://127.0.0.1:5433/soma", False),
        ("postgresql://127.0.0.1/other", False),
        ("postgresql://127.0.0.1/soma?options=-csearch_path%3Dteam", False),
        ("sqlite:", False),
    ],
)
def test_two_spellings_of_one_store_agree(home, other, same):
    from soma_server import binding

    assert binding.same_place(Home(home), "postgresql://soma@127.0.0.1/soma", other) is same
    assert "a?b#c" not in binding.to_record(Home(home), other)


def test_an_mcp_host_that_drops_the_home_gets_no_new_one(tmp_path):
    env = {"HOME": str(tmp_path)}
    ran = subprocess.run([*SOMA, "mcp"], env=env, input="", capture_output=True, text=True)
    assert ran.returncode == 1 and "SOMA_HOME" in ran.stderr
    assert not list(tmp_path.iterdir())


def test_an_mcp_host_that_passes_on_what_the_manual_lists_reaches_the_store(home, elsewhere):
    opened(home, elsewhere).close()
    [block] = re.findall(r"```toml\n(.*?)```", (ROOT / "docs/mcp.md").read_text(), re.DOTALL)
    listed = tomllib.loads(block)["mcp_servers"]["soma"]
    shell = {"SOMA_HOME": str(home), "PGPASSWORD": PASSWORD}
    env = {name: shell[name] for name in listed["env_vars"] if name in shell}

    async def send():
        server = StdioServerParameters(command=SOMA[0], args=[*SOMA[1:], *listed["args"]], env=env)
        async with Client(server) as client:
            return await client.call_tool("soma_send", {"to": "worker", "goal": "g", "task": "t"})

    id = json.loads(on_loop(send()).content[0].text)["id"]
    assert ids_in(home, elsewhere) == {id}


@pytest.mark.parametrize("named", ["${SOMA_HOME}", "relative", "{}/mistyped"])
def test_an_mcp_server_makes_no_home_where_its_host_names_none_that_exists(tmp_path, named):
    env = {"SOMA_HOME": named.replace("{}", str(tmp_path))}
    ran = subprocess.run(
        [*SOMA, "mcp"], env=env, cwd=tmp_path, input="", capture_output=True, text=True
    )
    assert ran.returncode == 1 and f"there is no home at {tmp_path}" in ran.stderr
    assert not list(tmp_path.iterdir())


def test_a_command_on_a_copy_of_a_home_does_not_reach_the_originals_hub(
    hub_process, home, tmp_path
):
    copy, link = tmp_path / "copy", tmp_path / "link"
    shutil.copytree(home, copy)
    link.symlink_to(home)
    id = soma(copy, *SEND).stdout.strip()
    assert (ids_in(copy), ids_in(home)) == ({id}, set())
    assert running_hub(Home(link))["url"] == hub_process.url
