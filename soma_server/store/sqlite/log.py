"""Keeps the write-ahead log short, and syncs a log that an earlier process left behind."""

import threading
from collections.abc import Callable
from pathlib import Path

import apsw

PIECE = 1 << 16
# Twice the size at which a writer checkpoints, so only readers or a huge write let a log pass it.
MAX_LOG_BYTES = 32 << 20
# How long new reads wait for each MAX_LOG_BYTES of log, and at most.
READ_WAIT_S = 1.0
MAX_READ_WAIT_S = 8.0


def log_size(database: Path) -> int:
    try:
        return Path(f"{database}-wal").stat().st_size
    except FileNotFoundError:
        return 0


class LogLimiter:
    """Holds new reads back while the log is too long. Writes go on meanwhile.

    SQLite reuses its log only at a moment when no read needs it, and reads that overlap leave no
    such moment. Every process on the store sees the size of the file, so all of them wait together.
    """

    def __init__(self, database: Path, empty_log: Callable[[float, int], None]) -> None:
        self._database = database
        self._empty_log = empty_log
        self._limit = MAX_LOG_BYTES
        self._waiting = threading.Lock()

    def before_read(self) -> None:
        if log_size(self._database) <= MAX_LOG_BYTES:
            self._limit = MAX_LOG_BYTES
            return
        with self._waiting:
            size = log_size(self._database)
            if size > self._limit:
                wait_s = min(READ_WAIT_S * size / MAX_LOG_BYTES, MAX_READ_WAIT_S)
                self._empty_log(wait_s, MAX_LOG_BYTES)
                # A read that outlasts the wait, such as a backup, must not delay every other one.
                size = log_size(self._database)
                self._limit = 2 * size if size > MAX_LOG_BYTES else MAX_LOG_BYTES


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
