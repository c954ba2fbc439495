"""A disk that can fail and lose power, as an APSW VFS.

The real files stand for the system's cache. Beside each is a platter, which gets only what a
successful sync covered. As on Linux, what a failed sync covered stays readable and is never
written. What a killed process left unsynced is treated as harshly.
"""

import ctypes
import os
import signal
from collections import defaultdict
from enum import IntEnum
from pathlib import Path

import apsw

SECTOR = 512
PAGE = 4096


class Fault(IntEnum):
    NONE = 0
    DEATH = 1
    DEATH_AT_SYNC = 2
    FULL = 3
    WRITE_ERROR = 4
    LOG_SYNC_ERROR = 5
    STORE_SYNC_ERROR = 6
    READ_ERROR = 7
    CHECKPOINT_LOG_SYNC_ERROR = 8


class Orders(ctypes.Structure):
    """Shared with the hub's process. `fault` starts after `grace` operations that it could hit."""

    _fields_ = (
        ("fault", ctypes.c_int),
        ("grace", ctypes.c_int),
        ("struck", ctypes.c_int),
        ("clock_offset", ctypes.c_double),
    )


def platter_of(path):
    return Path(f"{path}.platter")


class Disk(apsw.VFS):
    def __init__(self, orders):
        super().__init__("disk", "")
        self.orders = orders
        # The writes and truncations of each file since its last sync, by any connection.
        self.unsynced = defaultdict(list)

    def xOpen(self, name, flags):
        return _File(self, name, flags) if name else super().xOpen(name, flags)

    def xDelete(self, name, sync_folder):
        platter_of(name).unlink(missing_ok=True)
        self.unsynced.pop(name, None)
        super().xDelete(name, sync_folder)

    def strikes(self, *faults):
        orders, fault = self.orders, self.orders.fault
        if fault not in faults:
            return False
        orders.grace -= 1
        if orders.grace >= 0:
            return False
        orders.struck += 1
        if fault in (Fault.DEATH, Fault.DEATH_AT_SYNC):
            os.kill(os.getpid(), signal.SIGKILL)
        return True


class _File(apsw.VFSFile):
    def __init__(self, disk, name, flags):
        super().__init__("", name, flags)
        self._disk = disk
        self._path = name if isinstance(name, str) else name.filename()

    def xRead(self, amount, offset):
        if self._disk.strikes(Fault.READ_ERROR):
            raise apsw.exception_for(apsw.SQLITE_IOERR_READ)
        return super().xRead(amount, offset)

    def xWrite(self, data, offset):
        data, full = bytes(data), self._disk.strikes(Fault.FULL)
        failed = full or self._disk.strikes(Fault.WRITE_ERROR, Fault.DEATH)
        written = data[: len(data) // 2] if failed else data
        super().xWrite(written, offset)
        self._disk.unsynced[self._path].append((offset, written))
        if failed:
            raise apsw.exception_for(apsw.SQLITE_FULL if full else apsw.SQLITE_IOERR_WRITE)

    def xTruncate(self, size):
        super().xTruncate(size)
        self._disk.unsynced[self._path].append((size, None))

    def xSync(self, flags):
        changes = self._disk.unsynced.pop(self._path, [])
        errors = [Fault.LOG_SYNC_ERROR if self._path.endswith("-wal") else Fault.STORE_SYNC_ERROR]
        # Only a checkpoint syncs a log that has had no write since its last sync.
        if self._path.endswith("-wal") and not changes:
            errors.append(Fault.CHECKPOINT_LOG_SYNC_ERROR)
        if self._disk.strikes(*errors, Fault.DEATH_AT_SYNC):
            raise apsw.exception_for(apsw.SQLITE_IOERR_FSYNC)
        platter = os.open(platter_of(self._path), os.O_WRONLY | os.O_CREAT)
        for offset, data in changes:
            if data is None:
                os.ftruncate(platter, offset)
            else:
                os.pwrite(platter, data, offset)
        os.close(platter)


def cut_power(store, chance, kept):
    """For a store that no process has open. Of what was not synced, the share `kept` survives.

    Sectors survive in any order, and one that does may be torn. Returns how many were harmed.
    """
    harmed = 0
    Path(f"{store}-shm").unlink(missing_ok=True)
    for path in filter(Path.exists, (store, Path(f"{store}-wal"))):
        platter_of(path).touch()
        cached, disk = path.read_bytes(), bytearray(platter_of(path).read_bytes())
        size = len(cached) if chance.random() < kept else len(disk)
        disk += bytes(max(0, len(cached) - len(disk)))
        for start in _differing_sectors(cached, disk):
            sector = cached[start : start + SECTOR]
            if chance.random() >= kept:
                sector = sector[: chance.randrange(SECTOR) if kept else 0]
                harmed += 1
            disk[start : start + len(sector)] = sector
        for copy in (path, platter_of(path)):
            copy.write_bytes(disk[:size])
    return harmed


def _differing_sectors(cached, disk):
    return [
        start
        for page in range(0, len(cached), PAGE)
        if cached[page : page + PAGE] != disk[page : page + PAGE]
        for start in range(page, min(page + PAGE, len(cached)), SECTOR)
        if cached[start : start + SECTOR] != disk[start : start + SECTOR]
    ]
