"""Work that is known to be short stays on the batch's thread, and any other leaves it."""

import pytest

from soma_server.fair_pool import FairPool
from tests.support import job

pytestmark = pytest.mark.sqlite


@pytest.fixture
def is_handed_over(monkeypatch):
    handed, submit = [], FairPool.submit
    monkeypatch.setattr(FairPool, "submit", lambda *given: (handed.append(1), submit(*given)))

    def check(function, *arguments, **options):
        handed.clear()
        function(*arguments, **options)
        return bool(handed)

    return check


def test_only_a_few_short_facts_are_analysed_in_place(embedded, is_handed_over):
    assert is_handed_over(embedded.remember, "the first one loads the analyser")
    assert not is_handed_over(embedded.remember, "the deploy key is in the vault")
    assert is_handed_over(embedded.remember, "long " * 200)
    assert is_handed_over(embedded.remember, ["short"] * 5)


def test_only_a_small_proof_is_made_in_place(embedded, is_handed_over):
    def proved(result, **members):
        id = embedded.send(job(**members)).id
        embedded.complete(id, result, "worker")
        return is_handed_over(embedded.prove, id)

    assert not proved({"text": "fine"})
    assert proved({"text": "x" * 20_000})
    assert proved({"text": "fine"}, input="x" * 20_000)


def test_a_proof_of_many_events_is_handed_over(embedded, is_handed_over, clock):
    id = embedded.send(job(max_attempts=5)).id
    for _ in range(4):
        embedded.claim(id, "worker")
        embedded.fail(id, "not yet")
        clock.advance(100)
    assert is_handed_over(embedded.prove, id)


def test_only_a_small_artifact_is_read_in_place(embedded, is_handed_over):
    small, large = (embedded.put_artifact(bytes(size), "lead") for size in (200, 20_000))
    assert not is_handed_over(embedded.get_artifact, small, "lead")
    assert is_handed_over(embedded.get_artifact, large, "lead")
