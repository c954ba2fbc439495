"""A public node, on a store in which another profile left private facts."""

import pytest

from soma import Hub
from soma_server.settings import Profile, Settings
from tests.support import job, refused

pytestmark = pytest.mark.doors("http")

SECRET, OPEN = "the vault code is 4711", "the vault opens at nine"


@pytest.fixture
def settings():
    return Settings(Profile.PUBLIC)


@pytest.fixture
def secret(hub, home):
    with Hub(home) as earlier:
        return earlier.remember([{"text": SECRET, "private": True}, OPEN], "ann").ids[0]


def test_naming_their_owner_neither_finds_nor_counts_them(hub, secret):
    assert [fact.text for fact in hub.recall("vault", "ann").facts] == [OPEN]
    assert [fact.text for fact in hub.facts("ann")] == [OPEN]
    assert [space.private for space in hub.spaces("ann")] == [{}]
    assert hub.stats().facts == 1


def test_their_ids_open_and_erase_nothing(hub, secret, embedded):
    for attempt in (hub.fact, hub.forget):
        with refused(404, "fact"):
            attempt(secret, "ann")
    assert embedded.fact(secret, "ann").text == SECRET


def test_they_stay_out_of_a_context(hub, secret):
    id = hub.send(job(sender="ann", to="ann", context_query="vault", visibility="public")).id
    text = hub.claim(id, "ann").context.text
    assert (OPEN in text, SECRET in text) == (True, False)
