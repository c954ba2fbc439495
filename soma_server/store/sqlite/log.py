"""Makes sure of the write-ahead log that an earlier process left."""

from pathlib import Path

import apsw

PIECE = 1 << 16


def has_log(database: Path) -> bool:
    try:
        return Path(f"{database}-wal").stat().st_size > 0
    except FileNotFoundError:
        return False


def rewrite_log(connection: apsw.Connection, vfs: str | None) -> None:
    """Writes the log over itself, and syncs it. The connection must hold the write lock.

    SQLite recovers a commit from the system's cache even if its sync failed or never ran, and a
    repeated call would be acknowledged on the strength of it. A sync alone is not enough, since
    Linux forgets that pages are unwritten once it has failed to write them.
    """
    flags = apsw.SQLITE_OPEN_WAL | apsw.SQLITE_OPEN_READWRITE
    log = apsw.VFSFile(vfs or "", connection.filename_wal, [flags, 0])
    try:
        size = log.xFileSize()
        for start in range(0, size, PIECE):
            log.xWrite(log.xRead(min(PIECE, size - start), start), start)
        log.xSync(apsw.SQLITE_SYNC_FULL)
    finally:
        log.xClose()
