"""The two stores have the same tables."""

import re
from contextlib import closing

import apsw
import pytest

from soma import Hub
from soma_server.settings import Settings
from soma_server.store import tables
from soma_server.store.driver import StoreError
from soma_server.store.postgres import schema
from soma_server.store.postgres.database import PostgresStore
from soma_server.store.sqlite.migrations import STEPS
from tests.support import job, refused

ONLY_ON_POSTGRES = {"soma_store", "hub_identity", "fact_postings"}
TYPES = {"INTEGER": "int8", "REAL": "float8", "BLOB": "bytea", "TEXT": "text C"}


@pytest.fixture
def model():
    with closing(apsw.Connection(":memory:")) as connection:
        connection.execute("\n".join(STEPS))
        yield connection


def test_every_table_and_index_is_translated(model):
    made = set(re.findall(r"CREATE (?:TABLE|(?:UNIQUE )?INDEX) (\w+)", "".join(schema.steps())))
    made -= set(re.findall(r"DROP (?:TABLE|INDEX) (\w+)", "".join(schema.steps())))
    declared = {name for (name,) in model.execute("SELECT name FROM sqlite_schema WHERE sql > ''")}
    # A new virtual table needs a counterpart in store/postgres/formats.
    search_index = {name for name in declared if name.startswith("fact_terms")}
    assert made - ONLY_ON_POSTGRES == declared - search_index


def test_every_table_has_a_key_to_be_copied_by(model):
    for table in tables.tables():
        keyed = model.execute("SELECT 1 FROM pragma_table_info(?) WHERE pk", [table.name])
        assert table.seeded or keyed.fetchall(), table.name


@pytest.mark.parametrize(
    "statement",
    [
        "CREATE TRIGGER t AFTER INSERT ON events BEGIN SELECT 1; END",
        "CREATE TABLE loose (name TEXT)",
        "CREATE TABLE t (seq INTEGER REFERENCES events ON DELETE CASCADE) STRICT",
    ],
)
def test_what_has_no_translation_is_refused(statement):
    with pytest.raises(ValueError, match="no translation"):
        schema.steps([statement])


@pytest.mark.tools
def test_a_real_server_has_the_same_columns_and_keys(model, database):
    with closing(PostgresStore(database)) as store, store.read() as tx:
        for table in tables.tables():
            found = tx.sql.rows(
                "SELECT attname::text, concat_ws(' ', typname, collname), attnotnull"
                " FROM pg_attribute JOIN pg_type t ON t.oid = atttypid"
                " LEFT JOIN pg_collation c ON c.oid = attcollation"
                " WHERE attrelid = ?::regclass AND attnum > 0 ORDER BY attnum",
                [table.name],
            )
            query = 'SELECT name, type, "notnull" OR pk FROM pragma_table_info(?)'
            declared = model.execute(query, [table.name])
            assert found == [(name, TYPES[kind], needed) for name, kind, needed in declared]
            unique = tx.sql.rows(
                "SELECT pg_get_indexdef(indexrelid) FROM pg_index"
                " WHERE indrelid = ?::regclass AND indisunique",
                [table.name],
            )
            keys = {tuple(re.findall(r"\w+", re.search(r"\((.*?)\)", d)[1])) for (d,) in unique}
            assert keys == unique_keys(model, table)


def unique_keys(model, table):
    query = 'SELECT name FROM pragma_index_list(?) WHERE "unique"'
    return {
        tuple(name for (name,) in model.execute("SELECT name FROM pragma_index_info(?)", index))
        for index in model.execute(query, [table.name]).fetchall()
    } | (set() if table.seeded else {tuple(table.key)})


@pytest.mark.tools
def test_an_upgrade_is_whole_and_waits_for_older_hubs_to_stop(postgres, home):
    url = postgres.url_of("upgraded")
    step = "ALTER TABLE states ADD COLUMN note TEXT; CREATE INDEX by_note ON states (note);"
    with Hub(home, settings=Settings(database=url)) as old:
        old.send(job(id="kept"))
        with pytest.raises(StoreError, match="stop every hub"):
            PostgresStore(url, steps=schema.steps([*STEPS, step]))
        assert old.get("kept").envelope.status == "queued"
    with pytest.raises(StoreError, match="absent"):
        PostgresStore(url, steps=schema.steps([*STEPS, step, "DROP TABLE absent"]))
    PostgresStore(url).close()
    PostgresStore(url, steps=schema.steps([*STEPS, step])).close()
    with pytest.raises(StoreError, match="upgrade Soma"):
        PostgresStore(url)
    assert postgres.execute("SELECT status, note FROM upgraded.states") == [("queued", None)]


@pytest.mark.tools
def test_a_hub_that_missed_an_upgrade_stands_back(postgres, home):
    with Hub(home, settings=Settings(database=postgres.url_of("overtaken"))) as old:
        postgres.execute("UPDATE overtaken.soma_store SET format = format + 1 RETURNING format")
        with refused(503, "store", "upgrade"):
            old.send(job())
