"""Opens the store that a URL names."""

from importlib.util import find_spec
from pathlib import Path

from soma.extras import missing_extra
from soma_server.binding import sqlite_path
from soma_server.store import Store
from soma_server.store.driver import StoreError
from soma_server.store.sqlite import SqliteStore


def open_store(url: str, default: Path) -> Store:
    if path := sqlite_path(url, default):
        return SqliteStore(path)
    if not find_spec("psycopg"):
        raise StoreError(missing_extra("PostgreSQL", "postgres"))
    from soma_server.store.postgres.database import PostgresStore

    return PostgresStore(url)
