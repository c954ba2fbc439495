"""What stands round a database in real use: poolers, publications, dumps and managed storage."""

import subprocess
from contextlib import ExitStack, closing

import psycopg
import pytest

from soma import Hub
from soma_server.settings import Settings
from soma_server.store.driver import StoreError
from soma_server.store.postgres import schema
from soma_server.store.postgres.database import PostgresStore
from tests.support import job, refused, soma
from tests.support.helpers import PATIENCE_S
from tools.pgbouncer import pooled
from tools.postgres import PASSWORD, Server, command

pytestmark = [pytest.mark.tools, pytest.mark.sqlite]


@pytest.fixture(scope="module")
def server():
    """It is set up as a service whose storage does the syncing is."""
    with Server(wal_level="logical", fsync="off", full_page_writes="off") as server:
        yield server


@pytest.fixture
def vouched(monkeypatch):
    monkeypatch.setenv("SOMA_DATABASE_DURABLE", "1")


def hub_on(url, home):
    return Hub(home, settings=Settings(database=url))


def lifecycle(hub):
    id = hub.send(job()).id
    hub.claim(id, "worker")
    hub.complete(id, "done")
    return id


def test_a_server_that_does_not_sync_needs_a_setting_that_vouches_for_it(server, home):
    env = {"SOMA_DATABASE": server.url_of("vouched")}
    send = ["send", "--to=worker", "--goal=g", "--task=t"]
    for value, told in [("0", "fsync = off"), ("perhaps", "1 or 0")]:
        ran = soma(home, *send, env=env | {"SOMA_DATABASE_DURABLE": value})
        assert ran.returncode and told in ran.stderr and "SOMA_DATABASE_DURABLE" in ran.stderr
    assert soma(home, *send, env=env | {"SOMA_DATABASE_DURABLE": "1"}).returncode == 0
    assert server.execute("SELECT count(*) FROM vouched.envelopes") == [(1,)]


@pytest.mark.parametrize("upgraded", [False, True])
def test_a_publication_of_all_tables_stops_nothing(server, vouched, home, upgraded):
    name = f"published_{upgraded}".lower()
    url = server.url_of(name)
    if upgraded:
        PostgresStore(url, steps=schema.steps()[:1]).close()
    server.execute("CREATE PUBLICATION everything FOR ALL TABLES")
    try:
        with hub_on(url, home) as hub:
            lifecycle(hub)
            server.execute(
                "SELECT pg_terminate_backend(pid, 10000) FROM pg_stat_activity"
                " WHERE application_name = 'soma'"
            )
            assert hub.get(lifecycle(hub)).envelope.status == "done"
    finally:
        server.execute("DROP PUBLICATION everything")
    unpublishable = server.execute(
        f"SELECT relname FROM pg_class c WHERE relnamespace = '{name}'::regnamespace"
        " AND relkind = 'r' AND relreplident = 'd'"
        " AND NOT EXISTS (SELECT 1 FROM pg_index WHERE indrelid = c.oid AND indisprimary)"
    )
    assert unpublishable == []


def test_a_role_that_may_only_read_takes_a_dump_that_restores(server, vouched, home, tmp_path):
    url = server.url_of("dumped")
    server.execute(f"CREATE ROLE archivist LOGIN PASSWORD '{PASSWORD}' IN ROLE pg_read_all_data")
    with hub_on(url, home) as hub:
        id, key = lifecycle(hub), hub.health().public_key
        [(seed, token)] = server.execute("SELECT seed, operator_token FROM dumped.hub_identity")
        reader = server.url.replace("//soma:", "//archivist:")
        dump = subprocess.check_output(
            [*command("pg_dump"), "--enable-row-security", "--schema=dumped", reader], cwd="/"
        )
    assert seed.hex().encode() not in dump and token.encode() not in dump
    server.execute("DROP SCHEMA dumped CASCADE")
    restore = [*command("psql"), "--no-psqlrc", "--quiet", "--set=ON_ERROR_STOP=1", server.url]
    subprocess.run(restore, input=dump, check=True, cwd="/")

    with refused(400, "key", "copy hub.key"):
        hub_on(url, tmp_path / "stranger")
    with hub_on(url, home) as hub:
        assert (hub.get(id).envelope.result, hub.health().public_key) == ("done", key)
        lifecycle(hub)
        assert hub.verify_history().events == 6


@pytest.mark.parametrize("option", ["-csearch_path%3D", "-c%20search_path%3D", "--search_path%3D"])
def test_hubs_share_a_schema_through_a_session_pooler(postgres, tmp_path, background, option):
    name = f"pooled_{option[:2].encode().hex()}_{len(option)}"
    with pooled(postgres, "session") as pooler:
        url = f"{pooler}?options={option}{name}"
        with hub_on(url, tmp_path / "a") as first, hub_on(url, tmp_path / "b") as second:
            id = first.send(job()).id
            waiting = background(first.wait, id, PATIENCE_S)
            second.claim(id, "worker")
            second.complete(id, "done")
            assert waiting.result().envelope.result == "done"
        # The pooler keeps the sessions, and must have dropped their locks.
        with closing(PostgresStore(url)) as store:
            store.exclude_others()
    assert postgres.execute(f"SELECT count(*) FROM {name}.envelopes") == [(1,)]


@pytest.mark.parametrize(
    ("mode", "round_robin", "sessions"),
    [
        ("transaction", "0", 1),
        ("transaction", "1", 2),
        ("transaction", "1", 3),
        ("statement", "0", 1),
    ],
)
def test_a_pooler_that_shares_sessions_is_refused_before_anything_is_set(
    postgres, mode, round_robin, sessions
):
    options = {"server_round_robin": round_robin, "default_pool_size": str(sessions)}
    with pooled(postgres, mode, **options) as url:

        def left_in_the_pool():
            with ExitStack() as stack:
                # Each open transaction holds one of the pool's sessions.
                connect = {"autocommit": mode == "statement"}
                others = [psycopg.connect(url, **connect) for _ in range(sessions)]
                query = (
                    "SELECT name FROM pg_settings WHERE source = 'session'"
                    " AND name NOT IN ('application_name', 'client_encoding')"
                    " UNION SELECT name FROM pg_prepared_statements"
                )
                return [
                    row for other in others for row in stack.enter_context(other).execute(query)
                ]

        assert left_in_the_pool() == []
        with pytest.raises(StoreError, match="pool_mode = session"):
            PostgresStore(f"{url}?options=-csearch_path%3Dshared")
        assert left_in_the_pool() == []
    assert postgres.execute("SELECT 1 FROM pg_namespace WHERE nspname = 'shared'") == []
