"""The SQLite store: syncs, transactions, formats, and several processes on one file."""

import dataclasses
import os
import sqlite3
import stat
import subprocess
import sys
from contextlib import ExitStack, closing

import apsw
import pytest

from soma import Hub, Refusal
from soma.wire.rpc import RPCS
from soma_client import Client
from soma_client.api import Api
from soma_client.home import Home
from soma_server.service import Engine, catalog, open_node
from soma_server.store.driver import StoreError
from soma_server.store.sqlite import SqliteStore
from soma_server.store.sqlite.migrations import STEPS
from soma_server.transports.embedded import EngineLink
from tests.support import environment, job, moves, refused, soma

NEXT_STEP = "ALTER TABLE states ADD COLUMN note TEXT; CREATE INDEX states_by_note ON states (note);"


class Disk(apsw.VFS):
    """Counts syncs, knows whether the log has writes that none has followed, and can fill up."""

    def __init__(self, name):
        super().__init__(name, "")
        self.syncs = 0
        self.unsynced = self.full = False

    def xOpen(self, name, flags):
        return LogFile(self, name, flags) if flags[0] & apsw.SQLITE_OPEN_WAL else File(name, flags)


class File(apsw.VFSFile):
    def __init__(self, name, flags):
        super().__init__("", name, flags)


class LogFile(File):
    def __init__(self, disk, name, flags):
        super().__init__(name, flags)
        self.disk = disk

    def xWrite(self, data, offset):
        if self.disk.full:
            raise apsw.FullError("the disk is full")
        self.disk.unsynced = True
        super().xWrite(data, offset)

    def xSync(self, flags):
        super().xSync(flags)
        self.disk.syncs += 1
        self.disk.unsynced = False


@pytest.fixture
def disk():
    disk = Disk("watched")
    yield disk
    disk.unregister()


@pytest.fixture
def watched(home, clock, disk):
    """An embedded hub on the `disk`."""
    node = open_node(Home(home), clock=clock)
    node.store.close()
    node.store = SqliteStore(Home(home).store, vfs="watched")
    with Client(Api(EngineLink(Engine(node)))) as hub:
        yield hub


def rows(path, query):
    with closing(sqlite3.connect(path)) as connection, connection:
        return connection.execute(query).fetchall()


def schema(path):
    return rows(path, "SELECT name, sql FROM sqlite_schema ORDER BY name") + rows(
        path, "PRAGMA user_version"
    )


@pytest.fixture
def store_path(home):
    """A closed store that holds one claimed envelope."""
    with Hub(home) as hub:
        hub.claim(hub.send(job(id="kept")).id, "worker")
    return Home(home).store


@pytest.mark.sqlite
def test_every_write_is_synced_before_its_reply(watched, disk):
    for write in (
        lambda: watched.send_many([job(id="a"), job(id="b"), job(id="c")]),
        lambda: watched.claim("a", "worker"),
        lambda: watched.heartbeat("a", lease_s=60),
        lambda: watched.fail("a", retry_after_s=0),
        lambda: watched.complete("a", "result"),
        lambda: watched.decline("b"),
        lambda: watched.cancel("c"),
    ):
        before = disk.syncs
        write()
        assert disk.syncs > before
        assert not disk.unsynced


@pytest.mark.sqlite
def test_a_batch_shares_one_sync_and_reads_need_none(watched, disk):
    watched.claim(watched.send(job(id="a")).id, "worker")
    before = disk.syncs
    watched.send_many(job() for _ in range(100))
    assert disk.syncs == before + 1
    assert (len(watched.inbox("worker")), watched.stats().envelopes) == (100, 101)
    assert moves(watched, "a") == ["send", "claim"]
    assert disk.syncs == before + 1


@pytest.mark.filterwarnings("ignore::pytest.PytestUnraisableExceptionWarning")
@pytest.mark.sqlite
def test_a_full_disk_refuses_the_write_whole_and_the_hub_recovers(watched, disk):
    watched.send(job(id="a"))
    disk.full = True
    for write in (lambda: watched.send(job(id="b")), lambda: watched.complete("a", "lost")):
        with refused(503, naming="full"):
            write()
    disk.full = False
    assert (watched.stats().envelopes, moves(watched, "a")) == (1, ["send"])
    assert watched.claim(agent="worker").envelope.id == "a"


@pytest.mark.sqlite
def test_a_move_is_not_written_without_its_event(store_path, home):
    trap = "CREATE TRIGGER trap BEFORE INSERT ON events BEGIN SELECT raise(ABORT, 'no'); END"
    rows(store_path, trap)
    with Hub(home) as hub:
        with refused(500):
            hub.complete("kept", "result")
        assert hub.get("kept").envelope.status == "claimed"
        assert hub.stats().by_status["done"] == 0


def test_a_bug_in_one_call_does_not_fail_its_batch(embedded, monkeypatch):
    handler = catalog.HANDLERS[RPCS["send"]]

    def decide(batch, call):
        response = handler.decide(batch, call)
        if response.id == "cursed":
            raise KeyError("a private detail")
        return response

    monkeypatch.setitem(catalog.HANDLERS, RPCS["send"], dataclasses.replace(handler, decide=decide))
    first, cursed, last = embedded.send_many(job(id=id) for id in ("first", "cursed", "last"))
    assert isinstance(cursed, Refusal)
    assert (first.id, cursed.status, last.id) == ("first", 500, "last")
    assert "private" not in cursed.reason
    assert [item.envelope.id for item in embedded.inbox("worker")] == ["first", "last"]


