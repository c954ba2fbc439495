"""Steps keep their first value, for the agent that recorded them."""

import pytest

from soma import limits
from tests.service.waiting.helpers import DAY, claimed, status
from tests.support import moves, refused

everywhere = pytest.mark.not_transports("cli")


@everywhere
def test_the_first_value_stands_through_later_attempts(hub, clock):
    id = claimed(hub)
    assert not hub.get_step(id, "plan").found
    first = hub.record_step(id, "plan", {"parts": [1, 2]})
    assert (first.value, first.repeat) == ({"parts": [1, 2]}, False)
    hub.record_step(id, "nothing")
    clock.advance(901)
    assert hub.claim(id, "worker").resumed
    again = hub.record_step(id, "plan", "another")
    assert (again.value, again.repeat) == ({"parts": [1, 2]}, True)
    null = hub.get_step(id, "nothing")
    assert (null.found, null.value) == (True, None)
    assert hub.steps(id) == {"plan": {"parts": [1, 2]}, "nothing": None}
    assert moves(hub, id) == ["send", "claim", "step", "step", "lapse", "claim"]


def test_only_the_live_lease_records(embedded, clock):
    id = claimed(embedded)
    clock.advance(901)
    with refused(409, "lease"):
        embedded.record_step(id, "plan", 1)
    assert embedded.steps(id) == {}


def test_another_agent_inherits_no_step_state_or_question(embedded):
    id = claimed(embedded, to="*")
    embedded.record_step(id, "plan", "secret-plan")
    asked = embedded.ask(id, "Go on?", key="go")
    embedded.suspend(id, state="secret-state", question_id=asked.question_id, until=0)
    embedded.decline(id, agent="worker")
    claim = embedded.claim(id, "rival")
    assert (claim.state, claim.question, embedded.steps(id, agent="rival")) == (None, None, {})
    assert embedded.record_step(id, "plan", "mine").value == "mine"
    assert embedded.ask(id, "Go on?", key="go").question_id != asked.question_id
    assert "secret" not in f"{embedded.get(id)} {embedded.events(id)} {embedded.prove(id)}"


def test_large_steps_come_in_several_pages(embedded):
    id = claimed(embedded)
    values = {f"part {n}": str(n) * 200_000 for n in range(8)}
    for key, value in values.items():
        embedded.record_step(id, key, value)
    assert list(embedded.steps(id).items()) == list(values.items())


def test_limits_are_refused_by_name(embedded, monkeypatch):
    id = claimed(embedded)
    with refused(413, "size", "value"):
        embedded.record_step(id, "big", "x" * limits.MAX_STEP)
    with refused(400, "length", "key"):
        embedded.record_step(id, "k" * 257)
    monkeypatch.setattr(limits, "MAX_STEPS", 2)
    monkeypatch.setattr(limits, "MAX_JOURNAL", 10)
    with refused(413, "limit", "10 bytes"):
        embedded.record_step(id, "a", "x" * 10)
    embedded.record_step(id, "a", 1)
    embedded.record_step(id, "b", 2)
    with refused(413, "limit", "2 steps"):
        embedded.record_step(id, "c", 3)
    assert embedded.record_step(id, "a", 9).value == 1


@pytest.mark.parametrize(("ttl_s", "queued_s"), [(60, 7 * DAY), (9 * DAY, 9 * DAY)])
def test_work_with_a_step_is_resumed_whatever_its_ttl(embedded, clock, ttl_s, queued_s):
    id = claimed(embedded, ttl_s=ttl_s)
    embedded.record_step(id, "plan")
    clock.advance(10 * DAY)
    assert status(embedded, id) == "queued"
    clock.advance(queued_s - 1)
    assert status(embedded, id) == "queued"
    clock.advance(1)
    assert embedded.get(id).reason.startswith(f"it was queued for {queued_s // DAY} days")


def test_progress_and_output_do_not_outlast_the_ttl(embedded, clock):
    id = claimed(embedded, ttl_s=60)
    embedded.emit(id, "so far")
    embedded.heartbeat(id, progress=1)
    clock.advance(901)
    assert status(embedded, id) == "expired"
