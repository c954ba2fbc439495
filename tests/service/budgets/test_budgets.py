"""One budget for a tree: children, reservations, approval, cancellation and the router."""

import pytest

from soma import limits
from tests.support import job, moves, refused
from tests.support.callers import enrolled, stored

pytestmark = pytest.mark.transports("embedded")
every_transport = pytest.mark.transports(
    "embedded", "socket", "grpc", "aio", "stubs", "http", "cli"
)


def started(hub, parent=None, to="worker", **mandate):
    """The id of an envelope that is sent and claimed."""
    id = child(hub, parent, to, **mandate) if parent else hub.send(job(mandate=mandate)).id
    hub.claim(id, to)
    return id


def child(hub, parent, to="helper", **mandate):
    holder = hub.get(parent).envelope.claimed_by
    return hub.send(job(sender=holder, to=to, parent_id=parent, mandate=mandate)).id


def money(hub, id):
    """Spent, reserved and remaining."""
    budget = hub.get(id).budget
    return budget.spent_usd, budget.reserved_usd, budget.remaining_usd


def status(hub, id):
    return hub.get(id).envelope.status


@every_transport
def test_a_child_reserves_its_limit_and_returns_what_it_did_not_spend(hub):
    root = started(hub, max_cost_usd=1)
    capped, free = started(hub, root, "helper", max_cost_usd=0.6), started(hub, root, "aide")
    assert money(hub, root) == (0, 0.6, 0.4)
    with refused(403, "amount", "$0.40"):
        hub.spend(free, 0.41)
    hub.spend(free, 0.1)
    hub.spend(capped, 0.2)
    assert money(hub, root) == (0.3, 0.4, 0.3)
    tree = hub.tree(root)
    assert [(n.id, n.depth, n.agent, n.budget.remaining_usd) for n in tree.nodes] == [
        (root, 0, "worker", 0.3),
        (capped, 1, "helper", 0.4),
        (free, 1, "aide", 0.3),
    ]
    hub.complete(capped)
    hub.complete(capped)
    assert money(hub, root) == (0.3, 0, 0.7)


def test_a_reservation_returns_only_when_its_whole_subtree_has_closed(hub):
    root = started(hub, max_cost_usd=1)
    middle = started(hub, root, max_cost_usd=0.5)
    leaf = started(hub, middle)
    hub.complete(middle)
    hub.spend(leaf, 0.2)
    assert money(hub, root) == (0.2, 0.3, 0.5)
    hub.complete(leaf)
    assert money(hub, root) == (0.2, 0, 0.8)


def test_only_the_holder_sends_a_child(hub, clock):
    queued = hub.send(job()).id
    with refused(409):
        hub.send(job(sender="worker", parent_id=queued))
    with refused(404):
        hub.send(job(parent_id="nothing"))
    hub.claim(queued, "worker", lease_s=10)
    with refused(403):
        hub.send(job(sender="lead", parent_id=queued))
    clock.advance(10)
    with refused(409, "lease"):
        hub.send(job(sender="worker", parent_id=queued))


@pytest.mark.parametrize(
    ("wider", "rule"),
    [
        ({"max_cost_usd": 1.000000001}, "amount"),
        ({"approve_over_usd": 3}, "amount"),
        ({"max_calls": 6}, "calls"),
        ({"max_depth": 4}, "depth"),
        ({"allowed_payees": ["worker", "casino"]}, "payee"),
        ({"expires_at": 9e9 + 1}, "validity_window"),
    ],
)
def test_a_child_cannot_widen_any_mandate_above_it(hub, home, wider, rule):
    root = started(
        hub,
        max_cost_usd=1,
        approve_over_usd=2,
        max_calls=5,
        max_depth=3,
        allowed_payees=["Worker"],
        expires_at=9e9,
    )
    parents = root, started(hub, root)
    before = stored(home)
    for parent in parents:
        with refused(403, rule):
            child(hub, parent, "worker", **wider)
    assert stored(home) == before


def test_calls_and_depth_count_over_the_whole_tree(hub):
    root = started(hub, max_calls=4, max_depth=2)
    middle = started(hub, root)
    leaf = started(hub, middle, max_calls=1)
    with refused(403, "depth"):
        child(hub, leaf)
    with refused(403, "calls"):
        hub.spend(leaf, 0, calls=2)
    hub.spend(leaf, 0, calls=1)
    child(hub, root)
    with refused(403, "calls"):
        child(hub, middle)
    assert hub.get(root).budget.calls == 4


