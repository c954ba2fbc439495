"""Histories to verify, and ways to damage a store."""

import shutil
from contextlib import closing
from functools import cache
from tempfile import TemporaryDirectory

from soma import Hub, Key
from soma_client.home import Home
from soma_server.service.engine import node
from soma_server.settings import Settings
from soma_server.store import tables
from tests.support.helpers import job


def finished(hub, count, **members):
    """Runs lifecycles, of three events each, and returns their ids."""
    ids = [sent.id for sent in hub.send_many(job(**members) for _ in range(count))]
    for id in ids:
        hub.claim(id, "worker")
    hub.complete_many({id: {"text": f"result of {id}"} for id in ids})
    return ids


def with_receipt(hub, connect, **members):
    """The id of work that failed once and was then done with a receipt, and the executor's key."""
    key = Key()
    hub.register("signer", key)
    sent = hub.send(job(to="signer", **members))
    with connect(agent="signer", key=key) as worker:
        worker.claim(sent.id)
        worker.fail(sent.id, "the disk was full", retry_after_s=0)
        worker.claim(sent.id)
        worker.complete(sent.id, {"text": "approved", "n": 2**60}, usage={"cpu_seconds": 0.25})
    return sent.id, key


@cache
def foreign_page():
    """The whole export of another hub, whose one envelope is `theirs`."""
    with TemporaryDirectory() as home, Hub(home, settings=Settings()) as hub:
        hub.send(job(id="theirs", visibility="shared"))
        return next(hub.export_history())


def imported(hub):
    """The members that ask for a proof from an imported history."""
    return {"id": "theirs", "hub": hub.import_history([foreign_page()]).hub}


def store_of(home):
    return closing(node.open_home_store(Home(home), ""))


def alter(home, sql):
    """Changes a store behind its hub's back."""
    with store_of(home) as store, store.write() as tx:
        return [row for part in sql.split(";") if part.strip() for row in tx.sql.rows(part)]


def clone(home, folder):
    """A second home with the same key and the same store so far, as a restored backup has."""
    Home(folder).make()
    shutil.copy(Home(home).key_path(), folder)
    with (
        store_of(home) as old,
        store_of(folder) as new,
        old.read() as source,
        new.write() as target,
    ):
        tables.copy(source, target, lambda table, rows: None)
    Home(folder).binding.unlink()  # it names the empty store that was there
    return folder
