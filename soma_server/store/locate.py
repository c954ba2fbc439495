"""Opens the store that a URL names."""

from importlib.util import find_spec
from pathlib import Path
from urllib.parse import unquote

from soma.extras import missing_extra
from soma_server.store import Store
from soma_server.store.driver import StoreError
from soma_server.store.sqlite import SqliteStore


def open_store(url: str, default: Path) -> Store:
    """An empty URL, or `sqlite:`, names the file `default`."""
    if url.startswith(("postgresql://", "postgres://")):
        if not find_spec("psycopg"):
            raise StoreError(missing_extra("PostgreSQL", "postgres"))
        from soma_server.store.postgres.database import PostgresStore

        return PostgresStore(url)
    if url in ("", "sqlite:"):
        return SqliteStore(default)
    if url.startswith("sqlite:///"):
        return SqliteStore(Path("/", unquote(url.removeprefix("sqlite:///"))))
    raise StoreError(
        "a database's URL is postgresql://…, sqlite:///PATH, or sqlite: for the home's"
    )
