"""Backups are whole and private, and a restore destroys nothing."""

import hashlib
import json
import threading
import zipfile
from contextlib import closing

import apsw
import pytest

from soma import Hub
from soma_client.home import Home
from soma_server.settings import Settings
from tests.support import job, run_cli

pytestmark = pytest.mark.sqlite


def soma(home, *words, **env):
    return run_cli(*words, env={"SOMA_HOME": str(home), **env})


def files_of(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def fill(hub):
    hub.complete(hub.send(job(id="first")).id, "the answer")
    hub.remember("the deploy window is Tuesday")
    hub.put_artifact(b"bytes" * 1000)
    hub.checkpoint()


def check_filled(hub):
    assert hub.get("first").envelope.result == "the answer"
    assert hub.recall("deploy window").facts
    assert hub.get_artifact(f"sha256:{hashlib.sha256(b'bytes' * 1000).hexdigest()}")
    assert hub.verify(hub.get("first").envelope).origin == "hub"
    assert hub.verify_history().ok


@pytest.fixture
def backup(home, tmp_path):
    with Hub(home) as hub:
        fill(hub)
    Home(home).key("Ünï/../code")
    assert soma(home, "backup", tmp_path / "backup").exit_code == 0
    return tmp_path / "backup"


def repacked(backup, files=None, **changes):
    """The backup with other files, whose hashes are right, and a changed manifest."""
    with zipfile.ZipFile(backup) as old:
        members = {name: old.read(name) for name in old.namelist()} | (files or {})
    manifest = json.loads(members.pop("manifest.json"))
    manifest["files"] = {name: hashlib.sha256(data).hexdigest() for name, data in members.items()}
    with zipfile.ZipFile(backup, "w") as new:
        for name, data in (members | {"manifest.json": json.dumps(manifest | changes)}).items():
            new.writestr(name, data)
    return backup


def test_a_backup_under_load_holds_all_that_was_acknowledged_before_it(home, tmp_path, background):
    stop, acknowledged = threading.Event(), []
    with Hub(home) as hub:
        fill(hub)

        def load():
            while not stop.wait(0.002):
                acknowledged.append(hub.send(job()).id)

        loading = background(load)
        stop.wait(0.05)
        before = acknowledged.copy()
        assert soma(home, "backup", tmp_path / "backup").exit_code == 0
        stop.set()
        loading.result()
    assert len(acknowledged) > len(before)
    assert soma(tmp_path / "new", "restore", tmp_path / "backup").exit_code == 0
    with Hub(tmp_path / "new") as hub:
        check_filled(hub)
        assert {*before} <= {envelope.id for envelope in hub.list(limit=None)}


def test_every_key_comes_back_and_only_the_owner_can_read_any_of_it(backup, home, tmp_path):
    new = tmp_path / "new"
    soma(new, "restore", backup)
    assert Home(new).existing_key("Ünï/../code").seed == Home(home).key("Ünï/../code").seed
    assert Home(new).operator_token() == Home(home).operator_token()
    assert {path.stat().st_mode & 0o077 for path in (backup, new, *new.rglob("*"))} == {0}
    assert not list(tmp_path.rglob(".soma-draft-*"))
    assert "exists" in soma(home, "backup", backup).stderr


def test_a_home_is_replaced_only_when_asked_and_never_while_it_is_open(backup, home):
    with Hub(home) as hub:
        hub.send(job(id="later"))
        assert "stop it first" in soma(home, "restore", "--replace", backup).stderr
    before = files_of(home)
    assert "--replace" in soma(home, "restore", backup).stderr
    assert files_of(home) == before
    aside = json.loads(soma(home, "restore", "--replace", "--json", backup).stdout)["replaced"]
    with Hub(home) as restored, Hub(aside) as earlier:
        assert (len(restored.list()), len(earlier.list())) == (1, 2)


def test_a_ruined_store_can_be_replaced(backup, home):
    Home(home).store.write_bytes(b"ruined" * 1000)
    assert soma(home, "restore", "--replace", backup).exit_code == 0
    with Hub(home) as hub:
        check_filled(hub)


def change_store(home, statement):
    with closing(apsw.Connection(str(Home(home).store))) as store:
        store.execute(statement)


def test_a_newer_format_is_refused_untouched(backup, home, tmp_path):
    change_store(home, "PRAGMA user_version = 99")
    before = files_of(home)
    for words in (["backup", tmp_path / "other"], ["restore", "--replace", backup]):
        assert "upgrade Soma" in soma(home, *words).stderr
    assert files_of(home) == before
    for changes in ({"files": {"soma.db": before[Home(home).store]}}, {"store_format": 99}):
        ran = soma(tmp_path / "new", "restore", repacked(backup, **changes))
        assert "upgrade Soma" in ran.stderr and not files_of(tmp_path / "new")


@pytest.mark.parametrize("name", ["../out.key", "agents/../../out.key", "{}/out.key", "hub.json"])
def test_a_path_in_the_file_is_only_data(backup, tmp_path, name):
    ran = soma(tmp_path / "new", "restore", repacked(backup, {name.format(tmp_path): b"x"}))
    assert "no file of a home" in ran.stderr
    assert not (tmp_path / "new").exists() and not (tmp_path / "out.key").exists()


def test_a_damaged_file_is_refused(backup, tmp_path):
    whole = backup.read_bytes()
    assert soma(tmp_path / "new", "restore", "--check", backup).exit_code == 0
    for damaged in (b"", whole[:-50], whole.replace(b"the answer", b"the anther")):
        backup.write_bytes(damaged)
        assert "is damaged" in soma(tmp_path / "new", "restore", backup).stderr
    assert not (tmp_path / "new").exists()


@pytest.mark.parametrize(
    "statement", ["UPDATE states SET result = '1'", "UPDATE chunks SET data = zeroblob(5000)"]
)
def test_damage_in_the_hub_is_reported_and_the_backup_kept(backup, home, tmp_path, statement):
    change_store(home, statement)
    ran = soma(home, "backup", tmp_path / "other")
    assert (ran.exit_code, "PROBLEM" in ran.stdout) == (1, True)
    assert (tmp_path / "other").exists()


def test_there_is_no_backup_of_nothing(home, tmp_path):
    assert "there is no store" in soma(home, "backup", tmp_path / "backup").stderr
    assert not list(tmp_path.iterdir())


@pytest.mark.tools
def test_a_backup_goes_into_postgres_and_comes_out(backup, database, tmp_path):
    first, second = tmp_path / "first", tmp_path / "second"
    ran = soma(first, "restore", backup, SOMA_DATABASE=database)
    assert ran.exit_code == 0, ran.output
    with Hub(first, settings=Settings(database=database)) as hub:
        check_filled(hub)
        # From a home that has only the database's URL.
        ran = soma(tmp_path / "bare", "backup", tmp_path / "again", SOMA_DATABASE=database)
        assert ran.exit_code == 0, ran.output
        assert "open" in soma(second, "restore", backup, SOMA_DATABASE=database).stderr
    assert "not empty" in soma(second, "restore", backup, SOMA_DATABASE=database).stderr
    assert soma(second, "restore", tmp_path / "again").exit_code == 0
    with Hub(second) as hub:
        check_filled(hub)
