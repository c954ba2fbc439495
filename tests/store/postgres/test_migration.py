"""`soma migrate`."""

import json
from contextlib import closing

import pytest

from soma import Hub
from soma_client.home import Home
from soma_server.settings import Settings
from soma_server.store import tables
from soma_server.store.locate import open_store
from tests.support import job, run_cli, soma
from tests.support.history import finished, with_receipt
from tools.postgres import PASSWORD

pytestmark = pytest.mark.sqlite  # each test names its own stores

BLOB = bytes(range(256)) * 12_000


def fill(home, url=""):
    settings = Settings(database=url)
    with Hub(home, settings=settings) as hub:
        workers = []
        with_receipt(
            hub, lambda **who: workers.append(Hub(home, settings=settings, **who)) or workers[0]
        )
        workers[0].close()
        finished(hub, 100)
        hub.send(job(id="open", goal="a\0b", cold_refs=[hub.put_artifact(BLOB)]))
        hub.claim("open", "worker", lease_token="held")
        hub.remember([{"text": "the fox\0 is red", "at": -0.0}, "the owl is grey"])
        return view(hub)


def view(hub):
    return (
        hub.health().public_key,
        hub.stats(),
        hub.list(limit=None),
        hub.reputation(),
        hub.checkpoint().checkpoint,
        hub.recall("fox").facts,
        hub.get_artifact(hub.get("open").envelope.cold_refs[0]),
    )


def migrate(home, to, source=""):
    return run_cli(
        "migrate", "--json", "--to", to, env={"SOMA_HOME": str(home), "SOMA_DATABASE": source}
    )


def row_count(url):
    with closing(open_store(url, None)) as store, store.read() as tx:
        return sum(tables.count(tx, table) for table in tables.tables() if not table.seeded)


@pytest.fixture(params=["sqlite", pytest.param("postgres", marks=pytest.mark.tools)])
def empty(request, tmp_path):
    on_file = request.param == "sqlite"
    return f"sqlite://{tmp_path}/other.db" if on_file else request.getfixturevalue("database")


def test_everything_moves_there_and_back(home, tmp_path, empty, monkeypatch):
    monkeypatch.setattr(tables, "PAGE_ROWS", 64)
    before = fill(home)
    ran = migrate(home, empty)
    assert ran.exit_code == 0, ran.stdout
    assert json.loads(ran.stdout)["rows"]["envelopes"] == 102
    assert "100%" in ran.stderr and PASSWORD not in ran.output
    with Hub(home, settings=Settings(database=empty)) as hub:
        assert view(hub) == before
        hub.complete("open", "done", lease_token="held")
        hub.forget(hub.recall("owl").facts[0].id)
        before = view(hub)

    back = Home(tmp_path / "back")
    if empty.startswith("sqlite"):
        back.make()
        back.key_path().write_bytes(Home(home).key_path().read_bytes())
    assert migrate(back.path, "sqlite:", empty).exit_code == 0
    with Hub(back.path) as hub:
        assert view(hub) == before
        assert hub.verify_history().ok


def test_a_target_that_is_not_empty_is_refused(home, tmp_path, empty):
    with Hub(home) as ours, Hub(tmp_path / "theirs", settings=Settings(database=empty)) as theirs:
        ours.send(job())
        theirs.send(job())
    before = row_count(empty)
    ran = migrate(home, empty)
    assert ran.exit_code == 1 and "not empty" in ran.stdout
    assert row_count(empty) == before


@pytest.mark.tools
@pytest.mark.parametrize("busy", ["source", "target"])
def test_a_store_that_another_process_has_open_is_refused(home, tmp_path, empty, busy):
    source, target = (empty, f"sqlite://{tmp_path}/new.db") if busy == "source" else ("", empty)
    Hub(home, settings=Settings(database=source)).close()
    user = home if busy == "source" else tmp_path / "other"
    with Hub(user, settings=Settings(database=empty)) as hub:
        ran = soma(home, "migrate", "--to", target, env={"SOMA_DATABASE": source})
        assert ran.returncode == 1 and "stop every hub" in ran.stderr
        assert hub.send(job())


@pytest.mark.tools
def test_no_hub_can_start_during_a_migration(home, database):
    with closing(open_store(database, None)) as migrating:
        migrating.exclude_others()
        with pytest.raises(OSError, match="being migrated"):
            Hub(home, settings=Settings(database=database))


def test_a_copy_that_differs_leaves_the_target_empty_for_another_try(home, empty, monkeypatch):
    with Hub(home) as hub:
        finished(hub, 2)
    add = tables.add

    def add_badly(tx, table, rows):
        add(tx, table, rows)
        if table.name == "events":
            tx.sql.write("events", "UPDATE events SET at = at + 0.001 WHERE seq = 2", [()])

    with monkeypatch.context() as patch:
        patch.setattr(tables, "add", add_badly)
        assert "the copy of events differs" in migrate(home, empty).stdout
    assert row_count(empty) == 0
    assert migrate(home, empty).exit_code == 0


def test_a_source_that_is_missing_or_is_the_target_is_named(home, tmp_path):
    target = f"sqlite://{tmp_path}/new.db"
    assert "there is no store at" in migrate(home, target).stdout
    assert "the target is the source" in migrate(home, target, source=target).stdout


def test_a_page_of_large_rows_is_small(home):
    with Hub(home) as hub:
        hub.put_artifact(BLOB * 4)
    [chunks] = [table for table in tables.tables() if table.name == "chunks"]
    with closing(open_store("", Home(home).store)) as store, store.read() as tx:
        pages = [sum(len(row[-1]) for row in page) for page in tables.pages(tx, chunks)]
    assert sum(pages) == 4 * len(BLOB) and max(pages) <= tables.PAGE_BYTES