def test_the_deepest_tree_can_be_read_and_cancelled(hub):
    ids = [started(hub)]
    for _ in range(limits.MAX_DEPTH):
        ids.append(started(hub, ids[-1]))
    with refused(403, "depth"):
        child(hub, ids[-1])
    hub.cancel(ids[0])
    assert [node.status for node in hub.tree(ids[0]).nodes] == ["cancelled"] * len(ids)
    cut = hub.tree(ids[0], limit=2)
    assert (len(cut.nodes), cut.size) == (2, len(ids))


@every_transport
def test_a_spend_is_safe_to_repeat_and_adds_up_over_attempts(hub):
    root = started(hub, max_cost_usd=1)
    for _ in range(2):
        assert hub.spend(root, 0.6, request_id="one").budget.spent_usd == 0.6
    with refused(409, "request_id"):
        hub.spend(root, 0.1, request_id="one")
    hub.fail(root, retry_after_s=0)
    assert hub.claim(root, "worker").budget.remaining_usd == 0.4
    with refused(403, "amount"):
        hub.spend(root, 0.6)


def test_small_amounts_add_up_exactly(hub):
    root = started(hub, max_cost_usd=1)
    for _ in range(10):
        hub.spend(root, 0.1)
    with refused(403, "amount"):
        hub.spend(root, 1e-15)


def test_children_outlive_a_lapsed_lease_and_a_completion(hub, clock):
    root = started(hub, max_cost_usd=1)
    below = child(hub, root, max_cost_usd=0.5)
    clock.advance(900)
    claim = hub.claim(root, "worker")
    assert [(each.id, each.status) for each in claim.children] == [(below, "queued")]
    hub.complete(root)
    hub.claim(below, "helper")
    assert hub.spend(below, 0.5).budget.remaining_usd == 0


@pytest.mark.parametrize(
    "end",
    [
        lambda hub, id, clock: hub.cancel(id),
        lambda hub, id, clock: hub.decline(id),
        lambda hub, id, clock: hub.fail(id, final=True),
        lambda hub, id, clock: clock.advance(60),
    ],
    ids=["cancelled", "declined", "failed", "expired"],
)
def test_any_other_end_cancels_all_that_is_open_below(hub, clock, end):
    root = hub.send(job(ttl_s=60, mandate={"max_cost_usd": 1, "approve_over_usd": 0.4})).id
    hub.claim(root, "worker", lease_s=60)
    done = started(hub, root, max_cost_usd=0.3)
    below_done, held = started(hub, done), child(hub, root, max_cost_usd=0.5)
    hub.spend(below_done, 0.1)
    hub.complete(done)
    end(hub, root, clock)
    with refused(409):
        hub.spend(below_done, 0.1)
    assert [status(hub, id) for id in (done, below_done, held)] == ["done", *["cancelled"] * 2]
    assert money(hub, root) == (0.1, 0, 0.9)


@every_transport
def test_a_large_child_is_held_until_the_roots_sender_approves(hub):
    root = started(hub, max_cost_usd=10, approve_over_usd=1)
    assert status(hub, child(hub, root, "aide", max_cost_usd=1)) == "queued"
    with refused(403, "amount", "approval"):
        hub.spend(root, 1.5)
    held = child(hub, root, max_cost_usd=5)
    assert (status(hub, held), hub.inbox("helper"), money(hub, root)) == ("held", [], (0, 6, 4))
    with refused(409):
        hub.claim(held, "helper")
    with refused(409):
        hub.complete(held, agent="helper")
    with refused(403, "sender"):
        hub.approve(held, agent="worker")
    assert hub.approve(held).status == hub.approve(held).status == "queued"
    hub.claim(held, "helper")
    assert hub.spend(held, 4).budget.remaining_usd == 1
    assert moves(hub, held) == ["send", "approve", "claim", "spend"]


def test_an_approval_does_not_lift_a_lower_threshold_below_it(hub):
    root = started(hub, approve_over_usd=1)
    approved = child(hub, root, max_cost_usd=5)
    hub.approve(approved)
    hub.claim(approved, "helper")
    hub.spend(started(hub, approved), 2)
    with refused(403, "amount", "approval"):
        hub.spend(started(hub, approved, approve_over_usd=0.1), 2)


