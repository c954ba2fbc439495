"""A public node, on a store in which another profile left facts and artifacts."""

import pytest

from soma import Hub
from soma_server.settings import Profile, Settings
from tests.support import job, refused

pytestmark = pytest.mark.transports("http")

PRIVATE, SHARED = "the vault code is 4711", "the vault key is under the mat"
OPEN = "the vault opens at nine"


@pytest.fixture
def settings():
    return Settings(Profile.PUBLIC)


@pytest.fixture
def local(hub, home):
    with Hub(home) as local:
        yield local


@pytest.fixture
def secrets(hub, local):
    facts = [{"text": PRIVATE, "private": True}, {"text": SHARED, "key": "key"}]
    ids = local.remember(facts, "ann").ids
    local.remember(SHARED, "ann", space="payroll")
    hub.remember(OPEN, "ann")
    return ids


def test_naming_their_owner_neither_finds_nor_counts_them(hub, secrets):
    assert [fact.text for fact in hub.recall("vault", "ann").facts] == [OPEN]
    assert [fact.text for fact in hub.facts("ann")] == [OPEN]
    assert [(each.name, each.shared, each.private) for each in hub.spaces("ann")] == [
        ("default", 1, {})
    ]
    assert hub.stats().facts == 1


def test_their_ids_open_erase_and_replace_nothing(hub, secrets, embedded):
    def replace(id, agent):
        hub.remember({"text": "no longer", "supersedes": id}, agent)

    for id in secrets:
        for attempt in (hub.fact, hub.forget, replace):
            with refused(404, "fact"):
                attempt(id, "ann")
    assert [embedded.fact(id, "ann").text for id in secrets] == [PRIVATE, SHARED]


def test_they_stay_out_of_a_context(hub, secrets):
    id = hub.send(job(sender="ann", to="ann", context_query="vault", visibility="public")).id
    text = hub.claim(id, "ann").context.text
    assert [each for each in (PRIVATE, SHARED, OPEN) if each in text] == [OPEN]


def test_another_profile_reads_what_the_public_stored_too(local, secrets):
    assert {fact.text for fact in local.recall("vault", "ann").facts} == {PRIVATE, SHARED, OPEN}
    assert [(space.name, space.shared) for space in local.spaces()] == [
        ("default", 2),
        ("payroll", 1),
    ]


def test_a_hash_and_its_owners_name_get_no_artifact(hub, local):
    ref = local.put_artifact(SHARED.encode(), "ann")
    sent = hub.send(job(sender="ann", cold_refs=[ref], visibility="public"))
    assert any(ref in warning for warning in sent.warnings)
    assert SHARED not in hub.claim(sent.id, "worker").context.text
    for reader, name in ((hub, "ann"), (hub, "worker"), (local, "worker")):
        with refused(404, "artifact"):
            reader.get_artifact(ref, name)
    hub.put_artifact(SHARED.encode(), "ann")
    local.put_artifact(SHARED.encode(), "ann")
    assert hub.get_artifact(ref, "ann") == SHARED.encode()
