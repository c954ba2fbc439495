"""Histories to verify, and ways to damage a store."""

import shutil
from contextlib import closing
from functools import cache
from tempfile import TemporaryDirectory

import apsw

from soma import Hub, Key
from soma_client.home import Home
from soma_server.settings import Settings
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
    sent, worker = hub.send(job(to="signer", **members)), connect(agent="signer", key=key)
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


def alter(home, sql):
    """Changes a store behind its hub's back."""
    with closing(apsw.Connection(str(Home(home).store))) as connection:
        connection.set_busy_timeout(10_000)
        return list(connection.execute(sql))


def clone(home, folder):
    """A second home with the same key and the same store so far, as a restored backup has."""
    Home(folder).make()
    shutil.copy(Home(home).key_path(), folder)
    alter(home, f"VACUUM INTO '{Home(folder).store}'")
    return folder