def test_a_held_child_that_is_declined_or_expires_returns_its_reservation(hub, clock):
    root = hub.send(job(mandate={"max_cost_usd": 10, "approve_over_usd": 1})).id
    hub.claim(root, "worker", lease_s=7200)
    declined, forgotten = (child(hub, root, max_cost_usd=4) for _ in range(2))
    assert hub.decline(declined, "too dear").status == "declined"
    assert money(hub, root) == (0, 4, 6)
    clock.advance(3700)
    assert (status(hub, forgotten), money(hub, root)) == ("expired", (0, 0, 10))
    with refused(409):
        hub.approve(declined)


def test_a_price_is_reserved_when_known_and_paid_only_for_completion(hub):
    enrolled(hub, "helper", cost_per_call=0.4)
    root = started(hub, max_cost_usd=1)
    named, anyone = child(hub, root), child(hub, root, "*")
    assert money(hub, root) == (0, 0.4, 0.6)
    hub.claim(anyone, "helper")
    with refused(403, "amount", "the price"):
        child(hub, root)
    hub.fail(anyone)
    hub.update_agent("helper", cost_per_call=0.9)
    hub.complete(named)
    assert money(hub, root) == (0.4, 0, 0.6)


def test_a_price_over_the_threshold_needs_approval_however_it_arises(hub):
    root = started(hub, approve_over_usd=1)
    early, anyone = child(hub, root), child(hub, root, "*")
    enrolled(hub, "helper", cost_per_call=2)
    assert status(hub, child(hub, root)) == "held"
    for id in (early, anyone):
        with refused(403, "amount", "approval"):
            hub.claim(id, "helper")


@pytest.fixture
def market(embedded):
    for name, cost in {"bea": 0.2, "ada": 0.2, "dear": 0.3, "over": 0.6, "barred": 0}.items():
        enrolled(embedded, name, capabilities=["review"], cost_per_call=cost)
    enrolled(embedded, "painter", capabilities=["paint"])
    enrolled(embedded, "gone", capabilities=["review"])
    embedded.revoke("gone")


@every_transport
@pytest.mark.parametrize(("most", "price"), [(0.5, None), (5, 0.5)], ids=["budget", "price"])
def test_the_router_takes_the_cheapest_and_says_why_not_each_other(market, hub, most, price):
    payees = ["ada", "bea", "dear", "over", "painter", "gone"]
    mandate = {"max_cost_usd": most, "allowed_payees": payees}
    id = hub.send(job(to="*", capability=["Review", "edit"], mandate=mandate, price_usdc=price)).id
    routed = hub.route(id)
    assert (routed.agent, routed.cost_per_call) == ("ada", 0.2)
    assert {each.agent: each.reason.partition(":")[0] for each in routed.rejected} == {
        "barred": "payee",
        "bea": "cost",
        "dear": "cost",
        "gone": "revoked",
        "over": "amount",
        "painter": "capability",
    }
    assert hub.route(id).agent == "ada"
    found = hub.get(id)
    assert (found.envelope.assigned_to, found.budget.reserved_usd) == ("ada", 0.2)
    assert found.signature_ok and moves(hub, id) == ["send", "route"]


def test_routed_work_is_for_its_agent_alone_until_it_declines(market, hub):
    id = hub.send(job(to="*", mandate={"allowed_payees": ["ada", "dear"]})).id
    hub.route(id)
    with refused(403, "addressee"):
        hub.claim(id, "dear")
    hub.decline(id, agent="ada")
    assert money(hub, id)[1] == 0
    assert (hub.route(id).agent, money(hub, id)[1]) == ("dear", 0.3)


def test_advice_and_a_route_with_no_winner_change_nothing(market, hub, home):
    addressed = hub.send(job(capability=["paint"])).id
    impossible = hub.send(job(to="*", capability=["fly"])).id
    before = stored(home)
    assert (hub.route(addressed).agent, hub.route(impossible).agent) == ("painter", "")
    assert len(hub.route(impossible).rejected) == 7
    assert stored(home) == before


@every_transport
def test_cancelling_what_is_done_stops_all_that_is_open_below_it(hub):
    root = started(hub, max_cost_usd=1)
    middle = started(hub, root, max_cost_usd=0.5)
    running, waiting = started(hub, middle), child(hub, root)
    hub.complete(middle)
    hub.complete(root, "planned")
    with refused(403, "sender"):
        hub.cancel(root, agent="helper")
    assert hub.cancel(root, "it ran away").status == "done"
    assert [status(hub, id) for id in (middle, running, waiting)] == ["done", *["cancelled"] * 2]
    assert hub.get(running).reason == "it ran away"
    assert (hub.get(root).envelope.result, money(hub, root)) == ("planned", (0, 0, 1))
    with refused(409, "state"):
        hub.cancel(root)
