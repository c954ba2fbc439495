"""Opens the store that a home belongs to, and refuses any other."""

from contextlib import closing, suppress
from pathlib import Path

from soma.host.home import Home
from soma.refusal import Refusal, invalid
from soma_server import binding
from soma_server.service.engine.startup import identity
from soma_server.settings import Settings
from soma_server.store import Identity, Store, tables
from soma_server.store.driver import StoreError
from soma_server.store.locate import open_store
from soma_server.store.sqlite import files


def existing_url(home: Home, given: str) -> str:
    """For what must not take a mistyped path for a new, empty store."""
    url = binding.store_url(home, given)
    if (file := binding.sqlite_path(url, home.store)) and not file.exists():
        advice = (
            "put it back with `soma restore --replace`, or begin anew with `soma use-store URL`"
        )
        advice = advice if home.binding.exists() else "set SOMA_HOME or SOMA_DATABASE"
        raise StoreError(f"there is no store at {file}; {advice}")
    return url


def open_home_store(home: Home, given: str) -> Store:
    """`given` is SOMA_DATABASE. A home that has recorded no store belongs to this one from now."""
    bound = binding.read(home)
    url = existing_url(home, given) if bound else binding.store_url(home, given)
    home.make()
    try:
        store = open_store(url, home.store)
    except StoreError as error:
        if given or binding.sqlite_path(url, home.store):
            raise
        advice = "keeps no password: give any in SOMA_DATABASE, PGPASSWORD or ~/.pgpass"
        raise StoreError(f"{error}; {home.path} belongs to that store, and {advice}") from None
    try:
        if not bound:
            _bind(home, url, store)
        check(home, store, store.name)
    except BaseException:
        store.close()
        raise
    return store


def check(home: Home, store: Store, name: str) -> None:
    """A URL can lead elsewhere than it did: by PGHOST, say, or to a database that was made anew."""
    with store.read() as tx:
        store_id, migrated_to = tx.lineage.store_id(), tx.lineage.migrated_to()
    if migrated_to:
        raise _migrated(name, migrated_to)
    if (bound := binding.read(home)) and bound.store_id != store_id:
        raise StoreError(
            f"{name} does not hold the store that {home.path} belongs to; correct SOMA_DATABASE"
            " and libpq's PG variables, or accept what it holds with `soma use-store URL`"
        )


def _migrated(name: str, url: str) -> StoreError:
    return StoreError(f"{name} was migrated to {url}; follow it with `soma use-store URL`")


def _bind(home: Home, url: str, store: Store) -> None:
    beside_own_file = home.store.exists() and not binding.same_place(home, url, binding.OWN_FILE)
    if beside_own_file and not _is_in_use_by(home, store):
        raise binding.disagreement(home, binding.OWN_FILE)
    with store.read() as tx:
        store_id, migrated_to = tx.lineage.store_id(), tx.lineage.migrated_to()
    if not migrated_to:
        binding.write(home, url, store_id, replacing=False)


def _is_in_use_by(home: Home, store: Store) -> bool:
    """Whether it holds anything, under the home's key. The home's own file is then a leftover."""
    with store.read() as tx:
        if not tables.filled(tx):
            return False
    own = home.key().public_key
    return store.identity(Identity(own, None, None)).public_key == own


def require_unused_file(home: Home) -> None:
    """A program that has the home's SQLite store open would go on writing to it."""
    file: Path | None = home.store
    with suppress(Refusal):  # the record is damaged, and is about to be replaced
        if bound := binding.read(home):
            file = binding.sqlite_path(bound.url, home.store)
    if file and file.exists():
        files.check_replaceable(file)


def attach(home: Home, settings: Settings, url: str, *, reopening: bool) -> str:
    """Makes a home belong to a store, and copies nothing. Returns the store's name."""
    if not url:
        raise invalid("required", "the store's URL is empty")
    require_unused_file(home)
    home.make()
    with closing(open_store(url, home.store)) as store:
        with store.write() as tx:
            if (migrated_to := tx.lineage.migrated_to()) and not reopening:
                raise _migrated(store.name, migrated_to)
            if migrated_to:
                tx.lineage.set_migrated_to(None)
                tx.lineage.record_restore()  # the copy may have given out ids since
            store_id = tx.lineage.store_id()
        identity.agree(home, store, settings)
        binding.write(home, url, store_id, replacing=True)
        return store.name
