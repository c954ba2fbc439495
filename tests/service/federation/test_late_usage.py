"""What the home of remote work learns after its operator has cancelled it."""

from tests.support import eventually, refused
from tests.support.federation import claimed, ended, remote


def test_usage_that_is_reported_at_the_peer_after_a_cancellation_reaches_the_home(pair):
    a, b = pair()
    id = a.hub.send(remote(mandate={"max_cost_usd": 5})).id
    claimed(b)
    a.hub.cancel(id)
    ended(a, id)
    assert "operator" in a.hub.get(id).reason
    with refused(409):
        b.hub.fail(id, usage={"external_calls": 2000})
    eventually(lambda: a.hub.get(id).budget.spent_usd == 2)
