"""Brings a database to the current format. Format N is format N-1 and the SQL in formats/N."""

from collections.abc import Sequence

import apsw

from soma_server.store.driver import StoreError, check_format
from soma_server.store.scripts import format_scripts

APPLICATION_ID = int.from_bytes(b"soma")

STEPS = format_scripts("sqlite")


def stored_format(connection: apsw.Connection, steps: Sequence[str]) -> int:
    """The database's format. Refuses, with nothing written, one that this release cannot open."""
    [(application, version, tables)] = connection.execute(
        "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)"
        " FROM pragma_application_id, pragma_user_version"
    )
    if tables and application != APPLICATION_ID:
        raise StoreError(f"{connection.filename} is not a Soma store")
    return check_format(connection.filename, version, len(steps))


def migrate(connection: apsw.Connection, steps: Sequence[str]) -> None:
    """Runs inside a write transaction, so an upgrade happens whole, once, or not at all."""
    for step in steps[stored_format(connection, steps) :]:
        connection.execute(step)
    connection.pragma("application_id", APPLICATION_ID)
    connection.pragma("user_version", len(steps))
