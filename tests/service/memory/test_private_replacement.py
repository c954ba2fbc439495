"""Only its owner replaces a private fact."""

import pytest

from tests.support import job

pytestmark = pytest.mark.transports("embedded", "http")
MINE = {"text": "Deploys go to the blue cluster", "key": "target", "private": True, "at": 100}
THEIRS = {"text": "Deploys go to the red cluster", "key": "target"}


def recalled(hub):
    return {fact.text for fact in hub.recall("deploys cluster", agent="ann").facts}


def test_another_agents_fact_with_the_same_key_does_not_replace_it(hub):
    [mine] = hub.remember([MINE], agent="ann").ids
    hub.remember([THEIRS | {"at": "2099-01-01"}], agent="bob")
    assert MINE["text"] in recalled(hub)
    assert not hub.fact(mine, agent="ann").replaced_by
    hub.send(job(sender="ann", to="ann", context_query="deploys cluster"))
    assert mine in hub.claim(agent="ann").context.sources


@pytest.mark.parametrize("private", [True, False])
def test_its_owner_still_replaces_it(hub, private):
    [mine] = hub.remember([MINE], agent="ann").ids
    hub.remember([THEIRS | {"at": 200}], agent="bob")
    newer = {"text": "Deploys go to the green cluster", "at": 300, "private": private}
    [replacement] = hub.remember([MINE | newer], agent="ann").ids
    assert recalled(hub) == {newer["text"]}
    assert hub.fact(mine, agent="ann").replaced_by == replacement


def test_forgetting_a_link_does_not_hand_the_replacement_to_another_agent(hub):
    [mine] = hub.remember([MINE], agent="ann").ids
    [link] = hub.remember([{"text": "It has moved", "supersedes": mine}], agent="ann").ids
    [theirs] = hub.remember([{"text": "It has moved again", "supersedes": link}], agent="bob").ids
    hub.forget(link, agent="ann")
    assert recalled(hub) == {MINE["text"]}
    assert not hub.fact(mine, agent="ann").replaced_by
    assert not hub.fact(theirs, agent="ann").supersedes