@pytest.mark.sqlite
def test_a_migrated_store_keeps_its_rows_and_equals_a_fresh_one(store_path, tmp_path):
    before = schema(store_path)
    for path in (store_path, store_path, tmp_path / "fresh.db"):
        SqliteStore(path, steps=[*STEPS, NEXT_STEP]).close()
    assert before != schema(store_path) == schema(tmp_path / "fresh.db")
    assert rows(store_path, "PRAGMA user_version") == [(len(STEPS) + 1,)]
    assert rows(store_path, "SELECT status, note FROM states") == [("claimed", None)]


@pytest.mark.sqlite
def test_a_failing_migration_changes_nothing(store_path, home):
    before = schema(store_path)
    with pytest.raises(apsw.SQLError):
        SqliteStore(store_path, steps=[*STEPS, NEXT_STEP, "DELETE FROM states; DROP TABLE absent;"])
    assert schema(store_path) == before
    with Hub(home) as hub:
        assert hub.get("kept").envelope.status == "claimed"


@pytest.mark.parametrize("kind", ["newer", "foreign", "text"])
@pytest.mark.sqlite
def test_a_file_that_this_release_cannot_open_is_refused_untouched(store_path, home, kind):
    if kind == "newer":
        SqliteStore(store_path, steps=[*STEPS, NEXT_STEP]).close()
    elif kind == "foreign":
        store_path.unlink()
        rows(store_path, "CREATE TABLE recipes (name TEXT)")
    else:
        store_path.write_text("my notes\n" * 200)
    before = store_path.read_bytes()
    cause = {"newer": "upgrade", "foreign": "not a Soma store", "text": "not a database"}[kind]
    with pytest.raises(StoreError, match=cause) as caught:
        Hub(home)
    assert str(store_path) in str(caught.value)
    assert store_path.read_bytes() == before


@pytest.mark.sqlite
def test_only_the_owner_can_read_a_home(embedded, home):
    embedded.send(job())
    modes = {path.name: stat.S_IMODE(path.stat().st_mode) for path in (home, *home.rglob("*"))}
    assert {"hub.key", "soma.db", "soma.db-wal"} <= modes.keys()
    assert not {name: mode for name, mode in modes.items() if mode & 0o077}


def race(home, program, count):
    """Runs a program in several processes from one moment, and returns the words of each."""
    start = "import sys; from soma import Hub; print(flush=True); sys.stdin.read()\n"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    command = [sys.executable, "-c", start + program]
    with ExitStack() as stack:
        racers = [
            stack.enter_context(subprocess.Popen(command, env=environment(home), **pipes))
            for _ in range(count)
        ]
        for racer in racers:
            racer.stdout.readline()
        for racer in racers:
            racer.stdin.close()
        printed = [racer.stdout.read().split() for racer in racers]
    assert [racer.returncode for racer in racers] == [0] * count
    return printed


@pytest.mark.sqlite
def test_processes_that_race_to_open_a_new_home_share_one_store_and_one_key(tmp_path):
    program = f"""
for n in range(10):
    with Hub({str(tmp_path)!r} + f"/{{n}}") as hub:
        hub.send({{"goal": "g", "task": "t"}})
        print(hub.health().public_key)
"""
    keys = race(tmp_path, program, 3)
    assert keys[0] == keys[1] == keys[2]
    for n in range(10):
        with Hub(tmp_path / str(n)) as hub:
            assert (hub.stats().envelopes, hub.health().public_key) == (3, keys[0][n])


def test_processes_on_one_store_never_claim_the_same_envelope(embedded, home):
    sent = [outcome.id for outcome in embedded.send_many(job() for _ in range(300))]
    program = """
hub = Hub()
while claim := hub.claim(agent="worker"):
    hub.complete(claim.envelope.id, claim.lease.attempt)
    print(claim.envelope.id)
"""
    assert sorted(id for ids in race(home, program, 3) for id in ids) == sorted(sent)
    assert embedded.stats().by_status["done"] == 300


def test_a_write_in_one_process_wakes_waiters_in_another(embedded, home, background):
    item = background(next, embedded.subscribe("worker"))
    id = soma(home, "send", "--to=worker", "--goal=g", "--task=t").stdout.strip()
    assert item.result().envelope.id == id
    closed = background(embedded.get, id, wait_s=600)
    soma(home, "complete", id, "--text=from afar")
    assert closed.result().envelope.result == {"text": "from afar"}


def test_a_busy_hub_still_sees_what_another_wrote(embedded, home, clock, background):
    claim = background(embedded.claim, agent="rare", wait_s=600)
    with Hub(home, clock=clock) as second:
        id = second.send(job(to="rare")).id
    while not claim.done():
        embedded.send(job())
    assert claim.result().envelope.id == id


FORKS = """
import os, soma
def child():
    if not os.fork():
        try:
            with soma.Hub() as hub:
                print(hub.send(soma.Envelope("g", "t", id="child")).id, flush=True)
        except OSError as error:
            print(error, flush=True)
        os._exit(0)
    os.wait()
with soma.Hub():
    child()
child()
"""


@pytest.mark.sqlite
@pytest.mark.skipif(not hasattr(os, "fork"), reason="this system does not fork")
def test_a_forks_child_opens_only_a_store_that_its_parent_had_closed(home):
    command = [sys.executable, "-c", FORKS]
    printed = subprocess.check_output(command, env=environment(home), text=True, timeout=60)
    refusal, sent = printed.splitlines()
    assert "was open when this process was forked" in refusal
    assert sent == "child"
