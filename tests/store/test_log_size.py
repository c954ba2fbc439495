"""SQLite's write-ahead log stays short beside overlapping reads, which hold up no write."""

import threading
import time
from contextlib import ExitStack, closing
from pathlib import Path

import pytest

from soma_server.store.sqlite import SqliteStore, log

pytestmark = [pytest.mark.sqlite, pytest.mark.slow]
MIB = 1 << 20


@pytest.fixture
def path(tmp_path):
    return tmp_path / "soma.db"


@pytest.fixture
def store(path):
    with closing(SqliteStore(path)) as store:
        with store.write() as tx:
            tx.sql.rows("CREATE TABLE filler AS SELECT x'' AS data")
        yield store


def write_one_mib(store):
    """Returns the size of the log, in MiB."""
    with store.write() as tx:
        tx.sql.rows(f"UPDATE filler SET data = randomblob({MIB})")
    return Path(f"{store.name}-wal").stat().st_size / MIB


def read(store, until=lambda: None):
    with store.read() as tx:
        tx.sql.rows("SELECT count(*) FROM filler")
        until()


@pytest.mark.parametrize("shared", [False, True], ids=["one store", "two stores on one file"])
def test_overlapping_reads_leave_the_log_bounded(store, path, shared, background):
    """Each read lasts for four writes, and one starts at every write."""
    written, ending, changed = 0, False, threading.Condition()

    def keep_reading(source, phase):
        def until_its_turn():
            with changed:
                start = written
                changed.wait_for(lambda: ending or (written > start and written % 4 == phase))

        while not ending:
            read(source, until_its_turn)

    with ExitStack() as stack:
        sources = [store, stack.enter_context(closing(SqliteStore(path))) if shared else store]
        readers = [background(keep_reading, sources[phase % 2], phase) for phase in range(4)]
        sizes = []
        for _ in range(150):
            sizes.append(write_one_mib(store))
            with changed:
                written += 1
                ending = written == 150
                changed.notify_all()
            time.sleep(0.001)  # The reader whose turn it is can start again before the next write.
        for reader in readers:
            reader.result()
    assert max(sizes) < 100


def test_one_long_read_holds_up_no_write_and_few_reads(store, path, background, monkeypatch):
    monkeypatch.setattr(log, "READ_WAIT_S", 0.01)
    with closing(SqliteStore(path)) as backup, backup.read() as tx:
        tx.sql.rows("SELECT count(*) FROM filler")
        while write_one_mib(store) < 34:
            pass
        background(read, store).result()  # It waits in vain, and then goes ahead.
        for setting in ("READ_WAIT_S", "MAX_READ_WAIT_S"):
            monkeypatch.setattr(log, setting, 3600)
        write_one_mib(store)
        background(read, store).result(timeout=30)

        while write_one_mib(store) < 80:
            pass
        waiting = background(read, store)
        write_one_mib(store)
        read(store)  # The writer's own thread never waits.
        assert not waiting.done()
    waiting.result(timeout=30)
    assert write_one_mib(store) < 2
