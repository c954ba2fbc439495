"""An envelope that states no token budget has room for what it asks for, however long its task."""

import pytest

from soma import Key
from tests.support import job

LONG_TASK = "Compare the two queues, and say which is faster. " * 170


@pytest.mark.parametrize("signed", [False, True])
def test_a_long_task_leaves_room_for_its_facts(hub, embedded, signed):
    [fact] = embedded.remember(["Staging runs on port 8443"]).ids
    envelope = job(task=LONG_TASK, context_query="staging port")
    hub.send(envelope.sign(Key()) if signed else envelope)
    claim = hub.claim(agent="worker")
    assert (claim.context.sources, claim.context.dropped) == (["goal", "task", fact], [])
    assert claim.envelope.verify()[0]


@pytest.mark.parametrize("signed", [False, True])
@pytest.mark.parametrize("length", [4000, len(LONG_TASK)])
def test_a_long_task_leaves_room_for_its_artifacts(embedded, signed, length):
    ref = embedded.put_artifact(b"one more line\n" * 350, "lead")
    envelope = job(task=LONG_TASK[:length], cold_refs=[ref])
    embedded.send(envelope.sign(Key()) if signed else envelope)
    assert embedded.claim(agent="worker").context.sources == ["goal", "task", ref]


def test_a_short_task_and_a_stated_budget_keep_theirs(embedded):
    for members, budget in (({}, 2000), ({"task": LONG_TASK, "token_budget": 3000}, 3000)):
        embedded.send(job(context_query="staging port", **members))
        assert embedded.claim(agent="worker").context.budget == budget
