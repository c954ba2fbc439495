"""Artifacts and facts: what crosses, and what a peer's envelope may read."""

import random

import pytest

from soma_server.settings import Settings
from tests.support import job, refused
from tests.support.federation import claimed, ended, remote


@pytest.mark.parametrize("max_body", [1 << 20, 200_000])
def test_artifacts_cross_with_the_envelope_and_with_its_result(pair, max_body):
    a, b = pair(Settings(max_body=max_body))
    large = random.Random(1).randbytes(2_500_000)
    refs = [a.hub.put_artifact(data, "lead") for data in (b"the diff", large, b"")]
    id = a.hub.send(remote(cold_refs=refs)).id
    assert "the diff" in claimed(b).context.text
    assert b.hub.get_artifact(refs[1], "worker") == large
    returned = b.hub.put_artifact(b"the review", "worker")
    b.hub.complete(id, "attached", artifacts=[returned, refs[1]])
    ended(a, id)
    assert a.hub.get(id).artifacts == [returned, refs[1]]
    assert a.hub.get_artifact(returned, "lead") == b"the review"
    with refused(404, "artifact"):
        a.hub.get_artifact(returned, "outsider")


def test_an_envelope_gets_only_the_artifacts_that_crossed_with_it(pair):
    a, b = pair()
    at_home = a.hub.put_artifact(b"secret of another agent", "payroll")
    there = [b.hub.put_artifact(f"secret of {name}".encode(), name) for name in ("lead", None)]
    a.hub.send(remote(cold_refs=[at_home, *there]))
    context = claimed(b).context
    assert "secret" not in context.text
    assert [each.source for each in context.dropped] == [at_home, *there]


def test_a_hash_alone_gets_a_peer_nothing(puppet):
    hub, a = puppet("a")
    ref = hub.put_artifact(b"secret", "payroll")
    envelope = remote(cold_refs=[ref])
    assert a.hand_over(envelope, artifacts=[ref]).missing == [ref]
    chunk = {"upload_id": "u", "ref": ref, "data": b"a guess", "last": True}
    assert a.say(chunk=chunk).rule == "artifact"
    assert a.hand_over(envelope, artifacts=[ref]).missing == [ref]
    assert not a.say(chunk=chunk | {"data": b"secret"}).code
    assert not a.hand_over(envelope, artifacts=[ref]).missing

    hub.remove_peer("a", force=True)
    _, successor = puppet("a", a.site)
    successor.hand_over(remote(cold_refs=[ref]))
    assert "secret" not in hub.claim(agent="worker").context.text


def test_recall_is_of_shared_facts_in_granted_spaces_only(pair):
    a, b = pair(spaces=["Partners"])
    for private in (True, False):
        a.hub.remember("the launch code is home", "lead", space="partners", private=private)
    b.hub.remember("the launch code is granted", "worker", space="partners")
    b.hub.remember("the launch code is ungranted", "worker")
    for owner in ("worker", "lead"):
        b.hub.remember("the launch code is private", owner, space="partners", private=True)
    for sender in ("lead", "worker"):
        a.hub.send(remote(sender=sender, context_query="launch code", context_space="partners"))
        text = claimed(b).context.text
        assert (text.count("launch code is"), "is granted" in text) == (1, True)
    a.hub.send(remote(context_query="launch code"))
    context = claimed(b).context
    assert "launch code" not in context.text
    assert "was not granted 'default'" in context.dropped[0].reason
    b.hub.send(job(context_query="launch code"))
    assert "ungranted" in claimed(b).context.text


def test_a_workers_facts_stay_on_its_hub_and_out_of_an_ungranted_space(pair):
    a, b = pair()
    id = a.hub.send(remote(context_space="payroll")).id
    claimed(b)
    [fact] = b.hub.complete(id, "done", facts=["the diff is sound"]).fact_ids
    ended(a, id)
    assert (b.hub.fact(fact).space, a.hub.stats().facts) == ("default", 0)
