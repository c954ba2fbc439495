"""Takes a backup of a hub that may be running, and puts one back."""

import tempfile
import time
from base64 import b64encode
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path

from soma.host.home import Home, sync_folder, write_once
from soma.refusal import Refusal, invalid
from soma_server import binding
from soma_server.service.admin import archive
from soma_server.service.admin.archive import Manifest
from soma_server.service.engine.node import Node
from soma_server.service.engine.startup import home_store, identity
from soma_server.service.history import audit
from soma_server.service.memory import artifacts
from soma_server.settings import Profile, Settings
from soma_server.store import tables
from soma_server.store.driver import StoreError
from soma_server.store.locate import open_store
from soma_server.store.sqlite import SqliteStore, files


@contextmanager
def _draft_home(beside: Path) -> Iterator[Home]:
    """Yields a temporary home on the same disk, so that a rename puts its files in place."""
    with tempfile.TemporaryDirectory(prefix=".soma-draft-", dir=beside) as folder:
        yield Home(folder)


def _no_progress(table: str, rows: int) -> None:
    pass


def back_up(home: Home, settings: Settings, path: Path) -> Manifest:
    """Writes a backup to `path`, which appears whole and verified, or not at all."""
    if path.exists():
        raise FileExistsError(f"{path} exists; name a new file")
    if not path.parent.is_dir():
        raise FileNotFoundError(f"there is no folder {path.parent}")
    with _draft_home(path.parent) as draft:
        taken_at = time.time()
        _copy_store(home, settings, draft)
        for name in set(archive.names_in(home.path)) - {home.store.name}:
            write_once(draft.path / name, (home.path / name).read_bytes())
        if not draft.key_path().exists():
            raise invalid("key", f"{home.key_path()} is missing, and a backup needs it")
        files.check(draft.store)
        public_key, events, problem = _audit(draft)
        packed = draft.path / "backup"
        manifest = archive.write(
            packed, draft.path, Manifest(taken_at, public_key, events, problem)
        )
        packed.rename(path)
    sync_folder(path.parent)
    return manifest


def _copy_store(home: Home, settings: Settings, draft: Home) -> None:
    url = home_store.existing_url(home, settings.database)
    if file := binding.sqlite_path(url, home.store):
        files.copy(file, draft.store)
        with closing(SqliteStore(draft.store)) as copy:
            home_store.check(home, copy, str(file))
        return
    with closing(open_store(url, home.store)) as source, source.read() as old:
        if not tables.filled(old):
            raise StoreError(f"{source.name} holds nothing; check SOMA_DATABASE")
    with closing(home_store.open_home_store(home, settings.database)) as source:
        key, _ = identity.agree(home, source, settings)
        write_once(draft.key_path(), b64encode(key.seed) + b"\n")
        with closing(SqliteStore(draft.store)) as copy, source.read() as old, copy.write() as new:
            tables.copy(old, new, _no_progress)


def _audit(draft: Home) -> tuple[str, int, str]:
    """Returns the copy's key, its number of events, and any fault in its history or artifacts."""
    # With no engine, which would make moves and sign checkpoints that the real hub does not.
    with closing(Node.open(draft, Settings(Profile.MANAGED))) as node, node.store.read() as tx:
        problem, ref = "", ""
        try:
            audit.check_all(node, tx)
            while found := tx.retention.artifacts(ref, 1):
                stored = tx.artifacts.find(ref := found[0][0])
                for _ in artifacts.pieces(tx, ref, stored) if stored else ():
                    pass  # each is checked as it is read
        except Refusal as refusal:
            problem = refusal.reason
        return node.key.public_key, tx.queue.head()[0], problem


def check(path: Path) -> Manifest:
    """Verifies a backup again in a temporary folder, since no hash covers its manifest."""
    manifest = archive.check(path)
    with _draft_home(Path(tempfile.gettempdir())) as draft:
        archive.unpack(path, manifest, draft.path)
        files.check(draft.store)
        public_key, events, problem = _audit(draft)
    if (public_key, events) != (manifest.public_key, manifest.events):
        raise invalid("backup", f"{path} does not hold the key and events that its manifest states")
    return replace(manifest, problem=problem)


def restore(
    home: Home, settings: Settings, path: Path, *, replacing: bool
) -> tuple[Manifest, Path | None]:
    """Restores a backup. Returns its manifest, and where the home's earlier files were moved."""
    manifest = archive.check(path)
    # Naming a database here is a way to move the home, so it need not be the one on record.
    url = settings.database or binding.store_url(home, "")
    into_own_file = binding.same_place(home, url, binding.OWN_FILE)
    _check_home(home, replacing)
    home.make()
    with _draft_home(home.path) as draft:
        archive.unpack(path, manifest, draft.path)
        files.check(draft.store)
        draft.key()
        with closing(SqliteStore(draft.store)) as copy, copy.write() as tx:
            tx.lineage.record_restore()
            store_id = tx.lineage.store_id()
        _check_home(home, replacing)  # again, since unpacking takes a while
        if not into_own_file:
            _fill_database(draft, url, settings)
            draft.store.unlink()
        aside = _move_aside(home, list(manifest.files))
        binding.write(home, url, store_id, replacing=True)
        # The store comes last, so that no hub finds it beside other keys.
        _move(
            sorted(archive.names_in(draft.path), key=home.store.name.__eq__), draft.path, home.path
        )
    return manifest, aside


def _check_home(home: Home, replacing: bool) -> None:
    if home.store.exists():
        files.check_replaceable(home.store)
    home_store.require_unused_file(home)
    if not replacing and archive.names_in(home.path):
        detail = "name another SOMA_HOME, or add --replace, which moves them aside"
        raise FileExistsError(f"{home.path} has a store or keys already; {detail}")


def _fill_database(draft: Home, url: str, settings: Settings) -> None:
    with closing(open_store(url, draft.store)) as target:
        target.exclude_others()
        with target.write() as new:
            tables.check_empty(new)
        key, _ = identity.agree(draft, target, settings)
        if key.public_key != draft.key().public_key:
            raise StoreError(f"another hub has used {target.name}; restore into a new database")
        with closing(SqliteStore(draft.store)) as copy, copy.read() as old, target.write() as new:
            tables.copy(old, new, _no_progress)


def _move_aside(home: Home, incoming: list[str]) -> Path | None:
    """Moves the files that a restore replaces to a new folder, and returns that.

    The keys of agents that the backup lacks stay where they are.
    """
    store = [home.store.name + suffix for suffix in ("", "-wal", "-shm")]
    names = [
        name
        for name in dict.fromkeys([*store, home.binding.name, *incoming])
        if (home.path / name).exists()
    ]
    if not names:
        return None
    prefix = time.strftime("replaced-%Y%m%dT%H%M%SZ-", time.gmtime())
    aside = Path(tempfile.mkdtemp(prefix=prefix, dir=home.path))
    _move(names, home.path, aside)
    return aside


def _move(names: list[str], source: Path, target: Path) -> None:
    for name in names:
        (target / name).parent.mkdir(mode=0o700, exist_ok=True)
        (source / name).rename(target / name)
    for folder in {(target / name).parent for name in names}:
        sync_folder(folder)
