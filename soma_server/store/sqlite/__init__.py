"""The store on SQLite: one file, which any number of processes may open."""

from soma_server.store.sqlite.database import SqliteStore

__all__ = ["SqliteStore"]
