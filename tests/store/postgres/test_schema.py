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

ONLY_ON_POSTGRES = {"soma_store", "hub_identity", "hub_public_key", "fact_postings"}
TYPES = {"INTEGER": "int8", "REAL": "float8", "BLOB": "bytea", "TEXT": "text C"}


@pytest.fixture
def model():
    with closing(apsw.Connection(":memory:")) as connection:
        connection.execute("\n".join(STEPS))
        yield connection


def test_every_table_has_a_key_to_be_copied_by(model):
    for table in tables.tables():
        keyed = model.execute("SELECT 1 FROM pragma_table_info(?) WHERE pk", [table.name])
        assert table.seeded or keyed.fetchall(), table.name


@pytest.mark.tools
def test_a_real_server_has_the_same_tables(database):
    with closing(PostgresStore(database)) as store, store.read() as tx:
        query = "SELECT tablename::text FROM pg_tables WHERE schemaname = current_schema()"
        found = {name for (name,) in tx.sql.rows(query)}
    assert found == ONLY_ON_POSTGRES | {table.name for table in tables.tables()}


@pytest.mark.tools
def test_a_real_server_has_the_same_indexes(model, database):
    with closing(PostgresStore(database)) as store, store.read() as tx:
        found = tx.sql.rows(
            "SELECT indexname::text, tablename::text, indexdef FROM pg_indexes"
            " WHERE schemaname = current_schema() AND indexname NOT IN (SELECT conname"
            " FROM pg_constraint WHERE connamespace = current_schema()::regnamespace)"
        )
    query = "SELECT name, tbl_name, sql FROM sqlite_schema WHERE type = 'index' AND sql > ''"
    declared = {}
    for name, table, sql in model.execute(query).fetchall():
        unique, columns, condition = index_parts(sql)
        # SQLite ends each entry with its row's number, and queries rely on that order.
        if not unique:
            columns += [column for column in row_number(model, table) if column not in columns]
        declared[name] = (table, unique, columns, condition)
    assert {name: (table, *index_parts(sql)) for name, table, sql in found} == declared


def index_parts(sql):
    """Whether it is unique, its columns, and the tokens of its condition."""
    plain = re.sub(r'::(text|bigint|double precision)|"', "", sql)
    columns, condition = re.search(r"\((.*?)\)\s*(WHERE.*)?$", plain, re.DOTALL).groups("")
    columns = re.sub(r"[()']", "", columns)  # PostgreSQL respells an expression
    tokens = re.findall(r"\w+|[<>=]+", condition)
    return "UNIQUE" in sql, [column.strip() for column in columns.split(",")], tokens


def row_number(model, table):
    """The column that is the table's rowid, if one is: a primary key with no index of its own."""
    query = (
        "SELECT name FROM pragma_table_info(?1) WHERE pk"
        " AND NOT EXISTS (SELECT 1 FROM pragma_index_list(?1) WHERE origin = 'pk')"
    )
    return [name for (name,) in model.execute(query, [table])]


def test_no_statement_writes_a_table_that_it_does_not_name():
    """PostgreSQL's driver reuses a transaction's reads until a call names one of their tables."""
    for script in (*STEPS, *schema.steps()):
        assert not re.search(r"\bTRIGGER\b|\bON (DELETE|UPDATE)\b", script)


@pytest.mark.tools
def test_a_write_that_names_the_wrong_table_is_refused(database):
    with (
        closing(PostgresStore(database)) as store,
        store.write() as tx,
        pytest.raises(ValueError, match="does not write tokens"),
    ):
        tx.sql.write("tokens", "DELETE FROM agents", [()])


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
    steps = [*schema.steps(), schema.as_step(step)]
    with Hub(home, settings=Settings(database=url)) as old:
        old.send(job(id="kept"))
        with pytest.raises(StoreError, match="stop every hub"):
            PostgresStore(url, steps=steps)
        assert old.get("kept").envelope.status == "queued"
    with pytest.raises(StoreError, match="absent"):
        PostgresStore(url, steps=[*steps, schema.as_step("DROP TABLE absent;")])
    PostgresStore(url).close()
    PostgresStore(url, steps=steps).close()
    with pytest.raises(StoreError, match="upgrade Soma"):
        PostgresStore(url)
    assert postgres.execute("SELECT status, note FROM upgraded.states") == [("queued", None)]


@pytest.mark.tools
def test_a_hub_that_missed_an_upgrade_stands_back(postgres, home):
    with Hub(home, settings=Settings(database=postgres.url_of("overtaken"))) as old:
        postgres.execute("UPDATE overtaken.soma_store SET format = format + 1 RETURNING format")
        with refused(503, "store", "upgrade"):
            old.send(job())
