"""A hub that is restored from before a peer's report gets that report again."""

import pytest

from soma_client.home import Home
from soma_server.service import backups
from soma_server.settings import Settings
from tests.support import eventually
from tests.support.federation import claimed, ended, remote

pytestmark = pytest.mark.sqlite  # the backup is of a home's own file


@pytest.fixture
def restored(site, tmp_path):
    """Backs `a` up, lets `b` complete the envelope, and puts the backup in `a`'s place."""

    def restored(a, b, id):
        backups.back_up(Home(a.home), Settings(), tmp_path / "backup")
        a.dial()
        claimed(b)
        b.hub.complete(id, "the answer")
        ended(a, id)
        eventually(lambda: not b.hub.peers()[0].outbox)
        a.hang_up()
        backups.restore(Home(tmp_path / "again"), Settings(), tmp_path / "backup", replacing=False)
        again = site("again")
        b.pin("a", again, replace=True)
        return again

    return restored


def test_an_envelope_that_it_sends_again_is_reported_and_not_done_again(pair, restored):
    a, b = pair()
    a.hang_up()
    id = a.hub.send(remote()).id
    again = restored(a, b, id)
    again.dial()
    assert ended(again, id).result == "the answer"
    assert b.hub.get(id).attempts == 1


def test_cancelling_one_that_had_crossed_fetches_how_it_ended(pair, restored):
    a, b = pair()
    id = a.hub.send(remote()).id
    eventually(lambda: b.hub.inbox("worker") and not a.hub.peers()[0].outbox)
    a.hang_up()
    again = restored(a, b, id)
    again.dial()
    again.hub.cancel(id)
    assert ended(again, id).result == "the answer"
