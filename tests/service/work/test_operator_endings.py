"""The history names the operator where it ends an attempt whose lease token it does not bring."""

import pytest

from tests.support import job
from tests.support.callers import call, enrolled

pytestmark = pytest.mark.transports("embedded")
OPERATOR = "*operator"
ENDINGS = [("complete", {}), ("fail", {}), ("fail", {"final": True})]


def actors(hub, id):
    return [event.agent for event in hub.get(id).history[1:]]


@pytest.mark.parametrize("named", [{}, {"agent": "worker"}])
@pytest.mark.parametrize(("ending", "members"), ENDINGS)
def test_the_operator_ends_anothers_attempt_as_itself(hub, connect, ending, members, named):
    id = connect(**enrolled(hub, "worker")).claim(hub.send(job()).id).envelope.id
    first = call(hub, ending, id=id, **members, **named)
    assert call(hub, ending, id=id, **members, **named).status == first.status
    assert actors(hub, id) == ["worker", *[OPERATOR] * (2 if members else 1)]
    assert "its holder" not in hub.get(id).reason


@pytest.mark.parametrize(("ending", "members"), ENDINGS)
def test_a_worker_with_the_operators_token_and_its_lease_is_itself(hub, ending, members):
    enrolled(hub, "worker")
    claim = hub.claim(hub.send(job()).id, "worker")
    call(hub, ending, id=claim.envelope.id, lease_token=claim.lease.token, **members)
    assert set(actors(hub, claim.envelope.id)) == {"worker"}


def test_the_operator_that_completes_queued_work_makes_its_claim_too(hub):
    id = hub.send(job()).id
    hub.complete(id, "done")
    assert actors(hub, id) == [OPERATOR, OPERATOR]


def test_a_result_under_the_claim_of_an_unregistered_agent_is_that_agents(hub, connect):
    done, failed = (connect().claim(hub.send(job()).id, "worker").envelope.id for _ in range(2))
    hub.complete(done, "done")
    hub.fail(failed, final=True)
    assert actors(hub, done) == ["worker", "worker"]
    assert actors(hub, failed)[-1] == OPERATOR
