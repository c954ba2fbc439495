"""A reservation at a peer keeps the home's money set aside, and standing budgets count it."""

from tests.support import eventually, refused
from tests.support.federation import claimed, ended, remote


def standing(site):
    budget = site.hub.limits()[0].budget
    return budget.spent_usd, budget.reserved_usd


def test_the_home_follows_a_reservation_through_its_expiry_and_its_correction(pair, clock):
    a, b = pair()
    a.hub.set_limit(hub=True, budget_usd=8, period="month")
    id = a.hub.send(remote(mandate={"max_cost_usd": 5})).id
    with refused(403, "standing_budget"):
        a.hub.send(remote(mandate={"max_cost_usd": 5}))
    claimed(b)
    secret = b.hub.reserve(id, 2, ttl_s=10).reservation
    b.hub.complete(id)
    ended(a, id)
    assert standing(a) == (0, 5)
    clock.advance(10)
    eventually(lambda: standing(a) == (2, 0))
    b.hub.settle(secret, 0.5)
    eventually(lambda: standing(a) == (0.5, 0))
    assert a.hub.get(id).budget.spent_usd == 0.5


def test_a_standing_budget_can_name_an_addressee_at_a_peer(pair):
    a, _ = pair()
    a.hub.set_limit("worker@b", budget_usd=1, period="day")
    a.hub.send(remote(mandate={"max_cost_usd": 0.75}))
    with refused(403, "standing_budget", "worker@b"):
        a.hub.send(remote(mandate={"max_cost_usd": 0.75}))


def test_a_standing_budget_can_name_a_sender_at_a_peer(pair):
    a, b = pair()
    b.hub.set_limit("lead@a", budget_usd=1, period="day")
    id = a.hub.send(remote()).id
    claimed(b)
    with refused(403, "standing_budget", "lead@a"):
        b.hub.spend(id, 2)
