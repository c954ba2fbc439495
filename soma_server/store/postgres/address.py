"""Where a database is, read from its URL. Nothing here ever repeats a password."""

import os
import re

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
        self._conninfo = make_conninfo("", **_DEFAULTS | given | {"client_encoding": "UTF8"})  # type: ignore[arg-type]
        options = str(given.get("options") or os.environ.get("PGOPTIONS", ""))
        path = re.search(r"search_path=([^\s,]*)", options)
        self.schema = path[1].lower() if path else "soma"
        if not re.fullmatch(r"[a-z_][a-z0-9_]{0,62}", self.schema):
            raise StoreError("the search_path must start with a name of letters, digits and _")
        place = ":".join(str(given[part]) for part in ("host", "port") if part in given)
        self.name = f"postgresql://{place}/{given.get('dbname', '')} (schema {self.schema})"

    def connect(self) -> psycopg.Connection:
        try:
            connection = psycopg.connect(self._conninfo, autocommit=True)
        except psycopg.Error as error:
            cause = " ".join(str(error).partition("\n")[0].split())
            raise StoreError(f"cannot reach the database: {cause}") from None
        if connection.info.server_version < OLDEST_SERVER * 10_000:
            connection.close()
            raise StoreError(f"Soma needs PostgreSQL {OLDEST_SERVER} or later")
        return connection
