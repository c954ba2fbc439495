"""Where a database is, read from its URL. Nothing here ever repeats a password."""

import os
import re
from contextlib import closing

import psycopg
from psycopg.conninfo import conninfo_to_dict, make_conninfo

from soma_server.store.driver import StoreError

OLDEST_SERVER = 14

# The URL may override each of these.
_DEFAULTS = {
    "application_name": "soma",
    "connect_timeout": 5,
    "keepalives_idle": 10,
    "keepalives_interval": 5,
    "keepalives_count": 3,
    "target_session_attrs": "read-write",
}
_SEARCH_PATH = re.compile(r"(?:-c\s*|--)search_path=([^\s,]*)(?:\\.|\S)*")
_HINT = "write it as postgresql://USER:PASSWORD@HOST:PORT/NAME, and percent-encode any @ / or %"


class Address:
    def __init__(self, url: str) -> None:
        # libpq would take the end of such a password for a host, and show it in its errors.
        if "@" in re.sub(r"^\w+://([^@/]*@)?", "", url):
            raise StoreError(f"the database's URL has a stray @; {_HINT}")
        try:
            given = conninfo_to_dict(url)
        except (psycopg.Error, UnicodeError):
            raise StoreError(f"the database's URL cannot be read; {_HINT}") from None
        if not re.fullmatch(r"[\d,]*", str(given.get("port", ""))):
            raise StoreError(f"the database's port is not a number; {_HINT}")
        options = str(given.get("options") or os.environ.get("PGOPTIONS", ""))
        path = _SEARCH_PATH.search(options)
        # Each session sets its path once it is open, since a pooler refuses that option.
        fixed = {"client_encoding": "UTF8", "options": _SEARCH_PATH.sub("", options).strip()}
        self._conninfo = make_conninfo("", **_DEFAULTS | given | fixed)  # type: ignore[arg-type]
        self._has_own_sessions = False
        self.schema = path[1].lower() if path else "soma"
        if not re.fullmatch(r"[a-z_][a-z0-9_]{0,62}", self.schema):
            raise StoreError("the search_path must start with a name of letters, digits and _")
        place = ":".join(str(given[part]) for part in ("host", "port") if part in given)
        self.name = f"postgresql://{place}/{given.get('dbname', '')} (schema {self.schema})"

    def connect(self) -> psycopg.Connection:
        """Returns a connection whose settings, locks and `LISTEN` last, and are its alone."""
        connection = self._open()
        try:
            if not self._has_own_sessions and self._shares_sessions(connection):
                raise StoreError(
                    "it is behind a pooler in transaction or statement mode, which would lose"
                    " Soma's locks and pass its settings to other clients; connect directly, or"
                    " give PgBouncer pool_mode = session"
                )
        except BaseException:
            connection.close()
            raise
        self._has_own_sessions = True
        return connection

    def _shares_sessions(self, first: psycopg.Connection) -> bool:
        """Finds out by reading alone, so that nothing is left behind in a pool."""
        # A pooler gives its client a made-up process id.
        if _backend(first) == first.info.backend_pid:
            return False
        with closing(self._open()) as second:
            # The turns are uneven, so that no rotation of a pool's sessions can keep in step.
            turns = (first, first, second, second, first, second, first, second)
            pairs = {(each is first, _backend(each)) for each in turns}
        return not len(pairs) == len({backend for _, backend in pairs}) == 2

    def _open(self) -> psycopg.Connection:
        try:
            connection = psycopg.connect(self._conninfo, autocommit=True)
        except psycopg.Error as error:
            raise _unreachable(error) from None
        if connection.info.server_version < OLDEST_SERVER * 10_000:
            connection.close()
            raise StoreError(f"Soma needs PostgreSQL {OLDEST_SERVER} or later")
        return connection


def _backend(connection: psycopg.Connection) -> int:
    try:
        [(pid,)] = connection.execute("SELECT pg_backend_pid()", prepare=False)
    except psycopg.Error as error:
        raise _unreachable(error) from None
    return int(pid)


def _unreachable(error: psycopg.Error) -> StoreError:
    cause = " ".join(str(error).partition("\n")[0].split())
    return StoreError(f"cannot reach the database: {cause}")
