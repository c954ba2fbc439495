"""Copies and checks a store's file. Nothing here creates or upgrades a store."""

from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import apsw

from soma_server.store.driver import StoreError
from soma_server.store.sqlite import migrations
from soma_server.store.sqlite.database import BUSY_TIMEOUT_S

FORMAT = len(migrations.STEPS)


@contextmanager
def _opened(path: Path) -> Iterator[apsw.Connection]:
    try:
        with closing(apsw.Connection(str(path), apsw.SQLITE_OPEN_READWRITE)) as connection:
            connection.set_busy_timeout(int(1000 * BUSY_TIMEOUT_S))
            yield connection
    except apsw.Error as error:
        raise StoreError(f"{path}: {error}") from None


def copy(source: Path, target: Path) -> None:
    """Copies one snapshot, without the free pages. It only reads, so it blocks no writer."""
    target.touch(mode=0o600)
    with _opened(source) as connection:
        migrations.stored_format(connection, migrations.STEPS)
        connection.execute("VACUUM INTO ?", (str(target),))


def check(path: Path) -> None:
    """Reads every page. Refuses a file that is damaged, or of a newer format."""
    with _opened(path) as connection:
        migrations.stored_format(connection, migrations.STEPS)
        [(finding,)] = connection.execute("PRAGMA integrity_check(1)")
    if finding != "ok":
        raise StoreError(f"{path} is damaged: {finding}")


def check_replaceable(path: Path) -> None:
    """Refuses a store that is in use, or of a newer format. A damaged one passes."""
    with _opened(path) as connection, suppress(apsw.CorruptError, apsw.NotADBError):
        connection.set_busy_timeout(500)
        connection.pragma("locking_mode", "exclusive")
        try:
            connection.execute("BEGIN EXCLUSIVE; COMMIT")
        except apsw.BusyError:
            detail = f"a hub or another program has {path} open; stop it first"
            raise StoreError(detail) from None
        migrations.stored_format(connection, migrations.STEPS)
