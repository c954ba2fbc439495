"""However agents race, a tree is granted no more than its limit, and each reservation returns once.

`audit` shares no code with the hub's ledgers: it adds everything up again from the history.
"""

import queue
import random
import subprocess
import sys
import tempfile
from collections import Counter
from contextlib import ExitStack, suppress
from decimal import Decimal

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from soma import Hub, Refusal
from soma.wire.mapping import from_json
from soma.wire.rpc import RPCS
from soma.work.lifecycle import CLOSED, Move
from soma_client.home import Home
from soma_server.service import Call, Credential, Engine, open_node
from soma_server.settings import Settings
from tests.support import ROOT, Clock, environment, job
from tests.support.callers import enrolled, inside
from tests.support.helpers import PATIENCE_S

pytestmark = pytest.mark.slow

# In cents, as every amount here is.
LIMIT = 200
PRICES = {"free": 0, "cheap": 3, "dear": 25}


def cents(usd):
    exact = Decimal(str(usd)) * 100
    assert exact == int(exact)
    return int(exact)


def audit(hub, root):
    """Checks every envelope's budget against its history. Returns all that it read, by id."""
    found = {node.id: hub.get(node.id) for node in hub.tree(root, limit=10_000).nodes}

    def add_up(id):
        """What was spent under it, what it takes from its parent, and whether any is open."""
        envelope, history, budget = found[id].envelope, found[id].history, found[id].budget
        is_open, paid = envelope.status not in CLOSED, envelope.status == "done"
        assert sum(event.status in CLOSED for event in history if event.move != "late_result") <= 1
        executor = envelope.claimed_by if paid or envelope.status == "claimed" else None
        # Work that has suspended comes back to the same agent, so it keeps that agent's price.
        pins = [event for event in history if event.move in ("suspend", "decline", "route")]
        if not executor and pins and pins[-1].move == "suspend":
            executor = pins[-1].agent
        price = PRICES.get(executor or envelope.assigned_to or envelope.to, 0)
        spent = sum(cents(event.reason[1:]) for event in history if event.move == "spend")
        spent += price * paid
        taken = spent + price * is_open
        for child, each in found.items():
            if each.envelope.parent_id == id:
                below = add_up(child)
                spent, taken, is_open = spent + below[0], taken + below[1], is_open or below[2]
        assert (cents(budget.spent_usd), cents(budget.reserved_usd)) == (spent, taken - spent), id
        if envelope.status in CLOSED and not paid:
            assert not is_open, f"work under {id} outlived it"
        if envelope.mandate and envelope.mandate.max_cost_usd is not None:
            limit = cents(envelope.mandate.max_cost_usd)
            assert taken <= limit, f"{id} was granted more than its limit"
            assert cents(budget.remaining_usd) == limit - taken
            taken = limit if is_open else taken
        return spent, taken, is_open

    add_up(root)
    return found


def start_tree(hub):
    for name, price in PRICES.items():
        enrolled(hub, name, cost_per_call=price / 100)
    mandate = {"max_cost_usd": LIMIT / 100, "approve_over_usd": 0.2}
    id = hub.send(job(to="free", mandate=mandate, ttl_s=10**5, max_attempts=100)).id
    return id, hub.claim(id, "free", lease_s=86_400).lease.token


def next_call(chance, root, found, leases, now):
    """An RPC's name and members. What it goes by may be stale, as for any agent in a race."""

    def one_that_is(*states):
        ids = [id for id, each in found.items() if each.envelope.status in states and id != root]
        return chance.choice(ids or [root])

    live = [lease for lease in leases if found[lease["id"]].envelope.status == "claimed"]
    lease = chance.choice(live if live and chance.random() < 0.8 else leases)
    weights = {"send": 7, "claim": 7, "spend": 5, "complete": 3, "fail": 2, "approve": 2}
    weights |= {"route": 1, "decline": 1, "cancel": 1, "suspend": 1}
    [name] = chance.choices(list(weights), list(weights.values()))
    if name == "send":
        limit = {"max_cost_usd": chance.randint(0, 60) / 100} if chance.random() < 0.6 else None
        child = job(
            sender=lease["agent"],
            to=chance.choice([*PRICES, "*", "*"]),
            parent_id=lease["id"],
            mandate=limit,
            ttl_s=chance.choice([20, 200]),
            max_attempts=2,
        )
        return name, {"envelope": child.to_send(), "lease_token": lease["lease_token"]}
    if name == "claim":
        id = one_that_is("queued")
        to = found[id].envelope.assigned_to or found[id].envelope.to
        agent = chance.choice(list(PRICES)) if to == "*" else to
        return name, {"id": id, "agent": agent, "lease_s": chance.choice([10, 100])}
    if name == "spend":
        amount = chance.choice([1, 7, 20])
        repeatable = f"{amount}-{chance.randrange(6)}"
        return name, lease | {"amount_usd": amount / 100, "request_id": repeatable}
    if name in ("approve", "route"):
        return name, {"id": one_that_is("held" if name == "approve" else "queued")}
    # The root's own end leaves nothing to race for, so it is rare.
    if name == "cancel":
        id = one_that_is("held", "queued", "claimed")
        return name, {"id": id if id != root or chance.random() < 0.05 else "none"}
    if name == "decline" and (id := one_that_is("held")) != root:
        return name, {"id": id}
    if lease["id"] == root and chance.random() < 0.97:
        return "heartbeat", lease
    if name == "suspend":
        return name, lease | {"until": now + chance.choice([1, 30])}
    return name, lease | ({"retry_after_s": 0} if name == "fail" else {})


