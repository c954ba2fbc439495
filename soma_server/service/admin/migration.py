"""Moves a hub from one store to another."""

from collections.abc import Callable
from contextlib import AbstractContextManager, closing
from dataclasses import dataclass
from urllib.parse import quote

from soma.host.home import Home
from soma.refusal import invalid
from soma_server import binding
from soma_server.service.engine.startup import identity
from soma_server.service.engine.startup.home_store import existing_url, open_home_store
from soma_server.settings import Settings
from soma_server.store import Store, tables
from soma_server.store.driver import StoreError
from soma_server.store.locate import open_store

# A progress bar: it takes the number of steps, and yields the function that advances it.
Meter = Callable[[int], AbstractContextManager[tables.Progress]]


@dataclass(frozen=True)
class Migrated:
    source: str
    target: str
    # By table.
    rows: dict[str, int]


def migrate(home: Home, settings: Settings, url: str, meter: Meter) -> Migrated:
    """The target gets everything, verified, in one transaction, or nothing.

    The home then belongs to the target.
    """
    url = url.strip()
    if not url:
        raise invalid("required", "the target's URL is empty")
    if binding.same_place(home, url, binding.store_url(home, settings.database)):
        raise invalid("setting", "the target is the source, which is the home's store")
    existing_url(home, settings.database)
    with closing(open_home_store(home, settings.database)) as source:
        _have_alone(source)
        key, _ = identity.agree(home, source, settings)
        if home.key().public_key != key.public_key:
            detail = f"{home.key_path()} is not the key that signed what is in {source.name}"
            raise invalid("key", f"{detail}; move it away, or use another SOMA_HOME")
        with closing(open_store(url, home.store)) as target:
            _have_alone(target)
            with target.write() as new:
                tables.check_empty(new)
            if identity.agree(home, target, settings)[0].public_key != key.public_key:
                raise StoreError(f"the target is not empty: another hub has used {target.name}")
            with source.write() as old, target.write() as new:
                total = sum(tables.count(old, table) for table in tables.tables())
                with meter(2 * total) as progress:
                    rows = tables.copy(old, new, progress)
                # It commits after the copy does, and keeps other homes from using the source.
                file = binding.sqlite_path(url, home.store)
                old.lineage.set_migrated_to(
                    f"sqlite://{quote(str(file))}" if file else binding.to_record(home, url)
                )
                store_id = new.lineage.store_id()
            binding.write(home, url, store_id, replacing=True)
            return Migrated(source.name, target.name, rows)


def _have_alone(store: Store) -> None:
    try:
        store.exclude_others()
    except StoreError as error:
        raise StoreError(f"{error}; stop every hub and program that uses it first") from None
