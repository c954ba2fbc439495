"""However reservations race, the bill stays within the books, and the books within every limit.

The callers keep their own bill. Two hubs share the store, and time passes while they work.
"""

import random
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

from soma import Hub, Refusal
from tests.support import job

# In cents, as every amount here is.
TREE = 150
STANDING = {"": 700, "lead": 400, "ada": 250}
SENDERS, WORKERS = ("lead", "other"), {"ada": 0, "bob": 3}
DAY = 86_400


def cents(usd):
    return round(usd * 100)


class Caller:
    def __init__(self, hub, clock, seed):
        self.hub, self.clock, self.chance = hub, clock, random.Random(seed)
        # What was really paid, and what the hub should have charged, by root and worker.
        self.bill, self.books = Counter(), Counter()
        self.refusals = Counter()

    def run(self, roots):
        for _ in range(25):
            try:
                self.work_under(self.chance.choice(roots))
            except Refusal as refusal:
                assert refusal.code in ("mandate", "wrong_state", "lease_lost"), refusal
                self.refusals[refusal.rule] += 1
        return self

    def work_under(self, root):
        hub, chance = self.hub, self.chance
        worker = chance.choice(list(WORKERS))
        share = chance.choice([None, {"max_cost_usd": 0.4}])
        id = hub.send(job(sender="planner", to=worker, parent_id=root, mandate=share)).id
        try:
            hub.claim(id, worker, lease_s=3600)
            for _ in range(chance.randint(1, 3)):
                self.pay(id, (root, worker))
            hub.complete(id)
            self.charge((root, worker), WORKERS[worker], WORKERS[worker])
        finally:
            with suppress(Refusal):
                hub.cancel(id)

    def pay(self, id, payer):
        hub, chance = self.hub, self.chance
        most = chance.randint(1, 15)
        cost, fate = chance.randint(0, most), chance.random()
        if fate < 0.15:
            hub.spend(id, most / 100)
            return self.charge(payer, most, most)
        secret = hub.reserve(id, most / 100, ttl_s=1).reservation
        if fate < 0.3:  # Its caller dies.
            return self.charge(payer, cost, most)
        if fate < 0.4:
            hub.cancel(id)
        elif fate < 0.6:
            self.clock.advance(1)
        for _ in range(chance.randint(1, 2)):
            hub.settle(secret, cost / 100)
        return self.charge(payer, cost, cost)

    def charge(self, payer, bill, books):
        self.bill[payer] += bill
        self.books[payer] += books


@pytest.mark.parametrize("seed", range(3))
def test_racing_callers_stay_within_every_limit(home, clock, seed):
    clock.now += DAY - clock.now % DAY
    with Hub(home, clock=clock) as first, Hub(home, clock=clock) as second:
        first.import_agents({"name": n, "cost_per_call": c / 100} for n, c in WORKERS.items())
        for name, limit in STANDING.items():
            first.set_limit(name, hub=not name, budget_usd=limit / 100, period="day")
        senders = {}
        for sender in SENDERS * 4:
            root = job(sender=sender, to="planner", mandate={"max_cost_usd": TREE / 100})
            first.claim(first.send(root).id, "planner", lease_s=3600)
            senders[root.id] = sender
        callers = [Caller((first, second)[n % 2], clock, f"{seed} {n}") for n in range(8)]
        with ThreadPoolExecutor(len(callers)) as pool:
            list(pool.map(lambda caller: caller.run(list(senders)), callers))
        clock.advance(2)

        def total(account, counts):
            entries = (each for caller in callers for each in getattr(caller, account).items())
            return sum(amount for payer, amount in entries if counts(*payer))

        def check(budget, limit, counts):
            assert total("bill", counts) <= total("books", counts) == cents(budget.spent_usd)
            assert (cents(budget.spent_usd) <= limit, budget.reserved_usd) == (True, 0)

        for id in senders:
            check(second.get(id).budget, TREE, lambda root, worker, id=id: root == id)
        for each in first.limits():
            check(
                each.budget,
                STANDING[each.agent],
                lambda root, worker, name=each.agent: name in ("", senders[root], worker),
            )
        # The limits were met, and did not stop the work early.
        assert sum(caller.refusals["standing_budget"] for caller in callers)
        assert total("books", lambda root, worker: True) > 0.9 * STANDING[""]
