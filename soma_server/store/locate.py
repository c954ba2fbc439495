"""Opens the store that a URL names."""

from importlib.util import find_spec
from pathlib import Path
from urllib.parse import unquote

from soma.extras import missing_extra
from soma_server.store import Store
from soma_server.store.driver import StoreError
from soma_server.store.sqlite import SqliteStore


def sqlite_path(url: str, default: Path) -> Path | None:
    """The file that a URL names, or None for PostgreSQL. Empty, or `sqlite:`, it is `default`."""
    if url.startswith(("postgresql://", "postgres://")):
        return None
    if url in ("", "sqlite:"):
        return default
    if url.startswith("sqlite:///"):
        return Path("/", unquote(url.removeprefix("sqlite:///")))
    raise StoreError(
        "a database's URL is postgresql://…, sqlite:///PATH, or sqlite: for the home's"
    )


def require_file(url: str, default: Path) -> None:
    """For what must not take a mistyped path for a new, empty store."""
    if (file := sqlite_path(url, default)) and not file.exists():
        raise StoreError(f"there is no store at {file}; set SOMA_HOME or SOMA_DATABASE")


def open_store(url: str, default: Path) -> Store:
    if path := sqlite_path(url, default):
        return SqliteStore(path)
    if not find_spec("psycopg"):
        raise StoreError(missing_extra("PostgreSQL", "postgres"))
    from soma_server.store.postgres.database import PostgresStore

    return PostgresStore(url)
