"""A waiting claim hears at once that another process has opened old work to it."""

import pytest

from soma import Hub
from soma_client.api.session import POLL_S
from tests.service.work.test_offers import parent, register
from tests.support import eventually, job
from tests.support.callers import api_of

# Less than one poll, whose end would find the work anyway.
PATIENCE_S = POLL_S - 5


@pytest.fixture
def waiting_claim(embedded, home, settings, clock, background):
    register(embedded, "worker", 0.10)
    with Hub(home, settings=settings, clock=clock) as other:

        def start():
            waiting = background(other.claim, agent="worker", wait_s=600)
            eventually(lambda: api_of(other)._link._engine._waiters)
            other.stats()  # so that the claim's own batch is over
            return waiting

        yield start


def test_when_money_returns_to_a_tree(embedded, waiting_claim):
    root = parent(embedded, 1)
    hog = embedded.send(job(to="other", parent_id=root, mandate={"max_cost_usd": 0.95})).id
    id = embedded.send(job(to="*", parent_id=root)).id
    waiting = waiting_claim()
    embedded.cancel(hog)
    assert waiting.result(PATIENCE_S).envelope.id == id


def test_when_an_agent_registers_again(embedded, waiting_claim):
    id = embedded.send(job(to="*", price_usdc=0.05)).id
    waiting = waiting_claim()
    register(embedded, "worker", 0.01)
    assert waiting.result(PATIENCE_S).envelope.id == id