def race(chance, home):
    """Runs batches of calls that were all chosen before any was decided. Returns the moves made."""
    clock = Clock()
    engine = Engine(open_node(Home(home), Settings(), clock))
    try:
        hub = inside(engine)
        root, token = start_tree(hub)
        leases, granted = [{"id": root, "agent": "free", "lease_token": token}], {}
        for _ in range(25):
            found = audit(hub, root)
            clock.advance(chance.choice([0, 0, 0, 1, 15]))
            calls = range(chance.randint(1, 8))
            asked = [next_call(chance, root, found, leases, clock.now) for _ in calls]
            for (name, members), outcome in zip(asked, in_one_batch(engine, asked), strict=True):
                if isinstance(outcome, Refusal):
                    assert outcome.status < 500, outcome.reason
                elif name == "claim":
                    held = {"id": members["id"], "agent": members["agent"]}
                    leases.append(held | {"lease_token": outcome.lease.token})
                elif name == "spend":
                    granted[members["id"], members["request_id"]] = cents(members["amount_usd"])
        for _ in range(2):  # What wakes the first time may then wait a week in the queue.
            clock.advance(10**6)
            found = audit(hub, root)
    finally:
        engine.stop()
    events = [event for each in found.values() for event in each.history]
    assert sorted(granted.values()) == sorted(
        cents(e.reason[1:]) for e in events if e.move == "spend"
    )
    assert all(each.envelope.status in CLOSED for each in found.values())
    assert {each.budget.reserved_usd for each in found.values()} == {0}
    return Counter(event.move for event in events)


def in_one_batch(engine, asked):
    replies, operator = queue.SimpleQueue(), Credential(embedded=True)
    calls = [
        Call(RPCS[name], from_json(RPCS[name].request, members), replies.put, None, operator)
        for name, members in asked
    ]
    engine.submit(calls)
    engine.drive()
    unanswered = len(calls)
    while unanswered:
        unanswered -= len(replies.get(timeout=PATIENCE_S))
    return [call.outcome for call in calls]


def test_grants_never_exceed_the_limit_and_each_reservation_returns_once():
    made = Counter()

    @settings(max_examples=40, phases=[Phase.generate])  # a seed does not shrink
    @given(st.integers(0, 2**32))
    def run(seed):
        with tempfile.TemporaryDirectory() as home:
            made.update(race(random.Random(seed), home))

    run()
    # So that the test cannot pass by doing little.
    rare = {move for move in (*Move, "spend") if made[move] < 5}
    assert rare <= {Move.RELEASE, Move.DISPATCH}, made


def grab(hub, root, token):
    """Delegates, spends and ends work until the root has no cent left. Returns what it got."""
    chance, got = random.Random(), 0
    while hub.get(root).budget.spent_usd < LIMIT / 100:
        limit = chance.choice([None, {"max_cost_usd": 0.05}])
        child = job(sender="free", to="free", parent_id=root, mandate=limit)
        with suppress(Refusal):
            hub.send(child, lease_token=token)
            hub.claim(child.id, "free")
            with suppress(Refusal):
                for _ in range(3):
                    hub.spend(child.id, 0.01)
                    got += 1
            chance.choice([hub.complete, hub.cancel, hub.decline])(child.id)
    return got


GRABBER = """
import sys
from soma import Hub
from tests.service.budgets.test_budget_races import grab
with Hub() as hub:
    print(flush=True)
    print(grab(hub, *input().split()))
"""


@pytest.mark.transports("socket")
def test_threads_and_processes_are_granted_exactly_the_limit(connect, home, background):
    with Hub(home) as hub, ExitStack() as stack:
        root, token = start_tree(hub)
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        processes = []
        for _ in range(2):
            command = [sys.executable, "-c", GRABBER]
            process = subprocess.Popen(command, cwd=ROOT, env=environment(home), **pipes)
            processes.append(stack.enter_context(process))
            stack.callback(process.kill)
        for process in processes:
            process.stdout.readline()
        served = connect(token=hub.create_token("free").token)
        racers = [background(p.communicate, f"{root} {token}\n") for p in processes]
        threads = [background(grab, client, root, token) for client in (hub, served) * 3]
        got = [each.result() for each in threads] + [int(each.result()[0]) for each in racers]
        assert sum(got) == LIMIT
        assert audit(hub, root)[root].budget.reserved_usd == 0
