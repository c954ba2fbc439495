"""`--store postgres` gives each home a store on a real PostgreSQL server, in place of its file.

Mark a test `sqlite` if it is about the file itself.
"""

import itertools
import threading
from contextlib import closing
from pathlib import Path

import psycopg
import pytest

from soma_client.home import Home
from soma_server.cli.connection import open_hub
from soma_server.service.engine import node
from soma_server.service.engine.startup.home_store import open_home_store
from soma_server.store.tables import tables
from tests.support import process
from tools.postgres import Server


def pytest_addoption(parser):
    parser.addoption("--store", choices=["sqlite", "postgres"], default="sqlite")
    for option, default, what in [
        ("--hub-kills", 6, "a hub is killed"),
        ("--hub-freezes", 1, "a hub is frozen in the middle of a batch"),
        ("--database-restarts", 2, "the database is restarted"),
        ("--failovers", 2, "a standby is promoted"),
    ]:
        parser.addoption(option, type=int, default=default, help=f"how often {what} on PostgreSQL")


def pytest_configure(config):
    config.addinivalue_line("markers", "sqlite: is left out of a run on PostgreSQL")


def pytest_collection_modifyitems(config, items):
    if config.getoption("store") == "postgres":
        config.hook.pytest_deselected(items=[item for item in items if not _runs_again(item)])
        items[:] = filter(_runs_again, items)


def _runs_again(item):
    """A transport only translates, so one is enough. Many tests use the embedded hub besides."""
    if item.get_closest_marker("sqlite") or item.path.parent.name == "faults":  # of SQLite's disk
        return False
    transport = item.callspec.params.get("transport") if hasattr(item, "callspec") else None
    only = item.get_closest_marker("transports")
    return transport in (None, *(only.args[:1] if only else ("http",)))


@pytest.fixture(scope="session")
def postgres():
    """A server that every test may share, and none may stop."""
    with Server(max_connections="300") as server:
        yield server


@pytest.fixture(scope="session")
def schemas(postgres):
    with closing(Schemas(postgres)) as schemas:
        yield schemas


@pytest.fixture
def database(schemas, tmp_path):
    """The URL of an empty store."""
    yield schemas.url_for(tmp_path / "database")
    schemas.release([tmp_path / "database"])


@pytest.fixture(scope="session", autouse=True)
def _homes_on_postgres(request):
    if request.config.getoption("store") == "sqlite":
        yield None
        return
    schemas = request.getfixturevalue("schemas")

    def open_on_postgres(home, url):
        if home.path.name.startswith(".soma-draft-"):  # A backup is checked as a SQLite file.
            return open_home_store(home, url)
        return open_home_store(home, url or schemas.url_for(home.path))

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(node, "open_home_store", open_on_postgres)
        patch.setattr(process, "database_of", schemas.url_for)
        patch.setattr(
            "soma_server.cli.admin.history.open_existing_hub", open_hub
        )  # no home has a file
        yield schemas


@pytest.fixture(autouse=True)
def _stores_released(_homes_on_postgres):
    schemas = _homes_on_postgres
    before = schemas and schemas.homes()
    yield
    if schemas:
        schemas.release(schemas.homes() - before)


class Schemas:
    """Emptying a store's tables takes a fraction of the time that making them does."""

    def __init__(self, server):
        self.server = server
        self._admin = psycopg.connect(server.url, autocommit=True)
        self._numbers = itertools.count()
        self._by_home = {}
        self._made = set()
        self._spare = []
        self._lock = threading.Lock()

    def url_for(self, home):
        home = Path(home).absolute()
        with self._lock:
            if home not in self._by_home:
                # A property test makes and removes a home for each example.
                self.release([old for old in self._made & self.homes() if not old.exists()])
                name = self._by_home[home] = f"store_{next(self._numbers)}"
                if self._spare:
                    self._recycle(self._spare.pop(), name)
            if home.exists():
                self._made.add(home)
        return self.server.url_of(self._by_home[home])

    def homes(self):
        return set(self._by_home)

    def release(self, homes):
        self._spare += [self._by_home.pop(home) for home in homes]
        for home in filter(Path.is_dir, homes):  # one that is used again gets another store
            Home(home).binding.unlink(missing_ok=True)

    def _recycle(self, old, new):
        filled = self._admin.execute(
            "SELECT tablename FROM pg_tables WHERE schemaname = %s AND tablename <> ALL (%s)",
            [old, ["soma_store", *(table.name for table in tables() if table.seeded)]],
        ).fetchall()
        if not filled:
            return  # no hub ever opened it
        # Under a new name, it is out of the reach of any hub that a test left running.
        self._admin.execute(
            f"SET LOCAL synchronous_commit = off; LOCK TABLE {old}.soma_store;"
            f" ALTER SCHEMA {old} RENAME TO {new};"
            + "".join(f"DELETE FROM {new}.{table};" for (table,) in filled)
        )

    def close(self):
        self._admin.close()
