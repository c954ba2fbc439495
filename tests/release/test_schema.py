"""A store that a release made has, once upgraded, the schema of a new one."""

import sqlite3
from contextlib import closing

import pytest

from soma_server.store.postgres import schema as postgres_schema
from soma_server.store.postgres import sessions
from soma_server.store.postgres.address import Address
from tests.release.homes import run
from tests.support import ROOT, SOMA

pytestmark = pytest.mark.sqlite
SEND = ["send", "--to=worker", "--goal=g", "--task=t"]
POSTGRES_SCHEMA = """
WITH own AS (SELECT * FROM pg_class WHERE relnamespace = '{name}'::regnamespace)
SELECT replace(line, '{name}.', '') FROM (
    SELECT concat_ws(' ', relname, relkind, reloptions, relrowsecurity, relreplident) FROM own
    UNION ALL SELECT pg_get_indexdef(oid) FROM own WHERE relkind = 'i'
    UNION ALL SELECT concat_ws(' ', relname, attnum, attname, atttypid::regtype, attnotnull,
            attcollation, attstorage, pg_get_expr(adbin, adrelid))
        FROM own JOIN pg_attribute ON attrelid = own.oid
        LEFT JOIN pg_attrdef ON (adrelid, adnum) = (attrelid, attnum)
    UNION ALL SELECT concat_ws(' ', relname, pg_get_constraintdef(c.oid))
        FROM own JOIN pg_constraint c ON conrelid = own.oid
    UNION ALL SELECT pg_get_functiondef(oid) FROM pg_proc
        WHERE pronamespace = '{name}'::regnamespace
    UNION ALL SELECT 'format ' || format FROM {name}.soma_store
) AS lines (line) ORDER BY 1
"""


def test_the_files_of_a_released_format_never_change(release):
    def files(tree):
        found = (tree / "soma_server").glob(f"**/formats/{release.format}/*")
        return {path.parts[-4:]: path.read_text("utf-8") for path in found}

    assert files(ROOT) == files(release.tree) != {}


def test_on_sqlite(release, tmp_path):
    def schema(name, *releases):
        for soma in releases:
            run([*soma, *SEND], tmp_path / name)
        with closing(sqlite3.connect(tmp_path / name / "soma.db")) as store:
            queries = ("SELECT name, sql FROM sqlite_schema ORDER BY name", "PRAGMA user_version")
            return [store.execute(query).fetchall() for query in queries]

    assert schema("upgraded", release.soma, SOMA) == schema("fresh", SOMA)


@pytest.mark.tools
def test_on_postgres(release, postgres, tmp_path):
    def schema(kind, *releases):
        name = f"{kind}_from_{release.format}"
        for soma in releases:
            run([*soma, *SEND], tmp_path / name, SOMA_DATABASE=postgres.url_of(name))
        return postgres.execute(POSTGRES_SCHEMA.format(name=name))

    assert schema("upgraded", release.soma, SOMA) == schema("fresh", SOMA)


@pytest.mark.tools
def test_the_steps_up_to_a_released_format_make_what_its_release_made(release, postgres, tmp_path):
    theirs, ours = f"theirs_{release.format}", f"ours_{release.format}"
    run([*release.soma, *SEND], tmp_path / theirs, SOMA_DATABASE=postgres.url_of(theirs))
    steps = postgres_schema.steps()[: release.format]
    sessions.join(Address(postgres.url_of(ours)), steps, create=True).close()
    made = [postgres.execute(POSTGRES_SCHEMA.format(name=name)) for name in (theirs, ours)]
    assert made[0] == made[1]
