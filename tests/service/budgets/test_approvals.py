"""What an approval covers, who may decide, and whom the history names."""

import json

import pytest

from soma import Key
from soma_client.home import Home
from tests.support import job, refused, run_cli
from tests.support.callers import call, enrolled

every_transport = pytest.mark.transports(
    "embedded", "socket", "grpc", "aio", "stubs", "http", "cli"
)
over_the_network = pytest.mark.transports("socket", "grpc", "stubs", "http")
pytestmark = pytest.mark.transports("embedded")
OPERATOR = "*operator"


def held(hub, to="helper", **members):
    """A child of `planner` that is held, under a root that `lead` sent."""
    limits = {"max_cost_usd": 100, "approve_over_usd": 1}
    root = hub.send(job(to="planner", mandate=limits)).id
    hub.claim(root, "planner")
    members = members or {"mandate": {"max_cost_usd": 3}}
    id = hub.send(job(sender="planner", to=to, parent_id=root, **members)).id
    assert hub.get(id).envelope.status == "held"
    return id


def held_for_its_price(hub):
    hub.register("helper", Key(), cost_per_call=3)
    return held(hub, price_usdc=3)


def last_agent(hub, id):
    return hub.get(id).history[-1].agent


def test_an_approved_price_lifts_the_threshold_for_no_spend(hub):
    id = held_for_its_price(hub)
    hub.approve(id)
    hub.claim(id, "helper")
    grandchild = hub.send(job(sender="helper", to="aide", parent_id=id)).id
    hub.claim(grandchild, "aide")
    for spender in (id, grandchild):
        for amount in (90, 1.01):
            with refused(403, "amount", "needs approval"):
                hub.spend(spender, amount)
        hub.spend(spender, 0.5)
    hub.complete(id)
    assert hub.get(id).budget.spent_usd == 4


def test_an_approved_limit_covers_its_subtree_up_to_that_limit(hub):
    id = held(hub)
    hub.approve(id)
    hub.claim(id, "helper")
    grandchild = hub.send(job(sender="helper", to="aide", parent_id=id)).id
    hub.claim(grandchild, "aide")
    hub.spend(grandchild, 2)
    with refused(403, "amount"):
        hub.spend(id, 1.5)


@pytest.mark.parametrize("hold", [held, held_for_its_price])
def test_whatever_shows_held_work_shows_the_amount(hub, hold):
    id = hold(hub)
    root = hub.get(id).envelope.parent_id
    assert hub.get(id).budget.approval_usd == 3
    assert [node.budget.approval_usd for node in hub.tree(root).nodes] == [None, 3]
    assert dict(call(hub, "list").approval_usd) == {id: 3}
    assert call(hub, "search", status="held").envelopes[0].budget.approval_usd == 3
    assert any("$3.00" in warning for warning in hub.send(hub.get(id).envelope).warnings)
    for command in (["list", "--status", "held"], ["show", id], ["tree", root]):
        assert "held for $3.00" in run_cli(*command).stdout
    assert json.loads(run_cli("list", "--json").stdout)["approval_usd"] == {id: 3}
    hub.approve(id)
    assert hub.get(id).budget.approval_usd is None


@every_transport
@pytest.mark.parametrize("decision", ["approve", "decline", "cancel"])
def test_the_history_names_the_operator_for_its_decision(connect, embedded, home, decision):
    id = held(embedded)
    operator = connect(token=Home(home).operator_token())
    getattr(operator, decision)(id)
    assert last_agent(embedded, id) == OPERATOR
    assert OPERATOR in run_cli("show", id, env={"SOMA_URL": None}).stdout


def test_the_history_names_the_operator_for_a_route_a_retry_a_payment_and_a_decline(hub):
    hub.register("helper", Key())
    routed, declined = hub.send(job(to="*")).id, hub.send(job()).id
    unpaid, failed = hub.send(job(cost_usdc=1)).id, hub.send(job()).id
    hub.claim(failed, "worker")
    hub.fail(failed, final=True)
    hub.route(routed)
    hub.decline(declined)
    hub.pay(unpaid, {"amount": 1, "asset": "USDC"})
    copy = hub.retry(failed).id
    for id in (routed, declined, unpaid, failed, copy):
        assert last_agent(hub, id) == OPERATOR
    assert hub.get(declined).reason == f"declined by {OPERATOR}"


def test_the_operator_does_not_decide_under_a_registered_name(hub, connect):
    first, second, third = (held(hub) for _ in range(3))
    hub.approve(first, agent="lead")
    lead = connect(**enrolled(connect(), "lead"))
    hub.approve(second, agent="lead")
    lead.approve(third)
    assert [last_agent(hub, id) for id in (first, second, third)] == ["lead", OPERATOR, "lead"]


def test_no_agent_can_take_the_operators_name(hub):
    id = hub.send(job(to="*")).id
    with refused(400, "name"):
        hub.decline(id, agent=f" {OPERATOR.upper()}")
    with refused(400, "name"):
        hub.send(job(sender=OPERATOR))


@over_the_network
@pytest.mark.parametrize("decision", ["approve", "decline", "cancel"])
def test_a_caller_with_no_token_has_no_say_between_registered_agents(hub, embedded, decision):
    for name in ("planner", "helper"):
        embedded.register(name, Key())
    id = held(embedded)
    for agent in (None, "lead"):
        with refused(401):
            getattr(hub, decision)(id, agent=agent)
    with refused(401, "privacy"):
        hub.get(id)
    assert hub.list(status="held") == []
    assert embedded.get(id).envelope.status == "held"
    getattr(hub, decision)(held(embedded, to="somebody"), agent="lead")


@over_the_network
def test_a_caller_with_no_token_cannot_pass_on_work_that_it_may_not_read(hub, embedded):
    embedded.register("lead", Key())
    id = embedded.send(job(to="*", capability=["audit"])).id
    with refused(401, "privacy"):
        hub.decline(id, agent="bystander")


@every_transport
@pytest.mark.parametrize("to", ["helper", "*", "lead"])
@pytest.mark.parametrize("claimed", [False, True])
def test_a_decline_that_comes_after_the_approval_is_refused(hub, embedded, to, claimed):
    id = held(embedded, to)
    embedded.approve(id)
    if claimed:
        embedded.claim(id, "helper" if to == "*" else to)
    history = embedded.get(id).history
    for agent in (None, "lead"):
        with refused(409, "state", "approved"):
            hub.decline(id, agent=agent)
    assert embedded.get(id).history == history


@pytest.mark.parametrize("claimed", [False, True])
def test_its_worker_can_still_decline_approved_work(hub, claimed):
    id = held(hub)
    hub.approve(id)
    if claimed:
        hub.claim(id, "helper")
    assert hub.decline(id, agent="helper").status == "declined"
    assert last_agent(hub, id) == "helper"
