"""The dearest trees of a period, and a space's facts from the last."""

import random

from soma import Key, Mandate
from soma_server.service.queries import search
from tests.support import job, refused
from tests.support.callers import call


def dearest(hub, since=0):
    page = call(hub, "list_trees", spent_since=since)
    return [(tree.id, tree.budget.spent_usd) for tree in page.trees]


def spend(hub, id, amount, **members):
    hub.send(job(id=id, **members))
    hub.claim(id, "worker", lease_s=3600)
    hub.spend(id, amount, payee="shop")


def test_roots_are_ranked_by_every_kind_of_cost_below_them(embedded):
    embedded.register("dear", Key(), cost_per_call=4)
    spend(embedded, "spends", 1)
    spend(embedded, "child", 2, parent_id="spends", sender="worker")
    embedded.send(job(id="priced", to="dear"))
    embedded.complete("priced")
    embedded.send(job(id="reports"))
    embedded.complete("reports", usage={"cost_usd": 2})
    embedded.send(job(id="free", mandate=Mandate(max_cost_usd=9)))
    embedded.complete("free")
    assert dearest(embedded) == [("priced", 4), ("spends", 3), ("reports", 2)]
    with refused(400, "cursor"):
        call(embedded, "list_trees", spent_since=0, cursor="1")


def test_the_twenty_dearest_of_any_period_are_found(embedded, clock):
    chance, spent = random.Random(1), []
    for number in range(70):
        clock.advance(3600 * (number in (30, 31, 40, 65)))
        spent.append((clock(), chance.randrange(1, 30)))
        spend(embedded, str(number), spent[-1][1])
        embedded.complete(str(number))
    for since in {at for at, _ in spent}:
        wanted = sorted((amount for at, amount in spent if at >= since), reverse=True)
        found = dict(dearest(embedded, since))
        assert list(found.values()) == wanted[:20]
        assert all(spent[int(id)][0] >= since for id in found)


def test_an_old_tree_that_spends_again_is_listed_until_it_is_pruned(embedded, clock):
    spend(embedded, "old", 1, ttl_s=86_400)
    clock.advance(7200)
    assert dearest(embedded, clock()) == []
    embedded.claim("old", "worker")
    embedded.complete("old", usage={"cost_usd": 2})
    assert dearest(embedded, clock()) == [("old", 3)]
    clock.advance(100)
    embedded.prune(10)
    assert dearest(embedded) == []


def test_a_caller_sees_only_the_trees_that_it_may_read(embedded, served, monkeypatch):
    for name in ("lead", "worker"):
        embedded.register(name, Key())
    spend(embedded, "private", 2)
    spend(embedded, "open", 1, sender="stranger")
    page = served.http.get("/v1/trees?spent_since=0").json()
    assert ([tree["id"] for tree in page["trees"]], page["more"]) == (["open"], False)
    monkeypatch.setattr(search, "MAX_ROOTS", 1)
    page = served.http.get("/v1/trees?spent_since=0").json()
    assert (page["trees"], page["more"]) == ([], True)


def test_facts_are_paged_in_reverse(embedded):
    for number in range(7):
        embedded.remember(f"fact {number}", "lead", private=number % 3 == 0)
    listed, page = [], None
    while page is None or page.more:
        cursor = page.cursor if page else ""
        page = call(embedded, "list_facts", agent="lead", reverse=True, limit=2, cursor=cursor)
        listed += [fact.id for fact in page.facts]
    assert listed == [fact.id for fact in embedded.facts("lead")][::-1] and len(listed) == 7
