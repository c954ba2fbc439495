from contextlib import closing, contextmanager

import pytest

from soma_server.store.postgres import schema
from soma_server.store.postgres.database import PostgresStore
from soma_server.store.sqlite import SqliteStore, migrations


@pytest.fixture(params=["sqlite", pytest.param("postgres", marks=pytest.mark.tools)])
def in_format(request, tmp_path):
    """Opens one store in the format given, upgrading it if need be, and yields a transaction."""

    @contextmanager
    def transaction(number):
        if request.param == "sqlite":
            store = SqliteStore(tmp_path / "formats.db", steps=migrations.STEPS[:number])
        else:
            url = request.getfixturevalue("postgres").url_of(f"formats_{tmp_path.name}".lower())
            store = PostgresStore(url, steps=schema.steps()[:number])
        with closing(store), store.write() as tx:
            yield tx

    return transaction
