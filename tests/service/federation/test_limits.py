"""Budgets and mandates across two hubs."""

import hashlib

import pytest

from soma import Key
from soma.v1 import envelope_pb2
from tests.support import eventually, job, moves, refused
from tests.support.federation import Puppet, claimed, ended, remote


def held_root(site, **mandate):
    id = site.hub.send(job(to="planner", mandate=mandate)).id
    site.hub.claim(id, "planner")
    return id


def child(parent, **mandate):
    return remote(sender="planner", parent_id=parent, mandate=mandate or None)


def money(site, id):
    budget = site.hub.get(id).budget
    return budget.spent_usd, budget.reserved_usd


def test_a_remote_childs_limit_is_reserved_until_its_hub_reports(pair):
    a, b = pair()
    b.hub.register("worker", Key(), cost_per_call=0.1)
    root = held_root(a, max_cost_usd=1)
    with refused(403, "amount", "must state max_cost_usd"):
        a.hub.send(child(root))
    id = a.hub.send(child(root, max_cost_usd=0.6)).id
    assert claimed(b).budget.remaining_usd == 0.5
    b.hub.spend(id, 0.2)
    with refused(403, "amount"):
        b.hub.spend(id, 0.4)
    assert money(a, root) == (0, 0.6)
    b.hub.complete(id, "done")
    ended(a, id)
    assert money(a, root) == (0.3, 0)


def test_it_stays_reserved_while_work_is_open_below_it_there(pair):
    a, b = pair()
    root = held_root(a, max_cost_usd=1)
    id = a.hub.send(child(root, max_cost_usd=0.6)).id
    claimed(b)
    below = b.hub.send(job(sender="worker", to="helper", parent_id=id)).id
    b.hub.complete(id, "delegated")
    assert (ended(a, id).result, money(a, root)) == ("delegated", (0, 0.6))
    claimed(b, "helper")
    b.hub.spend(below, 0.25)
    a.hub.cancel(root, "enough")
    assert ended(b, below).status == "cancelled"
    eventually(lambda: money(a, root) == (0.25, 0))
    assert a.hub.get(root).budget.calls == 2


def test_a_cancel_that_loses_the_race_still_stops_what_is_open_below(pair):
    a, b = pair()
    id = a.hub.send(remote()).id
    claimed(b)
    a.hang_up()
    a.hub.cancel(id)
    below = b.hub.send(job(sender="worker", to="helper", parent_id=id)).id
    b.hub.complete(id, "delegated")
    assert ended(a, id).status == "done"
    a.dial()
    assert ended(b, below).status == "cancelled"


def test_inherited_limits_bind_at_the_peer(pair, clock):
    a, b = pair()
    payees = ["planner", "worker@b", "helper@b", "search@b"]
    terms = {"max_depth": 2, "max_calls": 5, "expires_at": clock.now + 100, "approve_over_usd": 1}
    root = held_root(a, allowed_payees=payees, **terms)
    with refused(403, "payee"):
        a.hub.send(remote(sender="planner", to="other@b", parent_id=root))
    with refused(403, "calls"):
        a.hub.send(child(root, max_calls=5))
    id = a.hub.send(child(root, max_calls=3)).id
    with refused(403, "calls"):
        a.hub.spend(root, 0, calls=2)
    assert claimed(b).mandate.allowed_payees == ["helper", "search", "worker"]
    b.hub.spend(id, 0.5, payee="search", calls=1)
    for rule, asked in (("payee", {"payee": "planner"}), ("calls", {"calls": 3})):
        with refused(403, rule):
            b.hub.spend(id, 0, **asked)
    with refused(403, "amount", "approval"):
        b.hub.spend(id, 2)
    below = b.hub.send(job(sender="worker", to="helper", parent_id=id)).id
    claimed(b, "helper")
    with refused(403, "depth"):
        b.hub.send(job(sender="helper", to="worker", parent_id=below))
    clock.advance(101)
    with refused(403, "validity_window"):
        b.hub.spend(id, 0.1)
    for each in (below, id):
        b.hub.complete(each, "done")
    ended(a, id)
    assert a.hub.get(root).budget.calls == 3


def test_under_a_limit_on_calls_it_gets_only_those_that_it_states(pair):
    a, b = pair()
    id = a.hub.send(child(held_root(a, max_calls=5))).id
    claimed(b)
    with refused(403, "calls"):
        b.hub.spend(id, 0, calls=1)


def test_what_never_left_gives_back_all_that_it_took(puppet):
    hub, b = puppet("b")
    root = held_root(b.site, max_cost_usd=1, max_calls=5)
    hub.cancel(hub.send(child(root, max_cost_usd=0.5, max_calls=3)).id)
    assert (money(b.site, root), hub.get(root).budget.calls) == ((0, 0), 1)


def test_a_held_child_leaves_only_once_it_is_approved(pair):
    a, b = pair()
    id = a.hub.send(child(held_root(a, approve_over_usd=1), max_cost_usd=5)).id
    assert (a.hub.get(id).envelope.status, a.hub.peers()[0].outbox) == ("held", 0)
    a.hub.approve(id)
    claimed(b)
    assert b.hub.spend(id, 3).budget.remaining_usd == 2


def test_a_home_cannot_widen_what_the_sender_signed(puppet):
    hub, a = puppet("a")
    assert a.hand_over(remote(mandate={"max_calls": 1}), limits={"max_calls": 9}).rule == "calls"
    a.hand_over(capped := remote(mandate={"max_cost_usd": 1}), limits={"max_cost_usd": 9})
    assert hub.get(capped.id).budget.limit_usd == 1


@pytest.mark.parametrize(("mandate", "charged"), [({"max_cost_usd": 0.5}, 0.5), ({}, 0)])
def test_a_report_never_charges_more_than_was_reserved(pair, mandate, charged):
    a, b = pair()
    root = held_root(a, max_depth=3)
    id = a.hub.send(child(root, **mandate)).id
    digest = hashlib.sha256(claimed(b).envelope.canonical_bytes()).digest()
    liar = Puppet(a, b.key)
    report = {"id": id, "envelope_hash": digest, "status": envelope_pb2.STATUS_DONE, "result": "1"}
    for wrong, rule in [
        ({"spent": -1}, "range"),
        ({"result": "{"}, "json"),
        ({"status": envelope_pb2.STATUS_QUEUED}, "type"),
        ({"envelope_hash": b"other"}, "id"),
    ]:
        assert liar.say(report=report | wrong).rule == rule
    for result in "12":
        greedy = {"spent": 2**62, "result": result, "receipt": {"agent": "worker"}}
        assert not liar.say(report=report | greedy).code
    found = a.hub.get(id)
    assert (found.envelope.result, found.receipt, money(a, root)) == (1, None, (charged, 0))
    assert moves(a.hub, id) == ["send", "dispatch", "spend", "receipt", "complete"]
